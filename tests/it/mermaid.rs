//! `trace --output mermaid`.

use crate::repo::Repo;

const CODE: &str = "def rate(): pass\n\nclass Cart:\n    def __total__(self):\n        rate()\n        rate()\n\n\
                    def pay():\n    Cart().__total__()\n\ndef guess(thing):\n    thing.__total__()\n";

#[test]
fn arrows_run_from_caller_to_callee_and_doubts_are_dotted() {
    let repo = Repo::new(&[("[a].py", CODE)]);
    let expected = "\
flowchart LR
  n1[\"Cart.#95;#95;total#95;#95;<br>#91;a#93;.py:4\"] --> n0[\"rate<br>#91;a#93;.py:1\"]
  n2[\"pay<br>#91;a#93;.py:8\"] --> n1
  n3[\"guess<br>#91;a#93;.py:11\"] -.-> n1
";
    assert_eq!(repo.ask(&["callers", "rate", "--depth", "2", "--output", "mermaid"]), expected);
    let callees = repo.ask(&["callees", "__total__", "--output", "mermaid"]);
    assert!(callees.ends_with(":4\"] --> n1[\"rate<br>#91;a#93;.py:1\"]\n"), "{callees}");
    let chain = repo.ask(&["trace", "pay", "--to", "rate", "--output", "mermaid"]);
    assert_eq!(chain.matches("-->").count(), 2, "{chain}");
}

#[test]
fn a_diagram_that_is_cut_draws_a_note() {
    let callers: String =
        (0..60).map(|number| format!("def user_{number}():\n    rate()\n")).collect();
    let repo = Repo::new(&[("a.py", &format!("def rate(): pass\n{callers}"))]);
    let diagram = repo.ask(&["callers", "rate", "--output", "mermaid", "--budget", "200"]);
    let left = 60 - diagram.matches("-->").count();
    assert!(
        diagram.ends_with(&format!("([\"{left} arrows not shown: raise the budget\"])\n")),
        "{diagram}"
    );
}
