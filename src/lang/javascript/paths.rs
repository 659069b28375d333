//! Maps a module specifier to its file: relative paths, tsconfig's `paths` and `baseUrl`, and the
//! workspace's own packages.

use serde_json::Value;

use crate::lang::modules::{Candidate, ImportSite, ModuleFile, join};

const EXTENSIONS: [&str; 11] =
    ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "vue", "svelte"];

pub(super) fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let mut stems = Vec::new();
    if site.module.starts_with('.') {
        stems.push(join(site.folder(), site.module));
    } else {
        let configs = site
            .module_files_above()
            .into_iter()
            .filter(|file| !file.path.ends_with("package.json"));
        stems.extend(configs.flat_map(|config| through_config(config, site.module)));
        stems.extend(site.module_files.iter().flat_map(|file| through_package(file, site.module)));
    }
    stems.iter().flat_map(|stem| spellings(stem)).map(Candidate::File).collect()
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
    let mut found = Vec::new();
    for (pattern, targets) in options["paths"].as_object().into_iter().flatten() {
        let starred = match pattern.split_once('*') {
            Some((before, after)) => {
                module.strip_prefix(before).and_then(|rest| rest.strip_suffix(after))
            }
            None => (pattern == module).then_some(""),
        };
        let targets = targets.as_array().into_iter().flatten().filter_map(Value::as_str);
        found.extend(targets.filter_map(|target| {
            Some((starred?.len(), join(&base, &target.replace('*', starred?))))
        }));
    }
    found.sort_by_key(|(starred, _)| *starred);
    found.into_iter().map(|(_, stem)| stem).chain(base_url.map(|_| join(&base, module))).collect()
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
