//! Finds the stages of a Dockerfile, and its build arguments. A stage with no name goes by its image.

use crate::lang::scanning::{Entries, line_end, skip_blanks, word_end};
use crate::lang::{Kind, Scan};

pub(super) fn scan(text: &str) -> Scan {
    let (mut entries, mut at) = (Entries::new(text), 0);
    while at < text.len() {
        let start = skip_blanks(text, at);
        if text[start..].starts_with('#') {
            at = line_end(text, start);
            entries.comment(start..at);
            at += 1;
            continue;
        }
        let end = instruction_end(text, start);
        let instruction = text[start..end].trim_end();
        let head = start..start + instruction.len();
        let words = instruction.split_whitespace();
        let words: Vec<_> = words.filter(|word| *word != "\\" && !word.starts_with("--")).collect();
        match words[..] {
            [from, _, _, name, ..] | [from, name, ..] if from.eq_ignore_ascii_case("FROM") => {
                entries.close_to(0);
                entries.open(Kind::Section, name, head);
            }
            [arg, setting, ..] if arg.eq_ignore_ascii_case("ARG") => {
                entries.open(Kind::Key, &setting[..word_end(setting, 0)], head);
                entries.close();
            }
            [] => {}
            _ => entries.reach(head.end),
        }
        at = end + 1;
    }
    entries.finish()
}

/// The end of the last line of an instruction, with its continuations and its here-document.
fn instruction_end(text: &str, start: usize) -> usize {
    let (mut at, mut delimiter) = (start, None);
    loop {
        let end = line_end(text, at);
        let line = text[at..end].trim();
        let goes_on = match delimiter {
            Some(delimiter) => line != delimiter,
            None => {
                delimiter = here_document(line);
                let is_passed_over = at > start && (line.is_empty() || line.starts_with('#'));
                delimiter.is_some() || line.ends_with('\\') || is_passed_over
            }
        };
        if !goes_on || end == text.len() {
            return end;
        }
        at = end + 1;
    }
}

/// `EOF` for a line that holds `<<EOF` or `<<-"EOF"`.
fn here_document(line: &str) -> Option<&str> {
    let word = line.split_whitespace().find_map(|word| word.strip_prefix("<<"))?;
    let name = word.trim_start_matches(['-', '"', '\'']);
    Some(&name[..word_end(name, 0)]).filter(|name| !name.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::scan;
    use crate::lang::scanning::checks::survives_damage;

    #[test]
    fn any_text_gives_a_sound_scan() {
        let pieces = &["FROM ", "a ", "AS ", "ARG ", "\\", "\n", "#", "<<E", "E\n", "é", "=", " "];
        survives_damage(scan, include_str!("fixture.dockerfile"), pieces);
    }
}
