//! Finds a name in files that no snapshot holds, such as a dependency's. They are scanned for the
//! name, and only those that hold it are parsed.

use rayon::prelude::*;

use super::definitions::named;
use crate::error::Result;
use crate::facts::Form;
use crate::query::Reader;
use crate::source::{File, MAX_WHOLE_FILE, Role, file_name};

/// The files that define the name: code before data, definitions before declarations, then the
/// top-level and the least deep.
pub(crate) fn defining(reader: &Reader<'_>, files: Vec<File>, name: &str) -> Result<Vec<File>> {
    let own = name.trim_end_matches("()").rsplit(['.', ':']).next().unwrap_or(name);
    let judge = |file: &File| {
        if file.size()? > MAX_WHOLE_FILE {
            return Ok(None);
        }
        let content = file.read()?;
        let holds_name = content.text().is_some_and(|text| text.as_str().contains(own));
        if !holds_name {
            return Ok(None);
        }
        let facts = reader.index.facts(file.path(), &content, reader.monitor);
        Ok(facts.and_then(|facts| {
            let definition = facts.definition(*named(&facts, name).first()?);
            // Everything in a dependency is vendored, so only its own name tells its role.
            let role = Role::of(file_name(file.path()).into());
            let is_minor = facts.generated || role != Role::Source || definition.test;
            let is_value = !definition.kind.is_callable() && !definition.kind.is_type();
            let is_member = definition.parent.is_some() || definition.owner.is_some();
            Some((
                definition.kind.is_data(),
                is_minor,
                is_value,
                definition.form == Form::Declaration,
                is_member,
            ))
        }))
    };
    let judged = files.into_par_iter().filter_map(|file| {
        reader.monitor.check().ok()?;
        let rank = judge(&file).inspect_err(|error| reader.monitor.passed_over(error)).ok()??;
        Some((rank, file))
    });
    let mut found: Vec<_> = judged.collect();
    reader.monitor.check()?;
    found.sort_by_key(|(rank, file)| (*rank, file.path().len()));
    Ok(found.into_iter().map(|(_, file)| file).collect())
}
