//! Solidity.

use super::modules::{Candidate, ImportSite, join};
use super::scoping::FileModules;
use super::{Imported, Language, Node, Scoping, TypeRules};

pub(super) static SOLIDITY: Language = Language {
    name: "solidity",
    extensions: &["sol"],
    grammar: Some(tree_sitter_solidity::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    imports: Some(imports),
    scoping: Scoping::FileModules(FileModules::PLAIN),
    types: TypeRules {
        implicit_this: true,
        overloads: true,
        declares_outside: false,
        constructors: &["constructor"],
        ..TypeRules::PLAIN
    },
    prelude: "abi addmod assert block blockhash ecrecover gasleft keccak256 msg mulmod require revert \
        selfdestruct sha256 tx",
    locate,
    ..Language::PLAIN
};

/// `import "./A.sol";`, `import * as A from "./A.sol";` or `import {A, B as C} from "./A.sol";`
fn imports(statement: Node<'_>) -> Vec<Imported<'_>> {
    let Some(source) = statement.field("source") else { return Vec::new() };
    let module = source.text().trim_matches(['"', '\'']);
    let (mut imported, mut follows_as) = (Vec::<Imported<'_>>::new(), false);
    for child in statement.children() {
        if child.kind() == "identifier" {
            let alias = Some(child.text());
            match imported.last_mut() {
                Some(last) if follows_as => last.alias = alias,
                _ => {
                    let member = if follows_as { None } else { Some(child) };
                    imported.push(Imported { module: module.to_owned(), member, alias });
                }
            }
        }
        follows_as = child.text() == "as";
    }
    if imported.is_empty() {
        imported.push(Imported { module: module.to_owned(), member: None, alias: None });
    }
    imported
}

/// A remapping gives the first part of a path another folder.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    if site.module.starts_with('.') {
        return vec![Candidate::File(join(site.folder(), site.module))];
    }
    let endings = [Some(site.module), site.module.split_once('/').map(|(_, rest)| rest)];
    endings.into_iter().flatten().map(|ending| Candidate::FileEnding(ending.to_owned())).collect()
}
