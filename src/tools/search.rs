//! The `search` tool: ripgrep's flags, turned into a request.

use std::num::NonZeroUsize;

use super::{Body, Delivery, Reply, Tool};
use crate::error::{Error, Result};
use crate::query::Reader;
use crate::query::constants::Constants;
use crate::query::routes::named_in;
use crate::query::search::{Case, Hits, Matches, Pattern, Request, Scope, WantedFiles, search};
use crate::render::routes::WithRoutes;
pub(crate) use crate::render::search::Output;
use crate::render::search::{Gauge, SearchAnswer, SearchBody};
use crate::render::{Budget, Outcome, Rows};
use crate::source::Ignored;

#[derive(Debug, Default, clap::Args)]
#[command(args_override_self = true)]
pub(crate) struct Search {
    /// A regex in ripgrep's syntax
    #[arg(required_unless_present_any = ["regexp", "files"])]
    pub(crate) pattern: Option<String>,
    /// Files, folders, globs or !globs [default: the root]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<String>,
    /// A pattern, which may start with a dash; repeatable. Every argument is then a path
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub(crate) regexp: Vec<String>,
    /// Take the pattern as literal text
    #[arg(short = 'F', long, alias = "literal")]
    pub(crate) fixed_strings: bool,
    /// Ignore case
    #[arg(short, long, overrides_with_all = ["smart_case", "case_sensitive"])]
    pub(crate) ignore_case: bool,
    /// Ignore case unless the pattern holds a capital
    #[arg(short = 'S', long, overrides_with = "case_sensitive")]
    pub(crate) smart_case: bool,
    /// Heed case, as by default
    #[arg(short = 's', long)]
    pub(crate) case_sensitive: bool,
    /// Match whole words only
    #[arg(short, long, overrides_with = "line_regexp")]
    pub(crate) word_regexp: bool,
    /// Match whole lines only
    #[arg(short = 'x', long)]
    pub(crate) line_regexp: bool,
    /// Find the lines that do not match
    #[arg(short = 'v', long)]
    pub(crate) invert_match: bool,
    /// Let a match span lines
    #[arg(short = 'U', long)]
    pub(crate) multiline: bool,
    /// With -U, let `.` match a line end
    #[arg(long)]
    pub(crate) multiline_dotall: bool,
    /// Search only files that match this glob, or not those that match !GLOB; repeatable
    #[arg(short, long, alias = "include")]
    pub(crate) glob: Vec<String>,
    /// As --glob, ignoring case
    #[arg(long, value_name = "GLOB")]
    pub(crate) iglob: Vec<String>,
    /// Search only files of this ripgrep type, such as rust or py; repeatable
    #[arg(short, long = "type", value_name = "TYPE")]
    pub(crate) types: Vec<String>,
    /// Leave out files of this type; repeatable
    #[arg(short = 'T', long, value_name = "TYPE")]
    pub(crate) type_not: Vec<String>,
    /// Search ignored files too
    #[arg(short = 'u', long, alias = "no-ignore-vcs")]
    pub(crate) no_ignore: bool,
    /// Search binary files as text
    #[arg(short = 'a', long)]
    pub(crate) text: bool,
    /// Show N lines after each match
    #[arg(short = 'A', long, value_name = "N")]
    pub(crate) after_context: Option<u32>,
    /// Show N lines before each match
    #[arg(short = 'B', long, value_name = "N")]
    pub(crate) before_context: Option<u32>,
    /// Show N lines around each match
    #[arg(short = 'C', long, value_name = "N")]
    pub(crate) context: Option<u32>,
    /// Show at most N matches of each file; totals still count them all
    #[arg(short, long, value_name = "N")]
    pub(crate) max_count: Option<NonZeroUsize>,
    /// What to show
    #[arg(long, value_enum, default_value_t)]
    pub(crate) output: Output,
    /// The same as --output files
    #[arg(short = 'l', long, short_alias = 'c', alias = "count")]
    pub(crate) files_with_matches: bool,
    /// List the text files that have no matching line
    #[arg(long, conflicts_with = "files_with_matches")]
    pub(crate) files_without_match: bool,
    /// List the files that would be searched. Every argument is then a path
    #[arg(long, conflicts_with_all = ["files_without_match", "regexp"])]
    pub(crate) files: bool,
    /// Show only the matched text: each distinct one once, with its count and places
    #[arg(short, long)]
    pub(crate) only_matching: bool,
    #[command(flatten)]
    pub(crate) habits: GrepFlags,
}

/// Flags of ripgrep and grep that are typed by habit. Refusing one would cost a round trip.
#[derive(Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct GrepFlags {
    /// These ask for what is done anyway, or for a layout.
    #[arg(
        short = 'n',
        long,
        hide = true,
        short_aliases = ['N', 'H', 'I', 'r', 'R', 'E', 'P', '.'],
        aliases = [
            "no-line-number", "with-filename", "recursive", "extended-regexp", "pcre2", "hidden",
            "heading", "no-heading", "column", "no-messages", "no-config", "trim", "vimgrep",
        ],
    )]
    line_number: bool,
    #[arg(short = 'M', long, hide = true, alias = "sort")]
    max_columns: Option<String>,
    #[arg(long, hide = true, alias = "exclude-dir")]
    exclude: Vec<String>,
}

impl Tool for Search {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply> {
        let mut request = self.request()?;
        if delivery.json || self.output() != Output::Matches || self.shows_parts() {
            (request.before, request.after) = (0, 0);
        }
        let mut matches = search(reader, request)?;
        if !matches.has_files && delivery.has_failures() {
            return Ok(delivery.only_failures(Outcome::Failed));
        }
        let mut hit_rows = Rows::default();
        let detail = match self.output() {
            Output::Files if delivery.json => SearchBody::Counts,
            _ if delivery.json => {
                reader.monitor.time("hits", || self.push_rows(reader, &matches, &mut hit_rows))?;
                SearchBody::Lines(Vec::new())
            }
            _ => {
                matches.sort_by_likely_use();
                reader.monitor.time("hits", || self.detail(reader, &matches, delivery.budget))?
            }
        };
        // Bare paths and counts are read by programs, which expect nothing else.
        let pattern = if self.output() == Output::Files { None } else { self.pattern.as_deref() };
        let routes = named_in(reader, pattern.unwrap_or_default())?;
        let answer = WithRoutes { routes, answer: &SearchAnswer { matches, detail } };
        let mut reply = reader.monitor.time("layout", || delivery.reply(&answer));
        if let Body::Rows(rows) = &mut reply.body {
            rows.lines = hit_rows.lines + &rows.lines;
        }
        Ok(reply)
    }
}

impl Search {
    fn output(&self) -> Output {
        let lists_files = self.files_with_matches || self.files_without_match || self.files;
        if lists_files { Output::Files } else { self.output }
    }

    /// Whether the matched text alone is shown. A line that does not match has none.
    fn shows_parts(&self) -> bool {
        self.only_matching && !self.invert_match && self.output() == Output::Matches
    }

    /// Reads as much of the matching files as the budget can show.
    fn detail(&self, reader: &Reader<'_>, matches: &Matches, budget: Budget) -> Result<SearchBody> {
        Ok(match self.output() {
            Output::Files => SearchBody::Counts,
            Output::Matches if self.shows_parts() => SearchBody::Tallies(matches.tallies(reader)?),
            Output::Matches => SearchBody::Lines(self.first_hits(reader, matches, budget)?),
            Output::Symbols => SearchBody::Definitions(self.first_hits(reader, matches, budget)?),
        })
    }

    fn first_hits(
        &self,
        reader: &Reader<'_>,
        matches: &Matches,
        budget: Budget,
    ) -> Result<Vec<Hits>> {
        let mut gauge = Gauge::new(matches, self.output(), budget);
        let constants = Constants::new(reader);
        let mut opened = Vec::new();
        while let Some(next) = gauge.next_files() {
            let batch = matches.hits(reader, &matches.files[next], gauge.most_lines());
            reader.monitor.check()?;
            for hits in batch {
                let mut hits = match hits {
                    Ok(hits) => hits,
                    // It could be read when it was counted. It is listed with those after it.
                    Err(error) => {
                        reader.monitor.passed_over(&error);
                        return Ok(opened);
                    }
                };
                if self.output() == Output::Symbols {
                    hits.find_constants(&constants)?;
                }
                gauge.charge(&hits);
                opened.push(hits);
            }
        }
        Ok(opened)
    }

    /// Reads every matching file, a batch at a time, and sends its rows on.
    fn push_rows(&self, reader: &Reader<'_>, matches: &Matches, rows: &mut Rows) -> Result<()> {
        for batch in matches.files.chunks(Matches::BATCH) {
            if self.shows_parts() {
                for parts in matches.parts(reader, batch) {
                    match parts {
                        Ok(parts) => rows.push_parts(&parts),
                        Err(error) => reader.monitor.passed_over(&error),
                    }
                    reader.monitor.stream(&mut rows.lines);
                }
            } else {
                for hits in matches.hits(reader, batch, matches.request.most_per_file()) {
                    match hits {
                        Ok(hits) => rows.push_hits(&hits),
                        Err(error) => reader.monitor.passed_over(&error),
                    }
                    reader.monitor.stream(&mut rows.lines);
                }
            }
            reader.monitor.check()?;
        }
        Ok(())
    }

    fn request(&self) -> Result<Request> {
        let (mut alternatives, mut paths) = (self.regexp.clone(), self.paths.clone());
        match &self.pattern {
            Some(pattern) if alternatives.is_empty() && !self.files => {
                alternatives.push(pattern.clone())
            }
            Some(path) => paths.insert(0, path.clone()),
            None if alternatives.is_empty() && !self.files => {
                return Err(Error::new("no pattern").hint("give the text or regex to search for"));
            }
            None => {}
        }
        let pattern = Pattern {
            alternatives,
            literal: self.fixed_strings,
            case: if self.ignore_case {
                Case::Ignored
            } else if self.smart_case {
                Case::Smart
            } else {
                Case::Sensitive
            },
            whole_words: self.word_regexp,
            whole_lines: self.line_regexp,
            inverted: self.invert_match,
            multiline: self.multiline,
            dot_matches_newline: self.multiline_dotall,
        };
        let excluded = self.habits.exclude.iter().map(|glob| format!("!{glob}"));
        let scope = Scope {
            paths,
            globs: self.glob.iter().cloned().chain(excluded).collect(),
            caseless_globs: self.iglob.clone(),
            types: self.types.clone(),
            excluded_types: self.type_not.clone(),
            ignored: if self.no_ignore { Ignored::Included } else { Ignored::LeftOut },
        };
        let lines = |side: Option<u32>| side.or(self.context).unwrap_or(0);
        let (before, after) = (lines(self.before_context), lines(self.after_context));
        let wanted = if self.files {
            WantedFiles::All
        } else if self.files_without_match {
            WantedFiles::Unmatching
        } else {
            WantedFiles::Matching
        };
        Ok(Request {
            pattern,
            scope,
            before,
            after,
            max_count: self.max_count,
            binary_as_text: self.text,
            wanted,
        })
    }
}
