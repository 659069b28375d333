//! Lays out the calls that leave the snapshot, by package.

use std::fmt::Write;

use super::lines::commonest;
use crate::query::trace::{Group, PackageCalls};
use crate::render::text::harmless;

/// The most names that one list has, and the most packages that are named.
const MOST_NAMES: usize = 24;
const MOST_PACKAGES: usize = 12;

/// A line for what has no source to read, then one with a target for each installed package.
pub(super) fn lines(group: &Group) -> String {
    let packages = &group.packages[..group.packages.len().min(MOST_PACKAGES)];
    let has_package = |name: &str| {
        packages.iter().flat_map(|calls| &calls.names).any(|(spelled, _)| spelled == name)
    };
    let rest = group.external.iter().filter(|(name, _)| !has_package(name));
    let rest = listed(rest.map(|(name, count)| (name.as_str(), *count)));
    let mut parts = Vec::from_iter(Some(rest).filter(|rest| !rest.is_empty()));
    let mut installed = String::new();
    for PackageCalls { package, names } in packages {
        let (name, own_names) =
            (harmless(&package.name), listed(names.iter().map(|(_, own)| (own.as_str(), 1))));
        match package.source.as_ref().zip(names.first()) {
            Some((source, (_, first))) => {
                let target = format!("{source}#{first}");
                let _ = writeln!(installed, "in {name}: {own_names}; read {}", harmless(&target));
            }
            None => parts.push(format!("{name}: {own_names}")),
        }
    }
    if parts.is_empty() {
        installed
    } else {
        format!("external: {}\n{installed}", parts.join("; "))
    }
}

fn listed<'a>(names: impl Iterator<Item = (&'a str, usize)>) -> String {
    commonest(names, MOST_NAMES, |name, _| name.to_owned())
}
