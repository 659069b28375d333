//! What all commands share: options, streams, exit status, colour and help.

use std::io::Write;
use std::process::Stdio;

use crate::repo::{Repo, Run};

const FILES: &[(&str, &str)] = &[
    ("shop/cart.py", "from shop.tax import rate\n\ndef total(n):\n    return n * rate()\n"),
    ("shop/tax.py", "def rate():\n    return 2\n"),
];

const COMMANDS: &str = "read search trace callers callees map context related diff log symbols \
    sym stats index export import gc verify hooks setup doctor mcp man completions";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn alone_it_is_map() {
    let repo = Repo::new(FILES);
    assert_eq!(repo.ask(&[]), repo.ask(&["map"]));
}

#[test]
fn options_go_before_or_after_the_command() {
    let repo = Repo::new(FILES);
    let before = repo.run(&words("-C shop -v --tokens 100 --rev main read tax.py"));
    let after = repo.run(&words("read tax.py -C shop -v --budget 100 --rev main"));
    assert!(before.stderr.contains("files parsed") && after.stderr.contains("files parsed"));
    assert_eq!(before.ok(), after.ok());
}

#[test]
fn roots_on_both_sides_of_the_command_add_up() {
    let repo = Repo::new(FILES);
    repo.write("docs/tax.md", "The rate.\n");
    let together = repo.ask(&words("--root shop --root docs search rate"));
    assert!(together.contains("==> tax.py") && together.contains("tax.md"), "{together}");
    assert_eq!(repo.ask(&words("--root shop search rate --root docs")), together);
    assert_eq!(repo.ask(&words("search --root shop rate --root docs")), together);
}

#[test]
fn an_empty_variable_is_an_unset_one() {
    let repo = Repo::new(FILES);
    let run = Run::of(repo.command(&["sym", "rate"]).env("SPEEDREAD_TOKENIZER", ""));
    assert_eq!(run.ok(), repo.ask(&["sym", "rate"]));
}

#[test]
fn after_search_the_short_flags_are_ripgreps() {
    let repo = Repo::new(FILES);
    let run = repo.run(&words("-C shop -v search -v -C 0 def tax.py"));
    assert!(run.stderr.contains("files parsed"));
    assert!(run.ok().contains("return 2"));
}

#[test]
fn the_exit_status_is_greps() {
    let repo = Repo::new(FILES);
    for (line, code) in [
        ("search rate", 0),
        ("search absent", 1),
        ("read #rate absent.py", 2),
        ("map --rev nowhere", 2),
        ("map --budget 63", 2),
        ("-C absent", 2),
    ] {
        assert_eq!(repo.run(&words(line)).code, code, "{line}");
    }
    let run = Run::of(repo.command(&[]).env("SPEEDREAD_THREADS", "many"));
    assert!(run.code == 2 && run.stderr.contains("SPEEDREAD_THREADS"), "{run:?}");
}

#[test]
fn an_error_is_within_the_budget() {
    let run = Repo::new(FILES).run(&["map", "--budget", "64", "--rev", &"x1-".repeat(500)]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(tiktoken_rs::o200k_base_singleton().encode_ordinary(&run.stderr).len() <= 64);
}

#[test]
fn a_dash_reads_stdin() {
    let repo = Repo::new(FILES);
    for command in ["context", "related --query", "map --query"] {
        let mut piped = repo.command(&[words(command), vec!["-"]].concat());
        let mut child = piped.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"tax rate").unwrap();
        let answer = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(answer, repo.ask(&[words(command), vec!["tax rate"]].concat()));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let repo = Repo::new(FILES);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(repo.command(&["read", "shop/"]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn the_store_goes_where_it_is_told() {
    let repo = Repo::new(FILES);
    let read = |more: &[&str]| {
        Run::of(repo.command(&["read", "shop/"]).args(more).env("SPEEDREAD_STORE", "../kept")).ok()
    };
    read(&["--no-store"]);
    assert!(!repo.base.join("kept").exists());
    read(&[]);
    assert!(repo.base.join("kept").exists() && !repo.root.join(".git/speedread").exists());
}

#[test]
fn colour_adds_escapes_and_nothing_else() {
    let repo = Repo::new(FILES);
    repo.write("shop/tax.py", "def rate():\n    return 3\n");
    for line in ["read shop/", "search rate", "diff", "map"] {
        let plain = repo.ask(&words(line));
        let coloured = repo.ask(&words(&format!("{line} --color always")));
        assert!(!plain.contains('\x1b') && coloured.contains('\x1b'), "{line}");
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
    }
}

#[test]
fn help_completions_and_the_man_page_cover_every_command() {
    let repo = Repo::plain(&[]);
    let (man, completions) = (repo.ask(&["man"]), repo.ask(&["completions", "fish"]));
    for command in COMMANDS.split(' ') {
        assert!(repo.ask(&[command, "--help"]).contains(&format!("speedread {command}")));
        assert!(man.contains(&format!(".SS \"speedread {command}\"")), "{command}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn a_store_in_an_existing_folder_hides_itself_and_overwrites_nothing() {
    let repo = Repo::new(&[("a.py", "def a(): pass\n"), ("full/format", "mine\n")]);
    std::fs::create_dir(repo.root.join("empty")).unwrap();
    for folder in ["empty", "full", "full"] {
        Run::of(repo.command(&["index"]).env("SPEEDREAD_STORE", folder)).ok();
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
    assert!(repo.root.join("empty/index.redb").exists());
    assert!(repo.root.join("full/speedread/index.redb").exists());
}

#[test]
fn verify_does_not_call_a_store_sound_that_it_cannot_open() {
    let repo = Repo::new(&[("a.py", "def a(): pass\n")]);
    repo.write(".git/speedread/index.redb/in-the-way", "");
    let run = repo.run(&["verify"]);
    assert!(run.code == 2 && !run.stdout.contains("sound"), "{run:?}");
}

#[test]
fn every_batch_answers_the_rest_and_reports_its_bad_target() {
    let repo = Repo::new(&[("a.py", "def a(): pass\n"), ("b.py", "from a import a\na()\n")]);
    repo.write("a.py", "def a(): return 1\n");
    for (command, wanted) in [
        (&["diff", "HEAD", "--", "a.py", "nope"][..], "return 1"),
        (&["related", "a.py", "nope"], "b.py"),
        (&["map", "--focus", "b.py", "nope"], "def a()"),
        (&["log", "nope"], ""),
    ] {
        let run = repo.run(command);
        assert!(run.code == 2 && run.stdout.contains(wanted), "{run:?}");
        assert!((run.stdout + &run.stderr).contains("nope"));
        let rows = repo.run(&[&["--json"], command].concat()).stdout;
        assert!(rows.contains(r#"{"target":"nope","error":"#), "{rows}");
    }
}

#[test]
fn a_name_in_a_file_too_large_to_parse_is_mentioned() {
    let huge = format!("{}pay()\n", "x = 'padding padding padding'\n".repeat(600_000));
    let repo = Repo::plain(&[("a.py", "def pay(): pass\ndef other(): pass\n"), ("huge.py", &huge)]);
    let cold = repo.run(&["callers", "pay"]).stdout;
    assert!(cold.contains("huge.py holds the name, but is over 16 MiB"), "{cold}");
    crate::snapshots::settle();
    repo.ask(&["index"]);
    assert_eq!(repo.run(&["callers", "pay"]).stdout, cold);
    assert!(!repo.run(&["callers", "other"]).stdout.contains("huge.py"));
}

#[test]
fn the_help_of_setup_names_the_options_that_it_passes_on() {
    let repo = Repo::new(FILES);
    let help = repo.ask(&["setup", "--help"]);
    let sentence = help.lines().find(|line| line.starts_with("--root, ")).unwrap();
    let options =
        "--rev=main --budget=900 --tokenizer=openai --encoding=latin1 --no-deps --no-store";
    let config = repo.ask(&words(&format!("setup cursor --print {options}")));
    for option in words(options) {
        let name = option.split('=').next().unwrap();
        assert!(config.contains(name), "{name} in {config}");
        assert!(sentence.contains(name), "{name} in {sentence}");
    }
}
