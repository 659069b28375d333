//! Text in; definitions, references, imports and folds out. Pure: no path, no I/O, no syntax node.

mod model;
pub(crate) mod words;

pub(crate) use model::*;
use crate::lang::Language;

impl std::fmt::Debug for Language { fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { f.write_str(self.name) } }
impl PartialEq for Language { fn eq(&self, o: &Self) -> bool { self.name == o.name } }

/// How files of one name are read. Every path has one; plain text yields facts with no definitions.
#[derive(Clone, Copy)]
pub(crate) struct Extractor(&'static Language);
impl Extractor {
    pub(crate) fn for_path(path: &bstr::BStr) -> Self { todo!() }
    pub(crate) fn language(self) -> &'static Language { self.0 }
    /// Names the language and the version of its rules. With a blob id, it is the key of facts.
    pub(crate) fn id(self) -> u64 { todo!() }
    /// The extractor of this build that has this id.
    pub(crate) fn from_id(id: u64) -> Option<Self> { todo!() }
    pub(crate) fn extract(self, text: &str) -> Facts { todo!() }
}

/// The distinct names that a blob's facts use, sorted.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Names;
impl Names {
    pub(crate) fn find(&self, name: &str) -> Option<NameId> { todo!() }
    pub(crate) fn len(&self) -> usize { todo!() }
    pub(crate) fn iter(&self) -> impl Iterator<Item = (NameId, &str)> { std::iter::empty() }
}

impl Facts {
    pub(crate) fn name(&self, id: NameId) -> &str { todo!() }
    pub(crate) fn definition(&self, id: DefId) -> &Definition { todo!() }
    pub(crate) fn definition_ids(&self) -> impl Iterator<Item = DefId> + use<> { (0..self.definitions.len() as u32).map(DefId) }
    /// `Type.method`.
    pub(crate) fn qualified(&self, id: DefId) -> String { todo!() }
    /// The definitions with this qualified name (`.` or `::`), else those whose qualified name ends
    /// with it; in source order, extensions only when nothing else matches.
    pub(crate) fn find(&self, name: &str) -> Vec<DefId> { todo!() }
    /// The innermost definition whose lines hold this one.
    pub(crate) fn enclosing(&self, line: u32) -> Option<DefId> { todo!() }
    /// The definition, then each one around it.
    pub(crate) fn lineage(&self, id: DefId) -> impl Iterator<Item = DefId> { std::iter::empty() }
    /// Its signature on one line, cut from the text that these facts describe.
    pub(crate) fn signature(&self, id: DefId, text: &str) -> String { todo!() }
    /// Compact and uncompressed. Equal facts give equal bytes.
    pub(crate) fn encode(&self) -> Vec<u8> { todo!() }
    /// `None` unless the bytes are well formed and every id in them is in range.
    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> { todo!() }
}
