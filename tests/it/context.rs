//! From a question to code: `context`, and `related --query`.

use crate::repo::{Repo, Run};

const CART: &str = "from shop.rates import lookup_rate

class Cart:
    def total(self):
        \"\"\"Adds up the prices, less any coupon.\"\"\"
        return sum(self.prices) * lookup_rate(self.region)
";
const STOCK: &str = "def reserve(sku):
    if not sku:
        raise ValueError('warehouse shelf is already empty')

def release(sku):
    return sku
";

fn shop() -> Repo {
    Repo::new(&[
        ("shop/cart.py", CART),
        ("shop/stock.py", STOCK),
        ("shop/rates.py", "def lookup_rate(region):\n    return 1\n"),
        ("shop/jobs.py", "from shop.stock import reserve\n\ndef nightly():\n    reserve(1)\n"),
        ("docs/coupons.md", "# Coupons\n\nA coupon lowers prices.\n"),
        ("tests/test_cart.py", "def test_coupon_prices():\n    assert 'coupon prices'\n"),
    ])
}

#[track_caller]
fn check_best(repo: &Repo, question: &str, path: &str, qualified: &str) {
    let row = &repo.rows(&["context", question])[0];
    assert_eq!([&row["path"], &row["qualified"]], [path, qualified]);
    assert_eq!(repo.rows(&["related", "--query", question])[0]["path"], path);
}

#[test]
fn words_names_frames_and_messages_lead_to_the_definition() {
    let repo = shop();
    check_best(&repo, "coupons are not taken off the price", "shop/cart.py", "Cart");
    check_best(&repo, "`lookup_rate` is wrong", "shop/rates.py", "lookup_rate");
    check_best(
        &repo,
        "Crash\nValueError: warehouse shelf is already empty",
        "shop/stock.py",
        "reserve",
    );
    let trace = "Crash\nTraceback (most recent call last):\n  File \"/srv/shop/jobs.py\", line 4\n  \
                 File \"C:\\srv\\shop\\stock.py\", line 6, in release\n";
    check_best(&repo, trace, "shop/stock.py", "release");
}

#[test]
fn code_comes_whole_with_its_neighbours_and_every_target_reads() {
    let repo = shop();
    let text = repo.ask(&["context", "warehouse shelf"]);
    assert!(text.starts_with("==> shop/stock.py#reserve\n1\tdef reserve(sku):\n2\t"), "{text}");
    assert!(text.contains("is called by\n shop/jobs.py#nightly\tdef nightly()\n"), "{text}");
    let text = text + &repo.ask(&["context", "coupon"]);
    assert!(text.contains("calls\n shop/rates.py#lookup_rate\t"), "{text}");
    for target in text.split_whitespace().filter(|word| word.contains(".py")) {
        repo.ask(&["read", target]);
    }
}

#[test]
fn a_long_function_shows_the_lines_that_match_within_any_budget() {
    let filler = "    count = count + 1\n".repeat(600);
    let repo =
        Repo::new(&[("a.py", &format!("def run():\n{filler}    refund_deposit()\n{filler}"))]);
    for budget in [64, 200, 2000] {
        let text = repo.ask(&["context", "refund the deposit", "--budget", &budget.to_string()]);
        assert!(tiktoken_rs::o200k_base_singleton().encode_ordinary(&text).len() <= budget);
        assert!(
            text.contains("of 1-1202)\n") && text.contains("602\t    refund_deposit()"),
            "{text}"
        );
    }
}

#[test]
fn long_comments_fold_in_all_but_the_best_passage() {
    let doc = format!("    \"\"\"Pays back.\n{}    \"\"\"\n", "    More.\n".repeat(10));
    let text = format!("def refund():\n{doc}    pass\ndef undo():\n{doc}    refund()\n");
    let repo = Repo::new(&[("a.py", &text)]);
    let answer = repo.ask(&["context", "refund"]);
    assert!(answer.matches("More.").count() == 10 && answer.contains("17-27\t⋯\n28\t"), "{answer}");
    assert_eq!(repo.rows(&["context", "refund"])[2]["text"], "    refund()\n");
}

#[test]
fn a_poor_match_is_called_one() {
    let repo = shop();
    let run = repo.run(&["context", "kubernetes ingress"]);
    assert!(repo.ask(&["context", "bake chocolate shelf"]).starts_with("nothing matches well"));
    assert_eq!(run.code, 1);
    assert_eq!(
        run.stdout,
        "nothing matches well: no file has kubernetes, ingress; try other words\n"
    );
    assert!(
        repo.ask(&["context", "kubernetes ingress coupon"]).starts_with("nothing matches well")
    );
}

#[test]
fn results_keep_to_the_paths_and_the_revision() {
    let repo = shop();
    assert_eq!(repo.rows(&["context", "coupon", "--in", "docs"])[0]["qualified"], "Coupons");
    repo.write("shop/stock.py", "def reserve(sku):\n    pass\n");
    assert_eq!(repo.run(&["context", "warehouse"]).code, 1);
    assert!(repo.ask(&["context", "warehouse", "--rev", "HEAD"]).contains("already empty"));
}

#[test]
fn an_empty_or_huge_question_is_refused() {
    let repo = shop();
    for (question, expected) in [(" ".to_owned(), "empty"), ("cart ".repeat(60_000), "256 KiB")] {
        let path = repo.base.join("question");
        std::fs::write(&path, question).unwrap();
        let run =
            Run::of(repo.command(&["context", "-"]).stdin(std::fs::File::open(path).unwrap()));
        assert!(run.code == 2 && (run.stdout + &run.stderr).contains(expected));
    }
}

#[test]
fn further_targets_reach_beyond_the_best_file() {
    let many: String =
        (0..80).map(|n| format!("def coupon_expiry_{n}():\n    return coupon, expiry\n")).collect();
    let repo = Repo::plain(&[("coupon.py", &many), ("b.py", "def lapse():\n    return expiry\n")]);
    let answer = repo.ask(&["context", "coupon expiry", "--budget", "600"]);
    assert!(answer.contains("further targets for read\n b.py#lapse\n"), "{answer}");
}

#[test]
fn a_frames_function_outweighs_its_drifted_line_and_the_standard_library_is_not_ours() {
    let code = "function send() {\n  return 1\n}\nfunction redirect() {\n  return 2\n}\n";
    let repo = Repo::plain(&[("lib/reply.js", code), ("lib/json/decoder.py", "def f(): pass\n")]);
    let trace = "TypeError\n    at Reply.redirect (/app/lib/reply.js:2:5)";
    assert_eq!(repo.rows(&["context", trace])[0]["qualified"], "redirect");
    let trace = r#"File "/usr/lib/python3.12/json/decoder.py", line 1, in f"#;
    assert!(!repo.run(&["-v", "related", "--query", trace]).stderr.contains("Frame"));
}
