//! What holds for every language, checked on the `fixture*` files in each folder of src/lang.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// A language's name in this variable limits the tests to its folder.
const ONLY: &str = "SPEEDREAD_TEST_LANGUAGE";

fn fixtures() -> Vec<(PathBuf, Extractor, String)> {
    let folders =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lang")).unwrap();
    let folders = folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let folders =
        folders.filter(|path| std::env::var(ONLY).ok().is_none_or(|only| path.ends_with(only)));
    let mut paths: Vec<_> = folders
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let fixture = |path: PathBuf| {
        let name = path
            .file_name()?
            .to_str()
            .filter(|name| name.starts_with("fixture") && !name.contains(".snap"))?;
        let (extractor, text) =
            (Extractor::for_path(name.into()), std::fs::read_to_string(&path).unwrap());
        Some((path, extractor, text.replace("\r\n", "\n")))
    };
    paths.into_iter().filter_map(fixture).collect()
}

fn extract(name: &str, text: &str) -> Facts {
    Extractor::for_path(name.into()).extract(text)
}

fn names(facts: &Facts) -> Vec<String> {
    facts.definition_ids().map(|id| facts.qualified(id)).collect()
}

#[test]
fn fixtures_match_their_snapshots() {
    for (path, extractor, text) in fixtures() {
        let settings = &mut insta::Settings::clone_current();
        settings.set_snapshot_path(path.parent().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let name = path.file_name().unwrap().to_str().unwrap();
        settings.bind(|| insta::assert_snapshot!(name, describe(&extractor.extract(&text), &text)));
    }
}

#[test]
fn every_language_has_rules_that_compile() {
    for language in crate::lang::Language::all().iter().filter(|language| language.is_code()) {
        assert!(parse::parse(language, "x\n", &Default::default()).is_some(), "{language:?}");
    }
}

#[test]
fn a_file_cut_at_any_line_gives_sound_facts() {
    for (path, extractor, text) in fixtures() {
        for (cut, _) in text.match_indices('\n').chain([(text.len(), "")]) {
            for part in [&text[..cut], &text[cut..]] {
                check(&extractor.extract(part), &format!("{} at byte {cut}", path.display()));
            }
        }
    }
}

fn check(facts: &Facts, place: &str) {
    assert_eq!(Facts::decode(&facts.encode()).as_ref(), Some(facts), "{place}");
    assert!(facts.definitions.is_sorted_by_key(|definition| definition.lines.start), "{place}");
    for id in facts.definition_ids() {
        let definition = facts.definition(id);
        assert!(
            definition
                .parent
                .is_none_or(|outer| facts.definition(outer).lines.encloses(definition.lines)),
            "{place}: {definition:?}"
        );
        assert!(
            definition.form == Form::Extension || facts.find(&facts.qualified(id)).contains(&id),
            "{place}: {definition:?}"
        );
    }
}

#[test]
fn damage_stays_where_it_is() {
    let cases = [
        (
            "a.rs",
            "fn before() {}\n\nfn broken() {\n    if a {\n        b();\n}\n\nfn after() {}\n",
            "after",
        ),
        (
            "a.go",
            "package a\n\nfunc broken() {\n\tif a {\n\t\tb()\n}\n\nfunc after() {}\n",
            "after",
        ),
        (
            "a.c",
            "int broken(void)\n{\n\tif (a) {\n\t\tb();\nout:\n\treturn 1;\n}\n\nint after(void)\n{\n}\n",
            "after",
        ),
        ("a.ts", "function broken() {\n  call(1,\n}\n\nexport function after() {}\n", "after"),
        ("a.py", "def broken():\n    call(1,\n\ndef after():\n    pass\n", "after"),
        (
            "A.java",
            "class A {\n  void broken() {\n    if (a) {\n      b();\n  }\n\n  void after() {}\n}\n",
            "A.after",
        ),
        (
            "a.js",
            "function f() {\n<<<<<<< HEAD\n  if (a) {\n=======\n  if (b) {\n>>>>>>> topic\n    c()\n  }\n}\n\nfunction after() {}\n",
            "after",
        ),
    ];
    for (name, text, wanted) in cases {
        assert!(
            names(&extract(name, text)).contains(&wanted.to_owned()),
            "{name}: {:?}",
            names(&extract(name, text))
        );
    }
}

#[test]
fn extreme_nesting_ends_without_overflow() {
    let texts = [
        format!("def first(): pass\nx = 1{}\n", " + a".repeat(20_000)),
        format!("def first(): pass\nx = {}a{}\n", "(".repeat(50_000), ")".repeat(50_000)),
        format!("def first(): pass\nx = a{}\n", ".b()".repeat(20_000)),
    ];
    for text in texts {
        let facts = extract("a.py", &text);
        assert!(facts.limit.is_some() || names(&facts) == ["first", "x"]);
    }
    check(&extract("a.js", &"function f() {\n".repeat(300)), "nested functions");
}

#[test]
fn names_and_shebangs_pick_the_language() {
    let language = |name: &str, text: &str| extract(name, text).language.name;
    assert_eq!(language("bin/tool", "#!/usr/bin/env -S python3.12 -u\n"), "python");
    assert_eq!(language("tool", "#!/usr/local/bin/node\n"), "javascript");
    let pointer =
        &*format!("version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 9\n", 0);
    assert_eq!(names(&extract("large.c", pointer)), [""; 0]);
    assert_eq!(language("LICENSE", "MIT\n"), "text");
    assert_eq!(
        ["a.mjs", "a.cts", "a.pyi"].map(|name| language(name, "")),
        ["javascript", "typescript", "python"]
    );
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn altered_bytes_decode_to_nothing_or_to_usable_facts(pick: prop::sample::Index, edits in damage::edits()) {
        static ENCODED: std::sync::LazyLock<Vec<(Vec<u8>, String)>> =
            std::sync::LazyLock::new(|| fixtures().into_iter().map(|(_, extractor, text)| (extractor.extract(&text).encode(), text)).collect());
        let (bytes, text) = pick.get(&ENCODED);
        if let Some(facts) = Facts::decode(&damage::edited(bytes, bytes.len(), &edits)) {
            prop_assert!(describe(&facts, text).starts_with("outline"));
            for definition in &facts.definitions {
                prop_assert!(facts.enclosing(definition.line).is_none_or(|id| facts.definition(id).lines.contains(definition.line)));
            }
            words::digest(&facts);
            prop_assert_eq!(Facts::decode(&facts.encode()), Some(facts));
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_fixture_with_pieces_moved_about_gives_sound_facts(pick: prop::sample::Index, moves: [(prop::sample::Index, prop::sample::Index, u8); 12]) {
        let all = fixtures();
        let (path, extractor, text) = pick.get(&all);
        let mut pieces: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for (from, to, length) in moves {
            let from = from.index(pieces.len());
            let moved: Vec<_> = pieces.drain(from..pieces.len().min(from + usize::from(length % 8))).collect();
            let to = to.index(pieces.len() + 1);
            pieces.splice(to..to, moved);
        }
        let text = pieces.concat();
        check(&extractor.extract(&text), &format!("{} as {text:?}", path.display()));
    }
}

#[test]
fn any_mixture_of_template_syntax_gives_sound_facts() {
    let pieces = [
        "<",
        ">",
        "</",
        "/>",
        "<A ",
        "<b>",
        "</b>",
        "<x-a ",
        "<template>",
        "<script>",
        "</script>",
        "<style>",
        "<!--",
        "{",
        "}",
        "{{",
        "}}",
        "{%",
        "%}",
        "{#",
        "<%",
        "%>",
        "(",
        ")",
        "[",
        "\"",
        "'",
        "\\",
        "\n",
        " ",
        "é",
        "a",
        ".",
        "|",
        "=",
        ":",
        ",",
        "@",
        "@if ",
        "@code {",
        "@using ",
        "@php",
        " :a=\"",
        " v-for=\"a in ",
        "{#each a as ",
        "{#snippet ",
        "{/if}",
        "{% block a",
        "{% macro a",
        "{% endblock",
        "---",
        "cdef ",
        "class ",
        "def ",
        "type A =",
        "/*",
        "//",
    ];
    let mut templates = fixtures();
    templates.retain(|(_, extractor, text)| extractor.unparsed(text).language.template.is_some());
    let soup = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..30);
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(7);
    }
    let tried = proptest::test_runner::TestRunner::new(config).run(&soup, |soup| {
        let text = soup.concat();
        for (path, extractor, _) in &templates {
            check(&extractor.extract(&text), &format!("{} as {text:?}", path.display()));
        }
        Ok(())
    });
    tried.unwrap();
}

/// The outline, the skeleton and the references, for people to read.
pub(crate) fn describe(facts: &Facts, text: &str) -> String {
    let mut out = String::from("outline\n");
    for id in facts.definition_ids() {
        let definition = facts.definition(id);
        let indent = "  ".repeat(facts.lineage(id).count());
        write!(
            out,
            "{indent}{} {} {}",
            definition.lines,
            definition.kind.name(),
            facts.qualified(id)
        )
        .unwrap();
        let form = format!("{:?}", definition.form).to_lowercase();
        for (is, word) in [
            (definition.form != Form::Definition, &*form),
            (definition.private, "private"),
            (definition.test, "test"),
            (definition.property, "property"),
        ] {
            if is {
                out.extend([" ", word]);
            }
        }
        out.extend(definition.arity.map(|arity| format!(" /{}-{}", arity.min, arity.max)));
        out.extend(definition.value.map(|value| format!(" -> {}", spell(facts, value, 8))));
        out.extend(
            definition.supertypes.iter().map(|value| format!(" < {}", spell(facts, *value, 8))),
        );
        writeln!(out, "  | {}", facts.signature(id, text)).unwrap();
    }
    out.push_str("\nskeleton\n");
    for (number, line) in (1..).zip(text.lines()) {
        match facts.folds.iter().find(|fold| fold.lines.contains(number)) {
            Some(fold) if fold.lines.start == number => {
                writeln!(out, "  {} ⋯ {:?}", fold.lines, fold.kind).unwrap()
            }
            None if !line.trim().is_empty() => writeln!(out, "  {number} {line}").unwrap(),
            _ => {}
        }
    }
    out.push_str("\nimports\n");
    out.extend(facts.package.map(|name| format!("  package {}\n", facts.name(name))));
    for import in &facts.imports {
        let member = import.member.map_or(String::new(), |name| format!(" #{}", facts.name(name)));
        let alias = import.alias.map_or("*", |name| facts.name(name));
        writeln!(out, "  {} {}{member} as {alias}", import.line, facts.name(import.module))
            .unwrap();
    }
    out.push_str("\nreferences\n");
    for line in facts.references.chunk_by(|a, b| (a.line, a.within) == (b.line, b.within)) {
        let spelled: Vec<_> =
            line.iter().map(|reference| spell_reference(facts, reference, 8)).collect();
        let within = line[0].within.map_or(String::new(), |id| format!(" {}", facts.qualified(id)));
        writeln!(out, "  {}{within}: {}", line[0].line, spelled.join(", ")).unwrap();
    }
    out
}

fn spell_reference(facts: &Facts, reference: &Reference, depth: u8) -> String {
    let receiver =
        reference.receiver.map_or(String::new(), |value| spell(facts, value, depth) + ".");
    let name = facts.name(reference.name);
    match reference.usage {
        Usage::Call => format!(
            "{receiver}{name}({})",
            reference.arguments.map_or(String::new(), |count| count.to_string())
        ),
        Usage::Value => format!("{receiver}{name}"),
        Usage::Type => format!("{receiver}'{name}"),
        Usage::Import => format!("import {name}"),
    }
}

fn spell(facts: &Facts, value: ValueId, depth: u8) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "…".into() };
    let inner = |value| spell(facts, value, depth);
    match facts.value(value) {
        Value::Unknown => "?".into(),
        Value::Builtin => "builtin".into(),
        Value::Library(name) => format!("builtin {}", facts.name(name)),
        Value::This => "this".into(),
        Value::Super => "super".into(),
        Value::Reference(id) => spell_reference(facts, facts.reference(id), depth),
        Value::Local(name, held) => format!("({} = {})", facts.name(name), inner(held)),
        Value::Of(generic, argument) => format!("{}<{}>", inner(generic), inner(argument)),
        Value::Element(container) => format!("{}[]", inner(container)),
        Value::Either(one, other) => format!("({} | {})", inner(one), inner(other)),
    }
}
