//! Printed hunks can be applied, and the targets of those left out can be read.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

use crate::repo::Repo;

/// The numbered lines that stand in for a diff longer than the file.
fn whole_text(answer: &str) -> Option<&str> {
    ["which is shorter than the diff", "as the diff is longer]"]
        .iter()
        .find_map(|note| Some(answer.split_once(note)?.1.trim_start()))
}

/// Applies one file's part of an answer to its old text, checking every line number and old line.
fn apply(old: &str, answer: &str) -> String {
    if let Some(whole) = whole_text(answer) {
        return crate::rows::fully_numbered(whole)
            .lines()
            .map(|line| format!("{}\n", line.split_once('\t').unwrap().1))
            .collect();
    }
    let old: Vec<_> = old.split_inclusive('\n').collect();
    let (mut new, mut at) = (Vec::<String>::new(), 0);
    let mut lines = answer.lines().skip_while(|line| !line.starts_with("@@ ")).peekable();
    while let Some(line) = lines.next() {
        if let Some(numbers) = line.strip_prefix("@@ -") {
            let mut numbers = numbers.split(' ').map(|number| number.parse::<usize>().unwrap() - 1);
            let start = numbers.next().unwrap();
            new.extend(old[at..start].iter().map(|line| line.to_string()));
            at = start;
            assert_eq!(new.len(), numbers.next().unwrap(), "{answer}");
            continue;
        }
        let end = if lines.next_if_eq(&"\\ no newline").is_some() { "" } else { "\n" };
        let (mark, text) = (&line[..1], format!("{}{end}", &line[1..]));
        assert!(" -+".contains(mark), "{answer}");
        if mark != "+" {
            assert_eq!(old[at], text, "{answer}");
            at += 1;
        }
        new.extend((mark != "-").then_some(text));
    }
    new.concat() + &old[at..].concat()
}

/// A text, and the same after a few splices. Its lines repeat, and some look like an answer's own.
fn versions() -> impl Strategy<Value = (String, String)> {
    let lines = vec![
        "def f(a):",
        "def g():",
        "class C:",
        "    def f(self):",
        "    return a",
        "        return b",
        "    x = (",
        ")",
        "",
        "",
        "# note",
        "## Part",
        "    \"\"\"Doc.\"\"\"",
        "X = 1",
        "@@ -1 +1",
        "==> a.py",
        "-x",
        "+x",
        "\\ no newline",
        "\t語 é",
    ];
    let some = |count| prop::collection::vec(prop::sample::select(lines.clone()), count);
    let splices =
        prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, some(0..4)), 1..6);
    (some(0..70), splices, prop::array::uniform2(prop::bool::weighted(0.8))).prop_map(
        |(old, splices, ended)| {
            let mut new = old.clone();
            for (at, length, lines) in splices {
                let start = at.index(new.len() + 1);
                new.splice(start..new.len().min(start + length), lines);
            }
            let text = |lines: Vec<&str>, ended| lines.join("\n") + if ended { "\n" } else { "" };
            (text(old, ended[0]), text(new, ended[1]))
        },
    )
}

#[test]
fn printed_hunks_turn_the_old_text_into_the_new() {
    let mut runner = TestRunner::new_with_rng(
        Config::default(),
        TestRng::deterministic_rng(RngAlgorithm::ChaCha),
    );
    let cases: Vec<_> = (0..240)
        .map(|n| {
            (
                format!("f{n}.{}", ["py", "md", "txt"][n % 3]),
                versions().new_tree(&mut runner).unwrap().current(),
            )
        })
        .collect();
    let repo = Repo::new(
        &cases.iter().map(|(path, (old, _))| (path.as_str(), old.as_str())).collect::<Vec<_>>(),
    );
    let paths: Vec<_> = cases.iter().map(|(path, _)| path.as_str()).collect();
    let shown = repo.rows(&[&["read", "--budget", "900000"], &paths[..]].concat());
    let since = |row: &Value| {
        format!("{}@{}", row["path"].as_str().unwrap(), row["etag"].as_str().unwrap())
    };
    let targets: Vec<_> = shown.iter().map(since).collect();
    cases.iter().for_each(|(path, (_, new))| repo.write(path, new));
    let by_etag: Vec<_> = ["read"].into_iter().chain(targets.iter().map(String::as_str)).collect();
    for args in [by_etag, vec!["diff"]] {
        let answer = format!("\n{}", repo.ask(&[&args[..], &["--budget", "900000"]].concat()));
        for (path, (old, new)) in &cases {
            let part = answer
                .split("\n==> ")
                .find(|part| part.starts_with(&format!("{path} ")))
                .unwrap_or_default();
            let applied = apply(old, part);
            // Numbered lines do not say whether the last one ends.
            let unended = whole_text(part).is_some() && applied == format!("{new}\n");
            assert!(applied == *new || unended, "{old:?} → {new:?}\n{part}");
        }
    }
    let at = |(n, budget): (u8, &str)| repo.ask(&["diff", "--budget", budget, &format!("f{n}?.*")]);
    let answer: String = (1..9).zip(["700", "900"].into_iter().cycle()).map(at).collect();
    let left: Vec<_> = answer
        .lines()
        .filter_map(|line| Some(line.strip_prefix("@@ ")?.split_once(" not shown: ")?.1))
        .collect();
    assert!(!left.is_empty(), "{answer}");
    repo.ask(&[&["read"], &left[..]].concat());
}
