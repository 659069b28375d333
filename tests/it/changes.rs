//! `diff`, and `read` with an etag or a revision.

mod hunks;

use serde_json::{Value, json};

use crate::repo::{Repo, Run};

/// A function with enough text of its own to be known again elsewhere.
pub fn function(name: &str, result: &str) -> String {
    format!(
        "def {name}(items):\n    {name}_sum = 0\n    for {name}_item in items:\n        \
         {name}_sum += {name}_item.price * {name}_item.count\n    return {result}\n\n\n"
    )
}

fn functions(names: &[&str]) -> String {
    names.iter().map(|name| function(name, "None")).collect()
}

fn etag(repo: &Repo, path: &str) -> String {
    let rows = repo.rows(&["read", path]);
    rows[0]["etag"].as_str().unwrap().to_owned()
}

/// Each row as `path#qualified change`, with ` from old_path` where there is one.
fn changes(repo: &Repo, args: &[&str]) -> Vec<String> {
    let line = |row: &Value| {
        let part =
            |before: &str, field: &str| row[field].as_str().map(|text| format!("{before}{text}"));
        let parts = [
            part("", "path"),
            part("#", "qualified"),
            part(" ", "change"),
            part(" from ", "old_path"),
        ];
        parts.into_iter().flatten().collect()
    };
    repo.rows(&[&["diff"], args].concat()).iter().map(line).collect()
}

fn after_heading(answer: &str) -> &str {
    answer.split_once('\n').unwrap().1
}

const CART: &str = "\
import os


class Cart:
    def total(self):
        amount = sum(self.items)
        return amount

    def add(self, sku):
        self.items.append(sku)

    def count(self):
        \"\"\"How many.\"\"\"
        return len(self.items)

    def first(self):
        return pick(self.items, 0)

    def drop(self):
        del self.items[-1]


";

#[test]
fn an_etag_gives_the_changed_symbols_and_their_hunks() {
    let rest = functions(&["one", "two", "three", "four"]);
    let repo = Repo::plain(&[("cart.py", &format!("{CART}{rest}"))]);
    let old = etag(&repo, "cart.py");
    let target = format!("cart.py@{old}");
    assert_eq!(repo.ask(&["read", &target]), format!("==> cart.py @{old}: unchanged\n"));

    let edited = CART
        .replace("import os", "import sys")
        .replace("return amount", "return amount + 1")
        .replace("sku):", "sku, n=1):")
        .replace("How many.", "How many items.")
        .replace("self.items, 0", "self.items,0")
        .replace(
            "drop(self):\n        del self.items[-1]",
            "clear(self):\n        self.items = []",
        );
    repo.write("cart.py", format!("{edited}{rest}"));
    let answer = repo.ask(&["read", &target]);
    let new = etag(&repo, "cart.py");
    let symbols = "\
Cart.total [5-7]: body changed
Cart.add [9-10]: signature changed: `def add(self, sku)` → `def add(self, sku, n=1)`
Cart.count [12-14]: doc changed
Cart.first [16-17]: layout changed
Cart.clear [19-20]: added
Cart.drop [was 19-20]: removed
(outside symbols): body changed
";
    // A body's change is left to the heading of its hunk.
    let others: String =
        symbols.split_inclusive('\n').filter(|line| !line.contains("body")).collect();
    let opening = format!("==> cart.py @{new}: 6 hunks, +7 -7\n{others}@@ ");
    assert!(answer.starts_with(&opening), "{answer}");
    let hunk = "@@ -6 +6 Cart.total\n         amount = sum(self.items)\n-        return amount\n+        return amount + 1\n";
    assert!(answer.contains(hunk), "{answer}");
    assert_eq!(after_heading(&repo.ask(&["read", &target, "--mode", "outline"])), symbols);
    let one = repo.ask(&["read", &format!("cart.py#Cart.total@{old}")]);
    assert_eq!(after_heading(&one), hunk);
    assert!(repo.ask(&["read", &format!("cart.py#two@{old}")]).ends_with(": unchanged\n"));
}

#[test]
fn a_file_that_grew_gives_its_tail_and_a_rewritten_one_itself() {
    let lines = |word: &str| (0..40).map(|n| format!("{word} line {n}\n")).collect::<String>();
    let repo = Repo::plain(&[("run.log", &lines("old"))]);
    let target = format!("run.log@{}", etag(&repo, "run.log"));
    repo.write("run.log", lines("old") + "old line 39\ndone\n");
    let answer = repo.ask(&["read", &target]);
    assert!(answer.ends_with("appended, +2\n@@ -41 +41\n+old line 39\n+done\n"), "{answer}");
    repo.write("run.log", lines("new"));
    let answer = repo.ask(&["read", &target]);
    assert!(answer.ends_with("\n40\tnew line 39\n") && !answer.contains("old line"), "{answer}");
}

#[test]
fn every_range_means_what_it_does_to_git() {
    let repo = Repo::new(&[("src/a.py", &functions(&["base", "ours", "theirs", "dirty"]))]);
    let edit = |name: &str| {
        let text = std::fs::read_to_string(repo.root.join("src/a.py")).unwrap();
        repo.write("src/a.py", text.replace(&function(name, "None"), &function(name, "1")));
    };
    repo.git(&["tag", "v1"]);
    edit("theirs");
    repo.commit("Theirs");
    repo.git(&["checkout", "-qb", "topic", "v1"]);
    edit("ours");
    repo.commit("Ours");
    edit("dirty");
    for (range, expected) in [
        ("HEAD", &["dirty"][..]),
        ("main", &["ours", "theirs", "dirty"]),
        ("v1..main", &["theirs"]),
        ("main..", &["ours", "theirs"]),
        ("main...", &["ours"]),
        ("topic...main", &["theirs"]),
        ("@~1", &["ours", "dirty"]),
    ] {
        let rows: Vec<_> = expected.iter().map(|name| format!("src/a.py#{name} body")).collect();
        assert_eq!(changes(&repo, &[range]), rows, "{range}");
        for place in [".", "src/", "src/a.py", "src/*.py"] {
            let answer = repo.ask(&["read", &format!("{place}@{range}"), "--mode", "outline"]);
            let named = answer
                .lines()
                .filter_map(|line| line.strip_suffix("]: body changed")?.split(' ').next());
            assert_eq!(named.collect::<Vec<_>>(), expected, "{answer}");
        }
    }
    for args in
        [&[][..], &["src"], &["--", "src"], &["HEAD", "--", "src/a.py"], &["./src"], &["**/*.py"]]
    {
        assert_eq!(changes(&repo, args), ["src/a.py#dirty body"], "{args:?}");
    }
    assert_eq!(changes(&repo, &["v1", "main"]), ["src/a.py#theirs body"]);
    let answer = repo.ask(&["--rev", "main", "read", "src/a.py#theirs@v1"]);
    assert!(
        answer.contains("(v1 ")
            && answer.contains(" → main ")
            && answer.contains("+    return 1\n"),
        "{answer}"
    );
    assert!(repo.ask(&["diff", "v1..v1"]).ends_with(": unchanged\n"));
    for wrong in [&["diff", "mian"][..], &["diff", "--", "srx"], &["read", "src/a.py#nothing@v1"]] {
        assert_ne!(repo.run(wrong).code, 0, "{wrong:?}");
    }
}

#[test]
fn renamed_files_and_moved_symbols_are_shown_as_such() {
    let repo = Repo::new(&[
        ("exact.py", &functions(&["e1", "e2"])),
        ("similar.py", &functions(&["s1", "s2", "s3"])),
        ("from.py", &functions(&["stays", "goes", "goes_edited"])),
        ("to.py", &functions(&["resident"])),
        ("order.py", &functions(&["o1", "o2", "o3", "o4"])),
        ("gone.py", "def lost():\n    pass\n"),
    ]);
    repo.git(&["mv", "exact.py", "exact2.py"]);
    repo.git(&["rm", "-q", "similar.py", "gone.py"]);
    repo.write("similar2.py", functions(&["s1", "s2"]) + &function("s3", "3"));
    repo.write("from.py", functions(&["stays"]));
    repo.write("to.py", functions(&["resident", "goes"]) + &function("goes_edited", "4"));
    repo.write("order.py", functions(&["o2", "o3", "o4", "o1"]));
    let expected = [
        "exact2.py moved from exact.py",
        "gone.py removed",
        "gone.py#lost removed",
        "order.py#o1 moved",
        "similar2.py moved from similar.py",
        "similar2.py#s3 body from similar.py",
        "to.py#goes moved from from.py",
        "to.py#goes_edited body from from.py",
    ];
    assert_eq!(changes(&repo, &[]), expected);
    assert_eq!(changes(&repo, &["from.py"])[0], "to.py#goes moved from from.py");
    assert!(repo.ask(&["read", "similar.py@HEAD"]).contains("renamed from similar.py"));
    assert!(repo.ask(&["read", "to.py#goes@HEAD"]).ends_with("]: moved from from.py\n"));
    repo.commit("Shuffle");
    assert_eq!(changes(&repo, &["HEAD~..HEAD"]), expected);
}

#[test]
fn keys_sections_binaries_and_long_lines() {
    let long = |word: &str| format!("{}{word};{}\n", "a();".repeat(900), "b();".repeat(900));
    let repo = Repo::new(&[
        (
            "package.json",
            "{\n  \"version\": \"1.0\",\n  \"scripts\": {\n    \"test\": \"t\"\n  }\n}\n",
        ),
        ("one.json", "{\"a\":1,\"b\":{\"c\":2,\"d\":3}}\n"),
        ("README.md", "# Top\n\n## Install\n\npip\n\n## Use\n\nrun\n"),
        ("logo.png", "\u{89}PNG\0\0\0\0\0\0"),
        ("line.txt", &long("before")),
        ("ends.txt", "a\nb\n"),
    ]);
    repo.write("package.json", "{\n  \"version\": \"1.1\",\n  \"scripts\": {\n    \"test\": \"t\",\n    \"lint\": \"l\"\n  }\n}\n");
    repo.write("one.json", "{\"a\":1,\"b\":{\"c\":5,\"d\":3}}\n");
    repo.write("README.md", "# Top\n\n## Install\n\ncargo\n\n## Use\n\nrun\n");
    repo.write("logo.png", "\u{89}PNG\0\0\0\0\0\0\0\0");
    repo.write("line.txt", long("after"));
    repo.write("ends.txt", "a\nb\r\n\r\n");
    let rows = changes(&repo, &["*.json", "*.md"]);
    let expected = [
        "README.md#Top.Install body",
        "one.json#b.c body",
        "package.json#version body",
        "package.json#scripts.lint added",
    ];
    assert_eq!(rows, expected);
    let answer = repo.ask(&["diff"]);
    for part in [
        "==> logo.png (binary, 11 → 13 bytes)\n",
        "a();[-before-]{+after+};b();",
        "1.0\"` → `",
        "==> ends.txt (+1)\n",
    ] {
        assert!(answer.contains(part), "{part} in {answer}");
    }
    assert!(answer.len() < 1500 && !answer.contains('\r'), "{answer}");
}

#[test]
fn an_element_added_to_a_list_does_not_change_those_after_it() {
    let step = |name: &str, run: &str| format!("  - name: {name}\n    run: {run}\n");
    let repo =
        Repo::new(&[("ci.yml", &format!("steps:\n{}{}", step("build", "b"), step("test", "t")))]);
    repo.write(
        "ci.yml",
        format!("steps:\n{}{}{}", step("lint", "l"), step("build", "b"), step("test", "all")),
    );
    let answer = repo.ask(&["diff", "--mode", "outline"]);
    assert!(
        answer.ends_with(
            ")\nsteps.0 [2-3]: added\nsteps.2.run [7]: body changed: `run: t` → `run: all`\n"
        ),
        "{answer}"
    );
}

#[test]
fn public_symbols_come_first_and_overloads_keep_apart() {
    let class = |hidden: u8, shown: u8| {
        format!(
            "class A {{\n  private int hidden() {{ return {hidden}; }}\n  public int f(int a) {{ return 0; }}\n  \
             public int f(String a) {{ return {shown}; }}\n}}\n"
        )
    };
    let repo = Repo::new(&[("A.java", &class(1, 1))]);
    repo.write("A.java", class(2, 2));
    let answer = repo.ask(&["diff", "--mode", "outline"]);
    assert!(answer.contains("A.f [4]: body changed\nA.hidden [2]: body changed\n"), "{answer}");
}

#[test]
fn hunks_give_way_before_symbols_and_symbols_before_files() {
    let names = |file: usize| (0..8).map(move |n| format!("f{file}_{n}"));
    let repo = Repo::new(&[]);
    for result in ["None", "[compute(item, 'of some length') for item in items if item.is_wanted]"]
    {
        for file in 0..12 {
            let text: String = names(file).map(|name| function(&name, result)).collect();
            repo.write(format!("pkg{}/m{file}.py", file % 2), text);
        }
        repo.commit("Write");
    }
    let at = |budget: usize| repo.ask(&["diff", "HEAD~", "--budget", &budget.to_string()]);
    let all = || (0..12).flat_map(names);
    let roomy = at(5000);
    for name in all() {
        let (shown, left) = (format!(" {name}\n"), format!(".py#{name}@HEAD~\n"));
        assert!(roomy.contains(&shown) != roomy.contains(&left), "{roomy}");
        assert!(roomy.contains(&shown) || roomy.contains(&format!("\n{name} [")), "{roomy}");
    }
    let left = roomy.lines().find_map(|line| line.split_once("not shown: ")).unwrap().1;
    assert!(repo.ask(&["read", left]).contains("+    return [compute"));
    let tight = at(900);
    assert!(
        all().all(|name| tight.contains(&name)) && tight.contains("96 hunks not shown"),
        "{tight}"
    );
    let files = at(240);
    assert_eq!(files.matches("\n==> pkg").count(), 12, "{files}");
    let least = at(64);
    assert!(least.contains("12 files, +96 -96") && least.contains("not shown"), "{least}");
}

#[test]
fn a_rename_from_outside_the_roots_reveals_nothing() {
    let repo = Repo::new(&[
        ("secret/keys.py", &(functions(&["a", "b", "c"]) + "TOKEN = 'hush'\n")),
        ("open/x.py", ""),
    ]);
    repo.git(&["rm", "-q", "secret/keys.py"]);
    repo.write("open/lib.py", functions(&["a", "b", "c"]));
    repo.commit("Publish");
    for args in [
        &["diff", "HEAD~"][..],
        &["read", "lib.py@HEAD~"],
        &["read", "lib.py#a@HEAD~"],
        &["log", "lib.py"],
        &["log", "lib.py#a"],
        &["log", "."],
    ] {
        let answer = repo.ask(&[&["--root", "open"], args].concat());
        assert!(
            answer.contains("added")
                && !["secret", "keys", "hush"].iter().any(|word| answer.contains(word)),
            "{answer}"
        );
    }
}

#[test]
fn what_is_not_checked_out_or_not_ours_is_no_change() {
    let repo =
        Repo::new(&[("in/a.py", "A = 1\n"), ("out/b.py", "B = 1\n"), ("out/c.py", "C = 1\n")]);
    repo.write("out/c.py", "C = 2\n");
    repo.commit("Change outside");
    repo.git(&["sparse-checkout", "set", "--sparse-index", "in"]);
    repo.git(&["init", "-q", "in/nested"]);
    repo.write("in/nested/n.py", "N = 1\n");
    assert_eq!(changes(&repo, &[]), [""; 0]);
    assert_eq!(changes(&repo, &["HEAD~"]), ["out/c.py#C body"]);
    assert!(
        repo.ask(&["diff"]).contains("not compared (ask with -C, or `root` in MCP): in/nested")
    );
    assert!(repo.ask(&["read", "out/b.py@HEAD"]).ends_with("unchanged\n"));
    assert!(!repo.ask(&["log", "out/b.py"]).contains("uncommitted"));
}

#[test]
fn a_repository_without_commits_has_everything_added() {
    let repo = Repo::plain(&[("a.py", "A = 1\n")]);
    let Run { code, stdout, stderr } = repo.run(&["diff"]);
    assert!(code == 2 && (stdout + &stderr).contains("not in a git repository"));
    repo.git(&["init", "-q"]);
    assert_eq!(changes(&repo, &[]), ["a.py added", "a.py#A added"]);
}

#[test]
fn untouched_callers_and_the_tests_that_reach_a_change_are_named() {
    let lib = |parameters: &str, rest: &str| {
        format!("def pay({parameters}):\n    return amount\n\n\n{rest}")
    };
    let shop = |argument: &str| {
        format!(
            "from lib import pay, refund\n\n\ndef updated():\n    pay(\n        1,\n{argument}    )\n\n\n\
             def forgotten():\n    pay(2)\n    refund(2)\n"
        )
    };
    let repo = Repo::new(&[
        ("lib.py", &lib("amount", "def refund(amount):\n    return -amount\n")),
        ("shop.py", &shop("")),
        ("far.py", "from shop import forgotten\n\n\ndef far():\n    forgotten()\n"),
        ("tests/test_near.py", "from shop import forgotten\n\n\ndef test_it():\n    forgotten()\n"),
        ("tests/test_far.py", "from far import far\n\n\ndef test_it():\n    far()\n"),
    ]);
    repo.write("lib.py", lib("amount, currency", ""));
    repo.write("shop.py", shop("        'EUR',\n"));
    for args in [&["diff"][..], &["diff", "lib.py"], &["read", ".@HEAD"]] {
        let answer = repo.ask(args);
        assert!(
            answer.contains("currency)`\n\tuntouched callers: shop.py:12 forgotten\n"),
            "{answer}"
        );
        assert!(
            answer.contains("removed\n\tuntouched callers: shop.py:13 forgotten\n"),
            "{answer}"
        );
        assert!(
            answer.contains("==> tests that reach these changes: tests/test_near.py\n"),
            "{answer}"
        );
    }
    assert!(!repo.ask(&["diff", "--no-impact"]).contains("forgotten"));
    let row = &repo.rows(&["diff"])[0];
    assert_eq!(
        row["callers"],
        json!([{"path": "shop.py", "line": 12, "symbol": "forgotten", "certain": true}])
    );
    assert_eq!(row["tests"], json!(["tests/test_near.py"]));
}
