//! Maps an import path to its folder, by go.mod and go.work.

use gomod_parser::{GoMod, Replacement};

use crate::lang::modules::{Candidate, ImportSite, Manifest, Manifests, join};

/// A go.mod, or a go.work, which has no path of its own.
struct Module {
    folder: String,
    path: Option<String>,
    required: Vec<String>,
    /// Module paths, each with the folder that stands in for it.
    replaced: Vec<(String, String)>,
    /// The folders of a workspace's modules.
    used: Vec<String>,
}

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let modules = site.manifests.parsed(parse);
    let mut above: Vec<_> = modules.iter().filter(|module| site.lies_in(&module.folder)).collect();
    // A workspace overrules its modules, and of those the nearest counts first.
    above.sort_by_key(|module| (module.path.is_some(), std::cmp::Reverse(module.folder.len())));

    let mut folders = Vec::new();
    for (path, folder) in above.iter().flat_map(|module| &module.replaced) {
        folders.extend(inside(path, site.module).map(|rest| join(folder, rest)));
    }
    let is_in_use = |module: &Module| {
        site.lies_in(&module.folder) || above.iter().any(|work| work.used.contains(&module.folder))
    };
    let mut providers: Vec<_> = modules
        .iter()
        .filter_map(|module| Some((inside(module.path.as_ref()?, site.module)?, module)))
        .collect();
    // A module that is required, and not put to use here, is built from its published copy.
    let is_required = |module: &Module| {
        above
            .iter()
            .any(|ours| module.path.as_ref().is_some_and(|path| ours.required.contains(path)))
    };
    providers.retain(|(_, module)| is_in_use(module) || !is_required(module));
    providers.sort_by_key(|(rest, module)| (rest.len(), !is_in_use(module)));
    folders.extend(providers.iter().map(|(rest, module)| join(&module.folder, rest)));
    let vendored = format!("vendor/{}", site.module);
    folders.extend(above.iter().map(|module| join(&module.folder, &vendored)));
    if above.is_empty() {
        // With no go.mod in sight, the root may be any part of the import path.
        let tails = site.module.match_indices('/').map(|(slash, _)| &site.module[slash + 1..]);
        folders.extend(tails.map(str::to_owned));
    }
    folders.into_iter().map(Candidate::Folder).collect()
}

/// The standard library's paths start without a host name.
pub(super) fn is_library(site: &ImportSite<'_>) -> bool {
    let modules = site.manifests.parsed(parse);
    let is_ours = |module: &Module| {
        module.path.as_ref().is_some_and(|path| inside(path, site.module).is_some())
    };
    let requires = |module: &Module| {
        site.lies_in(&module.folder)
            && module.required.iter().any(|path| inside(path, site.module).is_some())
    };
    let is_standard = !site.module.split('/').next().unwrap_or_default().contains('.');
    !modules.iter().any(is_ours) && (is_standard || modules.iter().any(requires))
}

/// The rest of an import path after this module's path.
pub(super) fn inside<'a>(module: &str, import: &'a str) -> Option<&'a str> {
    // The standard library's packages go without their module's name.
    if module == "std" {
        return Some(import);
    }
    import.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn parse(manifests: &Manifests) -> Vec<Module> {
    manifests.files.iter().filter_map(module).collect()
}

fn module(file: &Manifest) -> Option<Module> {
    let is_workspace = file.path.ends_with("go.work");
    // The parser allows no line of blanks alone, and wants the last line ended.
    let text: String = file.text.lines().flat_map(|line| [line.trim(), "\n"]).collect();
    let parsed: GoMod = if is_workspace {
        as_go_mod(&text).parse().ok()?
    } else {
        // A file with a faulty or a newer directive still tells its module's path.
        let declaration = text.lines().find(|line| line.starts_with("module"));
        text.parse().or_else(|_| format!("{}\n", declaration.unwrap_or_default()).parse()).ok()?
    };
    let folder = file.folder();
    let replaced = parsed.replace.into_iter().filter_map(|rule| match rule.replacement {
        Replacement::FilePath(path) => Some((rule.module_path, join(folder, &path))),
        Replacement::Module(_) => None,
    });
    let used = if is_workspace {
        parsed.ignore.iter().map(|path| join(folder, path)).collect()
    } else {
        Vec::new()
    };
    Some(Module {
        folder: folder.to_owned(),
        required: parsed.require.into_iter().map(|needed| needed.module.module_path).collect(),
        replaced: replaced.collect(),
        used,
        path: (!is_workspace).then(|| parsed.module.trim_matches('"').to_owned()),
    })
}

/// A go.work has the syntax of a go.mod, whose `ignore` lists folders as its own `use` does.
fn as_go_mod(workspace: &str) -> String {
    let mut text = "module workspace\n".to_owned();
    for line in workspace.lines() {
        match line.strip_prefix("use") {
            Some(folders) => text.extend(["ignore", folders, "\n"]),
            None => text.extend([line, "\n"]),
        }
    }
    text
}
