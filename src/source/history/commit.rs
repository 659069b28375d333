//! Who made a commit, when, and what its message says.

use bstr::ByteSlice;
use gix::date::time::format::SHORT;
use gix::objs::CommitRef;

use super::Repository;
use crate::error::{Error, Result};
use crate::source::CommitId;

#[derive(Debug, Clone)]
pub(crate) struct Commit {
    pub(crate) id: CommitId,
    /// The author's date, as `2024-01-02`.
    pub(crate) date: String,
    /// The name and the address are as `.mailmap` gives them.
    pub(crate) author: String,
    pub(crate) email: String,
    pub(crate) subject: String,
    /// The rest of the message.
    pub(crate) body: String,
    /// All of it, with the line breaks that `subject` lacks.
    pub(crate) message: String,
    pub(crate) is_merge: bool,
}

impl Repository<'_> {
    pub(crate) fn commit(&mut self, id: CommitId) -> Result<Commit> {
        if self.mailmap.is_none() {
            self.mailmap = Some(self.read_mailmap());
        }
        let bytes = self.objects.object(self.replacements.object_of(id))?;
        let commit = CommitRef::from_bytes(&bytes, id.0.kind())
            .map_err(|error| Error::new(format!("cannot read commit {id}: {error}")))?;
        let encoding = commit.encoding.and_then(|label| encoding_rs::Encoding::for_label(label));
        let decode =
            |bytes: &[u8]| encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes).0.to_string();
        let author = commit.author().ok();
        let time = author.and_then(|author| author.time().ok()).unwrap_or_default();
        let (name, email) = author
            .map(|author| (decode(author.name.trim()), decode(author.email.trim())))
            .unwrap_or_default();
        let (author, email) = self.mailmap.get_or_insert_default().resolve(name, email);
        let message = decode(commit.message).replace("\r\n", "\n");
        let (subject, body) = message.trim().split_once("\n\n").unwrap_or((message.trim(), ""));
        Ok(Commit {
            id,
            date: time.format_or_unix(SHORT),
            author,
            email,
            subject: subject.lines().map(str::trim).collect::<Vec<_>>().join(" "),
            body: body.to_owned(),
            message: message.trim_end().to_owned(),
            is_merge: commit.parents.len() > 1,
        })
    }
}

/// A date as git takes it, such as `2024-01-31` or `2 weeks ago`, in seconds since 1970. A day
/// without a time means its start in UTC.
pub(crate) fn parse_date(text: &str) -> Result<i64> {
    let absolute = gix::date::parse(text, None);
    let time = absolute.or_else(|_| gix::date::parse(text, Some(gix::date::ZonedDateTime::now())));
    time.map(|time| time.seconds).map_err(|_| {
        Error::new(format!("`{text}` is no date")).hint("write 2024-01-31, or '2 weeks ago'")
    })
}

impl Commit {
    /// The pull or merge request that the message names, in the words of the common forges.
    pub(crate) fn pull_request(&self) -> Option<u32> {
        let after = |text: &str, phrase: &str| {
            let rest = text.rsplit_once(phrase)?.1;
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let gitlab = self.body.lines().find(|line| line.starts_with("See merge request "));
        ["ull request #", "Merged PR ", "Auto merge of #", "Rollup merge of #"]
            .iter()
            .find_map(|phrase| after(&self.subject, phrase))
            .or_else(|| after(self.subject.strip_suffix(')')?, "(#"))
            .or_else(|| after(gitlab?, "!"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_told_from_issues() {
        let request = |subject: &str, body: &str| {
            let id = CommitId(gix::hash::Kind::Sha1.null());
            let (date, author, email, message) = Default::default();
            let (subject, body) = (subject.into(), body.into());
            Commit { id, date, author, email, subject, body, message, is_merge: false }
                .pull_request()
        };
        assert_eq!(request("Merge pull request #12 from a/fix-3", ""), Some(12));
        assert_eq!(request("Fix (#3) again (#45)", ""), Some(45));
        assert_eq!(request("Merged in fix (pull request #7)", ""), Some(7));
        assert_eq!(request("Merged PR 88: Fix", ""), Some(88));
        assert_eq!(request("Merge branch 'a'", "Fix!\n\nSee merge request g/p!9"), Some(9));
        assert_eq!(request("Merge branch 'fix-#3'", "Closes #4"), None);
    }
}
