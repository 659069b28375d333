//! Lua.

use super::modules::Candidate;
use super::{Language, NameRules};

pub(super) static LUA: Language = Language {
    name: "lua",
    extensions: &["lua", "rockspec"],
    interpreters: &["lua", "luajit"],
    grammar: Some(tree_sitter_lua::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    names: NameRules { dynamic: true, default_exports: &["return"], ..NameRules::PLAIN },
    locate: |site| {
        let path = site.module.replace('.', "/");
        [".lua", "/init.lua"].map(|ending| Candidate::FileEnding(format!("{path}{ending}"))).into()
    },
    import_clues: |site| {
        vec![if site.stem() == "init" { site.folder_name() } else { site.stem() }.to_owned()]
    },
    ..Language::PLAIN
};
