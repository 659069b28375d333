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
