//! Reads project files: which projects a file can see, and what they import into it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::modules::{ImportSite, Manifest, Manifests, Project, folder_of, join};

/// The project of the nearest folder that has one.
pub(super) fn of_file(site: &ImportSite<'_>) -> Option<Project> {
    let projects = site.manifests.parsed(parse);
    site.folders_above().find_map(|folder| projects.get(folder)).cloned()
}

fn parse(manifests: &Manifests) -> BTreeMap<String, Project> {
    let (own_files, shared_files): (Vec<_>, Vec<_>) =
        manifests.files.iter().partition(|file| file.path.ends_with(".csproj"));
    let mut projects = BTreeMap::new();
    for file in own_files {
        let folder = file.folder().to_owned();
        let is_above = |shared: &&&Manifest| {
            shared.folder().is_empty() || file.path.starts_with(&format!("{}/", shared.folder()))
        };
        let project = projects.entry(folder.clone()).or_insert(Project {
            folder,
            references: Vec::new(),
            imports: Vec::new(),
        });
        for source in shared_files.iter().filter(is_above).chain([&file]) {
            project.imports.extend(items(source, "Using").map(str::to_owned));
            for path in items(source, "ProjectReference") {
                let path = join(&project.folder, &path.replace('\\', "/"));
                project.references.push(folder_of(&path).to_owned());
            }
        }
    }
    let direct = projects.clone();
    for project in projects.values_mut() {
        let mut done = 0;
        while let Some(folder) = project.references.get(done) {
            let further = direct.get(folder).map_or(&[][..], |other| &other.references);
            for reference in further {
                if !project.references.contains(reference) {
                    project.references.push(reference.clone());
                }
            }
            done += 1;
        }
    }
    projects
}

/// The `Include` of each element of this name.
fn items<'a>(file: &'a Manifest, element: &'a str) -> impl Iterator<Item = &'a str> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u:<(\w+)\s+Include\s*=\s*)"([^"]*)""#).expect("the pattern is valid")
    });
    let all = ITEM.captures_iter(&file.text).map(|item| item.extract().1);
    all.filter(move |[name, _]| *name == element).map(|[_, included]| included)
}
