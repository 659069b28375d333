//! Dart.

use super::modules::{Candidate, ImportSite, join};
use super::{Language, NameRules, Reach};

pub(super) static DART: Language = Language {
    name: "dart",
    extensions: &["dart"],
    interpreters: &["dart"],
    grammar: Some(tree_sitter_dart::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    is_private: |name| name.starts_with('_'),
    names: NameRules {
        reach: Reach::File,
        implicit_this: true,
        narrows: true,
        pointers: &["Future", "FutureOr"],
        unwrapping: &["first", "last", "single", "firstWhere", "removeLast"],
        preserving: &["where", "toList", "values", "reversed"],
        ..NameRules::PLAIN
    },
    locate,
    module_files: &["pubspec.yaml"],
    ..Language::PLAIN
};

/// `package:shop/cart.dart` is `lib/cart.dart` beside the pubspec that is named `shop`.
fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let Some((package, path)) = site.module.strip_prefix("package:").and_then(|it| it.split_once('/'))
    else {
        return vec![Candidate::File(join(site.folder(), site.module))];
    };
    let names_it = |line: &str| line.strip_prefix("name:").is_some_and(|it| it.trim() == package);
    let pubspecs = site.module_files.iter().filter(|file| file.text.lines().any(names_it));
    pubspecs.map(|file| Candidate::File(join(file.folder(), &format!("lib/{path}")))).collect()
}
