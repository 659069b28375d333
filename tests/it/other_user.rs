//! Root in another user's repository. Only root can set that up, so for others the test does nothing.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::repo::{Repo, Run};

#[test]
fn root_reads_everything_and_leaves_nothing_that_the_owner_cannot_delete() {
    let repo = Repo::new(&[("a.py", "def a(): pass\n"), ("CLAUDE.md", "Be brief.\n")]);
    if fs::metadata(&repo.root).unwrap().uid() != 0 {
        return eprintln!("skipped: it needs root");
    }
    repo.write("big.txt", format!("first\n{}", format!("{}\n", "x".repeat(1023)).repeat(17 << 10)));
    repo.commit("Add a large file");
    let give_away = |folder| Run::of(repo.program("chown").args(["-R", "4242:4242", folder])).ok();
    let left_to_root = |folder| Run::of(repo.program("find").args([folder, "-uid", "0"])).ok();
    give_away(".");

    assert!(repo.ask(&["read", "HEAD:big.txt:1-1"]).contains("first"));
    for words in [
        &["read", "a.py"][..],
        &["index"],
        &["hooks", "install"],
        &["setup", "claude"],
        &["setup", "cursor"],
    ] {
        repo.ask(words);
    }
    assert_eq!(left_to_root("."), "");
    assert!(repo.ask(&["stats"]).contains("home/"), "the store is in the runner's cache");

    // As under a `sudo` that keeps HOME.
    give_away("../home");
    repo.ask(&["read", "CLAUDE.md"]);
    repo.write("../plain/a.py", "");
    repo.ask(&["-C", "../plain", "index"]);
    assert_eq!(left_to_root("../home"), "");
}
