//! Changes and history as items of a batch.

use super::*;

fn etag(repo: &Repo, target: &str) -> String {
    repo.rows(&["read", target])[0]["etag"].as_str().unwrap().to_owned()
}

#[test]
fn the_etag_of_any_view_serves_a_later_process() {
    let text = service("Billing", 20);
    let repo = Repo::new(&[("a.py", &text)]);
    let since = format!("a.py@{}", etag(&repo, "a.py:1-1"));
    assert!(read(&repo, &[&since]).contains("unchanged"));
    repo.write("a.py", text.replace("[0] * weight_7", "[0] * 77"));
    let answer = repo.ask(&["read", &since]);
    assert!(answer.contains("Billing.step_7") && !answer.contains("step_12"), "{answer}");

    // The etag that a change prints is kept too.
    let next = format!("a.py{}", &answer[answer.find('@').unwrap()..][..17]);
    repo.write("a.py", text.replace("[0] * weight_7", "[0] * 78"));
    assert!(read(&repo, &[&next]).contains("* 77"));
}

#[test]
fn an_unknown_etag_gives_a_plain_read_with_a_note() {
    let answer = read(&shop(), &["shop/cart.py#RATE@0123456789abcdef"]);
    let expected =
        "==> shop/cart.py#RATE @ETAG (22 lines) [unknown etag 0123456789abcdef]\n3\tRATE = 3\n";
    assert_eq!(answer, expected);
}

#[test]
fn a_diff_that_costs_more_than_the_file_gives_the_file() {
    let repo = Repo::new(&[("a.txt", &numbered(60))]);
    let since = format!("a.txt@{}", etag(&repo, "a.txt"));
    repo.write("a.txt", "all new\n");
    for target in [&since, "a.txt@HEAD"] {
        let answer = read(&repo, &[target]);
        assert!(answer.ends_with("whole, as the diff is longer]\n1\tall new\n"), "{answer}");
    }
}

#[test]
fn changes_and_history_share_the_budget_with_files() {
    let text = service("Billing", 40);
    let repo = Repo::new(&[("a.py", &text), ("b.py", &service("Other", 40))]);
    repo.write("a.py", text.replace("[0]", "[100]"));
    repo.commit("Raise the first rate");
    let args = ["read", "a.py@HEAD~1", "b.py", "--budget", "1500"];
    assert!(tokens(&repo.ask(&args)) <= 1500);
    let rows = repo.rows(&args);
    assert_eq!((&rows[0]["view"], &rows[1]["path"]), (&"changes".into(), &"b.py".into()));

    let answer = read(&repo, &["a.py#step_3", "#Other", "--mode", "history"]);
    assert!(answer.contains("Raise the first rate") && answer.contains("b.py#Other"), "{answer}");
}

#[test]
fn a_deleted_file_has_changes_and_old_text() {
    let repo = shop();
    repo.git(&["rm", "-q", "shop/cart.py"]);
    assert!(read(&repo, &["shop/cart.py@HEAD"]).contains("Cart"));
    assert!(read(&repo, &["HEAD:shop/cart.py#add"]).contains("append(sku)"));
}
