//! Scala 2 and 3.

use super::scoping::Packages;
use super::{Imported, Language, Node, Scoping, TypeRules};

pub(super) static SCALA: Language = Language {
    name: "scala",
    extensions: &["scala", "sc", "sbt", "mill"],
    interpreters: &["scala", "scala-cli"],
    grammar: Some(tree_sitter_scala::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    imports: Some(imports),
    family: "jvm",
    scoping: Scoping::Packages(Packages { sees_outer_packages: true, ..Packages::PLAIN }),
    types: TypeRules {
        implicit_this: true,
        hidden_receivers: true,
        overloads: true,
        constructors: &["apply", "this"],
        unwrapping: &["get", "getOrElse", "head", "last"],
        preserving: &["filter", "filterNot", "sorted", "sortBy", "toList", "toSeq", "tail", "copy"],
        given_members: "copy equals hashCode toString",
        ..TypeRules::PLAIN
    },
    prelude: "Array List Map Nil None Option Seq Set Some System Vector java scala",
    locate: |site| super::modules::by_package_folders(site, "scala"),
    ..Language::PLAIN
};

/// `import a.b.C, a.d.{E => F, G}, a.h._`: the grammar lists all of the parts side by side.
fn imports(import: Node<'_>) -> Vec<Imported<'_>> {
    let parts: Vec<_> =
        import.children().skip(1).filter(|part| part.is_named() || part.text() == ",").collect();
    let mut found = Vec::new();
    for (last, path) in parts.split(|part| part.text() == ",").filter_map(<[_]>::split_last) {
        let module = path.iter().map(|part| part.text()).collect::<Vec<_>>().join(".");
        if module.is_empty() {
            continue;
        }
        let selectors = match last.kind() {
            "namespace_selectors" => last.named_children().collect(),
            _ => vec![*last],
        };
        for selector in selectors {
            let member = (selector.kind() != "namespace_wildcard")
                .then(|| selector.field("name").unwrap_or(selector));
            let alias = selector.field("alias").or(member).map(Node::text);
            found.push(Imported { module: module.clone(), member, alias });
        }
    }
    found
}
