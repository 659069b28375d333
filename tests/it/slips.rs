//! A mistyped path, a wrong encoding or a malformed call is named in the answer.

use serde_json::json;

use crate::client::Client;
use crate::repo::Repo;

const FILES: &[(&str, &str)] = &[
    ("src/a.py", "def rate():\n    return 1\n\n\ndef total():\n    return rate()\n"),
    ("lib/b.py", "def other_rate():\n    return 2\n"),
];

fn with_latin1() -> Repo {
    let repo = Repo::new(FILES);
    repo.write("old.py", b"def caf\xe9():\n    return 'na\xefve espresso'\n");
    repo.commit("Add a file in latin1");
    repo
}

#[test]
fn a_mistyped_filter_is_named_beside_a_good_one() {
    let repo = Repo::new(FILES);
    for command in [&["trace", "rate"][..], &["context", "rate"], &["related", "--query", "rate"]] {
        let run = repo.run(&[command, &["--in", "src", "--in", "lbi"]].concat());
        assert!(run.code == 2 && run.stdout.contains("src/a.py"), "{run:?}");
        assert!(run.stdout.contains("error: no such file: lbi"), "{run:?}");
    }
    assert_eq!(repo.run(&["trace", "nothing", "--in", "src", "--in", "lbi"]).code, 2);
}

#[test]
fn log_tells_a_deleted_path_from_a_mistyped_one() {
    let repo = Repo::new(FILES);
    repo.git(&["rm", "-q", "lib/b.py"]);
    repo.commit("Remove b");
    let answer = repo.ask(&["log", "--", "src/a.py", "lib/b.py", "lbi"]);
    assert!(answer.contains("Remove b"), "{answer}");
    assert!(answer.contains("no such path now or in these commits: lbi]"), "{answer}");
    assert!(!repo.ask(&["log", "--oneline", "--", ".", "lib/b.py"]).contains("no such path"));
}

#[test]
fn when_every_path_fails_each_is_named() {
    let repo = Repo::new(FILES);
    for command in ["diff", "log", "related", "symbols"] {
        let run = repo.run(&[command, "--", "nope1.py", "nope2.py"]);
        assert_eq!(run.code, 2, "{run:?}");
        assert!(run.stdout.contains("nope1.py") && run.stdout.contains("nope2.py"), "{run:?}");
    }
    let sent = json!({ "view": "files", "focus": ["nope1.py", "nope2.py"] });
    let called = Client::start(&repo).call("map", sent);
    assert!(called.is_error && called.text.contains("nope2.py"), "{}", called.text);
}

#[test]
fn invalid_text_is_named_wherever_it_is_shown_or_may_hide_a_match() {
    let repo = with_latin1();
    for command in [
        &["symbols", "old.py"][..],
        &["context", "espresso"],
        &["sym", "café"],
        &["read", "#café"],
        &["log", "-S", "naïve"],
        &["log", "-S", "café():\n    return"],
        &["log", "-G", "naïve"],
    ] {
        let run = repo.run(command);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("old.py") && said.contains("--encoding"), "{command:?}: {said}");
    }
    for unaffected in ["rate", "größe"] {
        assert!(!repo.run(&["log", "-S", unaffected]).stdout.contains("--encoding"));
    }
    assert!(repo.ask(&["log", "-S", "naïve", "--encoding", "latin1"]).contains("in latin1"));
}

#[test]
fn files_that_only_share_words_are_not_passed_off_as_users() {
    let repo = Repo::new(FILES);
    let answer = repo.ask(&["related", "lib/b.py"]);
    assert!(answer.starts_with("no uses tie lib/b.py to another file;"), "{answer}");
}

#[test]
fn arguments_that_are_no_object_are_refused() {
    let repo = Repo::new(FILES);
    let mut client = Client::start(&repo);
    for arguments in [json!(["src"]), json!("{\"path\": \"sr"), json!(3)] {
        let response =
            client.request("tools/call", json!({ "name": "map", "arguments": arguments }));
        assert_eq!(response["error"]["code"], -32602, "{response}");
    }
    for none in [json!(null), json!(""), json!([])] {
        assert!(!client.call("map", none).is_error);
    }
}

#[test]
fn a_limit_on_lines_leaves_a_target_that_has_its_own() {
    let repo = Repo::new(FILES);
    let mut client = Client::start(&repo);
    for target in ["src/a.py#rate", "src/a.py:1-2"] {
        let answer = client.ask("read", json!({ "path": target, "limit": 1 }));
        assert!(answer.ends_with("return 1\nignored arguments: limit\n"), "{answer}");
    }
    repo.write("C#/a.txt", "one\ntwo\nthree\n");
    let answer = client.ask("read", json!({ "path": "C#/a.txt", "offset": 2, "limit": 1 }));
    assert!(answer.ends_with("\n2\ttwo\n"), "{answer}");
}

#[test]
fn a_search_of_history_can_ignore_case() {
    let repo = Repo::new(FILES);
    let sent = json!({ "pattern": "OTHER_RATE", "output": "history", "case_sensitive": false });
    assert!(Client::start(&repo).ask("search", sent).contains("lib/b.py"));
}
