//! The routes of Next.js and SvelteKit, which are where their files lie.

use super::packages::parse_json;
use crate::lang::frameworks::{ANY, FileRoute, Serves};
use crate::lang::modules::FileTree;

const PAGE: Serves = Serves::Whole("GET");

pub(in crate::lang) fn route_at(path: &str, tree: &dyn FileTree) -> Option<FileRoute> {
    let (folder, name) = path.rsplit_once('/')?;
    let (stem, extension) = name.rsplit_once('.')?;
    let (top, serves) = match stem.split('@').next()? {
        "+server" => ("routes", Serves::Exports),
        "+page" if extension == "svelte" => ("routes", PAGE),
        "+page.server" => ("routes", Serves::Export { name: "actions", method: "POST" }),
        "route" => ("app", Serves::Exports),
        "page" => ("app", PAGE),
        _ => return in_pages(folder, stem, tree),
    };
    let Some((project, below)) = split_at_folder(folder, top) else {
        return in_pages(folder, stem, tree);
    };
    // Next.js keeps `_private` folders out of its routes, and `(.)photo` borrows another's path.
    let is_hidden = |part: &&str| part.starts_with('_') || part.starts_with("(.");
    let is_served = top == "routes" || is_next(&project, tree) && !below.iter().any(is_hidden);
    is_served.then(|| FileRoute { path: url(&below), serves })
}

/// Next.js's older router, in which every file below `pages` is a route.
fn in_pages(folder: &str, stem: &str, tree: &dyn FileTree) -> Option<FileRoute> {
    let (project, mut below) = split_at_folder(folder, "pages")?;
    if stem.starts_with('_') || stem.ends_with(".d") || !is_next(&project, tree) {
        return None;
    }
    let serves = if below.first() == Some(&"api") { Serves::Whole(ANY) } else { PAGE };
    below.extend(Some(stem).filter(|stem| *stem != "index"));
    Some(FileRoute { path: url(&below), serves })
}

/// The project above the first folder of this name, ending in a slash, and the folders below it.
fn split_at_folder<'a>(folder: &'a str, top: &str) -> Option<(String, Vec<&'a str>)> {
    if !folder.contains(top) {
        return None;
    }
    let parts: Vec<_> = folder.split('/').collect();
    // A project that is itself called `app` has its routes in `app/src/app`.
    let in_source = parts.windows(2).position(|pair| pair == ["src", top]).map(|place| place + 1);
    let place = in_source.or_else(|| parts.iter().position(|part| *part == top))?;
    let project = if in_source.is_some() { &parts[..place - 1] } else { &parts[..place] };
    Some((project.iter().map(|part| format!("{part}/")).collect(), parts[place + 1..].to_vec()))
}

fn is_next(project: &str, tree: &dyn FileTree) -> bool {
    let signs = [
        "next.config.js",
        "next.config.mjs",
        "next.config.ts",
        "next.config.cjs",
        "next-env.d.ts",
        "app/layout.tsx",
        "app/layout.js",
        "src/app/layout.tsx",
        "src/app/layout.js",
    ];
    let depends_on_next =
        |manifest: String| parse_json(&manifest)["dependencies"]["next"].is_string();
    signs.iter().any(|sign| tree.is_file(&format!("{project}{sign}")))
        || tree.read(&format!("{project}package.json")).is_some_and(depends_on_next)
}

/// A `(group)` and a `@slot` add nothing to the path.
fn url(folders: &[&str]) -> String {
    let shown = folders.iter().filter(|folder| !folder.starts_with(['(', '@']));
    format!("/{}", shown.copied().collect::<Vec<_>>().join("/"))
}
