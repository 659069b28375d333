//! Each file declares its package or namespace, wherever it lies: Java, Kotlin, Scala, C# and PHP.

use super::{NameUse, Strategy, is_top_level};
use crate::facts::{Form, Import};
use crate::lang::scoping::Packages;
use crate::query::resolve::Resolver;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::meaning::{
    IfEmpty, Meaning, Meanings, as_guesses, dotted, only_defined,
};
use crate::query::resolve::names::{have_one_full_name, package_at};
use crate::query::resolve::use_kind::UseKind;
use crate::query::target::Symbol;
use crate::source::FileId;

impl Strategy for Packages {
    fn bare_name(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let own = package_at(&used.file.facts, used.within);
        let in_packages_around = || {
            let mut found = self.around(&own).map(|package| in_package(resolver, package, used));
            found.find(|found| !found.is_empty()).unwrap_or_default()
        };
        resolver
            .in_scopes(used, used.scopes())
            .if_empty(|| resolver.declared_in(used.at_top()))
            .if_empty(in_packages_around)
            .if_empty(|| resolver.through_globs(used.at_top()))
            .if_empty(|| in_package(resolver, "", used))
            .if_empty(|| self.through_project_imports(resolver, used))
    }

    /// A value before a dot may be inherited from a library's type, or generated, and be of any type.
    fn unbound(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meaning {
        let facts = &used.file.facts;
        let starts_package = |path: &str| path.split(['.', '\\']).next() == Some(used.name);
        let imported = facts.imports.iter().map(|import| import.module);
        let is_known = facts.language.is_in_prelude(used.name)
            || imported.chain(facts.package).any(|path| starts_package(facts.name(path)));
        // Where classes are loaded by name as the code runs, one need not be in scope.
        let may_be_loaded = facts.language.types.dynamic
            && used.kind == UseKind::Type
            && !resolver.top_level_namesakes(used.name, used.file).is_empty();
        if may_be_loaded || (used.kind == UseKind::Value && !is_known) {
            return Meaning::Unresolved(used.name.into());
        }
        Meaning::external(used.name)
    }

    fn path_member(&self, resolver: &Resolver<'_>, path: &str, used: NameUse<'_>) -> Meanings {
        let (path, own) = (dotted(path), package_at(&used.file.facts, None));
        let mut packages = vec![path.clone()];
        packages.extend(self.around(&own).map(|outer| format!("{outer}.{path}")));
        if self.file_class_ending.is_some_and(|ending| path.ends_with(ending)) {
            packages.push(path.rsplit_once('.').map_or(&*own, |(package, _)| package).to_owned());
        }
        let mut found = packages.iter().map(|package| in_package(resolver, package, used));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn scope_member(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Option<Meanings> {
        let facts = &used.file.facts;
        let is_namespace = facts.definition(used.within?).form == Form::Namespace;
        is_namespace.then(|| in_package(resolver, &package_at(facts, used.within), used))
    }

    fn import_source(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        import: &Import,
    ) -> Meanings {
        package_or_type(resolver, file, file.facts.name(import.module))
    }

    fn may_see(&self, resolver: &Resolver<'_>, file: &ParsedFile, symbol: &Symbol) -> bool {
        // A member may be called through a base type from a project that cannot name its own.
        !is_top_level(symbol) || project_sees(resolver, file, symbol.file)
    }

    fn are_one_type(&self, resolver: &Resolver<'_>, one: &Symbol, other: &Symbol) -> bool {
        let project = |symbol: &Symbol| {
            let project = resolver.modules.project(symbol.file, symbol.facts.language)?;
            Some(project.folder.clone())
        };
        have_one_full_name(one, other) && project(one) == project(other)
    }
}

impl Packages {
    /// The packages whose names code in this one sees, innermost first.
    fn around<'a>(&self, package: &'a str) -> impl Iterator<Item = &'a str> {
        let sees_outer = self.sees_outer_packages;
        std::iter::successors(Some(package), move |inner| {
            if sees_outer { inner.rsplit_once('.').map(|(outer, _)| outer) } else { None }
        })
    }

    /// What the imports that hold in the file's whole project bind this name to.
    fn through_project_imports(&self, resolver: &Resolver<'_>, used: NameUse<'_>) -> Meanings {
        let Some(word) = self.project_import else { return Meanings::new() };
        let NameUse { file, name, kind, .. } = used;
        if resolver.files.namesakes(name, &file.facts).is_empty() {
            return Meanings::new();
        }
        let project = |id: FileId| resolver.modules.project(id, file.facts.language);
        let folder = |id: FileId| project(id).map(|project| project.folder.clone());
        let mut declaring = resolver.files.naming(word).to_vec();
        declaring.retain(|other| folder(*other) == folder(file.id));

        let mut paths = project(file.id).map_or(Vec::new(), |project| project.imports.clone());
        for ParsedFile { facts, .. } in resolver.files.all_parsed(&declaring) {
            let shared = facts.imports.iter().filter(|import| {
                import.alias.is_none() && import.member.is_some_and(|id| facts.name(id) == word)
            });
            paths.extend(shared.map(|import| facts.name(import.module).to_owned()));
        }
        let mut found = paths.iter().map(|path| {
            only_defined(resolver.members(&package_or_type(resolver, file, path), name, kind, file))
        });
        // A template or a build step may add imports that no source shows.
        found.find(|found| !found.is_empty()).unwrap_or_else(|| {
            let mut anywhere = resolver.top_level_namesakes(name, file);
            anywhere.retain(|symbol| {
                symbol.definition().kind.is_type() && project_sees(resolver, file, symbol.file)
            });
            as_guesses(Meaning::any_of(kind.pick(anywhere)))
        })
    }
}

/// What a full path names. A package has no definition, so it counts as external until a name in it
/// is found.
fn package_or_type(resolver: &Resolver<'_>, file: &ParsedFile, path: &str) -> Meanings {
    let path = dotted(path);
    let mut steps = path.split('.');
    let start = vec![Meaning::external(steps.next().unwrap_or_default())];
    resolver.along_path(start, steps, file)
}

/// The top-level definitions of a name in a package, as seen from the file that uses it.
fn in_package(resolver: &Resolver<'_>, package: &str, used: NameUse<'_>) -> Meanings {
    let is_inside = |symbol: &&Symbol| {
        let definition = symbol.definition();
        let is_extension_function = definition.parent.is_none() && definition.owner.is_some();
        (is_top_level(symbol) || (is_extension_function && used.kind != UseKind::Type))
            && package_at(&symbol.facts, definition.parent) == package
    };
    let namesakes = resolver.files.namesakes(used.name, &used.file.facts);
    let inside = used.kind.pick(namesakes.iter().filter(is_inside).cloned());
    let (seen, unseen): (Vec<_>, Vec<_>) =
        inside.into_iter().partition(|symbol| project_sees(resolver, used.file, symbol.file));
    // A project may link in a file from another's folder.
    Meaning::any_of(seen).if_empty(|| as_guesses(Meaning::any_of(unseen)))
}

/// Whether the other file is in this one's project, or in one that it refers to.
fn project_sees(resolver: &Resolver<'_>, file: &ParsedFile, other: FileId) -> bool {
    let project = |id| resolver.modules.project(id, file.facts.language);
    match (project(file.id), project(other)) {
        (Some(ours), Some(theirs)) => {
            ours.folder == theirs.folder || ours.references.contains(&theirs.folder)
        }
        _ => true,
    }
}
