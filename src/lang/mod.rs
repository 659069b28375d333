//! One folder per language.
mod vocabulary;
pub(crate) use vocabulary::*;
pub(crate) struct Language { pub(crate) name: &'static str }
impl Language {
    /// Whether a file of this name steers how imports resolve, as go.mod does.
    pub(crate) fn is_module_file(path: &bstr::BStr) -> bool { todo!() }
    /// Languages of one family refer to each other's definitions: C, C++ and Objective-C, say.
    pub(crate) fn family(&self) -> &'static str { todo!() }
    /// False for plain text and data formats.
    pub(crate) fn is_code(&self) -> bool { todo!() }
}
