//! Finds the paths, modules and stack frames in a text, as the common runtimes and compilers print them.

use std::sync::LazyLock;

use regex::Regex;

const MOST_MENTIONS: usize = 400;

/// Something shaped like a path or a dotted module.
#[derive(Debug, PartialEq)]
pub(crate) struct Mention {
    /// With `/` between its parts.
    pub(crate) path: String,
    /// Set for a stack frame.
    pub(crate) frame: Option<Frame>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Frame {
    pub(crate) line: Option<u32>,
    pub(crate) function: Option<String>,
}

/// In order, but with the innermost frame of a stack trace first.
pub(crate) fn mentions(text: &str) -> Vec<Mention> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?<path>(?:[A-Za-z0-9_@~+./\\-]|[^\x00-\x7f])*[A-Za-z0-9_][./\\][A-Za-z_][A-Za-z0-9_]*)",
            // `a.py", line 3`, `a.go:3`, `a.cs:line 3`, `a.php(3)`, `a.php on line 3`, `a.rs#L3`
            r#"(?:(?:", line |:line | on line |:|\(|#L)(?<line>[0-9]{1,7}))?"#,
            // `, in pay`, `:in 'pay'`, and a notebook's ` in pay(`
            r"(?:(?:, in |:in [`'](?:[A-Za-z0-9_:]+[#.])?)(?<function>[A-Za-z0-9_]+)| in (?<call>[A-Za-z0-9_]+)\()?",
        ))
    });
    let mention = |found: regex::Captures<'_>| {
        let line = found.name("line").and_then(|line| line.as_str().parse().ok());
        let after = found.name("function").or(found.name("call")).map(|name| name.as_str());
        let before = || {
            if line.is_some() { function_before(&text[..found.get_match().start()]) } else { None }
        };
        let function = after.or_else(before).map(str::to_owned);
        let frame = (line.is_some() || function.is_some()).then_some(Frame { line, function });
        Mention { path: found["path"].replace('\\', "/"), frame }
    };
    let mut mentions: Vec<_> = PATH.captures_iter(text).map(mention).collect();
    if text.contains("most recent call last") || text.contains("\", line ") {
        mentions.reverse();
    }
    mentions.truncate(MOST_MENTIONS);
    mentions
}

/// The function that a frame names ahead of its path, which would follow this text.
fn function_before(text: &str) -> Option<&str> {
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            // `at shop.Cart.pay(`, `at async Cart.pay (` and `at Shop.Cart.Pay(int n) in `
            r"(?-u:at (?:async |new )?[!-'*-~]*?(\w+)(?: \[as \w+\])? ?\((?:[ -~]*\) in )?",
            // On the line above: `shop.(*Cart).pay(0x1)` and `shop::Cart::pay`
            r"|\.(\w+)\([ -'*-~]*\)\r?\n\t|::(\w+)\r?\n +at )(?:file:|[A-Za-z]:)?$",
        ))
    });
    let found =
        FUNCTION.captures(&text[text.ceil_char_boundary(text.len().saturating_sub(300))..])?;
    found.iter().skip(1).flatten().next().map(|name| name.as_str())
}

/// Whether a folder in a frame's path is a standard library's, as in `python3.12/json/__init__.py`.
pub(crate) fn is_standard_library(folder: &str) -> bool {
    folder.starts_with("python") && folder.ends_with(char::is_numeric)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a constant pattern")
}

#[cfg(test)]
mod tests {
    #[test]
    fn frames_name_their_function_before_or_after_the_path() {
        for text in [
            r#"  File "cart.py", line 12, in total"#,
            "    at async Cart.total (file:///app/cart.js:12:5)",
            "    at Cart.total [as sum] (C:\\app\\cart.js:12:5)",
            "\tat shop.Cart.total(Cart.java:12)",
            "at Shop.Cart.total(Int32 n) in /src/Cart.cs:line 12",
            "example.com/shop.(*Cart).total(0xc0, {0x1, 0x2})\n\t/go/shop/cart.go:12 +0x1d",
            "   3: shop::Cart::total\n             at ./src/cart.rs:12:9",
        ] {
            let frames =
                super::mentions(text).into_iter().filter_map(|mention| mention.frame?.function);
            assert_eq!(frames.collect::<Vec<_>>(), ["total"], "{text}");
        }
    }

    #[test]
    fn frames_of_the_common_languages_give_a_path_and_a_line() {
        for (text, path) in [
            (r#"  File "C:\app\shop\cart.py", line 12, in total"#, "/app/shop/cart.py"),
            ("    at total (/app/src/cart.ts:12:5)", "/app/src/cart.ts"),
            ("\tat shop.Cart.total(Cart.java:12)", "Cart.java"),
            ("\t/go/src/shop/cart.go:12 +0x1d", "/go/src/shop/cart.go"),
            ("thread 'main' panicked at src/cart.rs:12:9:", "src/cart.rs"),
            ("lib/cart.rb:12:in 'Cart#total'", "lib/cart.rb"),
            ("at Shop.Cart.Total() in /src/Cart.cs:line 12", "/src/Cart.cs"),
            ("#0 /app/Cart.php(12): total()", "/app/Cart.php"),
        ] {
            let mentions = super::mentions(text);
            let frames = mentions
                .iter()
                .filter_map(|mention| Some((&*mention.path, mention.frame.as_ref()?.line)));
            assert_eq!(frames.collect::<Vec<_>>(), [(path, Some(12))], "{text}");
        }
    }
}
