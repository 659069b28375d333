//! Java.

use super::{Language, NameRules, Reach};

pub(super) static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: Some(tree_sitter_java::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules {
        family: "jvm",
        reach: Reach::Package,
        implicit_this: true,
        overloads: true,
        declares_outside: false,
        separator: ".",
        library_members: "addAll charAt compareTo containsKey doubleValue endsWith entrySet floatValue forEach \
            getClass getKey getMessage getName getType getValue hasNext hashCode indexOf intValue isEmpty \
            isPresent keySet longValue newInstance nextInt putAll readLine removeAll setValue startsWith toArray \
            toList toString valueOf",
        unwrapping: &[
            "get",
            "next",
            "remove",
            "poll",
            "pop",
            "peek",
            "orElse",
            "orElseThrow",
            "getValue",
            "getFirst",
            "getLast",
        ],
        preserving: &["iterator", "values", "stream", "subList", "clone"],
        ..NameRules::PLAIN
    },
    locate: |site| super::modules::by_package_folders(site, "java"),
    ..Language::PLAIN
};
