//! Calls that reach a constructor without spelling its name.

use crate::resolution::check_calls;

#[test]
fn in_java() {
    check_calls(
        "A.java:2",
        &[(
            "A.java",
            "class Base {
  Base(int a) {}
  Base() { this(1); } // HIT
}
class Sub extends Base {
  Sub(int a) { super(1); } // HIT
  Sub(int a, int b) { super(); }
  Sub() { this(1); }
}
",
        )],
    );
}

#[test]
fn in_csharp() {
    check_calls(
        "A.cs:2",
        &[(
            "A.cs",
            "class Base {
  public Base(int a) {}
  public Base() : this(1) {} // HIT
}
class Sub : Base {
  Sub(int a) : base(1) {} // HIT
  Base Make() => new(1); // HIT
  void M() {
    Base b = new(1); // HIT
    Sub s = new(1);
    Take(new(1)); // MAYBE
  }
}
",
        )],
    );
}

#[test]
fn in_cpp() {
    check_calls(
        "a.cc:2",
        &[(
            "a.cc",
            "struct Cart {
  Cart(int a) {}
  Cart() : Cart(1) {} // HIT
};
struct Sub : Cart {
  int n;
  Sub() : Cart(1), // HIT
    n(1) {}
};
void f() {
  Cart d{1}; // HIT
  Cart e{};
  take(Cart{1}); // HIT
  std::make_unique<Cart>(1); // HIT
}
",
        )],
    );
}

#[test]
fn in_python() {
    check_calls(
        "Cart.__init__",
        &[
            (
                "a.py",
                "class Cart:
    def __init__(self): pass
    @classmethod
    def make(cls):
        return cls()  # HIT
    def each(self, kinds):
        for cls in kinds:
            cls()
",
            ),
            (
                "b.py",
                "from a import Cart
class Heir(Cart): pass
class Own(Cart):
    def __init__(self): pass
",
            ),
            (
                "c.py",
                "from b import Heir, Own
Heir()  # HIT
Own()
",
            ),
        ],
    );
}

#[test]
fn in_ruby() {
    check_calls(
        "Cart.initialize",
        &[(
            "a.rb",
            "class Cart
  def initialize(a); end
  def self.build
    new(1) # HIT
  end
  def copy
    self.class.new(1) # HIT
  end
end
class Sub < Cart
  def initialize
    super(1) # HIT
  end
  def self.build
    new
  end
  def copy
    super
  end
end
",
        )],
    );
}

#[test]
fn in_php() {
    check_calls(
        "Cart.__construct",
        &[(
            "a.php",
            "<?php
class Cart {
  function __construct() {}
  static function a() { return new static(); } // HIT
  static function b() { return new self; } // HIT
}
class Other {
  static function a() { return new static(); }
}
",
        )],
    );
}
