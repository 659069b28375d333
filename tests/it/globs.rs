//! A typed path means the same files in every command.

use crate::repo::Repo;

const FILES: [&str; 5] = [
    "src/a.py",
    "src/deep/bb.py",
    "app/[id]/page.tsx",
    "app/(shop)/[...slug]/view.tsx",
    "app/[user-id]/edit.tsx",
];

fn text(path: &str, result: u32) -> String {
    if path.ends_with(".py") {
        format!("def pay():\n    return charge({result})\n")
    } else {
        format!("export function pay() {{\n  return charge({result});\n}}\n")
    }
}

#[test]
fn every_command_takes_every_glob() {
    let repo = Repo::new(&[]);
    FILES.iter().for_each(|path| repo.write(path, text(path, 1)));
    repo.commit("Add");
    FILES.iter().for_each(|path| repo.write(path, text(path, 2)));
    let cases: [(&str, &[usize]); 8] = [
        ("*.py", &[0, 1]),
        ("src/?.py", &[0]),
        ("./src/[ab].py", &[0]),
        ("src/**/{bb,cc}.py", &[1]),
        ("app/[id]/*.tsx", &[2]),
        ("**/[id]/*.tsx", &[2]),
        ("app/(shop)/[...slug]/*.tsx", &[3]),
        ("*/[user-id]/*", &[4]),
    ];
    for (glob, expected) in cases {
        let since = format!("{glob}@HEAD");
        let commands: [&[&str]; 9] = [
            &["read", glob],
            &["read", &since],
            &["symbols", glob],
            &["search", "charge", glob],
            &["diff", glob],
            &["show", "HEAD", glob],
            &["log", glob],
            &["log", "-S", "charge", glob],
            &["related", "--query", "charge", "--in", glob],
        ];
        for args in commands {
            let answer = repo.ask(args);
            let named: Vec<_> = (0..FILES.len()).filter(|&at| answer.contains(FILES[at])).collect();
            assert_eq!(named, expected, "{args:?}: {answer}");
        }
    }
}

#[test]
fn read_goes_deeper_only_when_nothing_matches_at_the_top_and_says_so() {
    let repo = Repo::new(&[("src/a.py", "x = 1\n")]);
    assert!(
        repo.ask(&["read", "*.py"]).contains("==> *.py: nothing at the top, so this is **/*.py")
    );
    repo.write("top.py", "y = 1\n");
    let answer = repo.ask(&["read", "*.py"]);
    assert!(
        answer.contains("top.py") && !answer.contains("a.py") && !answer.contains("**"),
        "{answer}"
    );
}

#[test]
fn search_alone_heeds_rgignore() {
    let files = [
        (".rgignore", "*.lock\ngen/\n"),
        ("sub/.rgignore", "!keep.lock\n"),
        ("a.lock", "word\n"),
        ("sub/keep.lock", "word\n"),
        ("sub/b.lock", "word\n"),
        ("gen/c.txt", "word\n"),
    ];
    let repo = Repo::new(&files);
    let found =
        |args: &[&str]| crate::revisions::paths(&repo, &[&["search", "word"], args].concat());
    assert_eq!(found(&[]), ["sub/keep.lock"]);
    assert_eq!(found(&["--rev", "HEAD"]), ["sub/keep.lock"]);
    assert_eq!(found(&["--directory", "sub"]), ["keep.lock"]);
    assert_eq!(found(&["a.lock", "gen"]), ["a.lock", "gen/c.txt"]);
    assert_eq!(found(&["--no-ignore"]).len(), 4);
    repo.write("a.lock", "other\n");
    assert!(repo.ask(&["diff"]).contains("a.lock"));
}

#[test]
fn search_lists_files_and_matched_texts() {
    let repo = Repo::new(&[
        ("a.py", "def f():\n    return MAX_A + MAX_B\nMAX_B = 1\n"),
        ("src/b.py", "MAX_B\n"),
        ("src/c.py", "none\n"),
        ("logo.png", "\0\0"),
    ]);
    for _without_and_with_an_index in 0..2 {
        assert_eq!(
            repo.ask(&["search", "--files-without-match", "MAX_"]),
            "1 file without a match\nsrc/c.py\n"
        );
        assert_eq!(
            repo.ask(&["search", "--files"]),
            "4 files\na.py\nsrc/b.py\nsrc/c.py\nlogo.png\n"
        );
        repo.ask(&["index"]);
    }
    assert_eq!(repo.ask(&["search", "--files", "src", "-g", "!c.*"]), "1 file\nsrc/b.py\n");
    assert_eq!(repo.run(&["search", "--files-without-match", ".", "src"]).code, 1);
    let tally = "3 matches in 2 files\n3\tMAX_B\ta.py:2,3 src/b.py:1\n1\tMAX_A\ta.py:2\n";
    assert_eq!(repo.ask(&["search", "-o", "MAX_."]), tally);
    let rows = repo.rows(&["search", "-ow", "MAX_.", "a.py"]);
    assert_eq!(
        rows[1],
        serde_json::json!({"path": "a.py", "line": 2, "column": 20, "text": "MAX_B", "symbol": "f"})
    );
    assert_eq!(repo.rows(&["search", "-oU", r"B\nMAX"])[0]["text"], "B\nMAX");

    (0..200).for_each(|number| {
        repo.write(format!("many/file_{number}.txt"), format!("word_{number}\n"))
    });
    assert!(repo.ask(&["search", "--files", "--budget", "100"]).contains(" files)\n"));
    assert!(repo.ask(&["search", "-o", r"word_\d+", "--budget", "100"]).contains("other texts;"));
}
