//! Each form of target, alone and in a batch.

use super::*;

#[test]
fn a_file_is_numbered_under_its_etag() {
    let repo = Repo::plain(&[("a.txt", "one\n\ntwo\n")]);
    let etag = xxhash_rust::xxh3::xxh3_64(b"one\n\ntwo\n");
    let expected = format!("==> a.txt @{etag:016x} (3 lines)\n1\tone\n2\t\n3\ttwo\n");
    assert_eq!(repo.ask(&["read", "a.txt"]), expected);
}

#[test]
fn a_file_that_fits_is_neither_parsed_nor_looked_up_in_a_snapshot() {
    let run = shop().run(&["-v", "read", "shop/cart.py"]);
    assert!(!run.stderr.contains("snapshot") && run.stderr.contains("parsed: 0\n"), "{run:?}");
}

#[test]
fn lines_and_what_is_around_them() {
    let repo = shop();
    for (suffix, lines) in [
        (":3-6", 3..=6),
        ("#L3-L6", 3..=6),
        (":20-", 20..=22),
        (":20-900", 20..=22),
        (":12", 9..=13),
        (":12:7", 9..=13),
        (":7", 6..=17),
        (":1", 1..=16),
    ] {
        let answer = read(&repo, &[&format!("shop/cart.py{suffix}")]);
        assert_eq!(lines_shown(&answer), Vec::from_iter(lines), "{suffix}");
    }
    assert!(refusal(&repo, &["shop/cart.py:90"]).contains("the file ends at 22"));
}

#[test]
fn a_definition_comes_with_its_decorators_under_its_qualified_name() {
    let repo = shop();
    let expected = "==> shop/cart.py#Cart.total @ETAG (22 lines)\n\
        9\t    @cached\n\
        10\t    def total(self, coupon=None):\n\
        11\t        \"\"\"The price to pay.\"\"\"\n\
        12\t        price = sum(self.items)\n\
        13\t        return price * RATE\n\
        uses: RATE = 3 (:3)\n";
    for target in [
        "shop/cart.py#total",
        "shop/cart.py#Cart::total",
        "#total",
        "#shop.cart.Cart.total",
        "shop/#total",
    ] {
        assert_eq!(read(&repo, &[target]), expected, "{target}");
    }
}

#[test]
fn a_name_gives_source_then_tests_and_only_mentions_keys() {
    let answer = read(&shop(), &["#checkout"]);
    let expected = [
        "==> shop/cart.py#checkout @ETAG (22 lines)",
        "==> tests/test_cart.py#checkout @ETAG (2 lines)",
    ];
    assert_eq!(headers(&answer), expected);
    assert!(answer.ends_with("1 target not shown: package.json#scripts.checkout\n"), "{answer}");
}

#[test]
fn overloads_declarations_and_private_members() {
    let repo = Repo::plain(&[
        ("A.java", "class A {\n  void f() {}\n  void g() {}\n  void f(int x) {}\n}\n"),
        ("a.h", "int pay(void);\n"),
        ("z.c", "int pay(void) { return 1; }\n"),
        ("b.js", "class B {\n  #secret() {}\n}\n"),
    ]);
    assert_eq!(lines_shown(&read(&repo, &["A.java#f"])), [2, 4]);
    assert_eq!(
        headers(&read(&repo, &["#pay"])),
        ["==> z.c#pay @ETAG (1 line) [declared at a.h:1-1]"]
    );
    for target in ["#secret", "##secret", "B.#secret", "b.js#B.#secret"] {
        assert_eq!(lines_shown(&read(&repo, &[target])), [2], "{target}");
    }
}

#[test]
fn a_type_says_where_its_methods_are() {
    let repo = Repo::plain(&[("a.rs", "struct A;\n\nimpl A {\n    fn new() {}\n}\n")]);
    assert_eq!(
        read(&repo, &["#A"]),
        "==> a.rs#A @ETAG (5 lines) [methods in a.rs:3-5]\n1\tstruct A;\n"
    );
}

#[test]
fn an_outline_of_a_type_holds_its_methods() {
    let repo =
        Repo::plain(&[("a.go", "package a\ntype A int\nfunc other() {}\nfunc (A) M() {}\n")]);
    assert_eq!(lines_shown(&read(&repo, &["#A", "--mode", "outline"])), [2, 4]);
}

#[test]
fn headings_and_keys() {
    let repo = shop();
    for target in ["README.md#Getting started", "README.md#getting-started"] {
        let answer = read(&repo, &[target]);
        assert!(answer.contains("Run it.") && !answer.contains("Ask."), "{answer}");
    }
    assert_eq!(lines_shown(&read(&repo, &["package.json#scripts.build"])), [3]);
}

#[test]
fn globs_read_as_in_a_shell_with_source_first() {
    let repo = Repo::new(&[
        ("a/tests/t.py", "t\n"),
        ("a/z.py", "z\n"),
        ("a/n.md", "n\n"),
        ("top.py", "p\n"),
    ]);
    let paths = |target| -> Vec<_> {
        repo.rows(&["read", target]).iter().map(|row| row["path"].clone()).collect()
    };
    assert_eq!(paths("*.py"), ["top.py"]);
    assert_eq!(paths("a/**/*.py"), ["a/z.py", "a/tests/t.py"]);
    assert_eq!(paths("a/"), ["a/n.md", "a/z.py", "a/tests/t.py"]);
    assert_eq!(paths("*.md"), ["a/n.md"]);
    assert!(refusal(&repo, &["a/t*.py"]).contains("closest: a/**/t*.py"));
}

#[test]
fn text_at_a_commit_stands_beside_todays() {
    let repo = shop();
    repo.write("shop/cart.py", CART.replace("RATE = 3", "RATE = 4"));
    let expected = "==> HEAD:shop/cart.py#RATE @ETAG (22 lines)\n3\tRATE = 3\n\
        ==> shop/cart.py#RATE @ETAG (22 lines)\n3\tRATE = 4\n";
    assert_eq!(read(&repo, &["HEAD:shop/cart.py#RATE", "#RATE"]), expected);
    assert!(read(&repo, &["#RATE", "--rev", "HEAD"]).contains("RATE = 3"));
    assert!(refusal(&repo, &["nowhere:shop/cart.py"]).contains("nowhere"));
}

#[test]
fn overlapping_targets_are_printed_once() {
    let repo = shop();
    let cart = |suffixes: &[&str]| {
        let targets: Vec<_> =
            suffixes.iter().map(|suffix| format!("shop/cart.py{suffix}")).collect();
        read(&repo, &targets.iter().map(String::as_str).collect::<Vec<_>>())
    };
    assert_eq!(cart(&["#total", "", "#Cart", ":1-4", ""]), cart(&[""]));
    assert_eq!(cart(&["#total", "#Cart", ":12"]), cart(&["#Cart"]));
    assert_eq!(cart(&[":1-5", ":9-12", ":4-8"]), cart(&[":1-12"]));
    let mut lines = lines_shown(&cart(&["#total", ":12-16"]));
    lines.sort();
    assert_eq!(lines, Vec::from_iter(9..=16));
    assert_eq!(read(&repo, &["shop/", "shop/*.py", "./shop/cart.py"]), cart(&[""]));
}

#[test]
fn a_failure_stays_in_place_and_offers_the_closest() {
    let repo = shop();
    let answer =
        refusal(&repo, &["shop/cart.py:3-3", "shop/cart.py#Cart.totl", "shop/cart.py:1-1"]);
    let expected = "==> shop/cart.py:3-3 @ETAG (22 lines)\n3\tRATE = 3\n\
        ==> shop/cart.py#Cart.totl: error: no `Cart.totl` in shop/cart.py; closest: shop/cart.py#Cart.total\n\
        ==> shop/cart.py:1-1\n1\timport os\n";
    assert_eq!(answer, expected);
    for (target, closest) in [
        ("#chekout", "shop/cart.py#checkout"),
        ("#CheckOut", "shop/cart.py#checkout"),
        ("#Basket.total", "shop/cart.py#Cart.total"),
        ("tests/test_cart.py#add", "shop/cart.py#Cart.add"),
        ("Cart.total", "#Cart.total"),
    ] {
        let answer = refusal(&repo, &[target]);
        assert!(answer.contains(&format!("closest: {closest}")), "{answer}");
    }
}

#[test]
fn json_rows_hold_what_the_text_does() {
    let repo = shop();
    let rows = repo.rows(&["read", "shop/cart.py:3-3", "nothing.py", "#add", "README.md"]);
    let views: Vec<_> = rows.iter().map(|row| row["view"].as_str()).collect();
    assert_eq!(views, [Some("lines"), None, Some("symbol"), Some("full")]);
    assert_eq!((&rows[0]["path"], &rows[0]["lines"]), (&"shop/cart.py".into(), &22.into()));
    assert_eq!(rows[0]["text"], "3\tRATE = 3\n");
    assert_eq!(rows[0]["etag"], rows[2]["etag"]);
    assert_eq!(rows[1]["target"], "nothing.py");
    assert!(rows[1]["error"].is_string());
}

#[test]
fn too_many_targets_are_refused() {
    assert!(refusal(&shop(), &["README.md"; 501]).contains("the limit is 500"));
}
