//! Uses that do not look like a call of the definition's name.

use super::sites;
use crate::repo::Repo;
use crate::resolution::check_calls;

#[test]
fn a_constant_is_another_name_for_its_function() {
    check_calls(
        "round",
        &[
            ("sums.ts", "export function round() {}\nexport const trim = round;\n"),
            ("a.ts", "import { trim } from './sums';\ntrim(); // HIT\n"),
        ],
    );
}

#[test]
fn kotlin_properties_are_java_accessors() {
    let files = [
        (
            "Cart.java",
            "class Cart {\n  private int size;\n  int getSize() { return size; }\n  int f(Bill b) { return b.getDue(); }\n}\n",
        ),
        ("Bill.kt", "class Bill(val due: Int)\nfun f(cart: Cart) = cart.size // HIT\n"),
    ];
    check_calls("getSize", &files);
    assert_eq!(sites(&Repo::plain(&files), &["callers", "Bill.due"]), ["Cart.java:4 Cart.f"]);
}

#[test]
fn calling_an_object_calls_its_operator() {
    let text = "class Load {\n  operator fun invoke() = 1\n}\nclass Screen(val load: Load, val other: () -> Int) {\n  \
                fun a() = load() // HIT\n  fun b() = other()\n}\nfun c(fetch: Load) = fetch() // HIT\n";
    check_calls("Load.invoke", &[("Load.kt", text)]);
}

#[test]
fn a_keyword_argument_uses_its_field() {
    let text = "class Row:\n    width: int\nclass Page:\n    width: int\nRow(width=1)\nPage(width=2)\nprint(width=3)\n";
    assert_eq!(sites(&Repo::plain(&[("a.py", text)]), &["callers", "Row.width"]), ["a.py:5 -"]);
}

#[test]
fn a_parameter_of_a_test_may_call_a_fixture() {
    check_calls(
        "shop",
        &[
            (
                "conftest.py",
                "@pytest.fixture\ndef shop(): pass\n@pytest.fixture\ndef cart(shop): pass # MAYBE\n",
            ),
            (
                "test_a.py",
                "def test_open(shop: Shop): # MAYBE\n    shop.open()\ndef helper(shop): pass\n",
            ),
        ],
    );
}

#[test]
fn a_generic_method_may_be_passed() {
    let text = "class A {\n  void Changed<T>() {}\n  void F() { Watch(Changed<int>); }\n}\n";
    assert_eq!(sites(&Repo::plain(&[("A.cs", text)]), &["callers", "Changed"]), ["A.cs:3 A.F"]);
}
