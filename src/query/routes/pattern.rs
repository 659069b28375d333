//! Matches a request's path against a route's, in the parameter syntax of any framework.

use regex::Regex;

/// How well a route fits a path. The greatest is the route that a framework would choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RouteFit {
    /// The path is the route's own, parameters and all.
    is_exact: bool,
    /// How many characters the route spells out, slashes aside.
    literal: usize,
    /// It has no part that takes any number of segments.
    is_closed: bool,
}

impl RouteFit {
    /// Whether the route fits only because nothing is known of its path, as `{?}/{id}` fits any.
    pub(super) fn is_mere_guess(self, route: &str) -> bool {
        !self.is_exact && self.literal == 0 && route.contains("{?")
    }
}

/// One segment, or a part of one.
const VALUE: &str = "[^/]+";
/// Digits, or a parameter in another framework's syntax.
const NUMBER: &str = r"(?:-?\d+|[:{<\[$][^/]*)";

pub(super) fn fit(route: &str, path: &str) -> Option<RouteFit> {
    let (route, path) = (route.trim_end_matches('/'), path.trim_end_matches('/'));
    let mut fit = RouteFit { is_exact: route == path, literal: 0, is_closed: true };
    let (mut pattern, mut rest, mut optional) = (String::from("^"), route, 0u32);
    while !rest.is_empty() {
        let (piece, later) = next_piece(rest);
        rest = later;
        match piece {
            PatternPiece::Literal(text) => {
                // Most routes differ in a word, and so need no regex.
                if optional == 0 && !path.contains(text.trim_matches('/')) {
                    return None;
                }
                fit.literal += if optional == 0 { text.replace('/', "").len() } else { 0 };
                pattern += &regex::escape(text);
            }
            PatternPiece::Parameter(value) => pattern += value,
            PatternPiece::Optional(value) => {
                let slash = if pattern.ends_with('/') { "?" } else { "" };
                pattern += &format!("{slash}(?:{value})?");
            }
            PatternPiece::Rest => {
                fit.is_closed = false;
                pattern += if pattern.ends_with('/') { "?.*" } else { ".*" };
            }
            PatternPiece::Open => {
                optional += 1;
                pattern += if pattern.ends_with('/') { "?(?:" } else { "(?:" };
            }
            PatternPiece::Close => {
                optional = optional.saturating_sub(1);
                pattern += ")?";
            }
        }
    }
    (fit.is_exact || Regex::new(&(pattern + "$")).ok()?.is_match(path)).then_some(fit)
}

enum PatternPiece<'a> {
    Literal(&'a str),
    /// With the regex of its value.
    Parameter(&'static str),
    Optional(&'static str),
    /// A wildcard, or a part that is unknown.
    Rest,
    /// Rails' optional part, as in `/top(/:length)`, or Express's `/top{/:length}`.
    Open,
    Close,
}

fn next_piece(route: &str) -> (PatternPiece<'_>, &str) {
    let after_name = |text: &'_ str| {
        text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
    };
    match route.as_bytes()[0] {
        b'(' => (PatternPiece::Open, &route[1..]),
        b'{' if route[1..].starts_with(['/', '.', ':']) => (PatternPiece::Open, &route[1..]),
        b')' | b'}' => (PatternPiece::Close, &route[1..]),
        b'*' => {
            let name = route.trim_start_matches('*');
            (PatternPiece::Rest, &name[after_name(name)..])
        }
        b':' if after_name(&route[1..]) > 0 => {
            let rest = &route[1 + after_name(&route[1..])..];
            // Hono's `:id{[0-9]+}` and Express's `:id(\d+)` carry a regex.
            let has_regex =
                rest.starts_with('{') && !rest.starts_with("{/") && !rest.starts_with("{.:")
                    || rest.starts_with('(') && !rest.starts_with("(/") && !rest.starts_with("(.:");
            let (regex, rest) = if has_regex { bracketed(rest) } else { ("", rest) };
            match rest.as_bytes().first() {
                Some(b'?') => (PatternPiece::Optional(VALUE), &rest[1..]),
                Some(b'*' | b'+') => (PatternPiece::Rest, &rest[1..]),
                _ if regex.starts_with('.') => (PatternPiece::Rest, rest),
                _ => (PatternPiece::Parameter(VALUE), rest),
            }
        }
        b'{' | b'<' | b'[' => {
            let (inside, rest) = bracketed(route);
            (parameter(inside), rest)
        }
        _ => {
            let first = route.ceil_char_boundary(1);
            let end = route[first..]
                .find(['(', ')', '*', ':', '{', '}', '<', '['])
                .map_or(route.len(), |end| first + end);
            (PatternPiece::Literal(&route[..end]), &route[end..])
        }
    }
}

/// What a pair of brackets holds: `id:int`, `int:id`, `*rest`, `...rest`, `id?` or `[lang]`.
fn parameter(inside: &str) -> PatternPiece<'static> {
    let has_type = |name| {
        inside.contains(':') && inside.trim_end_matches('?').split(':').any(|part| part == name)
    };
    let is_path = inside.starts_with("path:") && !has_type("int") || inside.ends_with(":path");
    if inside.starts_with(['?', '*'])
        || inside.contains("...")
        || inside.ends_with(":.*")
        || is_path
    {
        return PatternPiece::Rest;
    }
    let value = if has_type("int") || has_type("long") { NUMBER } else { VALUE };
    if inside.ends_with('?') || inside.starts_with('[') {
        PatternPiece::Optional(value)
    } else {
        PatternPiece::Parameter(value)
    }
}

/// What the bracket at the start holds, and what follows its partner.
fn bracketed(text: &str) -> (&str, &str) {
    let open = text.as_bytes()[0];
    let close = if open == b'(' { b')' } else { open + 2 };
    let mut depth = 0;
    for (offset, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == open) - i32::from(byte == close);
        if depth == 0 {
            return (&text[1..offset], &text[offset + 1..]);
        }
    }
    (&text[1..], "")
}

#[cfg(test)]
mod tests {
    use super::fit;

    #[test]
    fn each_frameworks_parameters_match() {
        let one = [
            ":id",
            "{id}",
            "{id:int}",
            "<int:id>",
            "<id>",
            "[id]",
            ":id{[0-9]+}",
            r":id(\d+)",
            "{id?}",
            ":id?",
        ];
        for parameter in one {
            let route = format!("/items/{parameter}");
            for path in ["/items/7", "/items/7/", "/items/{key}", "/items/:key", &route] {
                assert!(fit(&route, path).is_some(), "{route} {path}");
            }
            assert_eq!(fit(&route, "/items/7/tags"), None, "{route}");
            assert_eq!(fit(&route, "/items").is_some(), parameter.contains('?'), "{route}");
        }
        for rest in
            ["*", "**", "*path", "{*path}", "{path...}", "{name:path}", "<path:name>", "[...path]"]
        {
            assert!(fit(&format!("/files/{rest}"), "/files/a/b.txt").is_some(), "{rest}");
        }
        assert_eq!(fit("/items/<int:id>", "/items/new"), None);
    }

    #[test]
    fn optional_and_unknown_parts_may_be_absent() {
        for path in ["/top", "/top/1w", "/top/1w/page/2"] {
            assert!(fit("/top(/:length(/page/:page))", path).is_some(), "{path}");
        }
        for path in ["/top/1w", "/top/1w/2"] {
            assert!(fit("/top/:length{/:page}", path).is_some(), "{path}");
        }
        assert!(fit("/s/:id/(:title)", "/s/abc").is_some());
        assert!(fit("{?}/items", "/items").is_some());
        assert!(fit("{?base}/items", "/api/v1/items").is_some());
        assert_eq!(fit("{?}/items", "/api/myitems"), None);
    }

    #[test]
    fn the_more_literal_route_fits_better() {
        assert!(fit("/users/me", "/users/me") > fit("/users/{id}", "/users/me"));
        assert!(fit("/users/{id}", "/users/7") > fit("/users/*", "/users/7"));
    }

    proptest::proptest! {
        #[test]
        fn any_route_fits_itself(route in r"/[a-c:{}<>\[\]()*?/é.]{0,12}") {
            let _ = fit(&route, "/a/b");
            proptest::prop_assert!(fit(&route, &route).is_some());
        }
    }
}
