//! `blame`, and `read --mode blame`.

use crate::repo::Repo;

/// The commit of each line, with zeros for uncommitted ones, as git has them.
fn blamed(repo: &Repo, args: &[&str]) -> Vec<String> {
    let rows = repo.rows(&[&["blame"], args].concat());
    let lines = rows.iter().flat_map(|row| {
        let commit = row["commit"].as_str().map_or("0".repeat(40), str::to_owned);
        (row["start"].as_u64().unwrap()..=row["end"].as_u64().unwrap()).map(move |_| commit.clone())
    });
    lines.collect()
}

fn blamed_by_git(repo: &Repo, args: &[&str]) -> Vec<String> {
    let listing = repo.git(&[&["blame", "--root", "-ls"], args].concat());
    listing.lines().map(|line| line[..40].to_owned()).collect()
}

#[test]
fn runs_of_lines_stand_under_their_commits() {
    let text = |rate: &str, end: &str| {
        format!("import os\n\ndef pay(sum):\n    sum *= {rate}\n    log(sum)\n    return {end}\n")
    };
    let repo = Repo::new(&[("a.py", &text("1", "sum"))]);
    let start = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.write("a.py", text("2", "sum"));
    let double = repo.commit("Double it");
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "--no-ff", "-m", "Merge pull request #12 from x/side", "side"]);
    repo.write("a.py", text("2", "0"));
    repo.write(".mailmap", "Tess Ter <test@example.invalid>\n");
    let (start, double) = (&start[..8], &double[..8]);
    let expected = format!(
        "\
==> a.py#pay (blame, working tree): 4 lines, 2 commits
* {start} 2024-01-02 Tess Ter: Start
3\tdef pay(sum):
* {double} 2024-01-02 Tess Ter: Double it (#12)
4\t    sum *= 2
* {start}
5\t    log(sum)
* uncommitted changes
6\t    return 0
"
    );
    for target in ["a.py#pay", "#pay", "a.py:4"] {
        assert_eq!(repo.ask(&["blame", target]), expected);
    }
    assert_eq!(repo.ask(&["read", "a.py#pay", "--mode", "blame"]), expected);
    assert_eq!(
        blamed(&repo, &["a.py", "-L", "4,+2"]),
        blamed_by_git(&repo, &["a.py", "-L", "4,+2"])
    );
    assert_eq!(blamed(&repo, &["HEAD:a.py"]), blamed_by_git(&repo, &["HEAD", "a.py"]));
    assert_eq!(blamed(&repo, &["HEAD", "--", "a.py"]), blamed(&repo, &["HEAD:a.py"]));
    assert_eq!(blamed(&repo, &["a.py:1"]).len(), 1);
    assert_eq!(repo.rows(&["blame", "a.py:4-4"])[0]["pull_request"], 12);
    assert!(repo.run(&["blame", "a.py:70-80"]).stderr.contains("it ends at line 6"));
    assert!(repo.run(&["blame", "."]).stderr.contains("is a folder"));

    repo.write(
        "a.py",
        text("2", "sum") + &"x = 'a long line that is not worth its tokens'\n".repeat(100),
    );
    let summary = repo.ask(&["blame", "a.py", "--budget", "300"]);
    assert!(
        summary.contains("Double it (#12)\n[4] pay\n") && summary.contains("text not shown"),
        "{summary}"
    );
}

#[test]
fn random_edits_merges_and_renames_are_blamed_as_git_blames_them() {
    let mut draws = 0_u64;
    let mut below = |bound: usize| {
        draws += 1;
        xxhash_rust::xxh3::xxh3_64(&draws.to_le_bytes()) as usize % bound
    };
    let start: String = (0..60).map(|line| format!("first line {line}\n")).collect();
    let repo = Repo::new(&[("0.txt", &start)]);
    let mut edit = |path: &str, half: usize, message: &str| {
        let text = std::fs::read_to_string(repo.root.join(path)).unwrap();
        let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
        let at = half * (lines.len() / 2 + 4) + below(lines.len() / 2 - 8);
        lines.splice(
            at..at + below(3),
            (0..=below(3)).map(|line| format!("{message} line {line}\n")),
        );
        repo.write(path, lines.concat());
        repo.commit(message);
    };
    for round in 0..4 {
        let (path, next) = (format!("{round}.txt"), format!("{}.txt", round + 1));
        repo.git(&["checkout", "-qB", "side"]);
        edit(&path, 0, &format!("side {round}"));
        repo.git(&["checkout", "-q", "main"]);
        repo.git(&["mv", &path, &next]);
        edit(&next, 1, &format!("main {round}"));
        repo.git(&["merge", "-q", "-m", "Merge", "side"]);
        let expected = blamed_by_git(&repo, &[&next]);
        for _cold_then_warm in 0..2 {
            assert_eq!(blamed(&repo, &[&next]), expected, "round {round}");
        }
    }
    for deltas_by_offset in ["true", "false"] {
        let setting = format!("repack.useDeltaBaseOffset={deltas_by_offset}");
        repo.git(&["-c", &setting, "repack", "-adfq"]);
        assert_eq!(blamed(&repo, &["4.txt", "--no-store"]), blamed_by_git(&repo, &["4.txt"]));
    }
    repo.git(&["mv", "4.txt", "5.txt"]);
    assert_eq!(blamed(&repo, &["5.txt"]), blamed_by_git(&repo, &["HEAD", "--", "4.txt"]));
    assert!(repo.ask(&["blame", "5.txt"]).contains("Start [in 0.txt]"));
}

#[test]
fn a_reformatting_is_looked_through() {
    let repo = Repo::new(&[("a.py", "total = add(price,tax)\n")]);
    let start = repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
    repo.write("a.py", "total = add(price,tax)\nname='cart'\n");
    let named = repo.commit("Name it");
    repo.write("a.py", "total = add(\n    price, tax\n)\nname = \"cart\"\n");
    let format = repo.commit("Format");
    assert_eq!(blamed(&repo, &["a.py"]), [format.as_str(); 4]);
    let through = [start.as_str(), &start, &start, &named];
    assert_eq!(blamed(&repo, &["a.py", "--ignore-rev", "HEAD"]), through);
    repo.write(".git-blame-ignore-revs", format!("\u{feff}{format} # all of it\r\n# The end"));
    assert_eq!(blamed(&repo, &["a.py"]), through);
    assert!(repo.ask(&["blame", "a.py"]).contains("[looked through ignored commits"));
    assert_eq!(blamed(&repo, &["a.py", "--no-ignore-revs"]), [format.as_str(); 4]);
}

#[test]
fn a_shallow_clone_says_where_it_ends() {
    let repo = Repo::new(&[("a.py", "x = 1\n")]);
    repo.write("a.py", "x = 1\ny = 2\n");
    repo.commit("Second");
    repo.git(&["clone", "-q", "--depth", "1", "--no-local", ".", "../clone"]);
    for args in [&["blame", "a.py"][..], &["log"], &["log", "-S", "x = 1"], &["show"]] {
        let run = repo.run(&[&["-C", "../clone"], args].concat());
        assert!((run.stdout + &run.stderr).contains("git fetch --unshallow"), "{args:?}");
    }
}

#[test]
fn the_other_side_of_an_unfinished_merge_keeps_its_lines() {
    let repo = Repo::new(&[("a.txt", "one\ntwo\nthree\nfour\n")]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.write("a.txt", "theirs\ntwo\nthree\nfour\n");
    repo.write("new.txt", "new\n");
    let theirs = repo.commit("Theirs");
    repo.git(&["checkout", "-q", "main"]);
    repo.write("a.txt", "ours\ntwo\nthree\nfour\n");
    repo.commit("Ours");
    assert!(!repo.program("git").args(["merge", "side"]).output().unwrap().status.success());
    assert_eq!(blamed(&repo, &["a.txt"]), blamed_by_git(&repo, &["a.txt"]));
    assert_eq!(blamed(&repo, &["a.txt"])[3], theirs);
    assert_eq!(blamed(&repo, &["new.txt"]), [theirs]);
}

#[test]
fn every_range_is_blamed_once() {
    let repo = Repo::new(&[("a.py", "a = 1\nb = 2\nc = 3\ndef f():\n    pass\n")]);
    let rows = repo.rows(&["blame", "a.py", "-L", ":f", "-L", "1,2", "-L", "2,2"]);
    let runs: Vec<_> = rows.iter().map(|row| format!("{}-{}", row["start"], row["end"])).collect();
    assert_eq!(runs, ["1-2", "4-5"]);
    assert!(repo.run(&["blame", "a.py#f", "-L", "1,2"]).stderr.contains("leave out -L, or `#f`"));
}

#[test]
fn a_glob_stands_for_the_files_that_it_matches() {
    let repo = Repo::new(&[("src/a.py", "def f():\n    pass\n"), ("src/bb.py", "b = 1\n")]);
    assert_eq!(repo.ask(&["blame", "src/?.py"]), repo.ask(&["blame", "src/a.py"]));
    for command in ["blame", "log"] {
        assert_eq!(repo.ask(&[command, "src/*.py#f"]), repo.ask(&[command, "src/a.py#f"]));
    }
    assert!(repo.run(&["blame", "src/*.py"]).stderr.contains("choose one: src/a.py src/bb.py"));
    assert!(repo.run(&["blame", "src/*.rs"]).stderr.contains("no file matches"));
    assert_eq!(repo.ask(&["read", "src/*.py", "--mode", "blame"]).matches("(blame").count(), 2);
}
