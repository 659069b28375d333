//! `log` without one symbol to follow: every commit, criteria, the pickaxe and lines.

use serde_json::json;

use crate::changes::function;
use crate::client::Client;
use crate::repo::{Repo, Run};
use crate::revisions::{commits, commits_by_git};

/// A flag that comes, is moved about, and goes, a day at a time.
fn shop() -> Repo {
    let repo = Repo::plain(&[]);
    repo.git(&["init", "-q", "-b", "main"]);
    let mut day = 0;
    let mut commit = |author: &str, message: &str| {
        day += 1;
        repo.git(&["add", "-A"]);
        let date = format!("2024-03-{day:02}T12:00:00Z");
        let mut git = repo.program("git");
        git.envs([
            ("GIT_AUTHOR_NAME", author),
            ("GIT_AUTHOR_DATE", &date),
            ("GIT_COMMITTER_DATE", &date),
        ]);
        Run::of(git.args(["commit", "-qm", message])).ok();
    };
    let module = |pay: &str, ship: &str| function("pay", pay) + &function("ship", ship);
    repo.write("a.py", module("1", "1"));
    commit("Ann", "Begin");
    repo.write("a.py", module("old_flag", "1"));
    repo.write("docs/flags.md", "# Flags\n\nSet old_flag to pay.\n");
    commit("Bob", "Add the flag\n\nFixes the outage.");
    repo.write("a.py", module("not old_flag", "1"));
    commit("Ann", "Invert the flag");
    repo.git(&["mv", "a.py", "cart.py"]);
    commit("Bob", "Rename");
    repo.write("cart.py", module("2", "retry()") + &function("retry", "3"));
    commit("Ann", "Drop the flag");
    repo
}

#[test]
fn the_same_commits_as_git_lists() {
    let repo = shop();
    let queries: [&[&str]; 15] = [
        &[],
        &["-S", "old_flag"],
        &["-Sold_flag", "--", "docs"],
        &["-S", "old_flag", "--", "a.py"],
        &["-S", "OLD_FLAG", "-i", "HEAD~3.."],
        &["-S", "count\n    return 2"],
        &["-G", "old_fla+g"],
        &["-G", "^def (ship|retry)"],
        &["--grep", "outage", "--grep", "^Rename"],
        &["--author", "Ann", "--grep", "flag"],
        &["--since", "2024-03-03T00:00:00Z"],
        &["--until", "2024-03-03T00:00:00Z"],
        &["--", "*.md"],
        &["--", "a.py"],
        &["--", "docs", "cart.py"],
    ];
    for query in queries {
        assert_ne!(commits_by_git(&repo, query), [""; 0], "{query:?}");
        assert_eq!(commits(&repo, query), commits_by_git(&repo, query), "{query:?}");
    }
    assert_eq!(commits(&repo, &["--since", "2024-03-03"]).len(), 3);
    assert_eq!(repo.run(&["log", "--since", "2 weeks ago"]).code, 1);
    assert_eq!(repo.rows(&["log", "-2"]).len(), 2);
    assert_eq!(repo.run(&["log", "-S", "never there"]).code, 1);
    for (args, complaint) in [
        (["--since", "soonish"], "is no date"),
        (["-G", "("], "invalid regex"),
        (["--", "carts.py"], "closest: cart.py"),
    ] {
        let run = repo.run(&[&["log"], &args[..]].concat());
        assert!(run.code == 2 && run.stderr.contains(complaint), "{run:?}");
    }
}

#[test]
fn a_hit_names_the_symbol_that_the_text_came_into_or_went_from() {
    let repo = shop();
    let ids = commits_by_git(&repo, &[]);
    let [drop, rename, _, add, _] = [0, 1, 2, 3, 4].map(|at| &ids[at][..8]);
    let expected = format!(
        "\
==> . -S old_flag (history from {drop}): 2 commits
* {drop} 2024-03-05 Ann: Drop the flag
went from {rename}:cart.py#pay
-5\treturn not old_flag
+5\treturn 2
* {add} 2024-03-02 Bob: Add the flag
> Fixes the outage.
came into {add}:a.py#pay
-5\treturn 1
+5\treturn old_flag
came into {add}:docs/flags.md#Flags
+3\tSet old_flag to pay.
"
    );
    assert_eq!(repo.ask(&["log", "-S", "old_flag"]), expected);
    assert!(repo.ask(&["read", &format!("{rename}:cart.py#pay")]).contains("not old_flag"));
    let rows = repo.rows(&["log", "-S", "old_flag"]);
    assert_eq!((&rows[0]["qualified"], &rows[0]["change"]), (&"pay".into(), &"removed".into()));
    assert!(repo.ask(&["log", "-G", "old_flag"]).contains("Invert the flag\nchanged in "));
    // With a symbol, the search follows it through the rename.
    assert_eq!(commits(&repo, &["-S", "old_flag", "cart.py#pay"]), [&*ids[0], &ids[3]]);
    assert_eq!(commits(&repo, &["--author", "Bob", "cart.py#pay"]), [&*ids[1], &ids[3]]);
    for budget in ["64", "100"] {
        assert!(repo.ask(&["log", "-G", "return", "--budget", budget]).contains("not shown"));
    }
}

#[test]
fn an_entry_says_what_else_changed_and_where_the_rest_of_its_message_is() {
    let repo = shop();
    assert!(repo.ask(&["log"]).contains("Drop the flag\nchanged: cart.py (pay, ship, +retry)\n"));
    let answer = repo.ask(&["log", "cart.py#pay"]);
    assert!(answer.contains("also changed: cart.py (ship, +retry)\n"), "{answer}");
    assert!(answer.contains("also changed: +docs/flags.md\n"), "{answer}");
    assert_eq!(repo.ask(&["log", "cart.py#pay"]), answer);

    repo.write("cart.py", function("pay", "4"));
    let body: String = (1..=50).map(|line| format!("Reason {line}.\n")).collect();
    let commit = repo.commit(&format!("Explain\n\n{body}"));
    let rest = format!(".@{}^!", &commit[..8]);
    assert!(repo.ask(&["log", "cart.py#pay"]).contains(&format!("> [20 more lines: {rest}]")));
    assert!(repo.ask(&["read", &rest]).contains("> Reason 50."));
}

#[test]
fn lines_of_any_file_are_followed() {
    let repo = Repo::new(&[("list.txt", "a\nb\nc\nd\ne\n")]);
    for (text, message) in [
        ("top\na\nb\nc\nd\ne\n", "Above"),
        ("top\na\nb\nC\nd\ne\n", "Inside"),
        ("top\na\nb\nC\nd\ne\nend\n", "Below"),
        ("top\na\nb\nC\ne\nend\n", "Remove one"),
    ] {
        repo.write("list.txt", text);
        repo.commit(message);
    }
    for (target, lines) in [("3-5", "3,5"), ("4", "4,4"), ("1-2", "1,2"), ("6-", "6,6")] {
        let by_git = commits_by_git(&repo, &["-s", &format!("-L{lines}:list.txt")]);
        assert_eq!(commits(&repo, &[&format!("list.txt:{target}")]), by_git, "{target}");
    }
    let answer = repo.ask(&["log", "list.txt:3-5", "-n", "2"]);
    assert!(
        answer.contains("-c\n+C\n") && answer.contains(":list.txt:3-6 as the target"),
        "{answer}"
    );
}

#[test]
fn a_change_that_no_test_reaches_says_so_and_offers_tests_by_name() {
    let module = |pay: &str, ship: &str| function("pay", pay) + &function("ship", ship);
    let repo = Repo::new(&[
        ("shop/cart.py", &module("1", "1")),
        ("tests/shop/test_cart.py", "def test_page(client):\n    client.get('/cart')\n"),
        ("tests/admin/test_cart.py", "def test_other(): pass\n"),
        ("tests/test_ship.py", "from shop.cart import ship\n\ndef test_ship():\n    ship()\n"),
    ]);
    repo.write("shop/cart.py", module("2", "1"));
    let offer = " within two calls; by name: tests/shop/test_cart.py\n";
    assert!(repo.ask(&["diff"]).ends_with(&format!("==> no test reaches these changes{offer}")));
    assert_eq!(repo.rows(&["diff"])[0]["tests_by_name"][0], "tests/shop/test_cart.py");
    repo.write("shop/cart.py", module("2", "2"));
    assert!(
        repo.ask(&["diff"])
            .ends_with(&format!("tests/test_ship.py\n==> no test reaches pay{offer}"))
    );
    repo.write("shop/cart.py", module("1", "2"));
    assert!(!repo.ask(&["diff"]).contains("no test"));
    assert!(!repo.ask(&["diff", "--no-impact"]).contains("test"));
}

#[test]
fn the_five_tools_reach_all_of_it() {
    let repo = shop();
    repo.write("cart.py", function("pay", "5"));
    repo.git(&["add", "-A"]);
    let mut client = Client::start(&repo);
    for (tool, arguments, command) in [
        ("search", json!({"pattern": "old_flag", "output": "history"}), "log -S old_flag"),
        (
            "search",
            json!({"pattern": "old_f.ag", "output": "history", "paths": ["docs"]}),
            "log -G old_f.ag docs",
        ),
        ("search", json!({"pattern": "pay", "rev": "staged"}), "search pay --rev staged"),
        (
            "read",
            json!({"targets": ["."], "mode": "history", "author": "Bob", "since": "2024-03-03"}),
            "log . --author Bob --since 2024-03-03",
        ),
        (
            "read",
            json!({"targets": ["cart.py#pay@HEAD~2.."], "mode": "history"}),
            "log HEAD~2.. cart.py#pay",
        ),
        ("read", json!({"targets": ["cart.py#pay"], "mode": "blame"}), "blame cart.py#pay"),
        ("read", json!({"targets": [".@HEAD..staged"]}), "diff --staged"),
        ("read", json!({"targets": [".@HEAD^!"]}), "show"),
    ] {
        assert_eq!(
            client.ask(tool, arguments),
            repo.ask(&command.split(' ').collect::<Vec<_>>()),
            "{command}"
        );
    }
}

#[test]
fn a_message_is_matched_with_its_own_line_breaks() {
    let repo = Repo::new(&[("a.txt", "a\n")]);
    let commit = repo.commit("first line\nsecond line");
    for pattern in ["^second", "first line$"] {
        assert_eq!(repo.rows(&["log", "--grep", pattern])[0]["commit"], commit.as_str());
    }
}
