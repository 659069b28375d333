//! Each way that git names a revision or a range means what it means to git, or is refused by name.

use crate::repo::{Repo, Run};

fn version(number: u32) -> String {
    format!("def f():\n    return {number}\n")
}

/// `main` has versions 1, 2 and a merge of `side`, which adds b.py.
fn merged() -> Repo {
    let repo = Repo::new(&[("a.py", &version(1))]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.write("b.py", "def g(): pass\n");
    repo.commit("Side work");
    repo.git(&["checkout", "-q", "main"]);
    repo.write("a.py", version(2));
    repo.commit("Second\n\nBecause one was too few.");
    repo.git(&["merge", "-q", "--no-ff", "-m", "Merge pull request #7 from x/side", "side"]);
    repo
}

pub fn paths(repo: &Repo, args: &[&str]) -> Vec<String> {
    let rows = repo.rows(args);
    let mut paths: Vec<_> =
        rows.iter().filter_map(|row| row["path"].as_str().map(str::to_owned)).collect();
    paths.sort();
    paths.dedup();
    paths
}

pub fn commits(repo: &Repo, args: &[&str]) -> Vec<String> {
    let rows = repo.rows(&[&["log", "-n", "1000"], args].concat());
    let mut commits: Vec<_> =
        rows.iter().map(|row| row["commit"].as_str().unwrap().to_owned()).collect();
    commits.dedup();
    commits
}

pub fn commits_by_git(repo: &Repo, args: &[&str]) -> Vec<String> {
    repo.git(&[&["log", "--format=%H"], args].concat()).lines().map(str::to_owned).collect()
}

fn refusal(repo: &Repo, args: &[&str]) -> String {
    let run = repo.run(args);
    assert_eq!(run.code, 2, "{args:?}: {run:?}");
    run.stdout + &run.stderr
}

#[test]
fn diff_takes_every_form_as_git_does() {
    let repo = merged();
    repo.git(&["branch", "-q", "-u", "side"]);
    let forms = [
        "HEAD~^!",
        "HEAD^-",
        "HEAD^-2",
        "side^!",
        "@{u}",
        "@{u}..",
        "main@{upstream}...",
        ":/Sec.nd",
        "HEAD^{/Si.e.w}",
        "@{1}",
        "^side HEAD~",
        "HEAD~ ^side",
    ];
    for form in forms {
        let words: Vec<_> = form.split(' ').collect();
        let by_git = repo.git(&[&["diff", "--name-only"], &words[..]].concat());
        assert_eq!(
            paths(&repo, &[&["diff"], &words[..]].concat()),
            by_git.lines().collect::<Vec<_>>(),
            "{form}"
        );
    }
    assert!(refusal(&repo, &["diff", "HEAD^!"]).contains("`HEAD^-` compares"));
    assert!(refusal(&repo, &["diff", "HEAD^@"]).contains("`HEAD^@` does not name two sides"));
    assert!(refusal(&repo, &["diff", "HEAD^-3"]).contains("has no parent 3"));
    assert!(refusal(&repo, &["diff", "HEAD^{tree}"]).contains("`HEAD^{tree}` is not a commit"));
    assert!(refusal(&repo, &["diff", "side@{u}"]).contains("no commit `side@{u}`"));
    for form in ["HEAD^!", "HEAD^@", "HEAD^-", "^HEAD", "side..main"] {
        assert!(refusal(&repo, &["read", "a.py", "--rev", form]).contains("not a range"), "{form}");
    }
}

#[test]
fn log_takes_every_range_as_git_does() {
    let repo = merged();
    for range in [
        "",
        "side",
        "side..",
        "..side",
        "HEAD~...side",
        "HEAD^!",
        "HEAD^-",
        "HEAD^-2",
        "HEAD^@",
        "main ^side",
        "HEAD~2^!",
    ] {
        let words: Vec<_> = range.split_whitespace().collect();
        assert_eq!(commits(&repo, &words), commits_by_git(&repo, &words), "{range}");
    }
    assert_eq!(commits(&repo, &["side..", "a.py#f"]), commits_by_git(&repo, &["side..", "a.py"]));
    assert_eq!(commits(&repo, &["a.py#f@side"]), commits_by_git(&repo, &["side..", "a.py"]));
    assert!(refusal(&repo, &["log", "nope..main"]).contains("no commit `nope`"));
}

#[test]
fn show_gives_the_message_and_the_change() {
    let repo = merged();
    let (parent, second) = (repo.git(&["rev-parse", "HEAD~2"]), repo.git(&["rev-parse", "HEAD~"]));
    let (parent, second) = (&parent[..8], &second[..8]);
    let expected = format!(
        "\
==> . ({parent} → HEAD~ {second}): 1 file, +1 -1
* {second} 2024-01-02 Test: Second
> Because one was too few.
==> a.py (+1 -1)
@@ -1 +1 f
 def f():
-    return 1
+    return 2
==> no test reaches these changes within two calls
"
    );
    assert_eq!(repo.ask(&["show", "HEAD~"]), expected);
    assert_eq!(repo.ask(&["read", ".@HEAD~^!"]), expected);
    assert_eq!(repo.rows(&["show", "HEAD~"])[0]["body"], "Because one was too few.");
    assert_eq!(paths(&repo, &["show"]), ["b.py"]);
    assert!(repo.ask(&["show"]).contains("[a merge, "));
    assert_eq!(paths(&repo, &["show", "HEAD~2"]), ["a.py"]);
    assert!(repo.ask(&["show", "HEAD", "a.py"]).contains("unchanged"));
    assert!(repo.ask(&["show", "HEAD~2:a.py"]).contains("return 1"));
    assert!(refusal(&repo, &["show", "side..main"]).contains("is a range"));

    repo.git(&["update-index", "--chmod=+x", "a.py"]);
    assert!(repo.ask(&["diff", "--staged"]).contains("==> a.py (now executable)"));
    repo.git(&["commit", "-qm", &format!("Long\n\n{}", "A line of the message.\n".repeat(300))]);
    let cut = repo.ask(&["show", "--budget", "300"]);
    assert!(
        cut.contains("more lines: raise the budget]") && cut.contains("now executable"),
        "{cut}"
    );
}

#[test]
fn a_commit_outside_the_roots_is_neither_shown_nor_listed() {
    let repo = Repo::new(&[("open/a.py", &version(1))]);
    repo.write("shut/b.py", version(2));
    repo.commit("Hush");
    let confined = |args: &[&str]| repo.run(&[&["--root", "open"], args].concat());
    assert!(confined(&["show"]).stderr.contains("changed nothing inside the roots"));
    for args in [&["log"][..], &["log", "-S", "return"], &["log", "--grep", "."]] {
        let answer = confined(args).ok();
        assert!(answer.contains("Start") && !answer.contains("Hush"), "{answer}");
    }
}

#[test]
fn the_index_is_a_revision() {
    let repo = Repo::new(&[("a.py", &version(1)), ("src/gone.py", "x = 1\n")]);
    repo.write("a.py", version(2));
    repo.write("src/deep/new.py", "from a import f\ndef fresh(): f()\n");
    repo.git(&["add", "-A"]);
    repo.git(&["rm", "-q", "src/gone.py"]);
    assert!(!repo.ask(&["diff"]).contains("staged"));
    repo.write("intended.py", "y = 1\n");
    repo.git(&["add", "-N", "intended.py"]);
    assert!(
        repo.ask(&["diff"])
            .contains("[only part of this is staged: a.py src/deep/new.py src/gone.py]")
    );
    repo.write("a.py", version(3));

    let staged = repo.ask(&["diff", "--staged"]);
    assert!(staged.contains("+    return 2") && !staged.contains("return 3"), "{staged}");
    assert!(staged.contains("which is not staged: a.py intended.py]"), "{staged}");
    assert_eq!(paths(&repo, &["diff", "--cached"]), ["a.py", "src/deep/new.py", "src/gone.py"]);
    assert_eq!(repo.ask(&["read", ".@HEAD..staged"]), staged);
    assert_eq!(paths(&repo, &["diff", "staged"]), ["a.py", "intended.py"]);
    for target in [":a.py", ":0:a.py", "staged:a.py#f"] {
        assert!(repo.ask(&["read", target]).contains("return 2"), "{target}");
    }
    assert!(repo.ask(&["search", "return", "--rev", "staged"]).contains("return 2"));
    assert!(repo.ask(&["callers", "f", "--rev", ":0"]).contains("fresh"));
    assert!(repo.ask(&["log", ":a.py#f"]).contains("+    return 2"));

    // The next commit would change what the working tree has changed back.
    repo.write("a.py", version(1));
    let answer = repo.ask(&["diff", "a.py"]);
    assert!(answer.contains("unchanged\n[the index holds another version of a.py;"), "{answer}");
    assert!(answer.contains("`read .@HEAD..staged` shows it"), "{answer}");
    assert!(repo.ask(&["read", ".@HEAD..staged"]).contains("+    return 2"));
}

#[test]
fn a_conflict_has_three_stages_and_no_staged_text() {
    let repo = Repo::new(&[("a.py", &version(1))]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.write("a.py", version(3));
    repo.commit("Theirs");
    repo.git(&["checkout", "-q", "main"]);
    repo.write("a.py", version(2));
    repo.commit("Ours");
    assert_eq!(Run::of(repo.program("git").args(["merge", "side"])).code, 1);
    for stage in 1..=3 {
        assert!(
            repo.ask(&["read", &format!(":{stage}:a.py")]).contains(&format!("return {stage}"))
        );
    }
    assert!(refusal(&repo, &["read", ":a.py"]).contains(":2:a.py"));
    let staged = repo.ask(&["diff", "--staged"]);
    assert!(staged.contains("==> a.py (unmerged") && !staged.contains("removed"), "{staged}");
    assert!(repo.ask(&["diff"]).contains("[unmerged: a.py;"));
}

#[test]
fn replaced_commits_are_followed() {
    let repo = Repo::new(&[("a.py", &version(1))]);
    for number in 2..=4 {
        repo.write("a.py", version(number));
        repo.commit(&format!("Version {number}"));
    }
    repo.git(&["commit-graph", "write", "--reachable"]);
    repo.git(&["replace", "--graft", "HEAD", "HEAD~3"]);
    assert_eq!(commits_by_git(&repo, &[]).len(), 2);
    assert_eq!(commits(&repo, &[]), commits_by_git(&repo, &[]));
    assert_eq!(commits(&repo, &["a.py#f"]), commits_by_git(&repo, &[]));
    assert!(repo.ask(&["read", "HEAD~:a.py"]).contains("return 1"));
    assert!(repo.ask(&["show"]).contains("-    return 1"));
    repo.git(&["config", "core.useReplaceRefs", "false"]);
    assert_eq!(commits(&repo, &[]).len(), 4);
    assert!(repo.ask(&["read", "HEAD~:a.py"]).contains("return 3"));
}

#[test]
#[cfg(unix)]
fn hooks_see_what_is_being_pushed_or_committed() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::new(&[("a.py", &version(1))]);
    let hook = |path: &str, commands: &str| {
        repo.write(path, format!("#!/bin/sh\nset -e\n{{ {commands}; }} > \"$HOME/seen\"\n"));
        std::fs::set_permissions(repo.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
    };
    let git = |args: &[&str]| {
        Run::of(repo.program("git").env("SPEEDREAD", env!("CARGO_BIN_EXE_speedread")).args(args))
            .ok();
        std::fs::read_to_string(repo.base.join("home/seen")).unwrap()
    };
    repo.git(&["clone", "-q", "--bare", ".", "../server.git"]);
    // `commit -a` stages into an index of its own.
    hook(".git/hooks/pre-commit", r#""$SPEEDREAD" diff --staged"#);
    repo.write("a.py", version(2));
    assert!(git(&["commit", "-qam", "Pushed"]).contains("+    return 2"));

    let commands = r#"read old new name; "$SPEEDREAD" diff $old...$new; "$SPEEDREAD" log $old..$new; "$SPEEDREAD" blame $new:a.py"#;
    hook("../server.git/hooks/pre-receive", commands);
    let seen = git(&["push", "-q", "../server.git", "main"]);
    assert!(seen.contains("+    return 2") && seen.matches("Test: Pushed").count() == 2, "{seen}");
}

#[test]
fn a_bare_repository_needs_head_only_when_no_commit_is_named() {
    let repo = Repo::new(&[("n.py", "def one():\n    return 1\n")]);
    repo.write("n.py", "def one(n):\n    return 'new'\n");
    repo.commit("Second");
    repo.git(&["init", "-q", "--bare", "-b", "unborn", "../bare.git"]);
    repo.git(&["push", "-q", "../bare.git", "main"]);
    let run = |args: &[&str]| repo.run(&[&["-C", "../bare.git"], args].concat());
    for args in [
        &["show", "main"][..],
        &["log", "main", "--", "n.py"],
        &["blame", "main:n.py"],
        &["read", "main:n.py"],
        &["read", "main:n.py#one"],
        &["diff", "main~..main"],
    ] {
        assert!(run(args).ok().contains("return 'new'"), "{args:?}");
    }
    assert!(run(&["log", "main"]).ok().contains("Second"));
    for args in [&["read", "config"][..], &["search", "bare"], &["show"], &["diff"]] {
        let run = run(args);
        assert!(
            run.code != 0 && (run.stdout + &run.stderr).contains("no commit `HEAD`"),
            "{args:?}"
        );
    }
}

#[test]
fn a_path_that_the_root_lacks_is_taken_from_the_top() {
    let repo = Repo::new(&[
        ("src/b.py", "def f():\n    return 'inner'\n"),
        ("src/both.txt", "near\n"),
        ("both.txt", "far\n"),
        ("only.txt", "above\n"),
    ]);
    let run = |args: &[&str]| repo.run(&[&["-C", "src"], args].concat());
    for args in [["show", "HEAD:src/b.py"], ["read", ":src/b.py"], ["blame", "HEAD:src/b.py#f"]] {
        assert!(run(&args).ok().contains("'inner'"), "{args:?}");
    }
    let both = run(&["read", "HEAD:both.txt"]).ok();
    assert!(both.contains("near") && both.contains("top is HEAD:../both.txt"), "{both}");
    assert!(run(&["read", "HEAD:only.txt"]).ok().contains("above"));
    assert_ne!(run(&["read", "HEAD:./only.txt"]).code, 0);
    assert_ne!(run(&["--root", ".", "read", "HEAD:only.txt"]).code, 0);
}
