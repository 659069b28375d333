//! Maps a module specifier to its file: relative paths, tsconfig's `paths` and `baseUrl`,
//! package.json's `imports`, the workspace's own packages, and the aliases that bundlers have by custom.

use serde_json::Value;

use crate::lang::modules::{Candidate, ImportSite, ModuleFile, folder_of, join};

const EXTENSIONS: [&str; 11] =
    ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "vue", "svelte"];

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let mut stems = Vec::new();
    if site.module.starts_with('.') {
        let path = join(site.folder(), site.module);
        let manifest = join(&path, "package.json");
        let manifest = site.module_files.iter().find(|file| file.path == manifest);
        let main = manifest.and_then(|file| Some(join(&path, parse(file)["main"].as_str()?)));
        stems.extend([path].into_iter().chain(main));
    } else {
        let configs = site
            .module_files_above()
            .into_iter()
            .filter(|file| !file.path.ends_with("package.json"));
        stems.extend(configs.flat_map(|config| through_config(config, site.module)));
        stems.extend(site.module_files.iter().flat_map(|file| through_package(file, site.module)));
        stems.extend(through_imports(site).into_iter().chain(by_custom(site)));
    }
    stems.iter().flat_map(|stem| spellings(stem)).map(Candidate::File).collect()
}

/// An index file goes by its folder, and a package's entry by dots alone or by the package's name.
pub(super) fn import_clues(site: &ImportSite<'_>) -> Vec<String> {
    let stem = site.stem();
    let manifest = own_manifest(site).map(parse).unwrap_or_default();
    let mut clues = vec![stem];
    if stem == "index" || manifest["main"].as_str().is_some_and(|main| main.contains(stem)) {
        clues.extend(Some(site.folder_name()).filter(|it| !it.is_empty()).into_iter().chain(manifest["name"].as_str()));
        clues.extend([".'", ".\"", "./'", "./\""]);
    }
    let aliases = manifest["imports"].as_object().into_iter().flatten();
    let exact = aliases.filter(|(_, target)| target.to_string().contains(stem));
    clues.extend(exact.map(|(alias, _)| alias.as_str()));
    clues.into_iter().map(str::to_owned).collect()
}

/// Whether it can be the name of a package on npm, or starts with a scheme as `node:fs` does.
pub(super) fn may_be_library(module: &str) -> bool {
    let starts_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphanumeric());
    match module.strip_prefix('@') {
        Some(scoped) => starts_name(scoped) && scoped.contains('/'),
        None => starts_name(module),
    }
}

fn own_manifest<'a>(site: &'a ImportSite<'_>) -> Option<&'a ModuleFile> {
    site.module_files_above().into_iter().find(|file| file.path.ends_with("package.json"))
}

fn through_imports(site: &ImportSite<'_>) -> Vec<String> {
    let manifest = site.module.starts_with('#').then(|| own_manifest(site)).flatten();
    manifest.map_or(Vec::new(), |it| mapped(&parse(it)["imports"], it.folder(), site.module))
}

/// These aliases are set in a bundler's script or a generated file, neither of which is read.
fn by_custom(site: &ImportSite<'_>) -> Vec<String> {
    let (alias, rest) = site.module.split_once('/').unwrap_or((site.module, ""));
    let roots: &[&str] = match alias {
        "$lib" => &["src/lib"],
        "@" | "~" => &["src", "app", ""],
        _ => return Vec::new(),
    };
    let package = own_manifest(site).map_or("", ModuleFile::folder);
    let above = std::iter::successors(Some(site.folder()), |it| {
        (it.len() > package.len()).then(|| folder_of(it))
    });
    let bases = above.flat_map(|folder| {
        let fitting = roots.iter().filter(move |root| !root.is_empty() || folder == package);
        fitting.map(move |root| join(folder, root))
    });
    bases.map(|base| join(&base, rest)).collect()
}

/// TypeScript has its sources imported by the names of their compiled files.
fn spellings(path: &str) -> Vec<String> {
    let written = path.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension));
    let stems = [written.map_or(path, |(stem, _)| stem).to_owned(), join(path, "index")];
    let guessed =
        stems.iter().flat_map(|stem| EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
    written.map(|_| path.to_owned()).into_iter().chain(guessed).collect()
}

fn parse(file: &ModuleFile) -> Value {
    let parsed = jsonc_parser::parse_to_ast(&file.text, &Default::default(), &Default::default());
    parsed.ok().and_then(|it| it.value).map(Value::from).unwrap_or_default()
}

fn through_config(config: &ModuleFile, module: &str) -> Vec<String> {
    let options = &parse(config)["compilerOptions"];
    let base_url = options["baseUrl"].as_str();
    let base = join(config.folder(), base_url.unwrap_or("."));
    let mut found = mapped(&options["paths"], &base, module);
    found.extend(base_url.map(|_| join(&base, module)));
    found
}

/// Where a table of patterns with a `*` sends a module, by the closest pattern first.
fn mapped(table: &Value, base: &str, module: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (pattern, targets) in table.as_object().into_iter().flatten() {
        let starred = match pattern.split_once('*') {
            Some((before, after)) => {
                module.strip_prefix(before).and_then(|rest| rest.strip_suffix(after))
            }
            None => (pattern == module).then_some(""),
        };
        found.extend(strings(targets).into_iter().filter_map(|target| {
            Some((starred?.len(), join(base, &target.replace('*', starred?))))
        }));
    }
    found.sort_by_key(|(starred, _)| *starred);
    found.into_iter().map(|(_, stem)| stem).collect()
}

/// A target, a list of them, or one for each condition.
fn strings(targets: &Value) -> Vec<&str> {
    match targets {
        Value::Array(all) => all.iter().flat_map(strings).collect(),
        Value::Object(all) => all.values().flat_map(strings).collect(),
        _ => targets.as_str().into_iter().collect(),
    }
}

fn through_package(file: &ModuleFile, module: &str) -> Vec<String> {
    let parts = if module.starts_with('@') { 2 } else { 1 };
    let name = module.split('/').take(parts).collect::<Vec<_>>().join("/");
    // Every package that depends on it has the name too, but only the package itself has it early.
    let head = &file.text[..file.text.floor_char_boundary(400)];
    if !file.path.ends_with("package.json") || !head.contains(&format!("\"{name}\"")) {
        return Vec::new();
    }
    let manifest = parse(file);
    if manifest["name"] != name {
        return Vec::new();
    }
    let rest = &module[name.len()..];
    let main = manifest["main"].as_str().filter(|_| rest.is_empty());
    [Some(&*format!("src/{rest}")), main, Some(rest)]
        .into_iter()
        .flatten()
        .map(|it| join(file.folder(), it))
        .collect()
}
