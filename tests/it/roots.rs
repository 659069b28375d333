//! A home folder is served only when `--root` names it, and a client's roots are kept to.
#![cfg(unix)]

use std::path::Path;

use serde_json::{Value, json};

use crate::client::{Called, Client};
use crate::repo::Repo;

/// A project, and a home folder with made-up secrets and a repository in it.
fn machine() -> Repo {
    let repo = Repo::new(&[("app/a.txt", "in the app\n"), ("top.txt", "at the top\n")]);
    for file in ["diary.txt", "papers/diary.txt", ".ssh/diary.txt", ".tool/diary.txt"] {
        repo.write(format!("../home/{file}"), "hunter2\n");
    }
    repo.write("../home/code/b.txt", "in the code\n");
    repo.git(&["init", "-q", "../home/code"]);
    repo.git(&["init", "-q", "../home/.tool"]);
    repo
}

fn url(path: &Path) -> String {
    format!("file://{}", path.display())
}

fn listing(uris: &[String]) -> Value {
    json!({ "roots": Vec::from_iter(uris.iter().map(|uri| json!({ "uri": uri }))) })
}

/// Parameters as revision 2026-07-28 sends them.
fn inline(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "claude-code", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": { "roots": {} },
    });
    params
}

/// Answers the server's request for roots, which its first call makes it send.
fn offering(mut client: Client, uris: &[String]) -> Client {
    client.initialize("cursor", "2025-11-25", json!({ "roots": {} }));
    let call = client.begin("tools/call", json!({ "name": "read", "arguments": { "path": "x" } }));
    let asked =
        client.receive(|message| message["method"] == "roots/list" || message["id"] == call);
    assert_eq!(asked["method"], "roots/list", "{asked}");
    client.send(json!({ "id": asked["id"], "result": listing(uris) }));
    client.response(call);
    client
}

fn in_home(repo: &Repo) -> Client {
    Client::spawn(repo.command(&["-C", "../home", "mcp"]))
}

fn read(client: &mut Client, target: &str) -> String {
    client.call("read", json!({ "targets": target })).text
}

#[test]
fn a_server_started_in_the_home_folder_takes_the_clients_roots_in_any_form() {
    let repo = machine();
    let (bare, home) = (repo.root.display().to_string(), repo.base.join("home"));
    let mut after_discovery = in_home(&repo);
    after_discovery.request("server/discover", inline(json!({})));
    for mut client in [
        offering(in_home(&repo), std::slice::from_ref(&bare)),
        offering(after_discovery, &[url(&repo.root)]),
        offering(in_home(&repo), &[url(&home), url(&repo.root), url(&home.join(".ssh"))]),
    ] {
        assert!(read(&mut client, "top.txt").contains("at the top"));
        for target in ["diary.txt", "~/diary.txt", "~/.ssh/diary.txt"] {
            assert!(!read(&mut client, target).contains("hunter2"), "{target}");
        }
    }
}

#[test]
fn roots_that_are_remote_or_missing_give_an_error_and_not_the_current_folder() {
    let repo = machine();
    let remote = |path: &Path| format!("vscode-remote://ssh-remote+box{}", path.display());
    let in_project = || Client::spawn(repo.command(&["mcp"]));
    for uri in [remote(&repo.root.join("app")), url(&repo.base.join("gone")), "app".into()] {
        let answer = read(&mut offering(in_project(), std::slice::from_ref(&uri)), "top.txt");
        assert!(answer.contains(&uri) && answer.contains("--root"), "{answer}");
    }
    // The client has started the server on the remote machine, in the very folder.
    let mut there = offering(in_project(), &[remote(&repo.root)]);
    assert!(read(&mut there, "top.txt").contains("at the top"));
}

#[test]
fn only_the_root_flag_makes_a_server_answer_from_the_home_folder() {
    let repo = machine();
    for start in ["../home", "..", "/", "../home/.ssh", "../home/.tool"] {
        let mut client = Client::of(repo.command(&["-C", start, "mcp"]));
        for root in ["", ".", "papers", ".ssh", ".tool", "~/.tool", "code/.."] {
            let called = client.call("search", json!({ "pattern": "hunter", "root": root }));
            assert!(called.is_error && called.text.contains("--root"), "{start} {root} {called:?}");
        }
    }
    let mut client = Client::of(repo.command(&["-C", "../home", "mcp"]));
    let mut in_code = |target| client.call("read", json!({ "path": target, "root": "code" })).text;
    assert!(in_code("b.txt").contains("in the code"));
    assert!(in_code("../diary.txt").contains("is outside"));

    let mut named = Client::of(repo.command(&["mcp", "--root", "../home"]));
    assert!(read(&mut named, "diary.txt").contains("hunter2"));

    repo.git(&["worktree", "add", "-q", "../home/.agent/worktrees/one"]);
    let mut linked = Client::of(repo.command(&["-C", "../home/.agent/worktrees/one", "mcp"]));
    assert!(read(&mut linked, "top.txt").contains("at the top"));
}

#[test]
fn a_clients_single_root_is_kept_to_in_every_worktree() {
    let repo = machine();
    repo.git(&["worktree", "add", "-q", "../linked"]);
    let mut command = repo.command(&["mcp"]);
    command.env("CLAUDE_PROJECT_DIR", repo.root.join("app"));
    let by_roots = offering(in_home(&repo), &[url(&repo.root.join("app"))]);
    for mut client in [Client::of(command), by_roots] {
        for target in ["a.txt", "../../linked/app/a.txt"] {
            assert!(read(&mut client, target).contains("in the app"), "{target}");
        }
        for target in ["../top.txt", "HEAD:../top.txt", "../../linked/top.txt"] {
            assert!(read(&mut client, target).contains("is outside"), "{target}");
        }
        assert!(
            client
                .ask("read", json!({ "path": "a.txt", "root": "../../linked/app" }))
                .contains("app")
        );
        assert!(client.call("map", json!({ "root": ".." })).is_error);
    }
}

#[test]
fn the_folders_added_in_claude_code_are_readable_while_they_are_listed() {
    let repo = machine();
    let added = repo.base.join("home/code");
    let mut command = repo.command(&["mcp"]);
    command.env("CLAUDE_PROJECT_DIR", &repo.root);
    let mut client = Client::spawn(command);
    let mut call = |tool: &str, arguments: Value, uris: &[String]| {
        let mut params = inline(json!({ "name": tool, "arguments": arguments }));
        let question = client.request("tools/call", params.clone());
        assert_eq!(question["result"]["inputRequests"]["roots"]["method"], "roots/list");
        params["inputResponses"] = json!({ "roots": listing(uris) });
        Called::of(&client.request("tools/call", params)).text
    };
    let both = [url(&repo.root), url(&added)];
    let target = json!({ "targets": added.join("b.txt") });
    assert!(call("read", target.clone(), &both).contains("in the code"));
    assert!(call("search", json!({ "pattern": "in the", "root": added }), &both).contains("code"));
    assert!(!call("search", json!({ "pattern": "in the" }), &both).contains("code"));
    assert!(call("read", target, &both[..1]).contains("is outside"));
}

#[test]
fn a_repository_grants_nothing_if_it_is_the_home_folder_or_ignores_the_root() {
    let repo = machine();
    repo.write("../home/notes/c.txt", "a note\n");
    repo.git(&["init", "-q", "../home"]);
    repo.git(&["-C", "../home", "add", "diary.txt", "notes"]);
    repo.git(&["-C", "../home", "commit", "-qm", "Dotfiles"]);
    for question in [
        &["read", "../diary.txt", "~/.ssh/diary.txt", "HEAD:../diary.txt"][..],
        &["search", "hunter", ".."],
        &["log", "../diary.txt"],
    ] {
        let run = repo.run(&[&["-C", "../home/notes"], question].concat());
        assert!(run.code == 2 && !run.stdout.contains("hunter2"), "{run:?}");
    }
    // Its history still serves what lies in the root.
    assert!(repo.ask(&["-C", "../home/notes", "read", "HEAD:c.txt"]).contains("a note"));

    assert!(repo.ask(&["-C", "app", "read", "../top.txt"]).contains("at the top"));
    repo.write(".gitignore", "guest/\n");
    repo.write("guest/project/d.txt", "");
    assert!(
        repo.run(&["-C", "guest/project", "read", "../../top.txt"]).stdout.contains("is outside")
    );
}
