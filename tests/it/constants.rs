//! The values of constants that follow code.

use crate::repo::Repo;

/// The `uses:` lines of an answer.
#[track_caller]
fn uses(repo: &Repo, args: &[&str]) -> Vec<String> {
    let answer = repo.ask(args);
    assert_eq!(answer, repo.ask(&[&["--no-store"], args].concat()));
    answer.lines().filter_map(|line| line.strip_prefix("uses: ")).map(str::to_owned).collect()
}

const WATCH: &str = r#"#include "limits.h"
#define BASE_MS 5000 /* to begin with */
#define SLOW_MS (BASE_MS * 2)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
enum { STEP = 500, LAST_STEP };

int interval(int files) {
    return MIN(SLOW_MS + files / STEP + LAST_STEP, MAX_MS);
}
"#;

#[test]
fn every_command_that_shows_code_gives_its_constants() {
    let repo = Repo::new(&[
        ("watch.c", WATCH),
        ("limits.h", "#define MAX_MS 60000\n"),
        ("main.c", "int main(void) { return interval(1); }\n"),
    ]);
    let expected = [
        "SLOW_MS = (BASE_MS * 2) (:3), BASE_MS = 5000 (:2), STEP = 500 (:5), MAX_MS = 60000 (limits.h:1)",
    ];
    assert_eq!(uses(&repo, &["read", "watch.c#interval"]), expected);
    assert_eq!(uses(&repo, &["read", "watch.c:8-8"]), expected);
    assert_eq!(uses(&repo, &["search", "files /", "--output", "symbols"]), expected);
    assert_eq!(uses(&repo, &["callers", "STEP", "--output", "symbols"]), expected);
    assert_eq!(uses(&repo, &["trace", "main", "--to", "interval", "--output", "code"]), expected);

    repo.write("limits.h", "#define MAX_MS 1\n");
    assert_eq!(uses(&repo, &["read", "HEAD:watch.c#interval"]), expected);
    assert_eq!(uses(&repo, &["read", "watch.c:1-9"]), ["MAX_MS = 1 (limits.h:1)"]);
}

#[test]
fn a_name_gets_the_value_that_it_has_in_its_scope() {
    let own = "from b import TIMEOUT\nLIMIT = 1\nSTATE_OPEN = 'open'\n\
        class A:\n    LIMIT = 2\n    def run(self):\n        return self.LIMIT, TIMEOUT, STATE_OPEN\n\
        def free(RETRIES, other):\n    return LIMIT, RETRIES, other.TIMEOUT\n";
    let repo = Repo::new(&[
        ("a.py", own),
        ("b.py", "TIMEOUT = 30  # seconds\nRETRIES = 3\n"),
        ("c.py", "TIMEOUT = 99\n"),
    ]);
    assert_eq!(uses(&repo, &["read", "a.py#run"]), ["LIMIT = 2 (:5), TIMEOUT = 30 (b.py:1)"]);
    assert_eq!(uses(&repo, &["read", "a.py#free"]), ["LIMIT = 1 (:2)"]);
}

#[test]
fn constants_need_not_be_in_capitals() {
    let repo = Repo::new(&[
        ("go.mod", "module shop\n"),
        ("a.go", "package shop\n\nfunc wait() int {\n\treturn maxTries\n}\n"),
        ("b.go", "package shop\n\nconst maxTries = 4\n"),
        (
            "c.ts",
            "const log = makeLog('c')\nconst pageSize = 20\nfunction page() {\n  use(log, pageSize)\n}\n",
        ),
    ]);
    let found = uses(&repo, &["read", "#wait", "#page"]);
    assert_eq!(found, ["maxTries = 4 (b.go:3)", "pageSize = 20 (:2)"]);
}

#[test]
fn the_vocabulary_of_a_whole_project_is_left_out() {
    let repo = Repo::new(&[
        ("codes.py", "FINE = 0\nRARE = 7\n"),
        ("a.py", "from codes import FINE, RARE\ndef run():\n    return FINE, RARE\n"),
    ]);
    for number in 0..40 {
        repo.write(format!("m{number}.py"), format!("from codes import FINE\nx{number} = FINE\n"));
    }
    assert_eq!(uses(&repo, &["read", "a.py#run"]), ["RARE = 7 (codes.py:2)"]);
    repo.ask(&["index"]);
    assert_eq!(uses(&repo, &["read", "a.py#run"]), ["RARE = 7 (codes.py:2)"]);
}

#[test]
fn a_number_that_only_tells_siblings_apart_is_left_out() {
    let code = "#define STATE_NEW 0\n#define STATE_OPEN 1\n#define STATE_SHUT 2\n\
        #define FLAG_A (1<<3)\n#define FLAG_B (1<<4)\n#define FLAG_C (1<<5)\n\
        #define MAX_TRIES 3\n#define MAX_DEPTH 4\n#define MAX_WIDTH 80\n\
        int run(void) { return STATE_OPEN + FLAG_C + MAX_DEPTH; }\n";
    assert_eq!(uses(&Repo::new(&[("a.c", code)]), &["read", "a.c#run"]), ["MAX_DEPTH = 4 (:8)"]);
}

#[test]
fn a_value_is_given_as_written_or_not_at_all() {
    let python = "WIDTH, HEIGHT = 30, 40\nPAIR = 3, 9\nGAP = 'a    b'\nSTEP = 2\nSTEP += 5\n\
        def run():\n    return WIDTH, HEIGHT, PAIR, GAP, STEP\n";
    let c = "#define SIZES 1, 2, 3\nenum { LOW = 1 << 3, HIGH = 12 };\n\
        int run(void) { return f(SIZES, LOW, HIGH); }\n";
    let rust = "const ALL: &dyn Iterator<Item = u8> = &FOO;\nconst RAW: &str = r#\"a\"b;c\"#;\n\
        fn run() { f(ALL, RAW) }\n";
    let repo = Repo::new(&[("a.py", python), ("b.c", c), ("c.rs", rust)]);
    assert_eq!(
        uses(&repo, &["read", "a.py#run", "b.c#run", "c.rs#run"]),
        [
            "PAIR = 3, 9 (:2), GAP = 'a    b' (:3), STEP = 2 but set again on line 5 (:4)",
            "SIZES = 1, 2, 3 (:1), LOW = 1 << 3 (:2), HIGH = 12 (:2)",
            "ALL = &FOO (:1), RAW = r#\"a\"b;c\"# (:2)",
        ]
    );
}
