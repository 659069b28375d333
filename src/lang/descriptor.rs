//! What a language tells the rest of the product about itself. docs/adding-a-language.md is the guide.

use std::fmt;

use tree_sitter_language::LanguageFn;

use super::modules::{Candidate, ImportSite};
use super::{Node, Scan};
use crate::span::Span;

pub(crate) struct Language {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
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
    pub(crate) embedding: Option<Embedding>,
    /// Reads an `@import` that has no `@module`.
    pub(crate) imports: Option<fn(Node<'_>) -> Vec<Imported<'_>>>,
    /// Decides by name where no rule says `@private` or `@public`.
    pub(crate) is_private: fn(&str) -> bool,
    /// Names the type of a `@builtin` node, for telling parameters' types apart.
    pub(crate) builtin_type: fn(Node<'_>) -> Option<&str>,
    /// The whole name of a method that is defined or called here, where the node is only its first part.
    pub(crate) selector: fn(Node<'_>) -> Option<String>,

    pub(crate) names: NameRules,
    /// Where an import may lead, best first.
    pub(crate) locate: fn(&ImportSite<'_>) -> Vec<Candidate>,
    /// Texts of which a file holds one if it imports `from`. Asked only with `default_exports`.
    pub(crate) import_clues: fn(&ImportSite<'_>) -> Vec<String>,
    /// Whether a module that was not located can be a library. If not, nothing is known of it.
    pub(crate) may_be_library: fn(&str) -> bool,
    /// The names of the files that `locate` consults.
    pub(crate) module_files: &'static [&'static str],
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

/// How a name finds its definition.
#[derive(Clone, Copy)]
pub(crate) struct NameRules {
    /// Languages of one family use each other's definitions. Empty for a family of one.
    pub(crate) family: &'static str,
    pub(crate) reach: Reach,
    /// A variable is one throughout its scope, however often it is assigned.
    pub(crate) hoists: bool,
    /// A bare name may be a member of the type around it.
    pub(crate) implicit_this: bool,
    /// Functions of one name are told apart by their parameters.
    pub(crate) overloads: bool,
    /// Library types that have no subtypes, each before all that it can be passed as, nearest first.
    /// With these, types tell overloads apart too.
    pub(crate) conversions: &'static [&'static [&'static str]],
    /// A type implements an interface by having its methods, and its supertypes are embedded.
    pub(crate) structural: bool,
    /// Any object with the member will do, so `self` may have members that only subtypes declare.
    pub(crate) dynamic: bool,
    /// A nested module sees nothing of the one around it, and files are members of their parent
    /// module. These words start a path at the top, here, and one module up.
    pub(crate) module_paths: Option<[&'static str; 3]>,
    /// A macro's use is marked, as in `name!`, so it shares no name with functions. Rules tell the
    /// two apart by capturing no `@arguments` for a macro.
    pub(crate) marked_macros: bool,
    /// A type's members may stand in other files than the type does.
    pub(crate) declares_outside: bool,
    /// A block may run with a receiver that the text does not name, so a bare name may be any member.
    pub(crate) hidden_receivers: bool,
    /// A test or cast can give a variable the members of a subtype.
    pub(crate) narrows: bool,
    /// Methods are capitalised as types are, so a library's capitalised call is no constructor.
    pub(crate) capitalised_methods: bool,
    /// A module can be named without importing it.
    pub(crate) bare_modules: bool,
    /// A library's name may stand before its modules, though no file defines it.
    pub(crate) wrapped_modules: bool,
    /// A file is a type too, and its functions are that type's methods.
    pub(crate) files_are_types: bool,
    /// A constant that holds a function is another name for it.
    pub(crate) constants_alias: bool,
    /// A supertype's macros may bring any name into scope.
    pub(crate) supertypes_inject: bool,
    /// A file with no imports may use what any other defines.
    pub(crate) scripts_share_names: bool,
    /// What joins a module to one inside it; empty where modules do not nest.
    pub(crate) separator: &'static str,
    /// The extensions of files that others include, private definitions and all.
    pub(crate) headers: &'static [&'static str],
    /// The exports that a module stands for when it is imported whole.
    pub(crate) default_exports: &'static [&'static str],
    /// Names of several words that libraries' members have, between blanks. A call of any other such
    /// name is taken for the snapshot's own member, if it has just one.
    pub(crate) library_members: &'static str,
    /// The methods that run when a type is called, besides one named as the type is.
    pub(crate) constructors: &'static [&'static str],
    /// A call of one of these words is a call of the type that its `@object` is or has.
    pub(crate) constructing: &'static [&'static str],
    /// A call of this word stands for the name of the method around it.
    pub(crate) same_method: Option<&'static str>,
    /// Library types that say nothing of a value's members.
    pub(crate) opaque: &'static [&'static str],
    /// Library generics that have their argument's members.
    pub(crate) pointers: &'static [&'static str],
    /// Methods of library generics that give their argument.
    pub(crate) unwrapping: &'static [&'static str],
    /// Library methods whose result can stand for their receiver.
    pub(crate) preserving: &'static [&'static str],
}

/// Which top-level definitions are in scope without an import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    File,
    /// Those of the same package in the same folder.
    Folder,
    /// Those of the same declared package or namespace.
    Package,
    /// All that are not private to another file.
    Everywhere,
}

impl NameRules {
    pub(crate) const PLAIN: Self = Self {
        family: "",
        reach: Reach::Everywhere,
        hoists: false,
        implicit_this: false,
        overloads: false,
        conversions: &[],
        structural: false,
        dynamic: false,
        module_paths: None,
        marked_macros: false,
        declares_outside: true,
        hidden_receivers: false,
        narrows: false,
        capitalised_methods: false,
        bare_modules: false,
        wrapped_modules: false,
        files_are_types: false,
        constants_alias: false,
        supertypes_inject: false,
        scripts_share_names: false,
        separator: "",
        headers: &[],
        default_exports: &[],
        library_members: "",
        constructors: &[],
        constructing: &[],
        same_method: None,
        opaque: &[],
        pointers: &[],
        unwrapping: &[],
        preserving: &[],
    };

    /// How the module `inner` inside `module` is spelled.
    pub(crate) fn submodule(&self, module: &str, inner: &str) -> Option<String> {
        let separator = if module.ends_with(self.separator) { "" } else { self.separator };
        (!self.separator.is_empty()).then(|| format!("{module}{separator}{inner}"))
    }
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
        embedding: None,
        imports: None,
        is_private: |_| false,
        builtin_type: |_| None,
        selector: |_| None,
        names: NameRules::PLAIN,
        locate: |_| Vec::new(),
        import_clues: |site| vec![site.stem().to_owned()],
        may_be_library: |_| true,
        module_files: &[],
    };

    pub(crate) fn family(&self) -> &'static str {
        if self.names.family.is_empty() { self.name } else { self.names.family }
    }

    /// False for plain text and data formats.
    pub(crate) fn is_code(&self) -> bool {
        self.grammar.is_some()
    }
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
