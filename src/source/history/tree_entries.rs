//! Cuts tree objects into their entries, and finds those that two trees disagree on. Reads nothing.

use std::cmp::Ordering;

use gix::ObjectId;

/// The entries of two trees that differ, paired by name. A file and a folder never pair.
pub(super) fn unequal_entries<'a>(
    old: &'a [u8],
    new: &'a [u8],
    hash: gix::hash::Kind,
) -> Vec<(Option<TreeEntry<'a>>, Option<TreeEntry<'a>>)> {
    let [mut old, mut new] = [old, new].map(|tree| TreeEntries::new(tree, hash));
    let mut unequal = Vec::new();
    loop {
        old.skip_shared(&mut new);
        let order = match (old.clone().next(), new.clone().next()) {
            (None, None) => return unequal,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(old), Some(new)) => old.sort_key().cmp(new.sort_key()),
        };
        unequal.push(match order {
            Ordering::Less => (old.next(), None),
            Ordering::Greater => (None, new.next()),
            Ordering::Equal => (old.next(), new.next()),
        });
    }
}

/// The entries of a tree object, each of them `MODE NAME\0ID`. A walk looks at millions and needs
/// few, so they are only cut apart here.
#[derive(Clone)]
pub(super) struct TreeEntries<'a> {
    rest: &'a [u8],
    id_length: usize,
}

#[derive(Clone, Copy)]
pub(super) struct TreeEntry<'a> {
    /// In octal digits.
    mode: &'a [u8],
    pub(super) name: &'a [u8],
    id: &'a [u8],
}

impl<'a> TreeEntries<'a> {
    pub(super) fn new(tree: &'a [u8], hash: gix::hash::Kind) -> Self {
        Self { rest: tree, id_length: hash.len_in_bytes() }
    }

    /// Passes over the leading entries that both have.
    fn skip_shared(&mut self, other: &mut Self) {
        while let Some(name_end) = memchr::memchr(0, self.rest)
            && let Some((entry, rest)) = self.rest.split_at_checked(name_end + 1 + self.id_length)
            && let Some(other_rest) = other.rest.strip_prefix(entry)
        {
            (self.rest, other.rest) = (rest, other_rest);
        }
    }
}

impl<'a> Iterator for TreeEntries<'a> {
    type Item = TreeEntry<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let (head, tail) = self.rest.split_at(memchr::memchr(0, self.rest)?);
        let (mode, name) = head.split_at(head.iter().position(|&byte| byte == b' ')?);
        let (id, rest) = tail[1..].split_at_checked(self.id_length)?;
        self.rest = rest;
        Some(TreeEntry { mode, name: &name[1..], id })
    }
}

impl TreeEntry<'_> {
    pub(super) fn id(self) -> ObjectId {
        ObjectId::from_bytes_or_panic(self.id)
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.mode, b"40000" | b"040000")
    }

    pub(super) fn is_file(&self) -> bool {
        self.mode.starts_with(b"100")
    }

    pub(super) fn is_executable(&self) -> bool {
        self.mode.starts_with(b"1007")
    }

    /// Git sorts a folder as its name with a `/`.
    fn sort_key(&self) -> impl Iterator<Item = u8> {
        let slash = if self.is_folder() { Some(b'/') } else { None };
        self.name.iter().copied().chain(slash)
    }
}
