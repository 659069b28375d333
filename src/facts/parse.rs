//! Runs tree-sitter under a limit of work, and lays its tree out flat.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Once;

use tree_sitter::{ParseOptions, Parser};

use super::repair;
use super::rules::Rules;
use crate::lang::Language;
use crate::lang::syntax::{Class, Slot, Tree};
use crate::span::Span;

/// The parser reports once in a hundred steps. Ordinary code takes about one step a byte.
const BYTES_PER_REPORT: usize = 8;
const MIN_REPORTS: usize = 5000;

/// The lexer gets the text in chunks, whose count bounds a scanner that keeps looking far ahead.
/// That takes no steps of the parser's, and can be quadratic.
const CHUNK: usize = 4096;
const BYTES_PER_CHUNK: usize = CHUNK / 64;
const MIN_CHUNKS: usize = 16_384;

/// How deep code embedded in embedded code is followed.
const MAX_EMBEDDING: u8 = 4;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// `None` when the text needs more work than its size allows.
pub(super) fn parse<'t>(language: &'static Language, text: &'t str) -> Option<Tree<'t>> {
    let mut source = Cow::Borrowed(text.as_bytes());
    if let Some(prepare) = language.prepare {
        prepare(text, source.to_mut());
    }
    repair::blank_conflict_markers(&mut source);
    let rules = Rules::of(language);
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&rules.grammar).ok()?;
        let reports = MIN_REPORTS + text.len() / BYTES_PER_REPORT;
        let chunks = MIN_CHUNKS + text.len() / BYTES_PER_CHUNK;
        let mut run = Run { language, rules, parser, reports, chunks, text };
        let first = run.parse(&source)?;
        let tree = run.flatten(&first, &source);
        if first.root_node().has_error()
            && let Some(closed) = repair::close_brackets(&tree, &source)
            && let Some(second) = run.parse(&closed)
            && damage(&second) < damage(&first)
        {
            return Some(run.flatten(&second, &closed));
        }
        Some(tree)
    })
}

struct Run<'a, 't> {
    language: &'static Language,
    rules: &'static Rules,
    parser: &'a mut Parser,
    /// The work left.
    reports: usize,
    chunks: usize,
    text: &'t str,
}

impl<'t> Run<'_, 't> {
    fn parse(&mut self, source: &[u8]) -> Option<tree_sitter::Tree> {
        let mut spend = |_: &_| match self.reports.checked_sub(1) {
            Some(left) => {
                self.reports = left;
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut spend);
        let mut read = |offset: usize, _| {
            self.chunks = self.chunks.saturating_sub(1);
            let rest = source.get(offset..).filter(|_| self.chunks > 0).unwrap_or_default();
            &rest[..rest.len().min(CHUNK)]
        };
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        if tree.is_none() {
            self.parser.reset();
        }
        tree.filter(|_| self.chunks > 0)
    }

    fn flatten(&mut self, parsed: &tree_sitter::Tree, source: &[u8]) -> Tree<'t> {
        let slots = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut tree = Tree { text: self.text, grammar: self.rules.grammar.clone(), slots };
        self.append(&mut tree, parsed, source, Span::from(0..source.len()), 0, 0);
        tree
    }

    /// Appends the nodes that were parsed from `place`, under `parent`.
    fn append(
        &mut self,
        tree: &mut Tree<'t>,
        parsed: &tree_sitter::Tree,
        source: &[u8],
        place: Span,
        mut parent: u32,
        depth: u8,
    ) {
        let at = |offset: usize| (place.start + offset as u32).min(place.end);
        let mut cursor = parsed.walk();
        loop {
            let (node, id) = (cursor.node(), tree.slots.len() as u32);
            let kind = node.kind_id();
            let class = self.rules.class_of(kind);
            let field = cursor.field_id().map_or(0, |field| field.get());
            let span = Span { start: at(node.start_byte()), end: at(node.end_byte()) };
            tree.slots.push(Slot { kind, field, class, span, parent, after: id + 1 });
            let is_whole = class == Class::Comment
                || node.child_count() == 0
                || (Some(kind) == self.rules.embedding && self.embed(tree, source, depth));
            if !is_whole && cursor.goto_first_child() {
                parent = id;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                let after = tree.slots.len() as u32;
                let slot = &mut tree.slots[parent as usize];
                (slot.after, parent) = (after, slot.parent);
            }
        }
    }

    /// Puts the code inside the last node below it, if that parses without an error.
    fn embed(&mut self, tree: &mut Tree<'t>, source: &[u8], depth: u8) -> bool {
        let id = tree.slots.len() as u32 - 1;
        let embedding = self.language.embedding.filter(|_| depth < MAX_EMBEDDING);
        let Some((place, ending)) = embedding.and_then(|it| (it.code)(tree.node(id))) else {
            return false;
        };
        let code = source.get(place.start as usize..place.end as usize).unwrap_or_default();
        let parsed = self.parse(&[code, ending.as_bytes()].concat());
        let Some(parsed) = parsed.filter(|it| !it.root_node().has_error()) else { return false };
        self.append(tree, &parsed, source, place, id, depth + 1);
        tree.slots[id as usize].after = tree.slots.len() as u32;
        true
    }
}

/// The bytes under error nodes, with a missing token counted as a line's worth.
fn damage(tree: &tree_sitter::Tree) -> usize {
    let (mut total, mut open) = (0, vec![tree.root_node()]);
    let mut cursor = tree.walk();
    while let Some(node) = open.pop() {
        if node.is_error() || node.is_missing() {
            total += node.byte_range().len() + 40;
        } else {
            open.extend(node.children(&mut cursor).filter(|child| child.has_error()));
        }
    }
    total
}

fn new_parser() -> Parser {
    static ALLOCATOR: Once = Once::new();
    ALLOCATOR.call_once(|| {
        use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
        let allocator = tree_sitter::Allocator {
            malloc: mi_malloc,
            calloc: mi_calloc,
            realloc: mi_realloc,
            free: mi_free,
        };
        // SAFETY: every tree-sitter allocation belongs to a parser or its trees, and every parser
        // is made here, after this call has returned.
        unsafe { tree_sitter::set_allocator(Some(allocator)) }
    });
    Parser::new()
}
