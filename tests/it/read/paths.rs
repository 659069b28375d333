//! Awkward paths, as `read`, `symbols` and `search` take them.

use super::*;

const SCRIPT: &str = "#!/usr/bin/env python\n\ndef name():\n    pass\n";

#[test]
fn the_literal_path_wins_and_suffixes_peel_from_the_right() {
    let mut files = vec![
        ("app/(shop)/[id]/page.tsx", "\n\nfunction name() {}\n"),
        ("C#/a.cs", "\n\nclass name {}\n"),
        ("@scope/x.ts", "\n\nfunction name() {}\n"),
        ("logo@2x.svg", "<svg>\n\n</svg>\n"),
        ("my notes.md", "\n\n# name\n"),
    ];
    files.extend(cfg!(unix).then_some(("log:3-9", SCRIPT)));
    let repo = Repo::new(&files);
    repo.write("log", numbered(20));
    repo.write("app/(shop)/i/page.tsx", "other\n");
    for (path, _) in files {
        let suffixes = if path.ends_with("svg") { &["", ":3"][..] } else { &["", ":3", "#name"] };
        for suffix in suffixes {
            let rows = repo.rows(&["read", &format!("{path}{suffix}")]);
            assert_eq!((rows.len(), &rows[0]["path"]), (1, &path.into()), "{suffix}: {rows:?}");
            assert!(lines_shown(rows[0]["text"].as_str().unwrap()).contains(&3));
        }
        assert_eq!(repo.rows(&["search", ".", path])[0]["path"], path);
    }
    assert_eq!(repo.rows(&["symbols", "app/(shop)/[id]/*.tsx"])[0]["name"], "name");
}

#[test]
fn paths_as_other_tools_print_them() {
    let repo = shop();
    let absolute = repo.root.join("shop/cart.py").to_string_lossy().replace('\\', "/");
    let absolute = absolute.trim_start_matches("//?/");
    let expected = read(&repo, &["shop/cart.py#total"]);
    for target in [
        "./shop/cart.py:12",
        "shop\\cart.py:12",
        &format!("{absolute}:12"),
        &format!("file:///{}#total", absolute.trim_start_matches('/')),
        "shop/cart.py(12,5)",
        "shop/cart.py:12:5:",
        "shop/cart.py::Cart::total",
    ] {
        assert_eq!(read(&repo, &[target]), expected, "{target}");
    }
}

#[test]
fn a_decomposed_name_is_found_by_its_composed_form() {
    let repo = Repo::new(&[("cafe\u{301}/a.py", SCRIPT)]);
    for target in ["caf\u{e9}/a.py#name", "caf\u{e9}/", "caf\u{e9}/*.py"] {
        assert!(read(&repo, &[target]).contains("def name"), "{target}");
    }
}

#[test]
fn a_near_path_is_offered_with_its_suffix_and_never_read() {
    let repo = shop();
    for (typed, closest) in [
        ("cart.py#total", "shop/cart.py#total"),
        ("src/cart.py", "shop/cart.py"),
        ("shop/crat.py:3-9", "shop/cart.py:3-9"),
        ("shop/cart.rs", "shop/cart.py"),
        ("shopp/", "shop/"),
        #[cfg(target_os = "linux")]
        ("Shop/CART.py", "shop/cart.py"),
    ] {
        let answer = refusal(&repo, &[typed]);
        assert!(
            answer.ends_with(&format!("closest: {closest}\n")) && answer.lines().count() == 1,
            "{answer}"
        );
    }
    assert!(repo.run(&["symbols", "cart.py"]).stdout.contains("closest: shop/cart.py"));
}

#[test]
fn ignored_files_are_read_when_tracked_or_named() {
    let repo = Repo::new(&[
        ("gen/api.go", "package gen\nfunc Api() {}\n"),
        ("src/build/Plan.java", "class Plan {}\n"),
    ]);
    repo.write(".gitignore", "gen/\nout/\n");
    repo.write("out/a.py", SCRIPT);
    assert_eq!(headers(&read(&repo, &["#Api", "#Plan"])).len(), 2);
    for target in ["out/a.py#name", "out/", "out/*.py"] {
        assert!(read(&repo, &[target]).contains("def name"), "{target}");
    }
    assert!(!read(&repo, &["."]).contains("def name"));
}

#[cfg(unix)]
#[test]
fn links_are_listed_and_nothing_outside_is_read() {
    use std::os::unix::fs::symlink;
    let repo = Repo::new(&[("pkg/a.py", SCRIPT)]);
    std::fs::write(repo.base.join("secret.py"), "def hidden(): pass\n").unwrap();
    for (link, target) in
        [("pkg/loop", ".."), ("pkg/dangling", "nowhere"), ("pkg/out.py", "../../secret.py")]
    {
        symlink(target, repo.root.join(link)).unwrap();
    }
    let answer = read(&repo, &["pkg/"]);
    assert!(answer.contains("pkg/loop → ..") && !answer.contains("hidden"), "{answer}");
    for target in [
        "pkg/out.py",
        "pkg/dangling",
        "../secret.py",
        "../*.py",
        "../",
        "*/../../*.py",
        ".git/config",
    ] {
        assert!(lines_shown(&refusal(&repo, &[target])).is_empty(), "{target}");
        assert_eq!(repo.run(&["symbols", target]).code, 2, "{target}");
    }
    symlink(&repo.root, repo.base.join("door")).unwrap();
    assert!(read(&repo, &["-C", "../door", "pkg/a.py"]).contains("def name"));
}
