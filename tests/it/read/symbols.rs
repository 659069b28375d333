//! `symbols` and `sym`.

use serde_json::json;

use super::*;

#[test]
fn symbols_lists_code_first_and_every_definition() {
    let repo = shop();
    let answer = repo.ask(&["symbols"]);
    assert_eq!(
        headers(&answer),
        ["==> shop/cart.py", "==> tests/test_cart.py", "==> README.md", "==> package.json"]
    );
    assert!(
        answer.contains("6-17\tclass Cart\n9-13\t  def total(self, coupon=None)\n"),
        "{answer}"
    );
    let total = json!({
        "path": "shop/cart.py", "name": "total", "qualified": "Cart.total", "kind": "method",
        "start": 9, "end": 13, "signature": "def total(self, coupon=None)", "line": 10,
    });
    assert!(repo.rows(&["symbols", "shop"]).contains(&total));
    assert_eq!(repo.rows(&["sym", "total"]), [total]);
}

#[test]
fn over_budget_the_text_counts_the_rest_and_json_lists_it() {
    let repo = Repo::plain(&[]);
    (0..40).for_each(|file| repo.write(format!("f{file:02}.py"), service("Same", 10)));
    for (args, noun, rows) in
        [(&["symbols"][..], "files", 440), (&["sym", "step_3"], "definitions", 40)]
    {
        for budget in [64, 300] {
            let budget_text = budget.to_string();
            let args = [args, &["--budget", &budget_text]].concat();
            let answer = repo.ask(&args);
            let hidden = 40 - (answer.lines().count() - 1 - answer.matches('\t').count());
            assert!(
                answer.contains(&format!("{hidden} {noun} not shown")) && tokens(&answer) <= budget,
                "{answer}"
            );
            assert_eq!(repo.rows(&args).len(), rows);
        }
    }
}

#[test]
fn sym_gives_a_target_for_each_definition_best_first() {
    let expected = "shop/cart.py#checkout [20-22] def checkout(cart)\n\
        tests/test_cart.py#checkout [1-2] def checkout()\n\
        package.json#scripts.checkout [4] \"checkout\": \"x\"\n";
    assert_eq!(shop().ask(&["sym", "checkout"]), expected);
}

#[test]
fn sym_numbers_a_signature_that_follows_a_decorator() {
    let expected = "shop/cart.py#Cart.total [9-13] 10: def total(self, coupon=None)\n";
    assert_eq!(shop().ask(&["sym", "total"]), expected);
}

#[test]
fn nothing_found_is_status_1_with_the_closest() {
    let repo = shop();
    let run = repo.run(&["sym", "totl"]);
    assert_eq!(
        (run.code, &*run.stdout),
        (1, "no definition of `totl`; closest: shop/cart.py#Cart.total\n")
    );
    repo.write("a.txt", "words\n");
    let run = repo.run(&["symbols", "a.txt"]);
    assert_eq!(
        (run.code, &*run.stdout),
        (1, "no outline for the format of 1 file; `search` finds text\n")
    );
}

#[test]
fn fuzzy_takes_names_of_a_few_wide_letters() {
    let repo = Repo::plain(&[("a.py", "def 合计金额():\n    pass\ndef дата():\n    pass\n")]);
    for (typed, name) in
        [("合计", "合计金额"), ("合计金", "合计金额"), ("合计全额", "合计金额"), ("да", "дата")]
    {
        assert_eq!(repo.rows(&["sym", typed, "--fuzzy"])[0]["name"], name);
    }
    assert_eq!(repo.run(&["sym", "𠮷"]).code, 1);
}

#[test]
fn fuzzy_finds_other_spellings_parts_typos_and_abbreviations() {
    let text = "def get_user_by_id(): pass\ndef getUser(): pass\ndef forget_users(): pass\ndef other(): pass\n";
    let repo = Repo::new(&[("a.py", text)]);
    let names = |name| -> Vec<_> {
        repo.rows(&["sym", name, "--fuzzy"]).iter().map(|row| row["name"].clone()).collect()
    };
    for _ in ["empty", "warm"] {
        assert_eq!(names("get_user"), ["getUser", "get_user_by_id", "forget_users"]);
        assert_eq!(names("ohter"), ["other"]);
        assert_eq!(names("gubid"), ["get_user_by_id"]);
        repo.ask(&["index"]);
    }
}

#[test]
fn sym_parses_only_the_files_that_hold_the_name() {
    let run = shop().run(&["-v", "sym", "RATE"]);
    assert!(run.stderr.contains("parsed: 1\n"), "{run:?}");
}
