//! `setup` and `--remove` for every client, under a scratch home.

mod approvals;
mod choosing;
mod doctor;
mod hooks;
mod respect;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::client::Client;
use crate::repo::{Repo, Run};

const NOTES: &str = "# Notes\n\nBe brief.\n";

const CLINE: &str = "~/.cline/data/settings/cline_mcp_settings.json";
const KIRO: &str = "~/.kiro/settings/mcp.json";

/// Each client's arguments, config, key and instructions file. `~/` is the home folder.
fn clients() -> Vec<(&'static str, String, &'static str, Option<&'static str>)> {
    let (apps, zed) = match std::env::consts::OS {
        "macos" => ("~/Library/Application Support", "~/.config/zed/settings.json"),
        "windows" => ("~", "~/Zed/settings.json"),
        _ => ("~/.config", "~/.config/zed/settings.json"),
    };
    let devin = if cfg!(windows) { "~/devin" } else { "~/.config/devin" };
    let (servers, copilot) = ("mcpServers", Some("~/.copilot/copilot-instructions.md"));
    vec![
        ("claude", ".mcp.json".into(), servers, Some("CLAUDE.md")),
        ("claude --global", "~/.claude.json".into(), servers, Some("~/.claude/CLAUDE.md")),
        ("claude-desktop", format!("{apps}/Claude/claude_desktop_config.json"), servers, None),
        ("codex", "~/.codex/config.toml".into(), "mcp_servers", Some("~/.codex/AGENTS.md")),
        ("cursor", ".cursor/mcp.json".into(), servers, Some("AGENTS.md")),
        ("cursor --global", "~/.cursor/mcp.json".into(), servers, None),
        ("gemini", ".gemini/settings.json".into(), servers, Some("GEMINI.md")),
        ("gemini --global", "~/.gemini/settings.json".into(), servers, Some("~/.gemini/GEMINI.md")),
        ("vscode", ".vscode/mcp.json".into(), "servers", Some(".github/copilot-instructions.md")),
        ("vscode --global", format!("{apps}/Code/User/mcp.json"), "servers", None),
        ("copilot", "~/.copilot/mcp-config.json".into(), servers, copilot),
        ("zed", ".zed/settings.json".into(), "context_servers", Some("AGENTS.md")),
        ("zed --global", zed.into(), "context_servers", None),
        ("antigravity", ".agents/mcp_config.json".into(), servers, Some("GEMINI.md")),
        ("antigravity --global", "~/.gemini/config/mcp_config.json".into(), servers, None),
        ("cline", CLINE.into(), servers, Some("~/.cline/rules/speedread.md")),
        ("kiro", KIRO.into(), servers, Some("~/.kiro/steering/speedread.md")),
        ("opencode", "opencode.json".into(), "mcp", Some("AGENTS.md")),
        ("opencode --global", "~/.config/opencode/opencode.json".into(), "mcp", None),
        ("windsurf", ".devin/mcp_config.json".into(), servers, Some("AGENTS.md")),
        ("windsurf --global", format!("{devin}/mcp_config.json"), servers, None),
    ]
}

fn place(repo: &Repo, path: &str) -> PathBuf {
    path.strip_prefix("~/").map_or(repo.root.join(path), |rest| repo.base.join("home").join(rest))
}

fn text(repo: &Repo, path: &str) -> String {
    fs::read_to_string(place(repo, path)).unwrap()
}

fn json_in(repo: &Repo, path: &str) -> Value {
    let root = jsonc_parser::cst::CstRootNode::parse(&text(repo, path), &Default::default());
    root.unwrap().to_serde_value().unwrap()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

fn setup(repo: &Repo, words: &str) -> Run {
    repo.run(&["setup"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

fn existing_config(path: &str, key: &str) -> String {
    if path.ends_with(".toml") {
        format!(
            "# mine\nmodel = \"x\"\n\n[{key}.other] # keep\ncommand = \"secret\"\n\n[last]\na = 1\n"
        )
    } else {
        format!(
            "// mine\n{{\n\t\"z\": 1,\n\t\"{key}\": {{\n\t\t// keep\n\t\t\"other\": {{ \"command\": \
             \"secret\" }}\n\t}},\n\t\"a\": [1, 2,],\n}}\n"
        )
    }
}

/// The command and arguments that the config gives speedread.
fn launch(text: &str, path: &str, key: &str) -> (String, Vec<String>) {
    if path.ends_with(".toml") {
        let document: toml_edit::DocumentMut = text.parse().unwrap();
        let entry = &document[key]["speedread"];
        let args = entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap().into());
        return (entry["command"].as_str().unwrap().into(), args.collect());
    }
    let root = jsonc_parser::cst::CstRootNode::parse(text, &Default::default()).unwrap();
    let entry = &root.to_serde_value().unwrap()[key]["speedread"];
    let pair = match entry["command"].as_array() {
        Some(words) => json!([words[0], words[1..]]),
        None => json!([entry["command"], entry["args"]]),
    };
    serde_json::from_value(pair).unwrap()
}

#[test]
fn every_client_is_set_up_beside_other_servers_and_restored() {
    for (client, config, key, instructions) in clients() {
        for line_end in ["\n", "\r\n"] {
            let repo = Repo::plain(&[]);
            let mut files = vec![(config.as_str(), existing_config(&config, key))];
            files.extend(instructions.map(|path| (path, NOTES.to_owned())));
            let before: Vec<_> =
                files.iter().map(|(_, text)| text.replace('\n', line_end)).collect();
            files
                .iter()
                .zip(&before)
                .for_each(|((path, _), text)| repo.write(place(&repo, path), text));
            let now = || files.iter().map(|(path, _)| text(&repo, path)).collect::<Vec<_>>();

            let printed = setup(&repo, &format!("{client} --print")).ok();
            assert!(
                printed.contains("would be updated") && !printed.contains("secret"),
                "{printed}"
            );
            assert_eq!(now(), before, "{client}");

            assert!(setup(&repo, client).ok().contains("speedread tools"));
            let after = now();
            let (command, args) = launch(&after[0], &config, key);
            assert!(command.contains("speedread") && args[0] == "mcp", "{}", after[0]);
            assert!(after[0].contains("keep") && after[0].contains("secret"));
            assert!(
                after[1..]
                    .iter()
                    .all(|text| text.starts_with(&before[1]) && text.contains("`trace`"))
            );

            assert!(!setup(&repo, client).ok().contains("updated"));
            assert_eq!(now(), after, "{client}");
            setup(&repo, &format!("{client} --remove")).ok();
            assert_eq!(now(), before, "{client}");
        }
    }
}

#[test]
fn files_and_folders_that_setup_created_are_removed_with_it() {
    for (client, config, key, _) in clients() {
        let repo = Repo::plain(&[]);
        assert!(setup(&repo, &format!("{client} --remove")).ok().contains("unchanged"));
        setup(&repo, client).ok();
        let written = text(&repo, &config);
        assert_eq!(launch(&written, &config, key).1[0], "mcp");
        assert!(config.ends_with(".toml") || serde_json::from_str::<Value>(&written).is_ok());
        setup(&repo, &format!("{client} --remove")).ok();
        assert_eq!(files_below(&repo.base), [] as [PathBuf; 0], "{client}");
        // The folders that all programs share stay, empty.
        for shared in
            [".config", "Library/Application Support", "Library", "AppData/Roaming", "AppData"]
        {
            let _ = fs::remove_dir(repo.base.join("home").join(shared));
        }
        for folder in [repo.root.clone(), repo.base.join("home")] {
            assert_eq!(fs::read_dir(folder).unwrap().count(), 0, "{client}");
        }
    }
}

#[test]
fn a_removal_leaves_folders_that_are_in_use_or_that_the_user_named() {
    let repo = Repo::plain(&[("../home/.kiro/notes.md", NOTES)]);
    setup(&repo, "kiro").ok();
    setup(&repo, "kiro --remove").ok();
    assert_eq!(text(&repo, "~/.kiro/notes.md"), NOTES);
    assert!(!place(&repo, "~/.kiro/settings").exists());

    let named = place(&repo, "~/named");
    for words in [&["setup", "codex"][..], &["setup", "codex", "--remove"]] {
        Run::of(repo.command(words).env("CODEX_HOME", &named)).ok();
    }
    assert_eq!(fs::read_dir(named).unwrap().count(), 0);

    setup(&repo, "cursor --global").ok();
    setup(&repo, "cursor --global --remove -C ../home/.cursor").ok();
    assert_eq!(fs::read_dir(place(&repo, "~/.cursor")).unwrap().count(), 0);
}

#[test]
fn a_config_that_does_not_parse_is_left_alone() {
    for (client, config, key, instructions) in clients() {
        for broken in ["{ \"a\": 1 \"b\" ".to_owned(), format!("{{\"{key}\": []}}"), "[1]x".into()]
        {
            let repo = Repo::plain(&[]);
            repo.write(place(&repo, &config), &broken);
            let run = setup(&repo, client);
            assert!(run.code == 2 && run.stderr.contains("is left alone"), "{client}: {run:?}");
            assert_eq!(text(&repo, &config), broken);
            assert!(instructions.is_none_or(|path| !place(&repo, path).exists()));
        }
    }
}

#[test]
fn the_written_command_starts_a_server_on_the_named_root() {
    let folder = if cfg!(windows) { "it's $a b" } else { "it's \"$a\" \\b" };
    let repo = Repo::plain(&[(&format!("{folder}/a.txt"), "found\n")]);
    for (client, config, key, _) in &clients()[2..4] {
        repo.ask(&["setup", client, "--root", folder, "--no-store"]);
        let (command, args) = launch(&text(&repo, config), config, key);
        let mut command = repo.program(command);
        command.args(args).current_dir(repo.base.join("home"));
        assert!(Client::of(command).ask("read", json!({ "targets": "a.txt" })).contains("found"));
    }
}

#[test]
fn claude_desktop_is_not_given_the_home_folder() {
    let run = Repo::plain(&[]).run(&["-C", "../home", "setup", "claude-desktop"]);
    assert!(run.code == 2 && run.stderr.contains("--root"), "{run:?}");
}

#[test]
fn an_update_keeps_the_keys_that_the_user_added() {
    let old = r#"{"mcpServers":{"speedread":{"command":"old","timeout":9}}}"#;
    let repo = Repo::plain(&[(".mcp.json", old)]);
    setup(&repo, "claude").ok();
    let config: Value = serde_json::from_str(&text(&repo, ".mcp.json")).unwrap();
    assert_eq!(config["mcpServers"]["speedread"]["timeout"], 9);
    assert_ne!(config["mcpServers"]["speedread"]["command"], "old");
}

#[test]
fn clients_that_share_an_instructions_file_share_its_block() {
    let repo = Repo::plain(&[("AGENTS.md", "No final newline")]);
    setup(&repo, "cursor").ok();
    setup(&repo, "zed").ok();
    assert_eq!(text(&repo, "AGENTS.md").matches("speedread:begin").count(), 1);
    setup(&repo, "cursor --remove").ok();
    assert!(text(&repo, "AGENTS.md").contains("speedread:begin zed -->"));
    setup(&repo, "zed --remove").ok();
    assert_eq!(text(&repo, "AGENTS.md"), "No final newline");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_no_link_leads_out() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = Repo::plain(&[("AGENTS.md", NOTES), (".mcp.json", "{}"), ("../profile", "mine")]);
    fs::set_permissions(repo.root.join(".mcp.json"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    setup(&repo, "claude").ok();
    assert!(repo.root.join("CLAUDE.md").is_symlink());
    assert!(text(&repo, "AGENTS.md").contains("speedread:begin claude"));
    let mode = fs::metadata(repo.root.join(".mcp.json")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);

    symlink("../profile", repo.root.join("GEMINI.md")).unwrap();
    assert!(setup(&repo, "gemini").stderr.contains("leads out of the project"));
    assert_eq!(text(&repo, "../profile"), "mine");
}

#[test]
fn comments_around_the_codex_entry_outlive_an_update_and_a_removal() {
    let config = "model = \"x\"\n\n# [mcp_servers.spare]\n[mcp_servers.speedread]\n# why\ncommand = \"old\" # pinned\n";
    let repo = Repo::plain(&[("../home/.codex/config.toml", config)]);
    let text = || fs::read_to_string(repo.base.join("home/.codex/config.toml")).unwrap();
    repo.ask(&["setup", "codex"]);
    assert!(text().contains("# why\ncommand = ") && text().contains(" # pinned\n"), "{}", text());
    assert!(!text().contains("\"old\""));
    repo.ask(&["setup", "codex", "--remove"]);
    assert_eq!(text(), "model = \"x\"\n\n# [mcp_servers.spare]\n");
}

#[test]
fn another_servers_secret_is_not_printed_though_it_shares_a_line() {
    let config = r#"{"mcpServers":{"x":{"command":"x","env":{"KEY":"secret"}}}}"#;
    let repo = Repo::plain(&[(".mcp.json", config)]);
    for words in ["claude", "claude --remove"] {
        let printed = setup(&repo, words).ok();
        assert!(printed.contains("\"mcp\"") && !printed.contains("secret"), "{printed}");
    }
}

#[test]
fn a_second_setup_keeps_the_confinement_and_the_roots_of_the_first() {
    let repo = Repo::plain(&[("one/a", ""), ("two/a", "")]);
    setup(&repo, "codex --root one --no-deps").ok();
    let before = text(&repo, "~/.codex/config.toml");
    setup(&repo, "codex").ok();
    assert_eq!(text(&repo, "~/.codex/config.toml"), before);

    setup(&repo, "claude-desktop -C one").ok();
    setup(&repo, "claude-desktop -C two").ok();
    let (_, path, key, _) = &clients()[2];
    let args = launch(&text(&repo, path), path, key).1;
    assert!(args.len() == 5 && args[2].ends_with("one") && args[4].ends_with("two"), "{args:?}");
}

#[test]
fn zeds_block_is_removed_though_zed_has_come_to_read_another_file() {
    let repo = Repo::plain(&[]);
    setup(&repo, "zed").ok();
    repo.write(".rules", NOTES);
    setup(&repo, "zed --remove").ok();
    assert!(!repo.root.join("AGENTS.md").exists());
    assert_eq!(text(&repo, ".rules"), NOTES);
}

/// Files that keep some client from reading those after them.
const RIVALS: [&str; 4] =
    [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];

#[test]
fn no_file_is_made_that_would_hide_the_users_instructions() {
    for (place, users) in RIVALS.iter().enumerate() {
        let repo = Repo::plain(&[(users, NOTES)]);
        for client in
            ["antigravity", "claude", "cursor", "gemini", "opencode", "vscode", "windsurf", "zed"]
        {
            setup(&repo, client).ok();
        }
        // Zed reads the first of these that exists, and Claude Code prefers CLAUDE.md to AGENTS.md.
        for rival in RIVALS[..place].iter().chain(&["CLAUDE.md"]).filter(|rival| *rival != users) {
            assert!(!repo.root.join(rival).exists(), "{rival} hides {users}");
        }
        assert!(text(&repo, users).starts_with(NOTES) && text(&repo, users).contains("zed -->"));
    }
}

#[test]
fn running_it_again_mends_a_project_where_our_file_hides_the_users() {
    for (client, hiding, own, start) in [
        ("claude", "CLAUDE.md", ".claude/rules/speedread.md", "<!--"),
        ("vscode", RIVALS[0], ".github/instructions/speedread.instructions.md", "---\napplyTo:"),
        ("cursor", "AGENTS.md", ".cursor/rules/speedread.mdc", "---\nalwaysApply: true"),
    ] {
        let block = format!("<!-- speedread:begin {client} -->\nOld.\n<!-- speedread:end -->\n");
        let repo = Repo::plain(&[("GEMINI.md", NOTES), (hiding, &block)]);
        assert!(setup(&repo, client).ok().contains(&format!("{hiding}: deleted")));
        assert!(!repo.root.join(hiding).exists());
        assert!(
            text(&repo, own).starts_with(start) && text(&repo, own).contains("speedread tools")
        );

        // Once the user has written that file, the guidance stands there, and only there.
        repo.write(hiding, NOTES);
        setup(&repo, client).ok();
        assert!(text(&repo, hiding).contains("speedread tools") && !repo.root.join(own).exists());
    }
}

#[test]
fn opencode_is_given_no_agents_file_that_would_hide_claudes() {
    let repo = Repo::plain(&[("CLAUDE.md", NOTES), ("opencode.jsonc", "// mine\n{}\n")]);
    setup(&repo, "opencode").ok();
    assert!(!repo.root.join("AGENTS.md").exists() && !repo.root.join("opencode.json").exists());
    assert_eq!(json_in(&repo, "opencode.jsonc")["instructions"], json!([".opencode/speedread.md"]));
    assert!(text(&repo, ".opencode/speedread.md").contains("speedread tools"));

    repo.write("AGENTS.md", NOTES);
    setup(&repo, "opencode").ok();
    assert!(json_in(&repo, "opencode.jsonc").get("instructions").is_none());
    assert!(!repo.root.join(".opencode").exists());
}

#[test]
fn windsurfs_rules_stay_in_the_folder_that_the_user_has() {
    let repo = Repo::plain(&[(".windsurf/rules/style.md", NOTES)]);
    setup(&repo, "devin").ok();
    assert!(text(&repo, ".windsurf/rules/speedread.md").starts_with("---\ntrigger: always_on\n"));
    assert!(!repo.root.join(".devin/rules").exists());
}

#[test]
fn a_clients_own_variable_moves_its_files() {
    for (client, variable, config) in [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("cline", "CLINE_DIR", "data/settings/cline_mcp_settings.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("copilot", "COPILOT_HOME", "mcp-config.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
    ] {
        let repo = Repo::plain(&[]);
        let moved = repo.base.join("moved");
        Run::of(repo.command(&["setup", client, "--global"]).env(variable, &moved)).ok();
        assert!(moved.join(config).is_file(), "{client}");
        assert_eq!(files_below(&repo.base.join("home")), [] as [PathBuf; 0], "{client}");
    }
}
