//! Lays out each project under its manifest: entry points, routes, screens and models.

use std::collections::BTreeMap;
use std::fmt::Write;

use bstr::{BString, ByteSlice};

use crate::query::map::{Marked, Project, Projects};
use crate::query::routes::Route;
use crate::render::Budget;
use crate::render::text::{counted, harmless};
use crate::source::{display_path, folder};

/// No list is longer, however much room there is.
const MOST_ITEMS: usize = 24;
const MOST_OTHERS: usize = 6;
const MOST_ENTRIES: usize = 2;
/// Definitions are found by name, so a longer path to them is not worth its tokens.
const LONGEST_PLACE: usize = 56;

/// Empty when there is nothing to say, or no room to say it.
pub(super) fn fitted(projects: &Projects, budget: Budget) -> String {
    let fitted = budget.largest(MOST_ITEMS, |items| layout(projects, items));
    fitted.map(|(_, text)| text).unwrap_or_default()
}

/// With about this many items in each list, and three times as many projects.
fn layout(projects: &Projects, items: usize) -> String {
    let mut text = String::new();
    let telling = projects.all.iter().take_while(|project| project.interest() > 0).count();
    let shown = telling.min(3 * items);
    for project in &projects.all[..shown] {
        push_project(&mut text, project, items);
    }
    let others: Vec<_> =
        projects.all[shown..].iter().filter_map(|project| project.manifests.first()).collect();
    if items > 0 && !others.is_empty() {
        let noun = if shown == 0 { "project" } else { "other project" };
        let _ = writeln!(
            text,
            "{}: {}",
            counted(others.len(), noun),
            listed(&others, MOST_OTHERS.min(items), |path| shown_path(path))
        );
    }
    text
}

fn push_project(text: &mut String, project: &Project, items: usize) {
    let manifests: Vec<_> = project.manifests.iter().map(shown_path).collect();
    text.push_str(if manifests.is_empty() { "in no project" } else { "project " });
    text.push_str(&manifests.join(", "));
    if !project.entries.is_empty() {
        let _ = write!(
            text,
            "; starts at {}",
            listed(&project.entries, MOST_ENTRIES.min(items), shown_path)
        );
    }
    text.push('\n');
    if !project.routes.is_empty() {
        let count = counted(project.routes.len(), "route");
        let _ = writeln!(text, " {count}: {}", harmless(&routes(&project.routes, items)));
    }
    for (noun, all) in [("screen", &project.screens), ("model", &project.models)] {
        if !all.is_empty() {
            let names = listed(all, items, |marked| harmless(&marked.name).into_owned());
            let _ = writeln!(text, " {}{}: {names}", counted(all.len(), noun), place(all));
        }
    }
}

fn shown_path(path: &BString) -> String {
    display_path(path.as_ref()).into_owned()
}

fn listed<T>(all: &[T], most: usize, show: impl Fn(&T) -> String) -> String {
    let shown: Vec<_> = all.iter().take(most).map(show).collect();
    shown.join(", ") + if all.len() > most { ", …" } else { "" }
}

/// ` in app/models/`, if they all lie in one file or below one folder.
fn place(all: &[Marked]) -> String {
    let first = all[0].path.as_bytes();
    let holds_all = |place: &&[u8]| {
        let is_in =
            |marked: &Marked| matches!(marked.path.strip_prefix(*place), Some([] | [b'/', ..]));
        all.iter().all(is_in)
    };
    let mut places = std::iter::successors(Some(first), |path| {
        Some(folder(path)).filter(|above| !above.is_empty())
    });
    match places.find(holds_all).filter(|place| place.len() <= LONGEST_PLACE) {
        Some(place) => format!(
            " in {}{}",
            display_path(place.as_bstr()),
            if place == first { "" } else { "/" }
        ),
        None => String::new(),
    }
}

/// The routes in about this many groups by the start of their paths. Each group shows its shortest
/// route, and counts the others: `GET|POST /api/teams +11`.
fn routes(all: &[Route], most: usize) -> String {
    let mut groups = vec![all.iter().collect::<Vec<_>>()];
    let mut settled = Vec::new();
    while let Some(largest) = (0..groups.len()).max_by_key(|place| groups[*place].len()) {
        let group = groups.remove(largest);
        let parts = split(&group);
        let count = settled.len() + groups.len();
        // `/api` must not hide most of the routes while single pages take the room.
        let hides_groups = 2 * group.len() > all.len() && 2 * parts.len() <= group.len();
        if parts.len() > 1 && (count == 0 || hides_groups || count + parts.len() <= most) {
            groups.extend(parts);
        } else {
            settled.push(group);
        }
    }
    settled.sort_by_key(|group| (std::cmp::Reverse(group.len()), &group[0].path));
    listed(&settled, most, |group| {
        let paths = group.iter().map(|route| route.path.as_str());
        let shortest =
            paths.min_by_key(|path| (path.matches('/').count(), path.len())).unwrap_or_default();
        let mut methods: Vec<_> = group
            .iter()
            .filter(|route| route.path == shortest)
            .map(|route| route.method.as_str())
            .collect();
        let others = group.len() - methods.len();
        methods.sort_unstable_by_key(|method| (*method != "GET", *method));
        methods.dedup();
        let more = if others > 0 { format!(" +{others}") } else { String::new() };
        format!("{} {shortest}{more}", methods.join("|"))
    })
}

/// Parts a group by the first segment in which its paths differ.
fn split<'a>(group: &[&'a Route]) -> Vec<Vec<&'a Route>> {
    let agreeing = |route: &&Route| {
        route
            .path
            .split('/')
            .zip(group[0].path.split('/'))
            .take_while(|(one, other)| one == other)
            .count()
    };
    let shared = group.iter().map(agreeing).min().unwrap_or(0);
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for route in group {
        parts.entry(route.path.split('/').nth(shared)).or_default().push(*route);
    }
    parts.into_values().collect()
}
