//! The routes of Spring, in Java and in Kotlin. The two grammars agree on little below an
//! annotation, so its arguments are read as text.

use crate::lang::Node;
use crate::lang::frameworks::literals::{unknown, unquoted};
use crate::lang::frameworks::{
    Frameworks, Handler, RouterRef, Routing, joined, method_named, methods_in,
};

pub(in crate::lang) static FRAMEWORKS: Frameworks = Frameworks {
    clues: &["springframework.web", "Controller"],
    routing,
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
    entry_marks: &["main", "SpringBootApplication", "HiltAndroidApp", "ComponentActivity", "AppCompatActivity"],
    model_marks: &["Entity", "Document", "Table"],
    screen_marks: &[("Composable", "Screen"), ("Fragment", "Fragment")],
    ..Frameworks::NONE
};

fn routing(root: Node<'_>) -> Routing {
    let mut routing = Routing::default();
    let is_type = |node: &Node<'_>| matches!(node.kind(), "class_declaration" | "interface_declaration");
    for class in root.descendants().filter(is_type) {
        // A Feign client has the same annotations, for the requests that it sends.
        if annotations(class).any(|annotation| annotation.text().starts_with("@FeignClient")) {
            continue;
        }
        let outer = annotations(class).find_map(mapping);
        let prefixes = outer.map_or(vec![String::new()], |mapping| mapping.paths);
        let members = class.named_children().last().into_iter().flat_map(Node::named_children);
        for annotation in members.filter(|member| !is_type(member)).flat_map(annotations) {
            let Some(Mapping { methods, paths }) = mapping(annotation) else { continue };
            for prefix in &prefixes {
                for path in &paths {
                    let (path, at) = (joined(prefix, path), annotation.span());
                    routing.route(&RouterRef::Root, &methods, &path, &Handler::Decorated, at);
                }
            }
        }
    }
    routing
}

fn annotations(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let modifiers = declaration.named_children().filter(|child| child.kind() == "modifiers");
    modifiers.flat_map(Node::named_children).filter(|modifier| modifier.kind().ends_with("annotation"))
}

struct Mapping {
    methods: Vec<&'static str>,
    /// Never empty.
    paths: Vec<String>,
}

/// `@GetMapping({"/a", "/b"})` or `@RequestMapping(path = BASE + "/a", method = RequestMethod.GET)`.
fn mapping(annotation: Node<'_>) -> Option<Mapping> {
    let text = annotation.text().strip_prefix('@')?;
    let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
    let mut methods = match name.trim().strip_suffix("Mapping")? {
        "Request" => Vec::new(),
        verb => vec![method_named(verb)?],
    };
    let mut paths = Vec::new();
    for argument in split(arguments.strip_suffix(')').unwrap_or(arguments), ',') {
        let list = match split(argument, '=')[..] {
            ["method", value] => {
                methods = methods_in(value);
                continue;
            }
            [value] | ["value" | "path", value] => value,
            _ => continue,
        };
        let inside = list.strip_prefix(['{', '[']).and_then(|rest| rest.strip_suffix(['}', ']']));
        paths.extend(split(inside.unwrap_or(list), ',').into_iter().map(sum));
    }
    if paths.is_empty() {
        paths.push(String::new());
    }
    Some(Mapping { methods, paths })
}

/// The text of `BASE + "/a"`. A `${placeholder}` comes from the configuration.
fn sum(expression: &str) -> String {
    let term = |term: &str| {
        if term.starts_with('"') { unquoted(term).replace("${", "{?") } else { unknown(term) }
    };
    split(expression, '+').into_iter().map(term).collect()
}

/// The parts between separators that stand outside quotes and brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0i32, false);
    let separates = |letter: char| {
        match letter {
            '"' => is_quoted = !is_quoted,
            '{' | '[' | '(' if !is_quoted => depth += 1,
            '}' | ']' | ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == separator && depth == 0 && !is_quoted
    };
    text.split(separates).map(str::trim).filter(|part| !part.is_empty()).collect()
}
