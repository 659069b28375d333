//! What a language tells the rest of the product about itself. docs/adding-a-language.md is the guide.

use std::fmt;

use tree_sitter_language::LanguageFn;

use super::frameworks::Frameworks;
use super::modules::{Candidate, ImportSite, Project};
use super::packaging::Packaging;
use super::template::Program;
use super::{Node, Scan, Scoping, TypeRules};
use crate::span::Span;

pub(crate) struct Language {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// A `*` at either end stands for any text. One at the end yields to a known extension.
    pub(crate) file_names: &'static [&'static str],
    /// As a shebang names them, without a version.
    pub(crate) interpreters: &'static [&'static str],
    /// Raise it when a function below changes. A change of the grammar or `rules` needs nothing.
    pub(crate) revision: u32,

    pub(crate) grammar: Option<LanguageFn>,
    pub(crate) rules: &'static [&'static str],
    /// For a data format, in place of a grammar.
    pub(crate) scanner: Option<fn(&str) -> Scan>,
    /// Picks one of `dialects` by the text, for names such as `.h` that several languages share.
    pub(crate) refine: Option<fn(&str) -> &'static Language>,
    pub(crate) dialects: &'static [&'static Language],
    /// Rewrites the bytes that the parser sees, in place: blanking macros, say.
    pub(crate) prepare: Option<fn(&str, &mut [u8])>,
    /// Writes the program that the parser sees in the file's place, where that is not all code.
    pub(crate) template: Option<fn(&mut Program<'_>)>,
    pub(crate) embedding: Option<Embedding>,
    /// A top-level statement parses the same whatever comes before it.
    pub(crate) statements_stand_alone: bool,
    /// Sound code may use macros that the grammar cannot read, so many errors need not mean a typo.
    pub(crate) macros_hide_syntax: bool,
    /// The last node of a definition that goes on after its own, where no rule can say which.
    pub(crate) last_node: fn(Node<'_>) -> Option<Node<'_>>,
    /// Reads an `@import` that has no `@module`.
    pub(crate) imports: Option<fn(Node<'_>) -> Vec<Imported<'_>>>,
    /// Decides by name where no rule says `@private` or `@public`.
    pub(crate) is_private: fn(&str) -> bool,
    /// Names the type of a `@builtin` node, for telling parameters' types apart.
    pub(crate) builtin_type: fn(Node<'_>) -> Option<&str>,
    /// The whole name of a method that is defined or called here, where the node is only its first part.
    pub(crate) selector: fn(Node<'_>) -> Option<String>,
    pub(crate) frameworks: &'static Frameworks,

    /// A variable is one throughout its scope, however often it is assigned.
    pub(crate) hoists: bool,
    /// A macro's use is marked, as in `name!`, so it shares no name with functions. Rules tell the
    /// two apart by capturing no `@arguments` for a macro.
    pub(crate) marked_macros: bool,

    /// Languages of one family use each other's definitions. Empty for a family of one.
    pub(crate) family: &'static str,
    pub(crate) scoping: Scoping,
    pub(crate) types: TypeRules,
    /// The names of the standard library that need no import, between blanks.
    pub(crate) prelude: &'static str,

    /// Where an import may lead, best first.
    pub(crate) locate: fn(&ImportSite<'_>) -> Vec<Candidate>,
    /// Whether a module is known to be a library: the standard one, or a declared dependency.
    pub(crate) is_library: fn(&ImportSite<'_>) -> bool,
    pub(crate) packaging: Packaging,
    /// The project that the importing file is compiled in, where projects bound what it sees.
    pub(crate) project: fn(&ImportSite<'_>) -> Option<Project>,
    /// The names of the files that those three consult. A `*` stands for any text.
    pub(crate) manifests: &'static [&'static str],
    /// What joins a module to one inside it, where modules nest.
    pub(crate) separator: Option<&'static str>,
    /// The exports that a module stands for when it is imported whole.
    pub(crate) default_exports: &'static [&'static str],
    /// Texts of which a file holds one if it imports `from`. Asked only with `default_exports`.
    pub(crate) import_clues: fn(&ImportSite<'_>) -> Vec<String>,
    /// The paths of the files that an import may lead to in place of `from`, on another platform.
    pub(crate) variants: fn(&ImportSite<'_>) -> Vec<String>,
}

/// Code that the grammar leaves as bare tokens, such as a macro's arguments. It is parsed apart, and
/// takes the node's place if it parses.
#[derive(Clone, Copy)]
pub(crate) struct Embedding {
    pub(crate) kind: &'static str,
    /// The code in such a node, and what must follow to make it a whole file.
    pub(crate) code: fn(Node<'_>) -> Option<(Span, &'static str)>,
}

pub(crate) struct Imported<'a> {
    pub(crate) module: String,
    pub(crate) member: Option<Node<'a>>,
    /// `None` when every member comes into scope.
    pub(crate) alias: Option<&'a str>,
}

impl Language {
    pub(crate) const PLAIN: Self = Self {
        name: "text",
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        revision: 1,
        grammar: None,
        rules: &[],
        scanner: None,
        refine: None,
        dialects: &[],
        prepare: None,
        template: None,
        embedding: None,
        statements_stand_alone: false,
        macros_hide_syntax: false,
        last_node: |_| None,
        imports: None,
        is_private: |_| false,
        builtin_type: |_| None,
        selector: |_| None,
        frameworks: &Frameworks::NONE,
        hoists: false,
        marked_macros: false,
        family: "",
        scoping: Scoping::GLOBAL,
        types: TypeRules::PLAIN,
        prelude: "",
        locate: |_| Vec::new(),
        is_library: |_| false,
        packaging: Packaging::BY_MODULE,
        project: |_| None,
        manifests: &[],
        separator: None,
        default_exports: &[],
        import_clues: |site| vec![site.stem().to_owned()],
        variants: |_| Vec::new(),
    };

    pub(crate) fn family(&self) -> &'static str {
        if self.family.is_empty() { self.name } else { self.family }
    }

    pub(crate) fn is_in_prelude(&self, name: &str) -> bool {
        lists(self.prelude, name)
    }

    /// How the module `inner` inside `module` is spelled.
    pub(crate) fn submodule(&self, module: &str, inner: &str) -> Option<String> {
        let separator = self.separator?;
        let separator = if module.ends_with(separator) { "" } else { separator };
        Some(format!("{module}{separator}{inner}"))
    }

    /// False for plain text.
    pub(crate) fn has_outline(&self) -> bool {
        self.grammar.is_some() || self.scanner.is_some()
    }

    /// False for plain text and data formats.
    pub(crate) fn is_code(&self) -> bool {
        self.grammar.is_some()
    }
}

/// Whether a word is one of these, which stand between blanks.
pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
