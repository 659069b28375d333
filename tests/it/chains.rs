//! `trace --to`: which function a table holds, and what is said when there is no chain.

use crate::repo::Repo;
use crate::trace::sites;

#[test]
fn a_field_leads_only_to_the_function_that_it_is_given() {
    let head = "struct ops { void (*open)(void); void (*close)(void); };
void op(void) {}
void wipe(void) {}
void start(struct ops *o) { o->open(); }
";
    for table in [
        "struct ops t = { .open = op, .close = wipe };",
        "struct ops t = { .close = wipe, .open = op };",
        "struct ops t = { op, wipe };",
        "struct ops t[] = { { &op, NULL }, { NULL, wipe } };",
        "void set(struct ops *o) { o->open = op; o->close = wipe; }",
    ] {
        let repo = Repo::plain(&[("a.c", &format!("{head}{table}\n"))]);
        assert_eq!(sites(&repo, &["trace", "start", "--to", "op"]), ["a.c:4 start ?"], "{table}");
        assert_eq!(repo.run(&["trace", "start", "--to", "wipe"]).code, 1, "{table}");
    }
}

#[test]
fn a_macro_may_put_a_function_in_any_slot() {
    let repo = Repo::plain(&[(
        "a.c",
        "struct ops { void (*open)(void); void (*close)(void); };
void op(void) {}
void wipe(void) {}
void start(struct ops *o) { o->open(); }
struct ops t[] = { { MAKE(1, op) } };
",
    )]);
    assert_eq!(sites(&repo, &["trace", "start", "--to", "op"]), ["a.c:4 start ?"]);
}

#[test]
fn every_start_is_answered() {
    let repo = Repo::plain(&[(
        "a.py",
        "def near(): end()
def far(): near()
def idle(): pass
def end(): pass
",
    )]);
    insta::assert_snapshot!(repo.ask(&["trace", "far", "idle", "--to", "end"]), @r"
    1 shortest chain of 2 hops
    a.py:2 far → near
    a.py:1 near → end
    ==> a.py#end [4]
    no call chain from idle to end; it reaches 0 definitions
    ");
}

#[test]
fn a_path_filter_is_named_when_it_may_be_the_reason() {
    let repo = Repo::plain(&[
        (
            "a.py",
            "from b import step
def start(): step()
def end(): pass
",
        ),
        ("b.py", "import a\ndef step(): a.end()\n"),
    ]);
    let run = repo.run(&["trace", "start", "--to", "end", "--in", "a.py"]);
    assert!(run.stdout.contains("within the given paths (--in)"), "{run:?}");
}
