//! Blanks what C++20's modules and CUDA add to C++, which the grammar does not know.

use super::tokens::{Sort, Token};

/// How many tokens a launch's configuration or a module's name may have.
const MAX_TOKENS: usize = 64;

/// Whether it blanked anything.
pub(super) fn blank_additions(source: &mut [u8], tokens: &[Token]) -> bool {
    let mut blanked = Vec::new();
    // For each open brace, whether it starts `export { … }`.
    let mut braces = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at..tokens.len().min(at + MAX_TOKENS)];
        let follows_export = || at > 0 && &source[tokens[at - 1].range()] == b"export";
        let count = match token.sort {
            Sort::Word if token.starts_line || follows_export() => module_words(source, rest),
            Sort::Mark(b'{') => {
                braces.push(follows_export());
                usize::from(follows_export())
            }
            Sort::Mark(b'}') => usize::from(braces.pop() == Some(true)),
            Sort::Mark(b'<') => launch(source, rest),
            _ => 0,
        };
        blanked.extend(&rest[..count]);
    }
    blanked.iter().for_each(|token: &Token| source[token.range()].fill(b' '));
    !blanked.is_empty()
}

/// How many tokens `export`, `module geo;` or `import <vector>;` has, if one starts here.
fn module_words(source: &[u8], tokens: &[Token]) -> usize {
    let is_mark = |token: &Token, marks: &[u8]| match token.sort {
        Sort::Mark(mark) => marks.contains(&mark),
        _ => false,
    };
    let Some(next) = tokens.get(1) else { return 0 };
    match &source[tokens[0].range()] {
        b"export" if next.sort == Sort::Word || is_mark(next, b"{") => 1,
        b"module" | b"import" if !is_mark(next, b".") => {
            let is_in_name = |token: &&Token| {
                matches!(token.sort, Sort::Word | Sort::Literal) || is_mark(token, b".:<>/")
            };
            let words = tokens.iter().take_while(is_in_name).count();
            if tokens.get(words).is_some_and(|end| is_mark(end, b";")) { words + 1 } else { 0 }
        }
        _ => 0,
    }
}

/// How many tokens the `<<<1, 32>>>` of `fill<<<1, 32>>>(p)` has, if one starts here.
fn launch(source: &[u8], tokens: &[Token]) -> usize {
    let starts = |token: &Token, marks: &[u8]| source[token.start as usize..].starts_with(marks);
    if !starts(&tokens[0], b"<<<") || starts(&tokens[0], b"<<<<") {
        return 0;
    }
    let end = tokens.iter().position(|token| starts(token, b">>>") && !starts(token, b">>>>"));
    end.map_or(0, |end| tokens.len().min(end + 3))
}
