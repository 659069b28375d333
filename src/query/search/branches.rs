//! Finds which of several patterns matched nothing. A caller who guesses at names cannot tell that
//! from the lines that are shown.

use rayon::prelude::*;
use regex_syntax::ast::{Ast, parse::Parser};

use super::scanner::{Haystack, Scanner};
use super::{Case, Matched, Matches, Pattern, Request};
use crate::error::Result;
use crate::query::Reader;
use crate::source::MAX_WHOLE_FILE;

/// Each pattern that found nothing costs a pass over the files that match. More than this many are
/// a list and not guesses, and are not told apart.
const MOST_BRANCHES: usize = 32;

pub(super) fn unmatched(reader: &Reader<'_>, matches: &Matches) -> Result<Vec<String>> {
    let whole = &matches.request.pattern;
    let branches: Vec<_> =
        whole.alternatives.iter().flat_map(|text| branches(whole, text)).collect();
    if whole.inverted || matches.files.is_empty() || !(2..=MOST_BRANCHES).contains(&branches.len())
    {
        return Ok(Vec::new());
    }
    // Smart case goes by all the patterns together.
    let has_capital = |text: &String| {
        text.split('\\').enumerate().any(|(place, part)| {
            let mut letters = part.chars();
            // The letter of an escape such as `\W` is no capital.
            if place > 0 && !whole.literal {
                letters.next();
            }
            letters.any(char::is_uppercase)
        })
    };
    let is_sensitive = whole.case == Case::Smart && whole.alternatives.iter().any(has_capital);
    let case = if is_sensitive { Case::Sensitive } else { whole.case };
    let mut unmatched = Vec::new();
    for branch in branches {
        let pattern = Pattern { alternatives: vec![branch.to_owned()], case, ..whole.clone() };
        let matcher = pattern.matcher()?;
        let request = Request { pattern, ..Request::default() };
        let scanner = || Scanner::plain(&request, &matcher);
        let outcomes = matches.files.par_iter().map_init(scanner, |scanner, matched| {
            reader.monitor.check().is_err() || holds_match(scanner, matched).unwrap_or(true)
        });
        if !outcomes.any(|found| found) {
            unmatched.push(branch.to_owned());
        }
    }
    Ok(unmatched)
}

/// The `a` and `b` of `a|b`. An inline flag reaches across a bar, and smart case looks at the whole
/// pattern, so with either it stays in one piece.
fn branches<'a>(pattern: &Pattern, text: &'a str) -> Vec<&'a str> {
    let sets_flags = text.replace("(?:", "").contains("(?");
    if !(pattern.literal || sets_flags || pattern.case == Case::Smart)
        && let Ok(Ast::Alternation(alternation)) = &Parser::new().parse(text)
    {
        let spans = alternation.asts.iter().map(Ast::span);
        return spans.map(|span| &text[span.start.offset..span.end.offset]).collect();
    }
    vec![text]
}

/// `None` if the file can no longer be read.
fn holds_match(scanner: &mut Scanner, matched: &Matched) -> Option<bool> {
    let file = &matched.file;
    let count = if file.size().ok()? <= MAX_WHOLE_FILE {
        let content = file.read().ok()?;
        let bytes = content.text().map_or(content.bytes(), |text| text.as_str().as_bytes());
        scanner.scan(Haystack::Whole(bytes), |_| false)
    } else {
        scanner.scan(Haystack::Stream(&mut file.stream().ok()??), |_| false)
    };
    Some(count.ok()? > 0)
}
