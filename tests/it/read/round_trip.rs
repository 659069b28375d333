//! Every target that any answer prints can be read back.

use std::collections::BTreeSet;

use super::*;

/// Paths full of syntax, and names that are ambiguous or odd.
const FILES: [(&str, &str); 8] = [
    ("src/cart.py", CART),
    (
        "src/C#/A.java",
        "class A {\n  int pay() { return 1; }\n  int pay(int n) { return pay() + n; }\n  class L40 { void pay() {} }\n}\n",
    ),
    (
        "src/@scope/[id].ts",
        "export class B {\n  #pay() { return 1; }\n  get $total() { return this.#pay(); }\n}\nclass One { a() {} b() {} }\n",
    ),
    (
        "src/ops.rs",
        "struct P;\nimpl P {\n    fn new() -> P { P }\n}\nimpl Clone for P {\n    fn clone(&self) -> P { P::new() }\n}\nfn pay() { P::new(); }\n",
    ),
    (
        "src/pay.c",
        "static int pay(void);\nint main(void) { return pay(); }\nstatic int pay(void) { return 0; }\n",
    ),
    ("src/docs/a.md", "# pay\n\n## Why? (v1.2)\n\ntext\n\n## Same\n\n## Same\n"),
    (
        "src/docs/a.json",
        "{\n\"pay\": {\"@a/b\": 1, \"x.y\": 2, \"\": 3},\n\"l@HEAD\": {\n\"pay\": 1\n}\n}\n",
    ),
    ("src/docs/L1.toml", "[pay]\nL1 = 1\n"),
];

#[test]
fn every_printed_target_reads_back() {
    let repo = Repo::new(&FILES);
    let big = service("Big", 30);
    repo.write("src/big.py", &big);
    repo.write("src/a.log", numbered(500));
    repo.commit("Add more");
    repo.write("src/big.py", big.replace("[1]", "[11]"));
    repo.write("src/cart.py", CART.replace("price * RATE", "price"));
    repo.commit("Change the rates");

    let commands = [
        "read src/",
        "read src/big.py src/a.log src/a.log:7-",
        "read #pay",
        "read #pai #L4O src/crat.py#total",
        "read src/docs/a.md#Same src/ops.rs#P",
        "read .@HEAD~1",
        "read src/big.py@HEAD~1",
        "read src/cart.py#total --mode history",
        "symbols",
        "sym pay",
        "sym a --fuzzy",
        "search pay|total",
        "search order --output symbols",
        "trace pay",
        "trace total --direction refs",
        "callees checkout",
        "map",
        "map --ranked",
        "map --symbols",
        "context how is the total paid",
        "related src/cart.py",
        "diff HEAD~1",
        "log src/big.py",
    ];
    // Whatever starts at the one top folder, perhaps after a commit. A tree's rows do not, and
    // closing punctuation is not part of it.
    let pattern =
        Regex::new(r"(?:^|[ (\t])((?:[0-9a-f]{7,}[~^]?\d*:|HEAD[~^]?\d*:)?src/[^\s,;]*)").unwrap();
    let mut targets = BTreeSet::new();
    for command in commands {
        for budget in ["64", "200", "700", "4000"] {
            let args: Vec<_> = command.split(' ').chain(["--budget", budget]).collect();
            let answer = repo.run(&args).stdout;
            assert!(!answer.is_empty(), "{args:?}");
            // An error repeats the target that failed before it offers others.
            let rows = answer.lines().map(|row| match row.split_once(": error: ") {
                Some((_, error)) => error.split_once("closest:").map_or("", |(_, offers)| offers),
                None => row,
            });
            let found = rows.flat_map(|row| pattern.captures_iter(row));
            targets.extend(
                found.map(|found| found[1].trim_end_matches([':', ']', ')', '`']).to_owned()),
            );
        }
    }
    // One hint is a pattern for targets, not a target.
    targets.retain(|target| !target.contains("#SYMBOL"));
    assert!(targets.len() > 40, "{targets:?}");
    for batch in Vec::from_iter(targets.iter().map(String::as_str)).chunks(200) {
        let rows = repo.rows(&[&["read"], batch].concat());
        let failed: Vec<_> = rows.iter().filter(|row| row.get("error").is_some()).collect();
        assert!(failed.is_empty(), "{failed:#?}");
    }
}

#[test]
fn the_target_of_each_definition_gives_its_lines() {
    let repo = Repo::new(&FILES);
    let pattern = Regex::new(r"^(\S+) \[(\d+)(?:-(\d+))?\]").unwrap();
    for name in
        ["pay", "a", "clone", "L40", "L1", "$total", "Same", "Why? (v1.2)", "@a/b", "x.y", "l@HEAD"]
    {
        for row in repo.ask(&["sym", name]).lines() {
            let found = pattern.captures(row).unwrap();
            let ends = [&found[2], found.get(3).map_or(&found[2], |end| end.as_str())];
            let shown = lines_shown(&read(&repo, &[&found[1]]));
            assert!(ends.iter().all(|line| shown.contains(&line.parse().unwrap())), "{row}");
        }
    }
}
