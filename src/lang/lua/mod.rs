//! Lua.

use super::modules::Candidate;
use super::{Language, TypeRules};

pub(super) static LUA: Language = Language {
    name: "lua",
    extensions: &["lua", "rockspec"],
    interpreters: &["lua", "luajit"],
    grammar: Some(tree_sitter_lua::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    default_exports: &["return"],
    types: TypeRules {
        dynamic: true,
        ..TypeRules::PLAIN
    },
    prelude: "coroutine debug io math os package string table utf8",
    locate: |site| {
        let path = site.module.replace('.', "/");
        [".lua", "/init.lua"].map(|ending| Candidate::FileEnding(format!("{path}{ending}"))).into()
    },
    import_clues: |site| {
        vec![if site.stem() == "init" { site.folder_name() } else { site.stem() }.to_owned()]
    },
    ..Language::PLAIN
};
