//! Tests of search.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::repo::Repo;

const CART: &str = "\
import tax


class Cart:
    def total(self, coupon=None):
        due = self.sum()
        return due + tax.rate(due)

    def sum(self):
        return 0
";

fn shop() -> Repo {
    Repo::new(&[
        ("shop/cart.py", CART),
        ("shop/tax.py", "def rate(amount):\n    return amount / 5\n"),
        ("tests/test_tax.py", "def test_it():\n    assert rate(5) == 1\n"),
        ("NOTES.md", "# Taxes\n\nThe Rate is flat.\n"),
        (".gitignore", "out/\n"),
        ("out/log.txt", "rate\n"),
    ])
}

fn search(repo: &Repo, args: &[&str]) -> String {
    repo.ask(&[&["search"], args].concat())
}

/// Each row as `path:line`.
fn places(repo: &Repo, args: &[&str]) -> String {
    let rows = repo.rows(&[&["search"], args].concat());
    let place =
        |row: &serde_json::Value| format!("{}:{}", row["path"].as_str().unwrap(), row["line"]);
    rows.iter().map(place).collect::<Vec<_>>().join(" ")
}

#[test]
fn hits_stand_under_their_definitions_and_the_defining_file_leads() {
    let expected = "\
3 matches in 3 files
==> shop/tax.py
[1-2] rate
1\tdef rate(amount):
==> shop/cart.py
[5-7] Cart.total
7\treturn due + tax.rate(due)
==> tests/test_tax.py
[1-2] test_it
2\tassert rate(5) == 1
";
    assert_eq!(search(&shop(), &["rate"]), expected);
}

#[test]
fn context_marks_the_hits_and_prints_each_line_once() {
    let expected = "\
2 matches in 1 file
==> shop/cart.py
[5-7] Cart.total
5\t    def total(self, coupon=None):
6:\t        due = self.sum()
7\t        return due + tax.rate(due)
8\t
[9-10] Cart.sum
9:\t    def sum(self):
10\t        return 0
";
    assert_eq!(search(&shop(), &["-B1", "-A2", "-w", "sum"]), expected);
}

#[test]
fn context_gives_way_before_the_hit_does() {
    let filler = "some filler\n".repeat(300);
    let repo = Repo::plain(&[("a.txt", &format!("{filler}needle\n{filler}"))]);
    let answer = search(&repo, &["-C200", "needle", "--budget", "200"]);
    assert!(answer.contains("300\tsome filler\n301:\tneedle\n302\t"), "{answer}");
    assert!(answer.contains("\ncontext cut to "), "{answer}");
}

#[test]
fn other_outputs_give_source_counts_and_rows() {
    let repo = shop();
    let source = "1 match in 1 file\n==> shop/tax.py\n[1-2] rate\n1\tdef rate(amount):\n\t    return amount / 5\n";
    assert_eq!(search(&repo, &["/ 5", "--output", "symbols"]), source);
    assert_eq!(search(&repo, &["-l", "due"]), "2 matches in 1 file\nshop/cart.py (2)\n");
    assert_eq!(repo.rows(&["search", "-l", "due"]), [json!({"path": "shop/cart.py", "count": 2})]);
    let text = "        due = self.sum()";
    let row = json!({"path": "shop/cart.py", "line": 6, "column": 15, "text": text, "symbol": "Cart.total"});
    assert_eq!(repo.rows(&["search", r"self\.", "-C3"]), [row]);
}

#[test]
fn flags_mean_what_they_mean_to_ripgrep() {
    let repo = shop();
    let cases: &[(&[&str], &str)] = &[
        (&["-i", "rate is"], "NOTES.md:3"),
        (&["-S", "the rate"], "NOTES.md:3"),
        (&["-S", "The rate"], ""),
        (&["-i", "-s", "rate is"], ""),
        (&["-F", "rate(5)"], "tests/test_tax.py:2"),
        (&["-w", "Tax"], ""),
        (&["-x", "import tax"], "shop/cart.py:1"),
        (&["-v", "rate", "shop/tax.py"], "shop/tax.py:2"),
        (&["-e", "-x", "-e", "flat", "NOTES.md"], "NOTES.md:3"),
        (&["-U", r"amount\):\n +return"], "shop/tax.py:1 shop/tax.py:2"),
        (&["-i", "rate", "-t", "md"], "NOTES.md:3"),
        (&["-i", "rate", "-T", "py"], "NOTES.md:3"),
        (&["rate", "-g", "*.py", "-g", "!shop"], "tests/test_tax.py:2"),
        (&["rate", "shop/*.py", "!**/cart.py"], "shop/tax.py:1"),
        (&["rate", "tests", "tests/test_tax.py"], "tests/test_tax.py:2"),
        (&["-m1", "due"], "shop/cart.py:6"),
        (&["-rn", "-nH", "--hidden", "--no-heading", "--include=*.md", "flat", "."], "NOTES.md:3"),
        (&["^rate$"], ""),
        (&["^rate$", "--no-ignore"], "out/log.txt:1"),
        (&["^rate$", "out"], "out/log.txt:1"),
        (&["^rate$", "out/log.txt", "-t", "py"], "out/log.txt:1"),
    ];
    for (args, expected) in cases {
        assert_eq!(places(&repo, args), *expected, "{args:?}");
    }
}

#[test]
fn any_revision_and_any_named_place_can_be_searched() {
    let repo = shop();
    repo.write("shop/tax.py", "LEVY = 5\n");
    assert_eq!(places(&repo, &["amount /"]), "");
    assert_eq!(places(&repo, &["amount /", "--rev", "HEAD"]), "shop/tax.py:2");
    for path in ["../tests", "../tests/test_tax.py"] {
        let answer = repo.ask(&["-C", "shop", "search", "assert", path]);
        assert!(answer.starts_with("1 match in 1 file\n"), "{answer}");
    }
    let answer = repo.ask(&["-C", "shop", "search", "-l", "rate", ".."]);
    assert!(answer.starts_with("2 matches in 2 files\n"), "{answer}");
}

#[test]
fn bad_input_names_the_next_step() {
    let repo = shop();
    let long = "a".repeat(17_000);
    let cases: &[(&[&str], i32, &str)] = &[
        (&["rate("], 2, "unclosed group; escape it, or search for literal text (-F"),
        (&[r"a\nb"], 2, "pass -U"),
        (&[&long], 2, "16 KiB"),
        (&["rate", "-t", "nonesuch"], 2, "pass --glob"),
        (&["rate", "shop/txa.py"], 2, "shop/tax.py"),
        (&["rate", "nonesuch", "tests"], 2, "assert rate(5)"),
        (&["rate", "-g", "*.zig"], 1, "no files to search"),
        (&[r"rate\|due"], 1, "`a|b` finds either"),
    ];
    for (args, code, expected) in cases {
        let run = repo.run(&[&["search"], *args].concat());
        assert!(
            run.code == *code && (run.stdout.clone() + &run.stderr).contains(expected),
            "{run:?}"
        );
    }
}

#[test]
fn text_is_searched_however_it_is_stored() {
    let repo = Repo::plain(&[
        ("crlf.c", "int a;\r\nint needle;\r\n"),
        ("null.ts", "let needle = '\0';\n"),
    ]);
    let utf16 = "\u{feff}let a;\nlet needle = 1;\n".encode_utf16().flat_map(u16::to_le_bytes);
    repo.write("wide.js", utf16.collect::<Vec<_>>());
    assert_eq!(places(&repo, &["needle.*;$"]), "null.ts:1 wide.js:2 crlf.c:2");
    let answer = search(&repo, &["needle"]);
    assert!(answer.contains("==> wide.js [UTF-16LE]") && answer.contains("'␀'"), "{answer}");
    assert!(!answer.contains('\r'));
}

#[test]
fn binary_files_are_named() {
    let repo = Repo::plain(&[]);
    repo.write("logo.png", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR needle".as_slice(), &[0; 77]].concat());
    assert!(search(&repo, &["needle"]).ends_with("binary file matches: logo.png (100 bytes)\n"));
    assert_eq!(repo.run(&["search", "absent"]).stdout, "no matches\n");
    assert!(repo.run(&["search", "absent", "logo.png"]).stdout.contains("logo.png (100 bytes)"));
    assert_eq!(places(&repo, &["-a", "needle"]), "logo.png:3");
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_named_and_passed_over() {
    let repo = Repo::plain(&[("a.txt", "needle\n")]);
    assert!(repo.program("mkfifo").arg("pipe").status().unwrap().success());
    let answer = search(&repo, &["needle"]);
    assert!(answer.contains("1\tneedle\nnot searched: pipe: "), "{answer}");
}

#[test]
fn long_lines_get_a_window_and_huge_files_are_streamed() {
    let bundle = format!("{}needle{}", "é".repeat(500_000), "x".repeat(1000));
    let log = format!("{}\n", "-".repeat(1023)).repeat(17 << 10) + "needle\r\n";
    let repo = Repo::plain(&[("bundle.txt", &bundle), ("huge.log", &log)]);
    let answer = search(&repo, &["needle"]);
    let window = format!("[…499867 chars]{}needle{}[…739 chars]", "é".repeat(133), "x".repeat(261));
    assert!(answer.contains(&window) && answer.contains("17409\tneedle\n"), "{answer}");
}

#[test]
fn over_budget_every_match_is_still_accounted_for() {
    let repo = Repo::plain(&[("z/home.py", "def levy():\n    pass\n")]);
    for n in 0..120 {
        let body = "    levy()\n".repeat(1 + n % 20);
        repo.write(
            format!("pkg{}/part{}/file{n}.py", n % 3, n % 4),
            format!("def f{n}():\n{body}"),
        );
    }
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    for (output, budget) in [("matches", 300), ("matches", 2000), ("symbols", 900), ("files", 200)]
    {
        let answer = search(&repo, &["levy", "--output", output, "--budget", &budget.to_string()]);
        let cost = tokenizer.count_ordinary(&answer);
        assert!(budget * 8 / 10 < cost && cost <= budget, "{cost}\n{answer}");
        let mut lines = answer.lines();
        assert_eq!(lines.next(), Some("1261 matches in 121 files"));
        assert!(lines.next().unwrap().contains("z/home.py"), "{answer}");
        let accounted = |line: &str| -> Option<usize> {
            let Some((_, inside)) = line.strip_suffix(')')?.rsplit_once(" (") else {
                return line.ends_with("levy()").then_some(1);
            };
            let numbers: Vec<usize> =
                inside.split(' ').filter_map(|word| word.parse().ok()).collect();
            Some(if inside.contains(" of ") { numbers[1] - numbers[0] } else { numbers[0] })
        };
        let defined = answer.matches("def levy").count();
        assert_eq!(answer.lines().filter_map(accounted).sum::<usize>() + defined, 1261, "{answer}");
    }
    let smallest = search(&repo, &["levy", "--budget", "64"]);
    assert!(smallest.contains("not shown: ") && !smallest.contains("more chars"), "{smallest}");
}

#[test]
fn only_the_files_shown_are_parsed() {
    let repo = Repo::plain(&[]);
    for n in 0..100 {
        repo.write(format!("f{n}.py"), format!("def f{n}():\n    levy()\n"));
    }
    let run = repo.run(&["-v", "--no-store", "search", "levy", "--budget", "400"]);
    let line = run.stderr.lines().find(|line| line.contains("parsed")).unwrap();
    let parsed: usize = line.split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!(parsed <= run.stdout.matches("==> ").count() + 1, "{run:?}");
}

#[test]
fn postings_rule_files_out_and_never_change_the_answer() {
    const WORD: &str = "(kit|KIT|\u{212a}it|mass|maſs|MASS|été|ÉTÉ|σας|ΣΑΣ|straße|語彙|a_b|42|net_dev|NET_DEVICE|été_kit|kit_été)";
    let runner = &mut TestRunner::deterministic();
    let mut sample =
        |strategy: &BoxedStrategy<String>| strategy.new_tree(runner).unwrap().current();
    let of = |regex: &str| prop::string::string_regex(regex).unwrap().boxed();
    let texts = of(&format!("({WORD}( |\n|\r\n|-|)){{1,6}}"));
    let atoms = of(&format!(r"{WORD}|{WORD}|{WORD}|\[kKm\]|\[\^a\]|\\s|\\w|\\b|\^|\$|\.| |\\n"));
    let regexes = atoms.prop_recursive(3, 8, 3, |inner| {
        let several = prop::collection::vec(inner.clone(), 2..4);
        prop_oneof![
            2 => several.clone().prop_map(|parts| parts.concat()),
            1 => several.prop_map(|parts| format!("({})", parts.join("|"))),
            1 => (inner, r"[?*+]|\{[12],?\}").prop_map(|(x, times)| format!("({x}){times}")),
        ]
    });
    let (regexes, flags) = (regexes.boxed(), of("-U(i|i|S|w|v|)"));

    let repo = Repo::new(&[("rare.txt", "zebra\n")]);
    for n in 0..60 {
        repo.write(format!("{n}.txt"), sample(&texts));
    }
    repo.commit("Add texts");
    repo.ask(&["index"]);
    assert!(repo.run(&["-v", "search", "-i", "ZEB+RA"]).stderr.contains("files to scan: 1\n"));
    let mut found = 0;
    for _ in 0..150 {
        let (regex, flags) = (sample(&regexes), sample(&flags));
        let flags = if regex.contains(r"\n") || regex.contains(r"\s") {
            flags
        } else {
            flags.replace('U', "n")
        };
        let indexed = repo.run(&["--json", "search", &flags, "-e", &regex]);
        let scanned = repo.run(&["--json", "--no-store", "search", &flags, "-e", &regex]);
        assert_eq!(indexed, scanned, "{flags} {regex}");
        found += usize::from(indexed.code == 0);
    }
    assert!(found > 75, "only {found} patterns matched");
}
