//! What text answers leave out or add so that one call is enough, and nothing in it is unneeded.

use crate::repo::Repo;
use crate::rows::fully_numbered;

#[test]
fn a_long_piece_numbers_every_fifth_line_and_json_all() {
    let line = |n: u32| if n.is_multiple_of(7) { String::new() } else { format!("==> {n}") };
    let text: String = (1..=30).map(|n| line(n) + "\n").collect();
    let rows: String = (1..=30).map(|n| format!("{n}\t{}\n", line(n))).collect();
    let repo = Repo::plain(&[("a.txt", &text)]);
    let answer = repo.ask(&["read", "a.txt"]);
    let body = answer.split_once('\n').unwrap().1;
    assert!(
        body.starts_with("1\t==> 1\n\t==> 2\n\t==> 3\n\t==> 4\n5\t==> 5\n\t==> 6\n\n"),
        "{body}"
    );
    assert_eq!(fully_numbered(body), rows);
    assert_eq!(repo.rows(&["read", "a.txt"])[0]["text"], rows);
}

#[test]
fn overload_stubs_fold_into_their_definition_but_abstract_overloads_stay() {
    let python = "@overload\ndef pay(a: int): ...\n@overload\ndef pay(a: str): ...\ndef pay(a):\n    return a\n";
    let java = "abstract class A {\n  abstract void pay(int n);\n  void pay() { pay(0); }\n}\n";
    let repo = Repo::plain(&[("a.py", python), ("A.java", java)]);
    repo.write("s.hpp", "struct S {\n  virtual void send(char) = 0;\n  void send(int, int);\n};\n");
    repo.write("s.cpp", "#include \"s.hpp\"\nvoid S::send(int, int) {}\n");
    assert!(repo.ask(&["read", "#send"]).contains("virtual void send(char)"));
    let answer = repo.ask(&["read", "a.py#pay"]);
    assert!(
        answer.ends_with("[declared at a.py:1-4]\n5\tdef pay(a):\n6\t    return a\n"),
        "{answer}"
    );
    assert_eq!(repo.ask(&["read", "A.java#pay"]).matches("==> ").count(), 2);
}

#[test]
fn search_names_the_guesses_that_found_nothing() {
    let repo = Repo::plain(&[("a.txt", "retry\nRETRYING\n")]);
    let first_line = |args: &[&str]| repo.ask(args).lines().next().unwrap().to_owned();
    let expected = "1 match in 1 file; none for back(off|up) | delay";
    assert_eq!(
        first_line(&["search", "-e", "back(off|up)", "-e", "retry", "-e", "delay"]),
        expected
    );
    assert_eq!(first_line(&["search", "back(off|up)|ret|retry|delay"]), expected);
    let smart = ["search", "-S", "-e", "RETRYING", "-e", "retrying"];
    assert_eq!(first_line(&smart), "1 match in 1 file; none for retrying");
    assert_eq!(first_line(&["search", "(?i)retry|retrying"]), "2 matches in 1 file");
}

#[test]
fn search_gives_the_budget_to_the_file_with_most_hits() {
    let repo = Repo::plain(&[("z.py", &"use(token)\n".repeat(6))]);
    for number in 0..40 {
        repo.write(format!("a{number}.py"), "use(token)\n");
    }
    assert!(repo.ask(&["search", "token", "--budget", "150"]).contains("files\n==> z.py\n"));
}

#[test]
fn a_constant_is_not_headed_by_its_own_name() {
    let repo = Repo::plain(&[("a.rs", "/// How many.\nconst LIMIT: u32 = 3;\n")]);
    assert_eq!(
        repo.ask(&["search", "LIMIT"]),
        "1 match in 1 file\n==> a.rs\n2\tconst LIMIT: u32 = 3;\n"
    );
}

const WITH_INLINE_TESTS: &str = "pub fn rate() {}\nfn total() { rate() }\n\
    #[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn one() { rate(); rate() }\n\
    #[test]\n    fn two() { rate(); rate() }\n}\n";

#[test]
fn many_callers_in_tests_are_summed_unless_asked_for() {
    let repo = Repo::plain(&[("src/lib.rs", WITH_INLINE_TESTS)]);
    let summed = repo.ask(&["callers", "rate"]);
    assert!(summed.contains("in tests: src/lib.rs (4); --tests lists them\n"), "{summed}");
    assert!(summed.contains("total") && !summed.contains("tests.one"), "{summed}");
    assert!(repo.ask(&["callers", "rate", "--tests"]).contains("tests.one"));
    assert_eq!(repo.rows(&["callers", "rate"]).len(), 5);

    assert_eq!(repo.rows(&["callers", "rate", "--in", "!tests"]).len(), 1);

    repo.write("src/lib.rs", WITH_INLINE_TESTS.replace("fn total() { rate() }", ""));
    assert!(repo.ask(&["callers", "rate"]).contains("tests.one"));
}

#[test]
fn callees_stop_at_vendored_code() {
    let repo = Repo::plain(&[
        ("main.c", "void run(void) { unzip(); }\n"),
        ("vendor/zip.c", "void inflate(void) {}\nvoid unzip(void) { inflate(); }\n"),
    ]);
    let answer = repo.ask(&["callees", "run", "--depth", "3"]);
    assert!(answer.contains("unzip") && !answer.contains("inflate"), "{answer}");
    assert!(repo.ask(&["callees", "unzip"]).contains("inflate"));
}

#[test]
fn values_take_the_words_that_a_model_would_try() {
    let repo = Repo::plain(&[("a.py", "class Base: pass\nclass One(Base): pass\n")]);
    for (tried, own) in [("implementations", "impls"), ("references", "refs")] {
        let trace = |direction| repo.ask(&["trace", "Base", "--direction", direction]);
        assert_eq!(trace(tried), trace(own));
    }
}

#[test]
fn a_chain_comes_with_the_code_around_each_call() {
    let filler = "    count += 1\n".repeat(40);
    let code = format!(
        "def start(order):\n    if order:\n        log(\n            order,\n        )\n{}        pay(order)\n{filler}\
         def pay(order):\n    return order.total\n",
        "        count -= 1\n".repeat(30)
    );
    let repo = Repo::plain(&[("a.py", &code)]);
    let answer = repo.ask(&["trace", "start", "--to", "pay", "--output", "symbols"]);
    let answer = fully_numbered(&answer);
    assert!(answer.contains("1\tdef start(order):\n2\t    if order:\n3-20\t⋯\n21\t"), "{answer}");
    assert!(answer.contains("36\t        pay(order)\n"), "{answer}");
    assert!(
        answer.ends_with("41-76\t⋯\n77\tdef pay(order):\n78\t    return order.total\n"),
        "{answer}"
    );
}
