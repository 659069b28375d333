//! Python, and Jupyter notebooks read as their cells' source.

mod comments;

use super::modules::{Candidate, ImportSite, join};
use super::{Language, NameRules, Reach};

pub(super) static PYTHON: Language = Language {
    name: "python",
    extensions: &["py", "pyi", "pyw"],
    file_names: &["SConstruct", "SConscript"],
    interpreters: &["python", "pypy", "uv"],
    ..SHARED
};

pub(super) static NOTEBOOK: Language =
    Language { name: "notebook", extensions: &["ipynb"], prepare: Some(hide_magics), ..SHARED };

const SHARED: Language = Language {
    grammar: Some(tree_sitter_python::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    prepare: Some(comments::join_long_runs),
    is_private: |name| name.starts_with('_') && !name.ends_with("__"),
    names: NameRules {
        family: "python",
        reach: Reach::File,
        hoists: true,
        dynamic: true,
        declares_outside: false,
        separator: ".",
        library_members: "add_argument add_option assertEqual assertRaises assertTrue bit_length \
            from_bytes getLogger is_dir is_file is_integer parse_args read_bytes read_text run_until_complete \
            setLevel set_trace setUp tearDown to_bytes to_dict total_seconds with_traceback write_bytes write_text",
        constructing: &["cls"],
        constructors: &["__init__", "__new__"],
        opaque: &["Any", "object", "TypeVar", "Union", "Mock", "MagicMock", "getattr"],
        pointers: &["Optional", "type", "Type", "ClassVar", "Final", "Annotated"],
        unwrapping: &["get", "pop", "popleft", "setdefault"],
        preserving: &["copy", "values"],
        ..NameRules::PLAIN
    },
    locate,
    ..Language::PLAIN
};

const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

fn locate(site: &ImportSite<'_>) -> Vec<Candidate> {
    let dotted = site.module.trim_start_matches('.');
    let (dots, path) = (site.module.len() - dotted.len(), dotted.replace('.', "/"));
    if dots > 0 {
        let stem = join(site.folder(), &format!("{}{path}", "../".repeat(dots - 1)));
        let file =
            |ending| Candidate::File(format!("{stem}{ending}").trim_start_matches('/').to_owned());
        return ENDINGS.map(file).into();
    }
    // `import json` never means the json.py inside a package.
    ENDINGS
        .map(|ending| Candidate::FileEndingOutside(format!("{path}{ending}"), "__init__.py"))
        .into()
}

/// Turns IPython's `%magic` and `!shell` lines into comments.
fn hide_magics(text: &str, source: &mut [u8]) {
    for line in source.split_mut(|byte| *byte == b'\n') {
        if let [first @ (b'%' | b'!'), ..] = line {
            *first = b'#';
        }
    }
    comments::join_long_runs(text, source);
}
