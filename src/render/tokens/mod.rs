//! Counts tokens.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tokens(pub(crate) usize);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Tokenizer { #[default] Openai, Legacy, Claude }
impl Tokenizer {
    pub(crate) fn count(self, text: &str) -> Tokens { todo!() }
}
