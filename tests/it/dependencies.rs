//! Names in installed dependencies, the packages of external calls, and lockfiles in a diff.

use crate::repo::{Repo, Run};

/// The target that a line of `callees` ends with.
#[track_caller]
fn target<'a>(callees: &'a str, start: &str) -> &'a str {
    let line =
        callees.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{callees}"));
    line.rsplit_once("read ").unwrap().1
}

fn node() -> Repo {
    let app = "import { addDays as plus, format } from 'dates'\nimport fs from 'node:fs'\nimport pad from 'pad'\n\
               export function due() {\n  fs.readFileSync(pad(format(plus(parseInt('1')))))\n}\n";
    Repo::new(&[
        (".gitignore", "node_modules\n"),
        ("package.json", r#"{"dependencies": {"dates": "1", "pad": "1"}}"#),
        ("app.js", app),
        (
            "node_modules/dates/index.d.ts",
            "export declare function addDays(day: number): number;\n",
        ),
        ("node_modules/dates/lib/add.js", "export function addDays(day) {\n  return day + 1\n}\n"),
        ("node_modules/other/index.js", "export function addDays() {\n  return 'other'\n}\n"),
    ])
}

#[test]
fn a_name_is_found_in_an_ignored_folder_that_is_named() {
    let repo = node();
    for typed in [
        "node_modules/dates/#addDays",
        "node_modules/dates#addDays",
        "node_modules/dates/**/*.js#addDays",
    ] {
        let read = repo.ask(&["read", typed]);
        assert!(read.starts_with("==> node_modules/dates/lib/add.js"), "{read}");
        assert!(read.contains("return day + 1") && !read.contains("'other'"), "{read}");
    }
    let miss = repo.run(&["read", "node_modules/dates/#subDays"]);
    assert!(
        miss.stdout.contains("no definition of `subDays` in node_modules/dates/"),
        "{}",
        miss.stdout
    );
    assert!(!repo.run(&["read", "#addDays"]).stdout.contains("return day"));
}

#[test]
fn callees_names_each_package_and_a_target_in_those_installed() {
    let repo = node();
    let callees = repo.ask(&["callees", "due"]);
    assert!(callees.contains("external: parseInt; node:fs: readFileSync; pad: pad\n"), "{callees}");
    assert!(
        repo.ask(&["read", target(&callees, "in dates: addDays, format;")])
            .contains("return day + 1")
    );
    assert!(!repo.ask(&["callees", "due", "--rev", "HEAD"]).contains("node_modules"));
}

#[test]
fn a_python_package_is_found_in_the_virtual_environment() {
    let repo = Repo::new(&[
        (".gitignore", ".venv\n"),
        ("requirements.txt", "webclient\n"),
        (
            "app.py",
            "import webclient\n\ndef run():\n    session = webclient.Session()\n    session.send()\n",
        ),
        (".venv/pyvenv.cfg", "home = /usr/bin\nversion = 3.12.4\n"),
        (
            ".venv/lib/python3.12/site-packages/webclient/core.py",
            "class Session:\n    def send(self): pass\n",
        ),
    ]);
    let callees = repo.ask(&["callees", "run"]);
    assert!(
        repo.ask(&["read", target(&callees, "in webclient: Session, send;")])
            .contains("class Session")
    );
}

#[test]
fn cargos_and_gos_caches_give_the_locked_version() {
    let lock = "[[package]]\nname = \"app\"\nversion = \"0.1.0\"\ndependencies = [\"left-pad 1.2.0\"]\n\n\
                [[package]]\nname = \"left-pad\"\nversion = \"1.0.0\"\n\n[[package]]\nname = \"left-pad\"\nversion = \"1.2.0\"\n";
    let repo = Repo::new(&[
        (
            "Cargo.toml",
            "[package]\nname = \"app\"\n[dependencies]\npad = { package = \"left-pad\", version = \"1\" }\n",
        ),
        ("Cargo.lock", lock),
        ("src/main.rs", "fn padded() { pad::left(1); }\n"),
        ("go.mod", "module app\n\nrequire example.com/Big/kit v1.2.0\n"),
        (
            "main.go",
            "package main\nimport \"example.com/Big/kit/log\"\nfunc logged() { log.Info() }\n",
        ),
    ]);
    for version in ["1.0.0", "1.2.0"] {
        let rust = format!("pub fn left() {{ \"{version}\"; }}\n");
        repo.write(
            repo.base.join(format!("cargo/registry/src/index/left-pad-{version}/src/lib.rs")),
            rust,
        );
        let go = format!("package log\nfunc Info() {{ _ = \"{version}\" }}\n");
        repo.write(
            repo.base.join(format!("modules/example.com/!big/kit@v{version}/log/log.go")),
            go,
        );
    }
    let ask = |args: &[&str]| {
        let mut command = repo.command(args);
        Run::of(
            command
                .env("CARGO_HOME", repo.base.join("cargo"))
                .env("GOMODCACHE", repo.base.join("modules")),
        )
        .ok()
    };
    for (caller, start) in
        [("padded", "in left-pad: left;"), ("logged", "in example.com/Big/kit/log: Info;")]
    {
        let read = ask(&["read", target(&ask(&["callees", caller]), start)]);
        assert!(read.contains("\"1.2.0\""), "{read}");
    }
}

#[test]
fn a_lockfile_takes_one_line_of_a_diff_unless_it_is_named() {
    let lock =
        |version: &str| format!("{{\n  \"pad\": {{\n    \"version\": \"{version}\"\n  }}\n}}\n");
    let repo = Repo::new(&[("web/package-lock.json", &lock("1.0.0")), ("go.sum", "a v1\n")]);
    repo.write("web/package-lock.json", lock("2.0.0"));
    repo.write("go.sum", "a v2\n");
    for args in [&["diff"][..], &["diff", "web"]] {
        let diff = repo.ask(args);
        let line = diff.lines().find(|line| line.contains("package-lock.json")).unwrap();
        assert!(line.contains("+1") && line.contains("lockfile"), "{diff}");
        assert!(!diff.contains("version") && !diff.contains("v2"), "{diff}");
    }
    assert!(repo.ask(&["diff", "web/package-lock.json"]).contains("2.0.0"));
    assert!(repo.ask(&["read", "web/package-lock.json@HEAD"]).contains("2.0.0"));
}
