//! The line that follows code with the values of the constants that it uses.
//!
//! ```text
//! uses: BASE_MS = 5000 (:12), MAX_MS = 60000 (src/limits.h:14)
//! ```

use bstr::{BStr, BString};
use rustc_hash::FxHashSet;

use super::text::{counted, harmless};
use crate::query::constants::Constant;
use crate::source::display_path;
use crate::span::Lines;

/// The most constants that one line gives.
const MOST: usize = 10;

/// Remembers what one answer has shown, so that no value is given twice.
#[derive(Default)]
pub(super) struct Uses {
    shown: Vec<(BString, Lines)>,
    /// The constants that a line has given.
    given: FxHashSet<ConstantKey>,
}

#[derive(PartialEq, Eq, Hash)]
struct ConstantKey {
    path: BString,
    line: u32,
    name: String,
}

impl Uses {
    /// Notes that the answer shows these lines, and with them any constant that they define.
    pub(super) fn shown(&mut self, path: &BStr, lines: Lines) {
        self.shown.push((path.to_owned(), lines));
    }

    /// The line for these runs of a file; empty if they use nothing new.
    pub(super) fn line(&mut self, path: &BStr, runs: &[Lines], constants: &[Constant]) -> String {
        for &run in runs {
            self.shown(path, run);
        }
        let (mut entries, mut more) = (Vec::new(), 0);
        for constant in constants {
            let is_used =
                constant.uses.iter().any(|&line| runs.iter().any(|run| run.contains(line)));
            let is_shown = |(file, lines): &(BString, Lines)| {
                *file == constant.path && lines.contains(constant.line)
            };
            let key = ConstantKey {
                path: constant.path.clone(),
                line: constant.line,
                name: constant.name.clone(),
            };
            if !is_used || self.shown.iter().any(is_shown) || self.given.contains(&key) {
                continue;
            }
            if entries.len() == MOST {
                more += 1;
                continue;
            }
            entries.push(entry(constant, path));
            self.given.insert(key);
        }
        if entries.is_empty() {
            return String::new();
        }
        let more = if more > 0 { format!("; {}", counted(more, "other")) } else { String::new() };
        format!("uses: {}{more}\n", entries.join(", "))
    }
}

/// A constant of the file `beside` goes without its path.
fn entry(constant: &Constant, beside: &BStr) -> String {
    let Constant { name, value, path, line, .. } = constant;
    let path = if path == beside { "".into() } else { display_path(path.as_ref()) };
    format!("{} = {} ({path}:{line})", harmless(name), harmless(value))
}
