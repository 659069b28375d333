//! Finds where a parse went wrong, and weighs how badly.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::span::Span;

/// What each error adds to the damage besides its bytes: a line's worth.
const COST_OF_AN_ERROR: usize = 40;

#[derive(Default)]
pub(super) struct Errors {
    /// The text that the parser could not place.
    pub(super) spans: Vec<Span>,
    /// The offset of the first error that may have cost a definition or a use.
    pub(super) first: Option<usize>,
    /// The first error that reaches beyond its own line.
    pub(super) first_spread: Option<Range<usize>>,
    /// Lower for the better of two parses of one text.
    pub(super) damage: usize,
}

pub(super) fn of(tree: &Tree) -> Errors {
    let mut errors = Errors::default();
    let mut open = vec![tree.root_node()];
    while let Some(node) = open.pop() {
        if !node.is_error() && !node.is_missing() {
            if node.has_error() {
                open.extend(damaged_children(node).into_iter().rev());
            }
            continue;
        }
        errors.damage += node.byte_range().len() + COST_OF_AN_ERROR;
        // A statement is whole without its semicolon.
        if node.kind() != ";" {
            errors.first.get_or_insert_with(|| innermost(node).start_byte());
        }
        if node.is_error() {
            errors.spans.push(node.byte_range().into());
        }
        // A block that lacks its end has swallowed what follows it.
        let lacks_end = node.is_missing() && node.kind() != ";";
        if lacks_end || node.start_position().row < node.end_position().row {
            errors.first_spread.get_or_insert(node.byte_range());
        }
    }
    errors
}

/// How many errors there are, those inside others included.
pub(super) fn count(tree: &Tree) -> usize {
    let mut count = 0;
    let mut open = vec![tree.root_node()];
    while let Some(node) = open.pop() {
        if node.is_error() || node.is_missing() {
            count += 1;
        }
        open.extend(damaged_children(node));
    }
    count
}

/// An error may wrap much sound code. One inside it lies nearer to the cause.
fn innermost(mut error: Node<'_>) -> Node<'_> {
    while let Some(inner) = damaged_children(error).first() {
        error = *inner;
    }
    error
}

fn damaged_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(Node::has_error).collect()
}
