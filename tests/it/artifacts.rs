//! `export` and `import`: what an artifact serves, and what is refused.

use std::fs;

use crate::repo::Repo;
use crate::store::{answers, module, parsed, project, row};

const CLONE: [&str; 2] = ["-C", "../clone"];

fn clone(repo: &Repo, options: &[&str]) {
    let origin = format!("file://{}", repo.root.display());
    repo.git(&[&["clone", "-q"], options, &[&origin, "../clone"]].concat());
}

fn export(repo: &Repo, options: &[&str]) -> Vec<u8> {
    repo.ask(&[options, &["export", "../shop.index"]].concat());
    fs::read(repo.base.join("shop.index")).unwrap()
}

fn import(repo: &Repo, files: &[&str]) -> serde_json::Value {
    row(repo, &[&CLONE[..], &["import"], files].concat())
}

#[test]
fn an_import_serves_a_fresh_clone_now_and_ten_commits_later() {
    let repo = project();
    export(&repo, &[]);
    clone(&repo, &[]);
    let first = import(&repo, &["../shop.index"]);
    assert_eq!([&first["added"], &first["missing"]], [14, 0]);
    assert_eq!(import(&repo, &["../shop.index"])["added"], 0);
    assert_eq!(parsed(&repo, &CLONE), 0);
    assert_eq!(answers(&repo, &CLONE), answers(&repo, &["--no-store"]));

    for commit in 0..10 {
        repo.write(
            format!("shop/part{}.py", 6 + commit % 5),
            module(6 + commit % 5, &format!("v{commit}")),
        );
        repo.commit("Edit");
    }
    repo.git(&["-C", "../clone", "pull", "-q"]);
    assert_eq!(parsed(&repo, &CLONE), 5);
    assert_eq!(answers(&repo, &CLONE), answers(&repo, &["--no-store"]));
}

#[test]
fn an_import_serves_a_shallow_crlf_clone_at_another_commit() {
    let repo = project();
    export(&repo, &[]);
    repo.write("shop/part7.py", module(7, "sum"));
    repo.commit("Edit");
    clone(&repo, &["--depth", "1", "-c", "core.autocrlf=true"]);
    assert!(fs::read_to_string(repo.base.join("clone/README.md")).unwrap().contains('\r'));
    import(&repo, &["../shop.index"]);
    assert_eq!(parsed(&repo, &CLONE), 1);
    assert_eq!(answers(&repo, &CLONE), answers(&repo, &[CLONE[0], CLONE[1], "--no-store"]));
}

#[test]
fn the_same_tree_gives_the_same_bytes_whatever_the_store_went_through() {
    let repo = project();
    let plain = export(&repo, &["--no-store"]);
    for number in [9, 2, 5] {
        repo.write(format!("shop/part{number}.py"), module(number, "uncommitted"));
        repo.ask(&["index"]);
        repo.ask(&["read", &format!("shop/part{number}.py")]);
    }
    repo.git(&["commit", "-q", "--allow-empty", "-m", "Change nothing"]);
    assert!(export(&repo, &[]) == plain);
}

#[test]
fn shards_add_up_to_the_unsharded_index() {
    let repo = project();
    let whole = export(&repo, &["--no-store"]);
    let mut files = 0;
    for (shard, file) in [("1/3", "../a"), ("2/3", "../b"), ("3/3", "../c")] {
        let indexed = row(&repo, &["--no-store", "index", "--shard", shard]);
        let exported = row(&repo, &["--no-store", "export", file, "--shard", shard]);
        assert!(indexed["files"] == exported["entries"] && indexed["files"] != 14);
        files += indexed["files"].as_u64().unwrap();
    }
    assert_eq!(files, 14);
    clone(&repo, &[]);
    import(&repo, &["../c", "../a", "../b"]);
    assert_eq!(parsed(&repo, &CLONE), 0);
    assert!(export(&repo, &CLONE) == whole);
    assert_eq!(answers(&repo, &CLONE), answers(&repo, &["--no-store"]));
    for shard in ["0/3", "4/3", "1/0", "3"] {
        assert!(repo.run(&["index", "--shard", shard]).stderr.contains("I from 1 to N"));
    }
}

#[test]
fn a_bad_file_is_refused_with_the_reason_and_changes_nothing() {
    let repo = project();
    let good = export(&repo, &["--no-store"]);
    let with = |place: usize, byte: u8| [&good[..place], &[byte], &good[place + 1..]].concat();
    let other = export(&Repo::new(&[("other.py", "def other(): pass\n")]), &[]);
    repo.ask(&["index", "--shard", "1/2"]);
    let store = || fs::read(repo.root.join(".git/speedread/index.redb")).unwrap();
    let before = store();
    let refuses = |files: &[&str], reason: &str| {
        let run = repo.run(&[&["import"], files].concat());
        assert!(run.code == 2 && (run.stdout + &run.stderr).contains(reason), "{reason}");
        assert!(store() == before, "{reason}");
    };
    for (bytes, reason) in [
        (good[..good.len() / 2].to_vec(), "truncated"),
        (Vec::new(), "truncated"),
        (with(99, !good[99]), "altered"),
        (with(16, 2), "in format 2"),
        (with(24, 0xff), "malformed"),
        (b"<html>Not found</html>".to_vec(), "not an index"),
    ] {
        fs::write(repo.base.join("bad"), bytes).unwrap();
        refuses(&["../shop.index", "../bad"], reason);
    }
    fs::write(repo.base.join("other"), other).unwrap();
    refuses(&["../other"], "another repository");
    refuses(&["shop"], "not a regular file");
}

#[test]
fn export_replaces_only_an_earlier_export() {
    let repo = project();
    let run = repo.run(&["export", "README.md"]);
    assert!(run.code == 2 && (run.stdout + &run.stderr).contains("is no index"));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

/// The artifact with a true checksum, but two files' keys exchanged in its first segment.
fn falsified(artifact: &[u8]) -> Vec<u8> {
    let end = 25 + u32::from_le_bytes(artifact[21..25].try_into().unwrap()) as usize;
    let mut segment = zstd::decode_all(&artifact[25..end]).unwrap();
    segment[28 + 16 * 2..28 + 16 * 4].rotate_left(16);
    let frame = zstd::bulk::compress(&segment, 1).unwrap();
    let length = (frame.len() as u32).to_le_bytes();
    let body = [&artifact[..21], &length, &frame, &artifact[end..artifact.len() - 32]].concat();
    [&body[..], blake3::hash(&body).as_bytes()].concat()
}

#[test]
fn verify_finds_false_facts_and_mends_them() {
    let repo = project();
    fs::write(repo.base.join("false"), falsified(&export(&repo, &["--no-store"]))).unwrap();
    repo.write("shop/part7.py", module(7, "sum"));
    repo.ask(&["import", "../false"]);
    let truth = repo.ask(&["--no-store", "sym", "Cart0"]);
    assert_ne!(repo.run(&["sym", "Cart0"]).stdout, truth);
    answers(&repo, &[]);

    let verified = row(&repo, &["verify"]);
    assert_eq!([&verified["wrong"], &verified["dropped"], &verified["damaged"]], [2, 1, 0]);
    assert_eq!(repo.ask(&["sym", "Cart0"]), truth);
    assert_eq!(answers(&repo, &[]), answers(&repo, &["--no-store"]));
    assert_eq!(repo.ask(&["verify"]), "recomputed 14 entries: the store is sound\n");
}
