//! The kinds of things that a language's rules can report, and the conventional names that queries
//! look for in any language.

/// What a definition is. The names are part of the JSON contract, and the order of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    Type,
    Module,
    Field,
    Constant,
    Variable,
    Macro,
    Section,
    Key,
    Route,
}

impl Kind {
    pub(crate) const ALL: [(Self, &'static str); 16] = [
        (Self::Function, "function"),
        (Self::Method, "method"),
        (Self::Class, "class"),
        (Self::Struct, "struct"),
        (Self::Enum, "enum"),
        (Self::Interface, "interface"),
        (Self::Trait, "trait"),
        (Self::Type, "type"),
        (Self::Module, "module"),
        (Self::Field, "field"),
        (Self::Constant, "constant"),
        (Self::Variable, "variable"),
        (Self::Macro, "macro"),
        (Self::Section, "section"),
        (Self::Key, "key"),
        (Self::Route, "route"),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub(crate) fn is_type(self) -> bool {
        use Kind::*;
        matches!(self, Class | Struct | Enum | Interface | Trait | Type)
    }

    /// A heading or key, as opposed to code.
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Section | Self::Key)
    }
}

/// A heading or key that a data format's scanner found. Scanners list them in source order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct OutlineEntry {
    pub(crate) name: String,
    /// What qualifies its name and is no entry, such as a table's schema.
    pub(crate) owner: Option<String>,
    pub(crate) kind: Kind,
    /// The index of the entry around it.
    pub(crate) parent: Option<usize>,
    /// All of it, with the comments above it.
    pub(crate) span: crate::span::Span,
    /// The heading, or the key with a short value.
    pub(crate) signature: crate::span::Span,
}

/// What a data format's scanner found.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    pub(crate) entries: Vec<OutlineEntry>,
    pub(crate) comments: Vec<crate::span::Span>,
}

/// How a Rust path names the root of its own crate, as in `crate::cart::Cart`.
pub(crate) const OWN_ROOT_MODULE: &str = "crate";

/// Parts of paths whose `main` is not the project's: a Cargo build script's, or an example's.
pub(crate) const AUXILIARY_PROGRAM_PATHS: [&str; 2] = ["/build.rs", "/examples/"];

/// File stems that say nothing, so that the file goes by its folder's name, as `cart/mod.rs` does.
pub(crate) const GENERIC_FILE_STEMS: [&str; 7] =
    ["mod", "index", "__init__", "lib", "main", "test", "tests"];

/// What a constructor is called by convention, as in `Regex::new` or `Cart.new`.
pub(crate) const CONSTRUCTOR_NAME: &str = "new";

/// Whether a method calls its own object by this name, as in `self.total` or `this.total`.
pub(crate) fn is_own_receiver(name: &str) -> bool {
    matches!(name, "self" | "this")
}
