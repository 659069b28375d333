//! Reads the snapshot's package.json files: their names, and what they depend on.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::lang::modules::{ImportSite, Manifests};

const DEPENDENCY_TABLES: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Default)]
pub(super) struct Packages {
    by_folder: BTreeMap<String, Value>,
    /// The folder of each name.
    folders: BTreeMap<String, String>,
}

impl Packages {
    pub(super) fn parse(manifests: &Manifests) -> Self {
        let mut packages = Self::default();
        for file in &manifests.files {
            let manifest = parse_json(&file.text);
            if let Some(name) = manifest["name"].as_str() {
                let folder = packages.folders.entry(name.to_owned());
                let folder = folder.or_insert_with(|| file.folder().to_owned());
                // A copy in a fixture or a build folder lies deeper than the package itself.
                if file.folder().len() < folder.len() {
                    file.folder().clone_into(folder);
                }
            }
            packages.by_folder.insert(file.folder().to_owned(), manifest);
        }
        packages
    }

    /// The folder and the manifest of each package around the importing file, nearest first.
    pub(super) fn above<'a>(
        &'a self,
        site: &'a ImportSite<'_>,
    ) -> impl Iterator<Item = (&'a str, &'a Value)> {
        site.folders_above().filter_map(|folder| Some((folder, self.by_folder.get(folder)?)))
    }

    /// The folder of the snapshot's package that a specifier starts with, and the rest of it.
    pub(super) fn find<'a>(&self, specifier: &'a str) -> Option<(&str, &'a str)> {
        let name = package_name(specifier);
        Some((self.folders.get(name)?, &specifier[name.len()..]))
    }

    pub(super) fn manifest(&self, folder: &str) -> Option<&Value> {
        self.by_folder.get(folder)
    }

    /// The version that the packages around the importing file ask for.
    pub(super) fn declared_version<'a>(&'a self, site: &'a ImportSite<'_>) -> Option<&'a str> {
        let tables = self.above(site).flat_map(|(_, manifest)| {
            DEPENDENCY_TABLES.map(|table| &manifest[table][package_name(site.module)])
        });
        tables.filter_map(Value::as_str).next()
    }
}

/// `@shop/cart` of `@shop/cart/totals`.
pub(super) fn package_name(specifier: &str) -> &str {
    let slashes_in_name = if specifier.starts_with('@') { 1 } else { 0 };
    let end = specifier.match_indices('/').nth(slashes_in_name);
    end.map_or(specifier, |(slash, _)| &specifier[..slash])
}

/// Comments are allowed. What is no JSON object counts as an empty one.
pub(super) fn parse_json(text: &str) -> Value {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    let value = parsed.ok().and_then(|parsed| parsed.value).map(Value::from);
    value.filter(Value::is_object).unwrap_or_else(|| Value::Object(Default::default()))
}
