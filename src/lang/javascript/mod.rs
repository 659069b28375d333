//! JavaScript and JSX. TypeScript builds on these rules.

mod paths;

use super::{Language, NameRules, Reach};

pub(super) static JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node", "nodejs", "bun"],
    grammar: Some(tree_sitter_javascript::LANGUAGE),
    rules: &[JSX_RULES, RULES],
    ..SHARED
};

pub(super) const RULES: &str = include_str!("facts.scm");
pub(super) const JSX_RULES: &str = include_str!("jsx.scm");

pub(super) const SHARED: Language = Language {
    is_private: |name| name.starts_with(['#', '_']),
    names: NameRules {
        family: "javascript",
        reach: Reach::File,
        hoists: true,
        dynamic: true,
        declares_outside: false,
        scripts_share_names: true,
        default_exports: &["default", "exports"],
        library_members: "addEventListener appendChild arrayBuffer charAt charCodeAt createElement dispatchEvent \
            endsWith findIndex flatMap forEach formData getAll getAttribute getItem getReader getTime getWriter \
            hasOwnProperty indexOf lastIndexOf matchAll padEnd padStart pipeThrough pipeTo preventDefault \
            querySelector readFile releaseLock removeChild removeEventListener replaceAll setAttribute setHeader \
            setItem setState startsWith toFixed toISOString toJSON toLowerCase toString toUpperCase valueOf \
            waitUntil writeFile writeHead",
        constructors: &["constructor"],
        pointers: &[
            "Promise",
            "Readonly",
            "Partial",
            "Required",
            "NonNullable",
            "Awaited",
            "InstanceType",
            "ReturnType",
        ],
        unwrapping: &["get", "pop", "shift", "at", "find"],
        preserving: &["filter", "slice", "concat", "sort", "reverse", "values"],
        ..NameRules::PLAIN
    },
    locate: paths::locate,
    import_clues: paths::import_clues,
    may_be_library: paths::may_be_library,
    module_files: &["tsconfig.json", "tsconfig.base.json", "jsconfig.json", "package.json"],
    ..Language::PLAIN
};
