//! The MCP server: its protocol, its roots, and its life across calls.

use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{Called, Client, eventually};
use crate::repo::Repo;

const FILES: &[(&str, &str)] = &[
    ("shop/cart.py", "from shop.tax import rate\n\ndef total(n):\n    return n * rate()\n"),
    ("shop/tax.py", "def rate():\n    return 2\n"),
    ("[id].tsx", "export const page = 404;\n"),
];

fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

fn functions(prefix: &str, count: usize) -> String {
    (0..count).map(|n| format!("def {prefix}_{n}(a):\n    return step_{n}(a) + {n}\n\n")).collect()
}

/// Parameters as revision 2026-07-28 sends them.
fn inline(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "claude-code", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

fn read(target: &str) -> Value {
    json!({ "name": "read", "arguments": { "targets": [target] } })
}

#[test]
fn each_tool_answers_as_the_command_line_does() {
    let repo = Repo::new(FILES);
    let mut client = Client::start(&repo);
    let cases = [
        (
            "read",
            json!({ "targets": ["#rate", "shop/"], "mode": "skeleton" }),
            "read #rate shop/ --mode skeleton",
        ),
        (
            "search",
            json!({ "pattern": "RATE(", "literal": true, "ignore_case": true, "context": 1 }),
            "search -Fi -C1 RATE(",
        ),
        (
            "search",
            json!({ "pattern": "rate", "paths": ["**/tax.*"], "output": "files" }),
            "search rate -g **/tax.* --output files",
        ),
        (
            "trace",
            json!({ "symbols": ["total"], "direction": "callees", "depth": 2 }),
            "callees total --depth 2",
        ),
        (
            "trace",
            json!({ "symbols": ["total"], "to": "rate", "rev": "main" }),
            "trace total --to rate --rev main",
        ),
        ("map", json!({}), "map"),
        (
            "map",
            json!({ "view": "tree", "path": "shop", "budget": 100 }),
            "map shop --tree --budget 100",
        ),
        ("map", json!({ "view": "files", "focus": ["shop/cart.py"] }), "related shop/cart.py"),
        ("context", json!({ "question": "rate", "paths": ["shop"] }), "context rate --in shop"),
    ];
    for (tool, arguments, command) in cases {
        let words: Vec<_> = command.split(' ').collect();
        assert_eq!(client.ask(tool, arguments), repo.ask(&words), "{command}");
    }
}

#[test]
fn initialize_is_answered_in_the_clients_own_version() {
    let repo = Repo::plain(FILES);
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let result = Client::spawn(repo.command(&["mcp"])).initialize("Zed", version, json!({}));
        assert_eq!(result["protocolVersion"], version);
        assert!((100..=512).contains(&result["instructions"].as_str().unwrap().len()));
    }
}

#[test]
fn discover_opens_a_session_alone_or_before_initialize() {
    let repo = Repo::plain(FILES);
    for then_initialize in [false, true] {
        let mut client = Client::spawn(repo.command(&["mcp"]));
        let found = client.request("server/discover", inline(json!({})));
        assert!(found["result"]["instructions"].is_string(), "{found}");
        let called = if then_initialize {
            client.initialize("claude-code", "2025-11-25", json!({}));
            client.request("tools/call", read("#rate"))
        } else {
            let listed = client.request("tools/list", inline(json!({})));
            assert!(
                listed["result"]["ttlMs"].is_u64() && listed["result"]["cacheScope"].is_string()
            );
            client.request("tools/call", inline(read("#rate")))
        };
        assert!(Called::of(&called).text.contains("return 2"));
        assert_eq!(client.unread, Vec::<Value>::new(), "no roots are asked for");
    }
}

#[test]
fn the_listing_is_small_flat_and_needs_no_repository() {
    let repo = Repo::plain(&[]);
    let mut client = Client::spawn(repo.command(&["mcp", "--root", "absent"]));
    let listed = client.request("tools/list", inline(json!({})));
    let cost = tokens(&listed.to_string());
    assert!(cost <= 1100, "{cost} tokens");
    let tools = listed["result"]["tools"].as_array().unwrap();
    assert_eq!(tools.len(), 5);
    for tool in tools {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!(tool["_meta"]["anthropic/alwaysLoad"], true);
        let properties = tool["inputSchema"]["properties"].as_object().unwrap();
        assert!(["budget", "rev", "root"].iter().all(|name| properties.contains_key(*name)));
        for property in properties.values() {
            assert!(property["type"].is_string());
            assert_eq!(property["type"] == "array", property["items"]["type"].is_string());
        }
    }
    let trace = &tools[2]["inputSchema"];
    assert_eq!(
        trace["properties"]["output"]["enum"],
        json!(["matches", "symbols", "files", "mermaid"])
    );
    assert_eq!(trace["required"], json!(["symbols"]));
    assert_eq!(tools[4]["inputSchema"]["properties"]["question"]["type"], "string");
    let called = Called::of(&client.request("tools/call", inline(read("a"))));
    assert!(called.is_error && called.text.contains("absent"), "{called:?}");
}

#[test]
fn the_arguments_of_clients_own_tools_mean_the_same_here() {
    let text = "one\ntwo\nthree\nfour\n";
    let repo = Repo::new(&[("a/x.py", text), ("a/x.txt", text), ("b/x.py", text)]);
    let mut client = Client::start(&repo);
    let found = client.ask(
        "search",
        json!({ "pattern": "two\\nt", "path": "a", "glob": "*.py", "multiline": true }),
    );
    assert!(found.starts_with("2 matches in 1 file\n==> a/x.py"), "{found}");
    let lines = client.ask("read", json!({ "file_path": "a/x.txt", "offset": 2, "limit": 2 }));
    assert!(lines.ends_with("\n2\ttwo\n3\tthree\n"), "{lines}");
    let tree = client.ask("map", json!({ "path": "[\"b\"]", "view": "tree" }));
    assert_eq!(tree, client.ask("map", json!({ "path": "b", "view": "tree" })));
}

#[test]
fn a_hint_names_an_argument_that_a_call_can_send() {
    let repo = Repo::new(&[("a.txt", "one(\ntwo\n"), ("b.bin", "\0three\n")]);
    let mut client = Client::start(&repo);
    let cases = [
        (
            json!({ "pattern": "\\ntwo" }),
            "`multiline: true`",
            json!({ "multiline": true }),
            "a.txt",
        ),
        (json!({ "pattern": "one(" }), "`literal: true`", json!({ "literal": true }), "a.txt"),
        (json!({ "pattern": "three" }), "--text", json!({ "text": true }), "b.bin"),
        (
            json!({ "pattern": "two", "type": "nonesuch" }),
            "--glob",
            json!({ "type": null, "glob": "*.txt" }),
            "a.txt",
        ),
    ];
    for (mut arguments, hint, mend, path) in cases {
        let first = client.call("search", arguments.clone());
        assert!(first.text.contains(hint), "{first:?}");
        arguments.as_object_mut().unwrap().extend(mend.as_object().unwrap().clone());
        let second = client.ask("search", arguments);
        assert!(second.contains(&format!("==> {path}")), "{second}");
    }
}

#[test]
fn every_flag_of_a_command_is_an_argument_and_any_other_is_named() {
    let text = "rate\nRates\nprint(\"a\\n\")\n";
    let repo = Repo::new(&[("a.py", text), ("a.txt", text), (".gitignore", "out/\n")]);
    repo.write("out/b.py", text);
    let mut client = Client::start(&repo);
    let plain = repo.ask(&["search", "rate"]);
    for (arguments, flags) in [
        (json!({ "type": "py" }), "-t py"),
        (json!({ "type_not": ["py"], "-A": "1" }), "-T py -A1"),
        (json!({ "word": true, "-i": true, "-v": true }), "-w -i -v"),
        (json!({ "no_ignore": true }), "--no-ignore"),
        (json!({ "case_sensitive": false, "max-count": 1, "-n": true }), "-i -m1"),
    ] {
        let mut arguments = arguments;
        arguments["pattern"] = "rate".into();
        let words: Vec<_> = ["search", "rate"].into_iter().chain(flags.split(' ')).collect();
        let answer = client.ask("search", arguments);
        assert!(answer == repo.ask(&words) && answer != plain, "{flags}: {answer}");
    }

    // A pattern means the same in both front ends.
    for (pattern, literal) in [(r"\\n|e\sR", false), (r"a\n", true), ("--json", true)] {
        let flag = if literal { "-F" } else { "-s" };
        let called = client.call("search", json!({ "pattern": pattern, "literal": literal }));
        assert_eq!(called.text, repo.run(&["search", flag, "--", pattern]).stdout, "{pattern}");
    }
    let called = client.call("search", json!({ "pattern": r"rate\nR" }));
    assert!(
        called.is_error && repo.run(&["search", r"rate\nR"]).stderr.contains(called.text.trim())
    );

    let unknown = json!({ "pattern": "rate", "head_limit": 1, "unrestricted": true, "unused": "" });
    let noted = format!("{plain}ignored arguments: head_limit, unrestricted\n");
    assert_eq!(client.ask("search", unknown), noted);
    let many = json!({ "targets": ["a.py", "a.txt"], "offset": 2 });
    assert!(client.ask("read", many).ends_with("ignored arguments: offset\n"));
    let long = json!({ "pattern": "rate", "budget": 64, "word ".repeat(500): 1 });
    let answer = client.ask("search", long);
    assert!(answer.ends_with("1 argument ignored\n") && tokens(&answer) <= 64, "{answer}");
}

#[test]
fn arguments_are_read_as_they_were_meant() {
    let repo = Repo::new(FILES);
    let mut client = Client::start(&repo);
    let plain = client.ask("read", json!({ "targets": ["[id].tsx"] }));
    for arguments in [
        json!({ "targets": "[id].tsx", "mode": "AUTO", "budget": "500" }),
        json!({ "targets": "[\"[id].tsx\"]", "mode": null, "rev": "", "root": ".", "budget": 0 }),
        json!({ "path": "[id].tsx", "budget": 500.0, "toolCallId": null }),
        json!("{\"targets\": [\"[id].tsx\"]}"),
    ] {
        assert_eq!(client.ask("read", arguments), plain);
    }
    assert!(client.ask("search", json!({ "pattern": 404, "literal": "true" })).contains("page"));
    assert!(client.ask("search", json!({ "pattern": "--absent" })).contains("no "));
    assert!(client.ask("read", json!({ "targets": ["absent.py", "#rate"] })).contains("return 2"));

    for (tool, arguments, advice) in [
        ("read", Value::Null, "`targets` is missing"),
        ("search", json!({ "paths": ["shop"] }), "`pattern` is missing"),
        ("read", json!({ "targets": ["absent.py", "gone.py"] }), "gone.py"),
        ("trace", json!({ "symbols": ["../a.py#f", "../b.py#g"] }), "b.py"),
        ("read", json!({ "targets": [{}] }), "a list of strings"),
        ("read", json!({ "targets": "a", "mode": "all" }), "auto, full, skeleton"),
        ("search", json!({ "pattern": "a", "budget": "lots" }), "a whole number"),
        ("trace", json!({ "symbols": "a", "depth": 9 }), "out of range"),
        ("trace", json!({ "symbols": "a", "depth": 999 }), "`depth`"),
        ("map", json!({ "tree": true, "symbols": true }), "`tree` conflicts with `symbols`"),
        ("map", json!({ "rev": "nowhere" }), "nowhere"),
    ] {
        let called = client.call(tool, arguments);
        assert!(called.is_error && called.text.contains(advice), "{called:?}");
    }
    assert_eq!(client.request("tools/call", json!({ "name": "edit" }))["error"]["code"], -32602);
}

#[test]
fn each_client_gets_its_own_tokenizer_and_byte_limit() {
    let repo = Repo::plain(&[("big.py", &functions("f", 2000))]);
    let answer = |name| {
        let mut client = Client::spawn(repo.command(&["mcp"]));
        client.initialize(name, "2025-06-18", json!({}));
        client.ask("read", json!({ "targets": ["big.py:1-"], "budget": 50_000 }))
    };
    for (name, tokenizer) in
        [("codex-mcp-client", "openai"), ("claude-code", "claude"), ("Zed", "legacy")]
    {
        let command = ["read", "big.py:1-", "--budget", "10000", "--tokenizer", tokenizer];
        assert_eq!(answer(name), repo.ask(&command), "{name}");
    }
    assert!((7_000..=8_000).contains(&answer("Visual Studio Code - Insiders").len()));
}

#[test]
fn an_answer_is_no_larger_than_its_client_passes_on() {
    let wide = format!("{}word\n", " ".repeat(200)).repeat(3000);
    let repo = Repo::plain(&[("wide.txt", &wide), ("tall.txt", &"a\n".repeat(20_000))]);
    let answer = |name, targets: &[&str]| {
        let mut client = Client::spawn(repo.command(&["mcp"]));
        client.initialize(name, "2025-06-18", json!({}));
        client.ask("read", json!({ "targets": targets, "budget": 10_000 }))
    };
    assert!((30_000..=36_000).contains(&answer("codex-mcp-client", &["wide.txt:1-"]).len()));
    let tall = answer("opencode", &["tall.txt:1-", "absent.txt"]);
    assert!((1700..2000).contains(&tall.lines().count()), "{}", tall.lines().count());
    assert!(tall.contains("not shown: tall.txt:") && tall.contains("absent.txt"));
}

#[test]
fn a_bad_or_oversized_message_is_refused_and_the_server_lives_on() {
    let repo = Repo::plain(FILES);
    let mut client = Client::start(&repo);
    let refused = client.request("tools/call", read(&"x".repeat(5 << 20)));
    assert!(refused["error"]["message"].as_str().unwrap().contains("4 MiB"));
    for (line, code) in [("{ not JSON", -32700), ("[1, 2]", -32600)] {
        client.send_line(line);
        assert_eq!(client.receive(|message| message["error"].is_object())["error"]["code"], code);
    }
    assert!(client.ask("read", json!({ "targets": "#rate" })).contains("return 2"));
}

#[test]
fn roots_come_from_the_flag_then_the_environment_then_the_client() {
    let places = ["flag", "project", "client café", "later"];
    let repo = Repo::plain(&[]);
    places.iter().for_each(|place| repo.write(format!("../{place}/which"), place));
    let which = |client: &mut Client, offer: Option<&str>| {
        let id = client.begin("tools/call", read("which"));
        if let Some(folder) = offer {
            let base = repo.base.display().to_string().replace('\\', "/");
            let uri = format!("file:///{}/{folder}", base.trim_start_matches(['/', '?']));
            let asked = client.receive(|message| message["method"] == "roots/list");
            client.send(json!({ "id": asked["id"], "result": { "roots": [{ "uri": uri }] } }));
        }
        Called::of(&client.response(id)).text
    };
    let start = |args: &[&str], project: &str| {
        let mut command = repo.command(args);
        command.env("CLAUDE_PROJECT_DIR", project);
        let mut client = Client::spawn(command);
        client.initialize("Zed", "2025-06-18", json!({ "roots": { "listChanged": true } }));
        client
    };
    assert!(which(&mut start(&["mcp", "--root", "../flag"], "../project"), None).contains("flag"));
    assert!(which(&mut start(&["mcp", "--", "../flag", "."], ""), None).contains("flag"));
    assert!(which(&mut start(&["mcp"], "../project"), Some("later")).contains("project"));
    let mut client = start(&["mcp"], "");
    assert!(which(&mut client, Some("client%20caf%C3%A9")).contains("client café"));
    client.send(json!({ "method": "notifications/roots/list_changed" }));
    assert!(which(&mut client, Some("later")).contains("later"));
}

#[test]
fn root_picks_a_subfolder_or_worktree_and_never_widens() {
    let repo = Repo::new(FILES);
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.write("../linked/shop/tax.py", "def rate():\n    return 7\n");
    repo.write("../other/shop/tax.py", "def rate():\n    return 9\n");
    let rate = |root: &str| json!({ "targets": ["#rate"], "root": root });
    let mut client = Client::start(&repo);
    assert!(client.ask("read", rate("shop")).starts_with("==> tax.py"));
    assert!(client.ask("read", rate("../linked")).contains("return 7"));
    for root in ["../other", "..", "/", ".git", "absent"] {
        assert!(client.call("read", rate(root)).is_error, "{root}");
    }
    repo.git(&["worktree", "remove", "--force", "../linked"]);
    repo.write("../linked/shop/tax.py", "def rate():\n    return 9\n");
    assert!(client.call("read", rate("../linked")).is_error);

    repo.git(&["worktree", "add", "-q", "../second"]);
    let mut confined = Client::of(repo.command(&["mcp", "--root", "."]));
    assert!(confined.call("read", rate("../second")).is_error);
}

#[test]
fn an_etag_outlives_a_killed_server() {
    let source = functions("f", 40);
    let repo = Repo::new(&[("a.py", &source)]);
    let first = Client::start(&repo).ask("read", json!({ "targets": ["a.py"] }));
    let etag = &first[first.find('@').unwrap()..][..17];
    repo.write("a.py", source.replace("+ 20\n", "- 20\n"));
    let change = Client::start(&repo).ask("read", json!({ "targets": [format!("a.py{etag}")] }));
    assert!(change.contains("f_20") && change.contains("- 20"), "{change}");
    assert!(!change.contains("f_30") && change.len() < first.len() / 4, "{change}");
}

#[test]
fn calls_sent_at_once_are_all_answered() {
    let repo = Repo::new(&[("a.py", &functions("f", 40))]);
    let mut client = Client::start(&repo);
    let ids: Vec<_> =
        (0..40).map(|n| client.begin("tools/call", read(&format!("#f_{n}")))).collect();
    for (n, id) in ids.into_iter().enumerate() {
        assert!(Called::of(&client.response(id)).text.contains(&format!("def f_{n}(a)")));
    }
}

#[test]
fn the_store_fills_unasked() {
    let repo = Repo::new(FILES);
    let mut command = repo.command(&["mcp", "-v"]);
    let log = repo.base.join("log");
    command.stderr(std::fs::File::create(&log).unwrap());
    let mut client = Client::of(command);
    client.request("tools/list", json!({}));
    eventually(|| std::fs::read_to_string(&log).unwrap().contains("background indexing:"));
    assert_eq!(repo.rows(&["index"])[0]["parsed"], 0);
}

#[test]
fn a_long_call_reports_progress_blocks_no_other_and_can_be_cancelled() {
    let repo = Repo::plain(FILES);
    (0..600).for_each(|n| repo.write(format!("big/m{n}.py"), functions(&format!("m{n}"), 500)));
    let mut command = repo.command(&["mcp", "--no-store"]);
    command.env("SPEEDREAD_THREADS", "2");
    let mut client = Client::of(command);
    let slow =
        client.begin("tools/call", json!({ "name": "map", "_meta": { "progressToken": 7 } }));
    let note = client
        .receive(|message| message["method"] == "notifications/progress" || message["id"] == slow);
    assert_eq!(note["params"]["progressToken"], 7, "{note}");
    assert!(note["params"]["progress"].as_f64() <= note["params"]["total"].as_f64());

    assert!(client.ask("read", json!({ "targets": ["shop/tax.py"] })).contains("return 2"));
    client.send(json!({ "method": "notifications/cancelled", "params": { "requestId": slow } }));
    assert!(client.ask("search", json!({ "pattern": "rate", "paths": "shop" })).contains("total"));
    assert!(client.unread.iter().all(|message| message["id"] != slow));

    // In mid-index, with a call in flight.
    client.request("tools/list", json!({}));
    client.begin("tools/call", json!({ "name": "map" }));
    let (status, waited) = client.close();
    assert!(status.success() && waited < Duration::from_secs(6), "{status} after {waited:?}");
}

#[test]
fn a_call_piped_in_is_answered_before_the_server_exits() {
    let repo = Repo::plain(FILES);
    let mut client = Client::start(&repo);
    let id = client.begin("tools/list", json!({}));
    assert!(client.close().0.success());
    assert!(client.response(id)["result"]["tools"].is_array());
    assert!(Client::spawn(repo.command(&["mcp"])).close().0.success());
}
