//! Methods that share a name, stand outside their type, or are named in data.

use crate::repo::Repo;
use crate::resolution::check_calls;
use crate::trace::sites;

#[test]
fn a_ruby_class_method_is_not_its_instances() {
    let repo = Repo::plain(&[(
        "a.rb",
        "class Job
  def self.run(x)
    new(x).run
  end
  def run; end
  class << self
    def later; run(1); end
  end
end
def go(any)
  Job.run(1)
  Job.new(1).run
  any.run
end
",
    )]);
    assert_eq!(
        sites(&repo, &["callers", "a.rb:2"]),
        ["a.rb:7 Job.later", "a.rb:11 go", "a.rb:13 go ?"]
    );
    assert_eq!(
        sites(&repo, &["callers", "a.rb:5"]),
        ["a.rb:3 Job.run", "a.rb:12 go", "a.rb:13 go ?"]
    );
}

#[test]
fn selectors_that_start_alike_are_different_methods() {
    let repo = Repo::plain(&[(
        "a.m",
        "@implementation Cart
- (void)add:(int)a {}
- (void)add:(int)a with:(int)b {}
- (void)add:(int)a to:(int)b {}
@end
void f(Cart *c) {
  [c add:1];
  [c add:1 with:2];
  [c add:1 to:2];
}
",
    )]);
    assert_eq!(sites(&repo, &["callers", "a.m:2"]), ["a.m:7 f"]);
    assert_eq!(sites(&repo, &["callers", "a.m:3"]), ["a.m:8 f"]);
    assert_eq!(sites(&repo, &["callers", "a.m:4"]), ["a.m:9 f"]);
}

#[test]
fn a_library_or_generic_type_can_be_extended() {
    check_calls(
        "Slug",
        &[(
            "A.cs",
            "static class Ext { public static string Slug(this string s) => s; }
class P {
  void M(string s) {
    s.Slug(); // HIT
    Ext.Slug(s); // HIT
  }
}
",
        )],
    );
    check_calls(
        "Dump",
        &[(
            "A.cs",
            "static class Ext { public static T Dump<T>(this T s) => s; }
class P {
  void M(string s, P p) {
    s.Dump(); // MAYBE
    p.Dump(); // MAYBE
  }
}
",
        )],
    );
    check_calls(
        "slug",
        &[(
            "A.scala",
            "object Util {
  implicit class Rich(s: String) { def slug(): String = s }
  def m(s: String) = s.slug() // HIT
}
",
        )],
    );
}

#[test]
fn a_zig_file_is_a_struct() {
    check_calls(
        "close",
        &[
            (
                "f.zig",
                "const File = @This();
pub fn close(self: File) void {}
pub fn again(self: *File) void { self.close(); } // HIT
",
            ),
            (
                "m.zig",
                "const File = @import(\"f.zig\");
fn m(f: File, any: anytype) void {
    f.close(); // HIT
    any.close(); // MAYBE
}
",
            ),
        ],
    );
}

#[test]
fn a_ruby_symbol_may_name_a_method() {
    let repo = Repo::plain(&[(
        "a.rb",
        "class Cart
  before_action :check_all
  def check_all; end
  def m
    send(:check_all)
    puts :check_all
  end
end
",
    )]);
    assert_eq!(
        sites(&repo, &["callers", "check_all"]),
        ["a.rb:2 Cart ?", "a.rb:5 Cart.m ?", "a.rb:6 Cart.m ?"]
    );
    assert!(repo.ask(&["callers", "check_all"]).contains("5?\tsend(:check_all) (as value)"));
}

#[test]
fn a_name_is_found_as_its_language_writes_it() {
    check_calls("ns::fn", &[("a.sh", "ns::fn() { :; }\nns::fn # HIT\n")]);
    let setter = "class Cart\n  def name=(v); end\nend\nCart.new.name = 1 # HIT\n";
    for symbol in ["Cart.name=", "a.rb#name="] {
        check_calls(symbol, &[("a.rb", setter)]);
    }
}

#[test]
fn a_site_counts_once_however_many_definitions_it_may_be_of() {
    let repo = Repo::plain(&[
        (
            "a.py",
            "class A:
    def get(self): pass
class B:
    def get(self): pass
",
        ),
        (
            "m.py",
            "from a import A
def f(x):
    x.get(x.get())
    A().get()
",
        ),
    ]);
    let text = repo.ask(&["callers", "get", "--output", "files"]);
    assert!(text.starts_with("2 definitions: 3 (all source; 1 certain, 2 possible)\n"), "{text}");
    assert!(text.contains("m.py (3)"), "{text}");
}
