//! Runs tree-sitter under a limit of work, and lays its tree out flat.

mod pieces;

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::Once;

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::rules::Rules;
use super::{errors, repair};
use crate::lang::Language;
use crate::lang::syntax::{Class, NodeSlot, Tree};
use crate::monitor::Monitor;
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

/// How many lines of one file may be left out to get past its errors.
const MAX_LINES_LEFT_OUT: usize = 3;

/// Where macros can hide the syntax, more errors than this with a line already left out mean that the
/// grammar does not fit the file. Each further try would parse all of them again.
const MANY_ERRORS: usize = 30;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// `None` when the text needs more work than its size allows, or the request is withdrawn.
pub(super) fn parse<'t>(
    language: &'static Language,
    text: &'t str,
    monitor: &Monitor,
) -> Option<Tree<'t>> {
    let mut source = Cow::Borrowed(text.as_bytes());
    if let Some(prepare) = language.prepare {
        prepare(text, source.to_mut());
    }
    repair::blank_conflict_markers(&mut source);
    repair::mask_invalid_bytes(&mut source);
    if language.statements_stand_alone
        && text.len() > pieces::LONG_TEXT
        && *source == *text.as_bytes()
    {
        let tree = with_run(language, text, monitor, |run| run.in_pieces(&source, pieces::PIECE));
        if tree.is_some() {
            return tree;
        }
    }
    with_run(language, text, monitor, |run| {
        let first = run.parse(source, None)?;
        let mut tree = run.flatten(&first.tree, &first.source);
        let mended = run.recover(&first, &tree);
        if let Some(mended) = &mended {
            tree = run.flatten(&mended.tree, &mended.source);
        }
        let best = mended.unwrap_or(first);
        let errors = errors::of(&best.tree);
        tree.syntax_error =
            errors.first.into_iter().chain(best.mended_at).min().map(|at| at as u32);
        tree.unparsed = errors.spans;
        if let Cow::Owned(shown) = &best.source {
            tree.unparsed.extend(repair::blanked_words(text.as_bytes(), shown));
        }
        Some(tree)
    })
}

/// Gives `work` this thread's parser, and as much work as the text's size allows.
fn with_run<'t, T>(
    language: &'static Language,
    text: &'t str,
    monitor: &Monitor,
    work: impl FnOnce(&mut Run<'_, 't>) -> Option<T>,
) -> Option<T> {
    let rules = Rules::of(language);
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&rules.grammar).ok()?;
        let reports = MIN_REPORTS + text.len() / BYTES_PER_REPORT;
        let chunks = MIN_CHUNKS + text.len() / BYTES_PER_CHUNK;
        work(&mut Run { language, rules, parser, monitor, reports, chunks, text })
    })
}

/// One parse of a text, perhaps of a mended one.
struct Attempt<'t> {
    source: Cow<'t, [u8]>,
    tree: tree_sitter::Tree,
    /// The stretch of text in which the parser first had to recover.
    stumbled: Option<Range<usize>>,
    /// The offset of the first error that was mended.
    mended_at: Option<usize>,
}

impl Attempt<'_> {
    fn damage(&self) -> usize {
        errors::of(&self.tree).damage
    }
}

struct Run<'a, 't> {
    language: &'static Language,
    rules: &'static Rules,
    parser: &'a mut Parser,
    monitor: &'a Monitor,
    /// The work left.
    reports: usize,
    chunks: usize,
    text: &'t str,
}

impl<'t> Run<'_, 't> {
    /// A parse with brackets closed, or with lines left out, if either is less damaged than the
    /// first. `flat` is the first one's tree.
    fn recover(&mut self, first: &Attempt<'t>, flat: &Tree<'t>) -> Option<Attempt<'t>> {
        if !first.tree.root_node().has_error() {
            return None;
        }
        let closed = self.with_brackets_closed(first, flat);
        if closed.as_ref().is_some_and(|closed| !closed.tree.root_node().has_error()) {
            return closed;
        }
        let mended = self.without_lines(first).into_iter().chain(closed);
        mended.min_by_key(Attempt::damage).filter(|best| best.damage() < first.damage())
    }

    fn with_brackets_closed(
        &mut self,
        broken: &Attempt<'t>,
        flat: &Tree<'t>,
    ) -> Option<Attempt<'t>> {
        let closed = repair::close_brackets(flat, &broken.source)?;
        let attempt = self.parse(closed.source.into(), None)?;
        Some(Attempt { mended_at: Some(closed.first_opener), ..attempt })
    }

    /// Leaves out one line after another, for as long as that helps.
    fn without_lines(&mut self, broken: &Attempt<'t>) -> Option<Attempt<'t>> {
        let mut best = self.without_a_line(broken)?;
        for _ in 1..MAX_LINES_LEFT_OUT {
            if self.language.macros_hide_syntax && errors::count(&best.tree) > MANY_ERRORS {
                break;
            }
            let Some(better) = self.without_a_line(&best) else { break };
            best = better;
        }
        Some(best)
    }

    /// A better parse that leaves out one line, as a half-typed one must be. Each try reuses the
    /// sound parts of the tree.
    fn without_a_line(&mut self, broken: &Attempt<'t>) -> Option<Attempt<'t>> {
        let error = errors::of(&broken.tree).first_spread?;
        let (mut best, mut least) = (None, broken.damage());
        let suspects = repair::suspect_lines(&broken.source, error, broken.stumbled.clone());
        let edits = suspects.iter().flat_map(|line| {
            repair::stand_ins(&broken.source, line).iter().map(move |last| (line, *last))
        });
        for (line, last) in edits {
            let (mut source, mut old) = (broken.source.to_vec(), broken.tree.clone());
            old.edit(&repair::blank_line(&mut source, line.clone(), last));
            let Some(mut attempt) = self.parse(source.into(), Some(&old)) else { break };
            attempt.mended_at = broken.mended_at.into_iter().chain([line.start]).min();
            let damage = attempt.damage();
            if damage == 0 {
                return Some(attempt);
            }
            if damage + line.len() < least {
                (best, least) = (Some(attempt), damage + line.len());
            }
        }
        best
    }

    fn parse(
        &mut self,
        source: Cow<'t, [u8]>,
        old: Option<&tree_sitter::Tree>,
    ) -> Option<Attempt<'t>> {
        let (mut sound_until, mut stumbled) = (0, None);
        let mut spend = |state: &ParseState| {
            if stumbled.is_none() {
                if state.has_error() {
                    stumbled = Some(sound_until..state.current_byte_offset());
                }
                sound_until = state.current_byte_offset();
            }
            match self.reports.checked_sub(1) {
                Some(left) if self.monitor.check().is_ok() => {
                    self.reports = left;
                    ControlFlow::Continue(())
                }
                _ => ControlFlow::Break(()),
            }
        };
        let options = ParseOptions::new().progress_callback(&mut spend);
        let mut read = |offset: usize, _| {
            self.chunks = self.chunks.saturating_sub(1);
            let rest = if self.chunks > 0 { source.get(offset..).unwrap_or_default() } else { &[] };
            &rest[..rest.len().min(CHUNK)]
        };
        let tree = self.parser.parse_with_options(&mut read, old, Some(options));
        if tree.is_none() {
            self.parser.reset();
        }
        let tree = tree?;
        if self.chunks == 0 {
            return None;
        }
        // The last steps go unreported.
        if stumbled.is_none() && old.is_none() {
            stumbled = Some(sound_until..source.len());
        }
        Some(Attempt { source, tree, stumbled, mended_at: None })
    }

    fn flatten(&mut self, parsed: &tree_sitter::Tree, source: &[u8]) -> Tree<'t> {
        let mut tree = self.empty_tree(parsed.root_node().descendant_count());
        self.append(&mut tree, parsed.root_node(), source, Span::from(0..source.len()), 0, 0);
        tree
    }

    fn empty_tree(&self, nodes: usize) -> Tree<'t> {
        let (grammar, slots) = (self.rules.grammar.clone(), Vec::with_capacity(nodes));
        Tree { text: self.text, grammar, slots, unparsed: Vec::new(), syntax_error: None }
    }

    /// The slot with this id for a node that was parsed from `place`, as if it were in no field.
    #[inline]
    fn slot(&self, node: tree_sitter::Node<'_>, place: Span, parent: u32, id: u32) -> NodeSlot {
        let at = |offset: usize| (place.start + offset as u32).min(place.end);
        let kind = node.kind_id();
        let span = Span { start: at(node.start_byte()), end: at(node.end_byte()) };
        NodeSlot { kind, field: 0, class: self.rules.class_of(kind), span, parent, after: id + 1 }
    }

    /// Appends a node that was parsed from `place`, and all below it, under `parent`.
    fn append(
        &mut self,
        tree: &mut Tree<'t>,
        parsed: tree_sitter::Node<'_>,
        source: &[u8],
        place: Span,
        mut parent: u32,
        depth: u8,
    ) {
        let mut cursor = parsed.walk();
        loop {
            let (node, id) = (cursor.node(), tree.slots.len() as u32);
            let field = cursor.field_id().map_or(0, |field| field.get());
            let slot = NodeSlot { field, ..self.slot(node, place, parent, id) };
            tree.slots.push(slot);
            let is_whole = slot.class == Class::Comment
                || node.child_count() == 0
                || (Some(slot.kind) == self.rules.embedding && self.embed(tree, source, depth));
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
        if depth >= MAX_EMBEDDING {
            return false;
        }
        let embedding = self.language.embedding;
        let Some((place, ending)) = embedding.and_then(|embedding| (embedding.code)(tree.node(id)))
        else {
            return false;
        };
        let code = source.get(place.start as usize..place.end as usize).unwrap_or_default();
        let parsed = self.parse([code, ending.as_bytes()].concat().into(), None);
        let Some(parsed) = parsed.filter(|parsed| !parsed.tree.root_node().has_error()) else {
            return false;
        };
        self.append(tree, parsed.tree.root_node(), source, place, id, depth + 1);
        tree.slots[id as usize].after = tree.slots.len() as u32;
        true
    }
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
