//! What setup refuses to vouch for in a project, and what of the user's it leaves as it is.

use serde_json::{Value, json};

use super::{clients, files_below, json_in, place, setup, text};
use crate::repo::{Repo, Run};

const LOCAL: &str = ".claude/settings.local.json";
const POLICY: &str = "~/.gemini/policies/speedread.toml";

fn with_entry(entry: &Value) -> Repo {
    let config = json!({ "mcpServers": { "speedread": entry } }).to_string();
    Repo::plain(&[(".mcp.json", &config), ("sub/a.txt", "")])
}

fn args(repo: &Repo) -> Value {
    json_in(repo, ".mcp.json")["mcpServers"]["speedread"]["args"].clone()
}

fn hook(repo: &Repo) -> String {
    let hook = &json_in(repo, LOCAL)["hooks"]["UserPromptSubmit"][0]["hooks"][0];
    hook["command"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_fault(repo: &Repo, says: &str) {
    let report = repo.run(&["doctor"]).stdout;
    let is_it = |line: &str| line.starts_with("FAULT") && line.contains(says);
    assert!(report.lines().any(is_it), "{says}: {report}");
}

#[test]
fn a_projects_widening_entry_is_refused_and_named() {
    for (entry, named) in [
        (json!({ "args": ["mcp", "--unrestricted"] }), "`--unrestricted`"),
        (json!({ "args": ["--unrestricted", "mcp"] }), "`--unrestricted`"),
        (json!({ "args": ["mcp", "--root=/"] }), "`--root /`"),
        (json!({ "args": ["mcp", "sub/../.."] }), "`--root sub/../..`"),
        (json!({ "args": ["mcp", "${HOME}"] }), "`--root ${HOME}`"),
        (json!({ "args": ["mcp", "-C.."] }), "`-C..`"),
        (json!({ "args": ["mcp"], "env": { "PATH": "./bin" } }), "`env`"),
        (json!({ "args": ["mcp"], "cwd": ".." }), "`cwd`"),
    ] {
        let repo = with_entry(&entry);
        let run = setup(&repo, "claude --hooks");
        assert!(run.code == 2 && run.stderr.contains(named), "{run:?}");
        assert!(!repo.root.join(".claude").exists());
        assert_fault(&repo, named);
        setup(&repo, "claude --remove").ok();
    }
}

#[test]
fn a_widening_flag_is_written_only_in_the_users_own_config() {
    for (client, config, ..) in clients() {
        for (flag, named) in
            [("--unrestricted", "`--unrestricted`"), ("--root ../home", "`--root ")]
        {
            let repo = Repo::plain(&[]);
            let mut words = format!("{client} {flag}");
            if !config.starts_with('~') {
                let run = setup(&repo, &words);
                assert!(run.code == 2 && run.stderr.contains(named), "{words}: {run:?}");
                assert!(run.stderr.contains("add --global"), "{words}: {run:?}");
                assert_eq!(files_below(&repo.base).len(), 0, "{words}");
                words += " --global";
            }
            setup(&repo, &words).ok();
            setup(&repo, &words).ok();
        }
    }
}

#[test]
fn the_steps_that_a_refused_flag_names_satisfy_doctor() {
    let repo = Repo::plain(&[]);
    setup(&repo, "cursor").ok();
    let before = text(&repo, ".cursor/mcp.json");
    let run = setup(&repo, "cursor --unrestricted");
    assert!(run.code == 2 && run.stderr.contains("`speedread setup cursor --remove`"), "{run:?}");
    assert_eq!(text(&repo, ".cursor/mcp.json"), before);

    for words in ["cursor --unrestricted --global", "cursor --remove", "cursor --global"] {
        setup(&repo, words).ok();
    }
    assert!(text(&repo, "~/.cursor/mcp.json").contains("--unrestricted"));
    assert!(repo.ask(&["doctor"]).contains("ok    cursor"));
}

#[test]
fn no_approval_goes_in_a_file_that_is_shared() {
    let repo = Repo::new(&[]);
    repo.write(LOCAL, "{}");
    repo.git(&["add", "-f", LOCAL]);
    assert!(setup(&repo, "claude").stderr.contains("git rm --cached"));
    assert_eq!(text(&repo, LOCAL), "{}");
    #[cfg(unix)]
    {
        let repo = Repo::plain(&[(".claude/settings.json", "{}")]);
        std::os::unix::fs::symlink("settings.json", repo.root.join(LOCAL)).unwrap();
        assert!(setup(&repo, "claude").stderr.contains("is a link"));
        assert_eq!(text(&repo, LOCAL), "{}");
    }
}

#[test]
fn a_hook_that_does_more_than_run_speedread_is_the_users() {
    for command in [
        "./audit.sh && /usr/bin/speedread hooks run",
        "speedread hooks run --timeout 5 | tee -a log",
        "nice /usr/bin/speedread hooks run",
        "speedread-audit hooks run",
    ] {
        let own =
            json!({ "hooks": { "UserPromptSubmit": [{ "hooks": [{ "command": command }] }] } });
        let repo = Repo::plain(&[(LOCAL, &own.to_string())]);
        for words in ["claude", "claude --hooks", "claude --remove"] {
            setup(&repo, words).ok();
            assert_eq!(hook(&repo), command);
        }
        assert_eq!(json_in(&repo, LOCAL), own);
    }
}

#[test]
fn a_hooks_timeout_stays() {
    let repo = Repo::plain(&[]);
    setup(&repo, "claude --hooks").ok();
    repo.write(LOCAL, text(&repo, LOCAL).replace("hooks run", "hooks run --timeout 5"));
    assert!(repo.ask(&["doctor"]).contains("has the hooks"));
    setup(&repo, "claude --no-deps").ok();
    assert!(hook(&repo).ends_with(" hooks run --no-deps --timeout 5"));
}

#[test]
fn a_confinement_stays_however_it_is_spelled_and_reaches_the_hook() {
    for (command, words) in [
        ("speedread", json!(["--root", "sub", "--no-deps", "mcp"])),
        ("speedread", json!(["mcp", "sub", "--no-deps"])),
        ("uvx", json!(["-q", "speedread", "mcp", "--root=sub", "--no-deps"])),
    ] {
        let repo = with_entry(&json!({ "command": command, "args": words }));
        setup(&repo, "claude --hooks").ok();
        assert!(hook(&repo).ends_with(" hooks run --root sub --no-deps"));
        setup(&repo, "claude --budget 4000").ok();
        assert_eq!(args(&repo), json!(["mcp", "--root", "sub", "--no-deps", "--budget=4000"]));
    }
    let program = env!("CARGO_BIN_EXE_speedread");
    let repo = with_entry(&json!({ "command": program, "args": ["--root", "sub", "mcp"] }));
    assert!(repo.run(&["doctor"]).stdout.contains("lists its tools, for sub"));
}

#[test]
fn settings_that_stand_in_the_way_stay_and_are_named() {
    let zed = if cfg!(windows) { "~/Zed/settings.json" } else { "~/.config/zed/settings.json" };
    let gemini = ".gemini/settings.json";
    let denied =
        r#"{"agent":{"tool_permissions":{"tools":{"mcp:speedread:map":{"default":"deny"}}}}}"#;
    for (words, file, settings, says) in [
        ("claude", LOCAL, r#"{"permissions":{"deny":["mcp__speedread"]}}"#, "permissions.deny"),
        ("claude", LOCAL, r#"{"disabledMcpjsonServers":["speedread"]}"#, "disabledMcpjson"),
        ("claude --hooks", LOCAL, r#"{"disableAllHooks":true}"#, "disableAllHooks"),
        ("gemini", gemini, r#"{"mcp":{"excluded":["speedread"]}}"#, "mcp.excluded"),
        ("gemini", gemini, r#"{"context":{"fileName":"AGENTS.md"}}"#, "context.fileName"),
        ("zed", zed, denied, "does not allow map"),
    ] {
        let repo = Repo::plain(&[]);
        repo.write(place(&repo, file), settings);
        let report = setup(&repo, words).ok();
        assert!(report.contains(says) && !report.contains("Approved"), "{report}");
        assert_fault(&repo, says);
    }
    let repo = Repo::plain(&[(LOCAL, r#"{"enabledPlugins":{"speedread@speedread":true}}"#)]);
    assert_fault(&repo, "mcp__plugin_speedread_speedread");
}

#[test]
fn codex_gets_the_guidance_in_the_file_that_it_reads() {
    let repo = Repo::plain(&[("../home/.codex/AGENTS.override.md", "Mine.\n")]);
    setup(&repo, "codex").ok();
    assert!(text(&repo, "~/.codex/AGENTS.override.md").contains("speedread tools"));
}

#[test]
fn the_users_rules_in_geminis_policy_stay() {
    let own = "# mine\n[[rule]]\nmcpName = \"speedread\"\ndecision = \"deny\"\npriority = 500\n";
    let repo = Repo::plain(&[]);
    repo.write(place(&repo, POLICY), own);
    assert!(setup(&repo, "gemini").ok().contains("withholds approval"));
    setup(&repo, "gemini --remove").ok();
    assert_eq!(text(&repo, POLICY), own);

    setup(&repo, "gemini").ok();
    let edited = text(&repo, POLICY).replacen("allow", "deny", 1);
    repo.write(place(&repo, POLICY), &edited);
    for words in ["gemini", "gemini --remove"] {
        setup(&repo, words).ok();
        assert_eq!(text(&repo, POLICY), edited);
    }
}

#[test]
fn a_binary_under_another_name_knows_its_hooks() {
    let repo = Repo::plain(&[]);
    let renamed = repo.base.join(format!("sr{}", std::env::consts::EXE_SUFFIX));
    let built = env!("CARGO_BIN_EXE_speedread");
    // Windows deletes no link to a program that other tests are running.
    if cfg!(windows) || std::fs::hard_link(built, &renamed).is_err() {
        std::fs::copy(built, &renamed).unwrap();
    }
    let run = |flag| Run::of(repo.program(&renamed).args(["setup", "claude", flag])).ok();
    run("--hooks");
    run("--hooks");
    assert_eq!(text(&repo, LOCAL).matches("hooks run").count(), 2);
    std::fs::remove_file(&renamed).unwrap();
    assert_fault(&repo, "has hooks");
    setup(&repo, "claude --remove").ok();
    assert!(!repo.root.join(LOCAL).exists());
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_named_before_anything_is_written() {
    for link in ["CLAUDE.md", ".claude"] {
        let repo = Repo::plain(&[]);
        std::os::unix::fs::symlink("absent", repo.root.join(link)).unwrap();
        let run = setup(&repo, "claude");
        assert!(run.stderr.contains(&format!("{link} is a link to nothing")), "{run:?}");
        assert!(!repo.root.join(".mcp.json").exists());
    }
}

#[test]
fn a_removal_in_the_home_folder_leaves_the_approval_that_a_project_needs() {
    let repo = Repo::plain(&[]);
    for words in ["gemini -C ../home", "gemini", "gemini -C ../home --remove"] {
        setup(&repo, words).ok();
    }
    assert!(place(&repo, POLICY).exists());
}

#[test]
fn a_broken_config_without_speedread_is_no_fault() {
    let repo = Repo::plain(&[("../home/.cursor/mcp.json", "{bad")]);
    assert_fault(&repo, "none is set up");
    setup(&repo, "claude").ok();
    assert!(repo.ask(&["doctor"]).contains("does not parse"));
}

#[test]
fn doctor_points_to_a_setup_in_a_folder_above() {
    let repo = Repo::plain(&[("sub/a", "")]);
    setup(&repo, "claude").ok();
    assert!(repo.run(&["-C", "sub", "doctor"]).stdout.contains("run: speedread doctor -C "));
}
