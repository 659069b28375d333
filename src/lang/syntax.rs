//! A syntax tree laid out flat, in preorder. Filled by one cursor walk, it makes every later step
//! (to a parent, a sibling or a field) an array look-up instead of a call into the parser.

use crate::span::Span;

pub(crate) struct Tree<'t> {
    /// The text as written, whatever the parser was shown.
    pub(crate) text: &'t str,
    pub(crate) grammar: tree_sitter::Language,
    pub(crate) slots: Vec<NodeSlot>,
    /// What the parser was not shown or could not place, in no order.
    pub(crate) unparsed: Vec<Span>,
    /// The offset of the first error that may have cost a definition or a use.
    pub(crate) syntax_error: Option<u32>,
}

/// Whether a byte can be part of a name. Every byte beyond ASCII can.
pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct NodeSlot {
    pub(crate) kind: u16,
    /// Zero when the node is in no field.
    pub(crate) field: u16,
    pub(crate) class: Class,
    pub(crate) span: Span,
    /// The root is its own parent.
    pub(crate) parent: u32,
    /// The first slot that is not below this one.
    pub(crate) after: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Named,
    Token,
    Comment,
}

impl Tree<'_> {
    pub(crate) fn node(&self, id: u32) -> Node<'_> {
        Node { tree: self, id }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.slots.len() as u32).map(|id| self.node(id))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree<'a>,
    pub(crate) id: u32,
}

impl<'a> Node<'a> {
    pub(crate) fn slot(self) -> &'a NodeSlot {
        &self.tree.slots[self.id as usize]
    }

    pub(crate) fn kind(self) -> &'a str {
        self.tree.grammar.node_kind_for_id(self.slot().kind).unwrap_or("")
    }

    pub(crate) fn span(self) -> Span {
        self.slot().span
    }

    pub(crate) fn text(self) -> &'a str {
        self.span().of(self.tree.text)
    }

    pub(crate) fn file_text(self) -> &'a str {
        self.tree.text
    }

    /// Neither a token nor a comment.
    pub(crate) fn is_named(self) -> bool {
        self.slot().class == Class::Named
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.slot().after == self.id + 1
    }

    pub(crate) fn parent(self) -> Option<Self> {
        (self.id != 0).then(|| self.tree.node(self.slot().parent))
    }

    pub(crate) fn children(self) -> Siblings<'a> {
        Siblings { tree: self.tree, next: self.id + 1, end: self.slot().after }
    }

    pub(crate) fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    /// The node and all below it, in preorder.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.slot().after).map(move |id| self.tree.node(id))
    }

    pub(crate) fn later_siblings(self) -> Siblings<'a> {
        let end = self.parent().map_or(0, |parent| parent.slot().after);
        Siblings { tree: self.tree, next: self.slot().after, end }
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        let field = self.tree.grammar.field_id_for_name(name)?.get();
        self.children().find(|child| child.slot().field == field)
    }
}

pub(crate) struct Siblings<'a> {
    tree: &'a Tree<'a>,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Siblings<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        if self.next >= self.end {
            return None;
        }
        let node = self.tree.node(self.next);
        self.next = node.slot().after;
        Some(node)
    }
}
