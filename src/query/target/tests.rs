//! The target grammar, against made-up paths and commits.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::syntax::{Part, PathsAndRevisions, Since, Target, TargetPath, parse};
use crate::source::Etag;

const COMMITS: [&str; 5] = ["HEAD", "HEAD~3", "HEAD@{1}", "origin/main", "v1.2"];

struct Paths<'a>(&'a [&'a str]);

impl PathsAndRevisions for Paths<'_> {
    fn has_path(&self, _: Option<&str>, path: &str) -> bool {
        self.0.contains(&path)
    }

    fn has_revision(&self, name: &str) -> bool {
        COMMITS.contains(&name)
    }
}

/// Checks the reading of each target, written as `rev|place|part|since`.
#[track_caller]
fn check(paths: &[&str], cases: &[(&str, &str)]) {
    for (typed, expected) in cases {
        let Target { rev, place, part, since } = parse(typed, &Paths(paths)).unwrap();
        let place = match place {
            TargetPath::Anywhere => "anywhere".to_owned(),
            TargetPath::Path(path) => path,
            TargetPath::Glob(glob) => format!("glob {glob}"),
        };
        let since = match since {
            Some(Since::Etag(etag)) => format!("etag {etag}"),
            Some(Since::Revisions(range)) => range,
            None => String::new(),
        };
        assert_eq!(
            format!("{}|{place}|{part}|{since}", rev.unwrap_or_default()),
            *expected,
            "{typed}"
        );
    }
}

#[test]
fn lines_as_people_and_tools_write_them() {
    check(
        &["a.rs"],
        &[
            ("a.rs:40-80", "|a.rs|:40-80|"),
            ("a.rs:40-", "|a.rs|:40-|"),
            ("a.rs:0-3", "|a.rs|:1-3|"),
            ("a.rs:40,80", "|a.rs|:40-80|"),
            ("a.rs#L40-L80", "|a.rs|:40-80|"),
            ("a.rs#L40C2-L41C9", "|a.rs|:40-41|"),
            ("a.rs#L40", "|a.rs|:40|"),
            ("a.rs:12:5:", "|a.rs|:12:5|"),
            ("a.rs:12:5: error: no `x`", "|a.rs|:12:5|"),
            ("a.rs:12:    let x = 1;", "|a.rs|:12|"),
            ("a.rs(12,5)", "|a.rs|:12:5|"),
            (" a.rs:1-99999999999\n", "|a.rs|:1-4294967295|"),
        ],
    );
}

#[test]
fn names_and_revisions() {
    check(
        &["a.py", "src/", "."],
        &[
            ("#total", "|anywhere|#total|"),
            ("#Cart.#secret", "|anywhere|#Cart.#secret|"),
            ("Cart.#secret", "|anywhere|#Cart.#secret|"),
            ("a.py#Cart::total", "|a.py|#Cart::total|"),
            ("a.py::TestCart::test_total[1-2]", "|a.py|#TestCart::test_total|"),
            ("a.py:main", "|a.py|#main|"),
            ("a.py#packages.lodash@4", "|a.py|#packages.lodash@4|"),
            ("a.py#f@HEAD~3", "|a.py|#f|HEAD~3"),
            ("a.py#f@HEAD@{1}", "|a.py|#f|HEAD@{1}"),
            ("a.py@0123456789abcdef", "|a.py||etag 0123456789abcdef"),
            ("a.py@0123456789abcde", "|a.py||0123456789abcde"),
            (".@origin/main...", "|.||origin/main..."),
            ("src/@v1.2..HEAD", "|src/||v1.2..HEAD"),
            ("origin/main:a.py#f", "origin/main|a.py|#f|"),
            ("nowhere:a.py:3-9", "nowhere|a.py|:3-9|"),
            ("HEAD:", "HEAD|.||"),
        ],
    );
}

#[test]
fn what_does_not_exist_is_guessed() {
    check(
        &[],
        &[
            ("gone.rs@HEAD~3", "|gone.rs||HEAD~3"),
            ("@scope/x.ts:3", "|@scope/x.ts|:3|"),
            ("C#/a.cs#Main", "|C#/a.cs|#Main|"),
            ("logo@2x.svg", "|logo@2x.svg||"),
            ("Cart::total", "|Cart::total||"),
            ("src/**/*.{ts,tsx}#run", "|glob src/**/*.{ts,tsx}|#run|"),
            ("HEAD:*.md:1-20", "HEAD|glob *.md|:1-20|"),
        ],
    );
}

#[test]
fn the_longest_path_that_exists_wins() {
    check(
        &["log", "log:3-9", "#notes#", "HEAD:a", "a"],
        &[
            ("log:3-9", "|log:3-9||"),
            ("log:3-9:3", "|log:3-9|:3|"),
            ("log:3-8", "|log|:3-8|"),
            ("#notes#", "|#notes#||"),
            ("HEAD:a", "|HEAD:a||"),
        ],
    );
}

#[test]
fn nonsense_is_refused() {
    for typed in ["", " ", "#", "a.rs:9-3", &"a/".repeat(3000)] {
        assert!(parse(typed, &Paths(&["a.rs"])).is_err(), "{typed}");
    }
}

fn parts() -> impl Strategy<Value = Part> {
    let line = || 1..100_000u32;
    prop_oneof![
        Just(Part::Whole),
        (line(), proptest::option::of(0..500u32))
            .prop_map(|(start, more)| Part::Range { start, end: more.map(|more| start + more) }),
        (line(), proptest::option::of(line()))
            .prop_map(|(line, column)| Part::Around { line, column }),
        "[a-z_é語][a-z0-9_]{0,6}((\\.|::|\\.#)[a-z]{1,5}){0,2}".prop_map(Part::Name),
    ]
}

fn sinces() -> impl Strategy<Value = Since> {
    let commit = || proptest::sample::select(&COMMITS[..]);
    prop_oneof![
        any::<u64>().prop_map(|hash| Since::Etag(Etag(hash))),
        commit().prop_map(|commit| Since::Revisions(commit.to_owned())),
        (commit(), "\\.{2,3}", commit())
            .prop_map(|(a, dots, b)| Since::Revisions(format!("{a}{dots}{b}"))),
    ]
}

proptest! {
    // PROPTEST_CASES turns these into a fuzzer.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_target_reads_back_whatever_its_path_holds(
        rev in proptest::option::of(proptest::sample::select(&COMMITS[..])),
        path in "[a-c1-3é@(\\[][a-c1-3é/. :#@()\\[\\]*,L-]{0,12}[a-c1-3)\\]#]",
        part in parts(),
        since in proptest::option::of(sinces()),
    ) {
        let target = Target { rev: rev.map(str::to_owned), place: TargetPath::Path(path.clone()), part, since };
        prop_assert_eq!(parse(&target.with_path(&path), &Paths(&[&path])), Ok(target));
    }

    #[test]
    fn any_text_gives_an_error_or_a_usable_target(
        typed in "(a\\.rs|HEAD|[:#@(),.L0-9C*/\\\\–-]|[0-9a-f]{16}|(?s:.)){0,12}",
    ) {
        let Ok(target) = parse(&typed, &Paths(&["a.rs", "."])) else { return Ok(()) };
        prop_assert_ne!(&target.place, &TargetPath::Path(String::new()));
        match target.part {
            Part::Range { start, end } => prop_assert!(1 <= start && start <= end.unwrap_or(start)),
            Part::Around { line, .. } => prop_assert!(line >= 1),
            Part::Name(name) => prop_assert!(!name.is_empty()),
            Part::Whole => prop_assert_ne!(target.place, TargetPath::Anywhere),
        }
    }
}
