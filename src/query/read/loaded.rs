//! One file as it was read, once, for every piece of it that an answer shows.

use std::sync::{Arc, OnceLock};

use bstr::BString;

use super::requests::FileRequest;
use super::stream::{self, StreamedLines};
use crate::error::Result;
use crate::facts::Facts;
use crate::index::Document;
use crate::query::Reader;
use crate::query::target::Part;
use crate::source::{LINE_LIMIT, MAX_WHOLE_FILE, Revision, Text};

pub(crate) struct LoadedFile {
    /// The file as a target: its path, after `REV:` if it was asked for so.
    pub(crate) label: String,
    pub(crate) path: BString,
    pub(crate) source: Source,
    /// The `REV` of `REV:path`, and what it names.
    pub(super) rev: Option<(String, Revision)>,
    facts: OnceLock<Option<Arc<Facts>>>,
}

pub(crate) enum Source {
    Whole(Arc<Document>),
    /// The wanted lines of a file too large to hold.
    Streamed(StreamedLines),
    Binary {
        size: u64,
    },
}

impl LoadedFile {
    /// Reads the file that all these requests are for, and parses it if one of them needs that.
    pub(super) fn read(
        reader: &Reader<'_>,
        requests: &[&FileRequest],
        most_bytes: usize,
    ) -> Result<Self> {
        reader.monitor.check()?;
        let (file, label) = (&requests[0].file, requests[0].label());
        let path = file.path().to_owned();
        let size = file.size()?;
        let source = if size <= MAX_WHOLE_FILE {
            let content = file.read()?;
            match content.text() {
                Some(_) => {
                    Source::Whole(Arc::new(Document { path: path.clone(), content, facts: None }))
                }
                None => Source::Binary { size },
            }
        } else if let Some(text) = file.stream()? {
            Source::Streamed(stream::excerpt(
                text,
                requests.iter().map(|request| &request.part),
                most_bytes,
            )?)
        } else {
            Source::Binary { size }
        };
        let rev = requests[0].rev.clone().map(|rev| (rev, requests[0].revision));
        let loaded = Self { label, path, source, rev, facts: OnceLock::new() };
        if requests
            .iter()
            .any(|request| matches!(request.part, Part::Name(_) | Part::Around { .. }))
        {
            loaded.parse(reader);
        }
        Ok(loaded)
    }

    pub(super) fn of(label: String, document: Arc<Document>) -> Self {
        let (path, facts) = (document.path.clone(), document.facts.clone().into());
        Self { label, path, source: Source::Whole(document), rev: None, facts }
    }

    pub(super) fn parse(&self, reader: &Reader<'_>) {
        self.facts.get_or_init(|| {
            reader.index.facts(self.path.as_ref(), &self.document()?.content, reader.monitor)
        });
    }

    /// `None` until it is parsed.
    pub(crate) fn facts(&self) -> Option<&Facts> {
        self.facts.get()?.as_deref()
    }

    pub(crate) fn document(&self) -> Option<&Arc<Document>> {
        match &self.source {
            Source::Whole(document) => Some(document),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Option<&Text> {
        self.document()?.content.text()
    }

    /// Whether this line is shown as a window.
    pub(crate) fn is_long(&self, line: u32) -> bool {
        match &self.source {
            Source::Streamed(excerpt) => {
                excerpt.lines.get(&line).is_some_and(|line| line.before + line.after > 0)
            }
            _ => {
                let line = self.text().map_or("", |text| text.line(line));
                line.len() > LINE_LIMIT && line.chars().nth(LINE_LIMIT).is_some()
            }
        }
    }

    pub(crate) fn line_count(&self) -> u32 {
        match &self.source {
            Source::Streamed(excerpt) => excerpt.line_count,
            _ => self.text().map_or(0, Text::line_count),
        }
    }
}
