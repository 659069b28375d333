//! Finds what the names in a file's routing stand for.

use std::sync::Arc;

use crate::error::Result;
use crate::facts::{Facts, RefId};
use crate::index::Catalog;
use crate::lang::frameworks::Mention;
use crate::query::resolve::Resolver;
use crate::query::target::Symbol;
use crate::source::FileId;

/// The definitions that a mention names. None for a local variable or a library's function.
pub(super) fn meant(
    resolver: &Resolver<'_>,
    file: FileId,
    facts: &Arc<Facts>,
    mention: &Mention,
) -> Result<Vec<Symbol>> {
    let first = facts.references.partition_point(|reference| reference.line < mention.line);
    let after = facts.references.partition_point(|reference| reference.line <= mention.line);
    let mut ids: Vec<_> = (first as u32..after as u32).rev().map(RefId).collect();
    ids.retain(|id| facts.name(facts.reference(*id).name) == mention.name);
    // A repeat in a comment is no reference.
    let id = ids.get(usize::from(mention.repeats)).or(ids.last()).copied();
    Ok(resolver.meanings(file, facts, id.as_slice())?.concat())
}

/// The string that `settings.PREFIX` is defined as, where a file uses it near this line.
pub(super) fn constant(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    (file, facts): (FileId, &Arc<Facts>),
    expression: &str,
    line: u32,
) -> Result<Option<String>> {
    let names: Vec<_> = expression.split(['.', ':']).filter(|name| !name.is_empty()).collect();
    // The longest start that resolves is a definition, and the rest are keys in what it holds.
    for (place, name) in names.iter().enumerate().rev() {
        let uses = facts.references.iter().filter(|reference| facts.name(reference.name) == *name);
        let Some(nearest) = uses.min_by_key(|reference| reference.line.abs_diff(line)) else {
            continue;
        };
        let mention = Mention::last_on_line(name, nearest.line);
        if let [symbol] = &meant(resolver, file, facts, &mention)?[..] {
            return string_in(catalog, resolver, symbol, &names[place + 1..]);
        }
    }
    Ok(None)
}

/// The string that a definition is, or that it holds under these keys.
fn string_in(
    catalog: &Catalog<'_>,
    resolver: &Resolver<'_>,
    symbol: &Symbol,
    keys: &[&str],
) -> Result<Option<String>> {
    let document = catalog.document(symbol.file)?;
    if document.facts.as_ref() != Some(&symbol.facts) {
        return Ok(None);
    }
    let Some(text) = document.content.text() else { return Ok(None) };
    let Some((key, later_keys)) = keys.split_first() else {
        return Ok(
            assigned_string(&symbol.facts.signature(symbol.id, text.as_str())).map(str::to_owned)
        );
    };
    // Only an entry on a line of its own is read, and only if no other has its key.
    let lines = symbol.definition().lines;
    let entries =
        (lines.start..=lines.end).map(|line| (line, text.line(line).trim().trim_end_matches(',')));
    let entries: Vec<_> =
        entries.filter(|(_, entry)| entry.split(':').next() == Some(key)).collect();
    let [(line, entry)] = entries[..] else { return Ok(None) };
    if let Some(value) = assigned_string(entry) {
        return Ok(later_keys.is_empty().then(|| value.to_owned()));
    }
    let name = entry.split_once(':').map_or(entry, |(_, value)| value.trim());
    match &meant(resolver, symbol.file, &symbol.facts, &Mention::last_on_line(name, line))?[..] {
        [inner] => string_in(catalog, resolver, inner, later_keys),
        _ if name == "{" && !later_keys.is_empty() => {
            string_in(catalog, resolver, symbol, later_keys)
        }
        _ => Ok(None),
    }
}

/// `/api` in `PREFIX: str = "/api"` or `prefix: "/api"`, if nothing else goes into the value.
fn assigned_string(signature: &str) -> Option<&str> {
    let (head, literal) = signature.split_at(signature.find(['"', '\''])?);
    let (quote, rest) = literal.split_at(1);
    let value = rest.trim_end_matches(" as const").strip_suffix(quote)?;
    let is_plain = !value.contains(quote) && !value.contains('$');
    (head.trim_end().ends_with(['=', ':']) && is_plain).then_some(value)
}
