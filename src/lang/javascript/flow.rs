//! Flow, read as TypeScript once the marks that only Flow has are blanked.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::lang::syntax::is_word_byte;

/// Whether a JavaScript file has Flow's pragma, or syntax that only Flow has there.
pub(super) fn is_flow(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(2000)];
    let is_typed =
        |line: &str| line.starts_with("import type ") || line.starts_with("export type ");
    head.contains("@flow") || head.contains("@noflow") || head.lines().any(is_typed)
}

pub(super) fn prepare(text: &str, source: &mut [u8]) {
    crate::lang::typescript::prepare::tsx(text, source);
    // A component is declared as a function is.
    for (at, word) in text.match_indices("component ") {
        let starts_declaration =
            ["\n", "export ", "default "].iter().any(|end| text[..at].ends_with(end));
        if starts_declaration && text[at + word.len()..].starts_with(char::is_uppercase) {
            source[at..at + word.len()].copy_from_slice(b"function  ");
        }
    }
    blank_component_types(text, source);
    // Each alternative captures what is to go.
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        let marks = [
            // `a: ?Leaf`, `Array<?Leaf>`
            r"(?:[:<,=|(]|=>) *(\?)[\w({\[$]",
            // `{| a: 1 |}`
            r"\{(\|(?: *[+-])?)",
            r"(\|)\}",
            // `{ a: 1, ... }`
            r"(\.\.\.)\s*\}",
            // `+name: string`, `-[key: K]: V`
            r"(?m:^|[{,]) *([+-])(?:[\w$]+\??:|\[\w+:|['\x22])",
            // `Box<+T>`
            r"<([+-])[A-Z]",
            // `...Base,` among a type's members
            r"(?m:^ *(\.\.\.[A-Z$][\w$.<>,'| ]*,?)$)",
            // `Box<>`, and `Id => void` without its parentheses
            r"\w(<>)",
            r"(?:[\w?]:|type [\w<>, ]+ =) *((?:[A-Z]\w*|string|number|boolean|void|any|mixed) =>)",
            r"\b(interface) \{",
            r"\) (renders[?*]? [\w.]+) \{",
            // `child: renders Row`
            r"[\w?]: (renders[?*]?) [A-Z(]",
            r"import (typeof) ",
            r"\b(opaque) type ",
            r"(%checks)",
        ];
        Regex::new(&format!("(?-u){}", marks.join("|"))).expect("the pattern is valid")
    });
    let found = MARKS.captures_iter(source);
    let marks: Vec<_> =
        found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range())).collect();
    for mark in marks {
        source[mark].fill(b' ');
    }
    blank_casts_and_bounds(source);
}

/// How far the end of a component's type is sought.
const MAX_TYPE_BYTES: usize = 4096;

/// Leaves only the first word of the type `component<T>(name: string, ...Props) renders Row`.
fn blank_component_types(text: &str, source: &mut [u8]) {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(?:[:=<|&,(?]|\bas)\s*component[(<]").expect("the pattern is valid")
    });
    // A call of a function named `component` has no such parameters.
    static PARAMETERS: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"(?:\s|//.*|/\*(?s:.*?)\*/)*";
        Regex::new(&format!(r"\A\({comments}(?:\.\.\.[A-Z${{]|(?:\.\.\.)?[\w'-]+\??:|\))"))
            .expect("the pattern is valid")
    });
    static RENDERS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\A\s+renders[?*]? (?:[\w.]+|\([^()]*\))").expect("the pattern is valid")
    });
    for found in START.find_iter(text.as_bytes()) {
        let start = found.end() - 1;
        let code = &text.as_bytes()[start..text.len().min(start + MAX_TYPE_BYTES)];
        let open = if code[0] == b'<' { after_partner(code, *b"<>") } else { Some(0) };
        let Some(open) = open.filter(|open| PARAMETERS.is_match(&code[*open..])) else { continue };
        let Some(length) = after_partner(&code[open..], *b"()") else { continue };
        let rest = &code[open + length..];
        let renders = RENDERS.find(rest).map_or(0, |clause| clause.end());
        let starts_type = [":", "<", "as", "?c"]
            .iter()
            .any(|start| found.as_bytes().starts_with(start.as_bytes()));
        let may_be_call = length == 2 && renders == 0 && !starts_type;
        let is_method = found.as_bytes()[0] == b','
            && matches!(rest.trim_ascii_start().first(), Some(b'{' | b':'));
        if !may_be_call && !is_method {
            source[start..start + open + length + renders].fill(b' ');
        }
    }
}

/// The offset after the partner of the bracket that the code starts with.
fn after_partner(code: &[u8], [opener, closer]: [u8; 2]) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in code.iter().enumerate() {
        let is_arrow = code[..=at].ends_with(b"=>");
        depth += i32::from(*byte == opener) - i32::from(*byte == closer && !is_arrow);
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// An open bracket.
struct Group {
    opener: u8,
    /// Whether it may be a cast, `(value: Type)`, or hold bounds, `<T: Bound>`.
    may_be_typed: bool,
    /// How many `?` in it still wait for their `:`.
    conditions: u32,
    colon: Option<usize>,
}

fn blank_casts_and_bounds(source: &mut [u8]) {
    let mut groups: Vec<Group> = Vec::new();
    for at in 0..source.len() {
        let byte = source[at];
        let opens_bounds = byte == b'<' && starts_bound(&source[at + 1..]);
        if opens_bounds || matches!(byte, b'(' | b'[' | b'{') {
            let may_be_typed = opens_bounds || (byte == b'(' && !follows_name(&source[..at]));
            groups.push(Group { opener: byte, may_be_typed, conditions: 0, colon: None });
            continue;
        }
        let Some(group) = groups.last_mut() else { continue };
        match byte {
            b'<' if group.opener == b'<' => {
                groups.push(Group {
                    opener: byte,
                    may_be_typed: false,
                    conditions: 0,
                    colon: None,
                });
            }
            b'?' if source.get(at + 1).is_some_and(u8::is_ascii_whitespace) => {
                let is_coalescing = source[at - 1] == b'?';
                if !is_coalescing {
                    group.conditions += 1;
                }
            }
            b':' if group.conditions > 0 => group.conditions -= 1,
            b':' if group.may_be_typed => _ = group.colon.get_or_insert(at),
            b'>' if group.opener != b'<' || source[at - 1] == b'=' => {}
            b')' | b']' | b'}' | b'>' => {
                let Some(colon) = groups.pop().and_then(|group| group.colon) else { continue };
                // An arrow function's parameters look like a cast up to here.
                let next = source[at + 1..].trim_ascii_start();
                let are_parameters =
                    byte == b')' && (next.starts_with(b"=>") || next.starts_with(b":"));
                if !are_parameters && !source[colon..at].iter().any(|byte| b"\"`/".contains(byte)) {
                    source[colon..at].fill(b' ');
                }
            }
            _ => {}
        }
    }
}

/// Whether `T: ` comes next.
fn starts_bound(code: &[u8]) -> bool {
    let code = code.trim_ascii_start();
    let name = code.iter().take_while(|byte| is_word_byte(**byte)).count();
    code.first().is_some_and(u8::is_ascii_uppercase) && code[name..].starts_with(b": ")
}

/// Whether a `(` after this code starts arguments or a function's parameters.
fn follows_name(code: &[u8]) -> bool {
    let code = code.trim_ascii_end();
    let ends_name = code.last().is_some_and(|last| is_word_byte(*last) || b">]*".contains(last));
    ends_name
        && !["return", "=>", "default", "await", "yield"]
            .iter()
            .any(|word| code.ends_with(word.as_bytes()))
}
