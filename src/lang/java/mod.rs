//! Java.

use super::{Language, NameRules, Node, Reach};

pub(super) static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: Some(tree_sitter_java::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    builtin_type,
    names: NameRules {
        family: "jvm",
        reach: Reach::Package,
        implicit_this: true,
        overloads: true,
        conversions: &[
            &["byte", "short", "int", "long", "float", "double", "Byte", "Number"],
            &["short", "int", "long", "float", "double", "Short", "Number"],
            &["char", "int", "long", "float", "double", "Character"],
            &["int", "long", "float", "double", "Integer", "Number"],
            &["long", "float", "double", "Long", "Number"],
            &["float", "double", "Float", "Number"],
            &["double", "Double", "Number"],
            &["boolean", "Boolean"],
            &["Boolean", "boolean"],
            &["Character", "char", "int"],
            &["Integer", "Number", "int", "long", "double"],
            &["Long", "Number", "long", "double"],
            &["Float", "Number", "float", "double"],
            &["Double", "Number", "double"],
            &["String", "CharSequence", "Comparable", "Serializable"],
            &["Class", "Type", "AnnotatedElement", "Serializable"],
        ],
        constructing: &["this", "super", "new"],
        opaque: &["Object"],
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

fn builtin_type(node: Node<'_>) -> Option<&str> {
    let is_string = |side| node.field(side).is_some_and(|it| it.kind() == "string_literal");
    Some(match node.kind() {
        "integral_type" | "floating_point_type" | "boolean_type" => node.text(),
        "string_literal" => "String",
        "binary_expression" if is_string("left") || is_string("right") => "String",
        "class_literal" => "Class",
        "character_literal" => "char",
        "true" | "false" => "boolean",
        "decimal_integer_literal" | "hex_integer_literal" if node.text().ends_with(['l', 'L']) => {
            "long"
        }
        "decimal_integer_literal" | "hex_integer_literal" => "int",
        "decimal_floating_point_literal" if node.text().ends_with(['f', 'F']) => "float",
        "decimal_floating_point_literal" => "double",
        _ => return None,
    })
}
