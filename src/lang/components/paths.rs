//! What a path tells of the component that its file defines. Opens no file.

use std::sync::LazyLock;

use bstr::{BStr, ByteSlice};

use crate::lang::Language;

/// Whether a file of this name may define a component. This is asked of every file of a snapshot, so
/// most are ruled out by their last letter.
pub(crate) fn may_be_component(path: &BStr) -> bool {
    static LAST_LETTERS: LazyLock<[bool; 256]> = LazyLock::new(|| {
        let templates = Language::all().iter().filter(|language| language.template.is_some());
        let names =
            templates.flat_map(|language| language.extensions.iter().chain(language.file_names));
        let mut letters = [false; 256];
        names
            .filter_map(|name| name.bytes().last())
            .for_each(|last| letters[usize::from(last)] = true);
        letters
    });
    path.last().is_some_and(|last| LAST_LETTERS[usize::from(last.to_ascii_lowercase())])
        && Language::all()[Language::place_for(path)].template.is_some()
}

/// The name of the component that a file of this path would define: `Chip` for `ui/Chip.vue` and
/// for `ui/Chip/index.vue`.
pub(crate) fn component_name(path: &BStr) -> Option<&str> {
    let mut parts = path.rsplit_str("/");
    let stem = parts.next()?.split_str(".").next()?;
    let name = if stem == b"index" { parts.next().unwrap_or(stem) } else { stem };
    name.to_str().ok().filter(|name| !name.is_empty())
}
