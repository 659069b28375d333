//! PowerShell.

use super::scanning::{lines, skip_blanks};
use super::{Language, TypeRules};

pub(super) static POWERSHELL: Language = Language {
    name: "powershell",
    extensions: &["ps1", "psm1", "psd1"],
    interpreters: &["pwsh", "powershell"],
    grammar: Some(tree_sitter_powershell::LANGUAGE),
    rules: &[include_str!("facts.scm")],
    prepare: Some(prepare),
    hoists: true,
    types: TypeRules { dynamic: true, ..TypeRules::PLAIN },
    ..Language::PLAIN
};

fn prepare(text: &str, source: &mut [u8]) {
    for line in lines(text) {
        let start = skip_blanks(text, line.start);
        let code = text[start..line.end].to_ascii_lowercase();
        // `function script:Get-Total` is called as `Get-Total`.
        for scoped in ["function script:", "function global:", "function private:"] {
            if code.starts_with(scoped) {
                source[start + "function ".len()..start + scoped.len()].fill(b' ');
            }
        }
        // The grammar reads the path in `. $PSScriptRoot/helpers.ps1` as a division.
        if code.starts_with(". $psscriptroot") || code.starts_with("& $psscriptroot") {
            source[start..start + 3].copy_from_slice(b"x x");
        }
    }
}
