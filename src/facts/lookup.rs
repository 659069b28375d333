//! Questions that one blob's facts answer by themselves.

use super::{
    DefId, Definition, Facts, Form, NameId, RefId, Reference, TextKind, Usage, Value, ValueId,
};
use crate::lang::Kind;
use crate::span::{Lines, Span};

/// The most characters of a signature that are shown.
const SIGNATURE_LIMIT: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Namespaces {
    Spelled,
    LeftOut,
}

impl Facts {
    pub(crate) fn name(&self, id: NameId) -> &str {
        self.names.get(id)
    }

    pub(crate) fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id.0 as usize]
    }

    pub(crate) fn reference(&self, id: RefId) -> &Reference {
        &self.references[id.0 as usize]
    }

    pub(crate) fn value(&self, id: ValueId) -> Value {
        self.values[id.0 as usize]
    }

    pub(crate) fn definition_ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.definitions.len() as u32).map(DefId)
    }

    /// The references on these lines, in order.
    pub(crate) fn references_in(&self, lines: Lines) -> impl Iterator<Item = RefId> + use<> {
        let before = |line: u32| self.references.partition_point(|each| each.line < line) as u32;
        (before(lines.start)..before(lines.end.saturating_add(1))).map(RefId)
    }

    /// The definition, then each one around it.
    pub(crate) fn lineage(&self, id: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(id), |id| self.definition(*id).parent)
    }

    /// Whether it is a field that a method assigns, as `self.total = 0` does.
    pub(crate) fn is_assigned_field(&self, id: DefId) -> bool {
        let definition = self.definition(id);
        definition.kind == Kind::Field
            && definition.parent.is_some_and(|parent| self.definition(parent).kind.is_callable())
    }

    /// The definition that it is a member of: its parent, but for an assigned field.
    pub(crate) fn container(&self, id: DefId) -> Option<DefId> {
        if self.is_assigned_field(id) {
            let mut around = self.lineage(id).skip(1);
            return around.find(|outer| !self.definition(*outer).kind.is_callable());
        }
        self.definition(id).parent
    }

    /// The read that a constant is another name for, where the language has such constants.
    pub(crate) fn alias_of(&self, id: DefId) -> Option<RefId> {
        let definition = self.definition(id);
        if !self.language.types.constants_alias || definition.kind != Kind::Constant {
            return None;
        }
        match self.value(definition.value?) {
            Value::Reference(read) if self.reference(read).usage == Usage::Value => Some(read),
            _ => None,
        }
    }

    /// The reference that follows this one after a dot, as `b` follows `a` in `a.b`.
    pub(crate) fn member_after(&self, id: RefId) -> Option<RefId> {
        let next = RefId(id.0 + 1);
        let receiver = self.references.get(next.0 as usize)?.receiver?;
        (self.value(receiver) == Value::Reference(id)).then_some(next)
    }

    /// What kind of text stands at this offset.
    pub(crate) fn text_at(&self, offset: u32) -> TextKind {
        let holds = |spans: &[Span]| {
            let place = spans.partition_point(|span| span.end <= offset);
            spans.get(place).is_some_and(|span| span.start <= offset)
        };
        if holds(&self.comments) {
            TextKind::Comment
        } else if self.limit.is_some() || holds(&self.unparsed) {
            TextKind::Unparsed
        } else if holds(&self.strings) {
            TextKind::String
        } else {
            TextKind::Code
        }
    }

    /// `syntax error at line 7`, for every answer that may lack something for that reason.
    pub(crate) fn syntax_note(&self) -> Option<String> {
        self.syntax_error.map(|line| format!("syntax error at line {line}"))
    }

    /// `Type.method`.
    pub(crate) fn qualified(&self, id: DefId) -> String {
        self.join_names(id, Namespaces::LeftOut)
    }

    fn join_names(&self, id: DefId, namespaces: Namespaces) -> String {
        let mut parts = Vec::new();
        for part in std::iter::successors(Some(id), |id| self.container(*id)) {
            let definition = self.definition(part);
            if part == id || namespaces == Namespaces::Spelled || definition.form != Form::Namespace
            {
                parts.push(self.name(definition.name));
                parts.extend(definition.owner.map(|owner| self.name(owner)));
            }
        }
        parts.reverse();
        parts.join(".")
    }

    /// The definitions with this qualified name (`.` or `::`), else those whose qualified name ends
    /// with it; in source order, extensions only when nothing else matches.
    pub(crate) fn find(&self, name: &str) -> Vec<DefId> {
        let dotted = name.replace("::", ".");
        let ending = format!(".{dotted}");
        let mut ranked = Vec::new();
        for id in self.definition_ids() {
            let definition = self.definition(id);
            let own = self.name(definition.name);
            if !name.ends_with(own) && !dotted.ends_with(own) && !own.ends_with(&ending) {
                continue;
            }
            let exact = self.qualified(id).replace("::", ".") == dotted;
            // An extension method also answers to the class that it is written in.
            let is_written_in = |outer| format!("{}.{own}", self.qualified(outer)) == dotted;
            if exact
                || definition.owner.is_some() && self.container(id).is_some_and(is_written_in)
                || format!(".{}", self.join_names(id, Namespaces::Spelled).replace("::", "."))
                    .ends_with(&ending)
            {
                ranked.push(((definition.form == Form::Extension, !exact), id));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, id)| id).collect()
    }

    /// The innermost definition whose lines hold this one, assigned fields aside. Of several that
    /// share the line, it is the outermost.
    pub(crate) fn enclosing(&self, line: u32) -> Option<DefId> {
        let started = self.definitions.partition_point(|definition| definition.lines.start <= line);
        let holds =
            |id: &DefId| self.definition(*id).lines.contains(line) && !self.is_assigned_field(*id);
        // A typedef or a variable can hold a type without being its parent, so look a little back.
        let mut latest = (0..started as u32).rev().take(4).map(DefId);
        let inner = latest.find_map(|id| self.lineage(id).find(holds))?;
        let lines = self.definition(inner).lines;
        self.lineage(inner).take_while(|id| self.definition(*id).lines == lines).last()
    }

    /// Its signature on one line, cut from the text that these facts describe.
    pub(crate) fn signature(&self, id: DefId, text: &str) -> String {
        if id == DefId(0) && self.has_component() {
            return format!("component {}", self.name(self.definition(id).name));
        }
        let Span { mut start, end } = self.definition(id).signature;
        let first = self.comments.partition_point(|comment| comment.start < start);
        let mut pieces = Vec::new();
        for comment in self.comments[first..].iter().take_while(|comment| comment.start < end) {
            pieces.push(Span { start, end: comment.start }.of(text));
            start = comment.end;
        }
        pieces.push(Span { start, end }.of(text));

        let mut line = String::new();
        for word in
            pieces.iter().flat_map(|piece| piece.split_whitespace()).filter(|word| *word != "\\")
        {
            if word.starts_with([')', ']']) {
                line.truncate(line.trim_end_matches(',').len());
            } else if !line.is_empty() && !line.ends_with(['(', '[']) {
                line.push(' ');
            }
            line.push_str(&word[..word.floor_char_boundary(4 * SIGNATURE_LIMIT)]);
            if let Some((cut, _)) = line.char_indices().nth(SIGNATURE_LIMIT) {
                line.truncate(cut);
                return line + "…";
            }
        }
        if self.definition(id).kind != Kind::Section {
            line.truncate(line.trim_end_matches([' ', '{', ':', ';', ',', '=']).len());
        }
        line
    }
}
