//! The ways that gitrevisions writes a range of commits. Pure: no name is looked up here.

/// An empty name stands for `HEAD`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RangeForm<'a> {
    /// `A`
    One(&'a str),
    /// `^A`
    Not(&'a str),
    /// `A..B`
    Between(&'a str, &'a str),
    /// `A...B`
    Diverged(&'a str, &'a str),
    /// `A^!`
    Alone(&'a str),
    /// `A^@`
    Parents(&'a str),
    /// `A^-N`, which is `A^N..A`.
    SinceParent(&'a str, usize),
}

impl<'a> RangeForm<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        if let Some((old, new)) = text.split_once("...") {
            Self::Diverged(old, new)
        } else if let Some((old, new)) = text.split_once("..") {
            Self::Between(old, new)
        } else if let Some(name) = text.strip_suffix("^!") {
            Self::Alone(name)
        } else if let Some(name) = text.strip_suffix("^@") {
            Self::Parents(name)
        } else if let Some(name) = text.strip_suffix("^-") {
            Self::SinceParent(name, 1)
        } else if let Some((name, number)) = text.rsplit_once("^-")
            && let Ok(parent @ 1..) = number.parse()
        {
            Self::SinceParent(name, parent)
        } else if let Some(name) = text.strip_prefix('^') {
            Self::Not(name)
        } else {
            Self::One(text)
        }
    }

    /// The names that are spelled out.
    pub(crate) fn names(self) -> impl Iterator<Item = &'a str> {
        let names = match self {
            Self::Between(old, new) | Self::Diverged(old, new) => [old, new],
            Self::One(name)
            | Self::Not(name)
            | Self::Alone(name)
            | Self::Parents(name)
            | Self::SinceParent(name, _) => [name, ""],
        };
        names.into_iter().filter(|name| !name.is_empty())
    }
}
