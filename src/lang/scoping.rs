//! The ways in which languages bring names into scope. A language picks one, with its options.
//! `query::resolve::scoping` holds the strategy for each.

#[derive(Clone, Copy)]
pub(crate) enum Scoping {
    Includes(Includes),
    ModuleTree(ModuleTree),
    Packages(Packages),
    Folder(Folder),
    FileModules(FileModules),
    Global(Global),
    Addresses(Addresses),
}

/// Files include one another's text, and a linker joins the rest, as in C.
#[derive(Clone, Copy)]
pub(crate) struct Includes {
    /// The extensions of files that others include, private definitions and all.
    pub(crate) headers: &'static [&'static str],
    /// Types and namespaces are scopes, so a top-level name may follow a qualifier.
    pub(crate) has_namespaces: bool,
}

/// Modules nest, files are members of their parent module, and none sees into another unasked, as in
/// Rust. The fields are the words that start a path.
#[derive(Clone, Copy)]
pub(crate) struct ModuleTree {
    pub(crate) root: &'static str,
    pub(crate) here: &'static str,
    pub(crate) parent: &'static str,
}

/// Each file declares its package or namespace, wherever it lies, as in Java.
#[derive(Clone, Copy)]
pub(crate) struct Packages {
    /// `a.b` sees what `a` defines.
    pub(crate) sees_outer_packages: bool,
    /// The word that makes an import hold in its whole project, as in `global using`.
    pub(crate) project_import: Option<&'static str>,
    /// The ending of the class that holds a file's top-level functions, as in `CartKt.total()`.
    pub(crate) file_class_ending: Option<&'static str>,
}

/// The files of one folder share their names, as in Go.
#[derive(Clone, Copy)]
pub(crate) struct Folder;

/// Each file is a module, and sees only what it imports, as in Python.
#[derive(Clone, Copy)]
pub(crate) struct FileModules {
    /// A module can be named without an import, also after the name of its library.
    pub(crate) needs_no_import: bool,
    /// A file is a type too, and its functions are that type's methods.
    pub(crate) files_are_types: bool,
    /// A file with no imports may use what any other defines.
    pub(crate) scripts_share_names: bool,
}

/// Every file sees every other's top-level definitions, as in Ruby.
#[derive(Clone, Copy)]
pub(crate) struct Global {
    /// A module has a dotted name that finds it in whatever file, and what it uses may bring any
    /// name into scope.
    pub(crate) has_named_modules: bool,
}

/// A definition goes by its owner and name together, in all files of its folder, as in Terraform.
#[derive(Clone, Copy)]
pub(crate) struct Addresses;

impl Scoping {
    pub(crate) const GLOBAL: Self = Self::Global(Global { has_named_modules: false });
}

impl Packages {
    pub(crate) const PLAIN: Self =
        Self { sees_outer_packages: false, project_import: None, file_class_ending: None };
}

impl FileModules {
    pub(crate) const PLAIN: Self =
        Self { needs_no_import: false, files_are_types: false, scripts_share_names: false };
}
