//! Finds the test files that request a route. No call leads from such a test to the handler.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::{HttpRequest, Route};
use crate::error::Result;
use crate::facts::Extractor;
use crate::index::Required;
use crate::lang::frameworks::{METHODS, UNKNOWN};
use crate::query::Reader;
use crate::source::{FileId, MAX_WHOLE_FILE, Role};

/// A quoted path, with the interpolation of a host or a prefix that may stand before it.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'`]([$#]?\{[^}]*\}|https?://[^/"'`]*)?(/(?:[$#]?\{[^}]*\}|[^"'`\s?])*)"#)
        .expect("a valid regex")
});

/// The tests with a request that this route, of all routes, would serve.
pub(crate) fn requesting(reader: &Reader<'_>, all: &[Route], route: &Route) -> Result<Vec<FileId>> {
    let catalog = reader.catalog()?;
    let snapshot = catalog.snapshot();
    let is_word = |segment: &&str| {
        segment.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
    };
    let Some(word) = route.path.rsplit('/').filter(is_word).find(|word| !word.is_empty()) else {
        return Ok(Vec::new());
    };
    let word = format!("/{word}");
    let mut files = catalog.candidates(&Required::Text(word.clone().into()))?;
    files.retain(|file| {
        Role::of(snapshot.path(*file)) == Role::Test
            && Extractor::for_path(snapshot.path(*file)).language().is_code()
    });
    let requests = |id: &FileId| {
        let file = snapshot.file(*id);
        let content =
            file.size().ok().filter(|size| *size <= MAX_WHOLE_FILE).and_then(|_| file.read().ok());
        let Some(text) = content.as_ref().and_then(|content| content.text()) else { return false };
        let mut lines = (1..=text.line_count()).filter(|number| text.line(*number).contains(&word));
        lines.any(|number| {
            // The method may stand on the line before a wrapped argument.
            let before = if number > 1 { text.line(number - 1) } else { "" };
            let method = method_in(text.line(number)).or_else(|| method_in(before));
            QUOTED.captures_iter(text.line(number)).any(|quoted| {
                let has_base = quoted.get(1).is_some_and(|base| base.as_str().ends_with('}'));
                is_served(all, route, method, &quoted[2], has_base)
            })
        })
    };
    let found = files.into_par_iter().filter(requests).collect();
    reader.monitor.check()?;
    Ok(found)
}

/// `POST` for `client.post(`, `post "/a"` or `http.MethodPost`, unless it is a part of the path.
fn method_in(line: &str) -> Option<&'static str> {
    let code = QUOTED.replace_all(line, " ");
    let mut words = code.split(|letter: char| !letter.is_ascii_alphabetic());
    words.find_map(|word| {
        let word =
            word.trim_start_matches("Method").trim_end_matches("Async").trim_end_matches("Json");
        METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
    })
}

/// With `has_base`, the test puts something before the path, which may be any start of the route's.
fn is_served(
    all: &[Route],
    route: &Route,
    method: Option<&str>,
    path: &str,
    has_base: bool,
) -> bool {
    let slashes = route
        .path
        .match_indices('/')
        .map(|(slash, _)| slash)
        .filter(|slash| *slash == 0 || has_base);
    let mut starts = slashes
        .map(|slash| &route.path[..slash])
        .chain(route.path.starts_with(UNKNOWN).then_some(""));
    starts.any(|start| {
        let typed = format!("{} {start}{}", method.unwrap_or("ANY"), path.replace("#{", "{"));
        HttpRequest::parse(&typed).is_some_and(|request| {
            !request.best(std::slice::from_ref(route)).is_empty()
                && request.best(all).iter().any(|best| best.name() == route.name())
        })
    })
}
