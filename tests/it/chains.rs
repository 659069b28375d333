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

#[test]
fn a_call_with_many_candidates_is_followed_as_a_guess() {
    let classes: String =
        (0..20).map(|n| format!("class K{n}:\n    def start(self): pass\n")).collect();
    let repo = Repo::plain(&[("a.py", &format!("def main(job): job.start()\n{classes}"))]);
    assert_eq!(sites(&repo, &["trace", "main", "--to", "K17.start"]), ["a.py:1 main ?"]);
}

#[test]
fn a_certain_chain_follows_a_shorter_guess() {
    let text = "class Db:\n    def save(self): pass\ndef keep(): Db().save()\ndef main(x):\n    x.save()\n    keep()\n";
    let repo = Repo::plain(&[("a.py", text)]);
    let args = ["trace", "main", "--to", "Db.save"];
    assert_eq!(sites(&repo, &args), ["a.py:5 main ?", "a.py:6 main", "a.py:3 keep"]);
    assert!(repo.ask(&args).contains("1 certain chain of 2 hops"));
}

#[test]
fn each_end_is_named() {
    let repo = Repo::plain(&[
        ("x.py", "def send(): pass\n"),
        ("y.py", "def send(): pass\n"),
        ("main.py", "import x, y\ndef main():\n    x.send()\n    y.send()\n"),
    ]);
    let answer = repo.ask(&["trace", "main", "--to", "send"]);
    assert!(
        answer.contains("==> x.py#send [1]") && answer.contains("==> y.py#send [1]"),
        "{answer}"
    );
}

/// A start that calls enough for the search to go on from the other end.
fn wide(rest: &str) -> Repo {
    let functions: String = (0..12).map(|n| format!("void w{n}(void) {{ }}\n")).collect();
    let calls: String = (0..12).map(|n| format!("w{n}(); ")).collect();
    Repo::plain(&[("a.c", &format!("{rest}\n{functions}void start(void) {{ {calls}next(0); }}\n"))])
}

#[test]
fn the_two_ends_meet_through_a_table() {
    for table in ["{ .open = opener }", "{ opener }"] {
        let repo = wide(&format!(
            "struct ops {{ void (*open)(void); }};\nvoid end(void) {{}}\nvoid opener(void) {{ end(); }}\n\
             struct ops t = {table};\nvoid far(struct ops *o) {{ o->open(); }}\nvoid next(struct ops *o) {{ far(o); }}"
        ));
        let hops = sites(&repo, &["trace", "start", "--to", "end"]);
        assert_eq!(hops, ["a.c:19 start", "a.c:6 next", "a.c:5 far ?", "a.c:3 opener"], "{table}");
    }
}

#[test]
fn without_a_chain_it_says_where_the_search_ended() {
    let repo = wide("void end(void) {}\nvoid timer(void) { end(); }\nvoid next(int n) { w0(); }");
    let answer = |from: &str| repo.run(&["trace", from, "--to", "end"]).stdout;
    assert!(answer("next").ends_with("it reaches 1 definition, the farthest being a.c#w0\n"));
    assert!(
        answer("start")
            .ends_with("end is reached only from 1 definition, the farthest being a.c#timer\n")
    );
}
