//! Finds the elements of XML. Each is a key, named by what identifies it or else by its tag.

use crate::lang::scanning::tags::{Markup, Tag, TagForm, next_markup};
use crate::lang::scanning::{Entries, find};
use crate::lang::{Kind, Scan};

/// The attributes that name an element, best first.
const NAMING_ATTRIBUTES: [&str; 9] =
    ["id", "xml:id", "name", "key", "include", "android:id", "android:name", "x:name", "x:key"];

/// The children whose text names an element, as in Maven's files.
const NAMING_CHILDREN: [&str; 2] = ["artifactId", "id"];

/// How many tags into an element such a child may stand.
const MAX_TAGS_AHEAD: usize = 5;

/// How many open elements an end tag may close, which bounds the search for its start.
const MAX_UNCLOSED: usize = 64;

pub(super) fn scan(text: &str) -> Scan {
    let (mut entries, mut open, mut at) = (Entries::new(text), Vec::<&str>::new(), 0);
    while let Some(markup) = next_markup(text, at) {
        let tag = match markup {
            Markup::Tag(tag) => tag,
            Markup::Comment(range) => {
                at = range.end;
                entries.comment(range);
                continue;
            }
        };
        at = tag.range.end;
        let element = &text[tag.name.clone()];
        if tag.form == TagForm::End {
            let unclosed = open.iter().rev().take(MAX_UNCLOSED).position(|name| *name == element);
            let Some(unclosed) = unclosed else { continue };
            (0..unclosed).for_each(|_| entries.close_before(tag.range.start));
            entries.close_before(at);
            open.truncate(open.len() - unclosed - 1);
            continue;
        }
        let by_attribute = NAMING_ATTRIBUTES.iter().find_map(|name| tag.value(text, name));
        // Android writes `@+id/total`.
        let by_attribute = by_attribute.map(|name| name.trim_start_matches("@+id/"));
        let own_name = by_attribute.or_else(|| by_child(text, &tag));
        // The root keeps its tag, since it starts every other element's qualified name.
        let name = if open.is_empty() { element } else { own_name.unwrap_or(element) };
        entries.open(Kind::Key, name, tag.range.clone());
        match tag.form {
            TagForm::Start => open.push(element),
            _ => entries.close(),
        }
    }
    open.iter().for_each(|_| entries.close_before(text.len()));
    entries.finish()
}

/// The text of a naming child, if only children that hold text stand before it.
fn by_child<'t>(text: &'t str, parent: &Tag) -> Option<&'t str> {
    if parent.form != TagForm::Start {
        return None;
    }
    let (mut at, mut expected) = (parent.range.end, TagForm::Start);
    for _ in 0..MAX_TAGS_AHEAD {
        let Markup::Tag(tag) = next_markup(text, at)? else { return None };
        if tag.form != expected {
            return None;
        }
        at = tag.range.end;
        if expected == TagForm::Start && NAMING_CHILDREN.contains(&&text[tag.name]) {
            return Some(text[at..find(text, at, "<")].trim()).filter(|name| !name.is_empty());
        }
        expected = if expected == TagForm::Start { TagForm::End } else { TagForm::Start };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::scan;
    use crate::lang::scanning::checks::{outline, survives_damage};

    #[test]
    fn an_unclosed_element_ends_with_its_parent() {
        let text = "<a>\n<b>\n<c>\n</b>\n<d/>\n</a>\n";
        assert_eq!(outline(scan, text), ["a 1-6", "a.b 2-4", "a.b.c 3-3", "a.d 5-5"]);
    }

    #[test]
    fn any_text_gives_a_sound_scan() {
        let pieces = &[
            "<",
            ">",
            "</",
            "/>",
            "<a>",
            "</a>",
            "<b name='",
            "<id>",
            "</id>",
            "\"",
            "'",
            "=",
            "\n",
            " ",
            "é",
            "<!--",
            "-->",
            "<![CDATA[",
            "]]>",
        ];
        survives_damage(scan, include_str!("fixture.xml"), pieces);
    }
}
