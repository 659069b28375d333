//! Accounts for every line that spells a name: it is listed as a site, or counted under a reason.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Site;
use super::mentions::{self, MAX_FILES, Mention, Mentions, first_word, is_plain_word};
use super::verdicts::{is_nested, is_passed_on};
use crate::error::Result;
use crate::facts::{TextKind, Usage};
use crate::lang::{Kind, PlainText};
use crate::query::resolve::Resolver;
use crate::query::resolve::allowance::Cut;
use crate::query::resolve::files::ParsedFile;
use crate::query::resolve::members::holder_name;
use crate::query::resolve::scoping::is_top_level;
use crate::query::target::Symbol;
use crate::source::{FileId, display_path, file_name};

/// The lines that spell a name and are no sites. Its definitions' own lines are not among them.
pub(crate) struct Unlisted {
    pub(crate) name: String,
    pub(crate) counts: BTreeMap<Reason, usize>,
    /// For a very common name, in how many files it was sought.
    pub(crate) only_in_files: Option<usize>,
}

/// Why a line is no site. Of several on one line, the first counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    /// It declares the subject, or defines a part or a variant of it.
    Declaration,
    /// It imports the subject, and only calls were asked for.
    Import,
    /// It uses the subject in another way that is no call, as a type does.
    OtherUse,
    /// It ends an element, whose opening tag is the use.
    ClosingTag,
    /// It defines or uses something else of that name.
    Namesake,
    /// A local variable, a key or a label.
    Local,
    /// Code that cannot name the subject, being of another family of languages.
    OtherLanguage,
    String,
    Comment,
    Data,
    Prose,
}

/// What one mention is. The first that applies to a line counts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    PossibleUse,
    NoUse(Reason),
}

type Line = (FileId, u32);

/// The subjects of one name, and the lines that are known to be about them.
struct Account<'a> {
    name: &'a str,
    /// Each subject with its place.
    subjects: Vec<(usize, &'a [Symbol])>,
    listed: FxHashSet<Line>,
    known: BTreeMap<Line, Reason>,
}

impl Resolver<'_> {
    /// Adds to each subject's sites the lines that may use it though no reference was parsed there,
    /// and counts the other lines that spell its name. `left_out` has the uses that the caller does
    /// not list.
    pub(crate) fn account(
        &self,
        subjects: &[Vec<Symbol>],
        sites: &mut [Vec<Site>],
        left_out: &[Vec<Site>],
    ) -> Result<Vec<Unlisted>> {
        let wholes: Vec<_> =
            self.settle(|| subjects.iter().map(|subject| self.whole(subject)).collect())?;
        let mut accounts = BTreeMap::new();
        for (place, subject) in wholes.iter().enumerate().filter(|(_, one)| has_own_name(one)) {
            let name = subject[0].name();
            let account = accounts.entry(name).or_insert_with(|| Account::new(name));
            account.add(
                place,
                subject,
                &sites[place],
                left_out.get(place).map_or(&[], Vec::as_slice),
            );
        }
        // A reference in a file that was not searched would be taken for a namesake's.
        let cut_of = |name: &str| self.allowance().cut_of(name);
        accounts.retain(|name, _| !matches!(cut_of(name), Some(Cut::Files(_))));
        let names: Vec<_> = accounts.keys().copied().collect();
        let keeps_to_paths = names.iter().any(|name| cut_of(name) == Some(Cut::FilesOutside));
        let is_searched = |file: FileId| !keeps_to_paths || self.is_within_paths(file);
        let mentions = mentions::find(self.files.catalog, &names, is_searched)?;
        let unlisted = accounts.values().zip(mentions);
        let unlisted =
            unlisted.map(|(account, found)| account.close(self, &found, sites)).collect();
        self.files.catalog.monitor().check()?;
        sites.iter_mut().for_each(|sites| sites.sort_by_key(|site| (site.file, site.line)));
        Ok(unlisted)
    }
}

impl<'a> Account<'a> {
    fn new(name: &'a str) -> Self {
        Self { name, subjects: Vec::new(), listed: FxHashSet::default(), known: BTreeMap::new() }
    }

    fn add(&mut self, place: usize, subject: &'a [Symbol], sites: &[Site], left_out: &[Site]) {
        let line_of = |symbol: &Symbol| (symbol.file, symbol.definition().line);
        self.subjects.push((place, subject));
        self.listed.extend(sites.iter().map(|site| (site.file, site.line)));
        self.listed.insert(line_of(&subject[0]));
        self.known.extend(left_out.iter().map(|site| {
            let reason =
                if site.usage == Usage::Import { Reason::Import } else { Reason::OtherUse };
            ((site.file, site.line), reason)
        }));
        self.known.extend(subject[1..].iter().map(|part| (line_of(part), Reason::Declaration)));
    }

    fn close(
        &self,
        resolver: &Resolver<'_>,
        found: &Mentions,
        sites: &mut [Vec<Site>],
    ) -> Unlisted {
        let is_open =
            |file: FileId, mention: &Mention| !self.listed.contains(&(file, mention.line));
        let open =
            found.files.iter().filter(|(file, all)| all.iter().any(|one| is_open(*file, one)));
        let (remarks, open): (Vec<_>, Vec<_>) =
            open.partition(|(_, all)| all.iter().all(|mention| mention.is_remark));
        let (ids, mentions): (Vec<_>, Vec<_>) = open.iter().map(|(file, all)| (*file, all)).unzip();
        let (allowance, affordable) = (resolver.allowance(), resolver.count_affordable(&ids));
        let (mut counts, mut copies) = (BTreeMap::new(), 0);
        for (_, all) in remarks {
            let lines = all.chunk_by(|one, next| one.line == next.line).count();
            *counts.entry(Reason::Comment).or_default() += lines;
        }
        for file in resolver.files.all_parsed(&ids[..affordable]) {
            if resolver.is_cancelled() {
                break;
            }
            let Ok(place) = ids.binary_search(&file.id) else { continue };
            let by_line = mentions[place].chunk_by(|one, next| one.line == next.line);
            for on_line in by_line.filter(|on_line| is_open(file.id, &on_line[0])) {
                let findings = on_line.iter().map(|one| (self.finding(resolver, &file, one), one));
                match findings.min_by(|(one, _), (other, _)| one.cmp(other)) {
                    Some((Finding::NoUse(reason), Mention { line, .. })) => {
                        *counts.entry(reason).or_default() += 1;
                        resolver.files.catalog.monitor().detail(|| {
                            let path = display_path(resolver.files.path(file.id));
                            format!("counted for {} as {reason:?}: {path}:{line}", self.name)
                        });
                    }
                    Some((Finding::PossibleUse, mention)) => {
                        let mut subjects = self.possible_subjects(resolver, &file, mention);
                        if subjects.len() > 1 && copies >= allowance.effort.copies {
                            subjects.truncate(1);
                            allowance.fall_short(self.name, Cut::Doubts);
                        }
                        copies += subjects.len().saturating_sub(1);
                        for (place, subject) in subjects {
                            sites[place].push(unparsed_site(&file, mention.line, &subject[0]));
                        }
                    }
                    None => {}
                }
            }
        }
        let only_in_files = match ids.get(affordable) {
            Some(unread) => Some(found.files.partition_point(|(file, _)| file < unread)),
            None => found.is_partial.then_some(MAX_FILES),
        };
        Unlisted { name: self.name.to_owned(), counts, only_in_files }
    }

    fn finding(&self, resolver: &Resolver<'_>, file: &ParsedFile, mention: &Mention) -> Finding {
        if let Some(reason) = self.known.get(&(file.id, mention.line)) {
            return Finding::NoUse(*reason);
        }
        if mention.closes_tag {
            return Finding::NoUse(Reason::ClosingTag);
        }
        let facts = &file.facts;
        let possible_unless = |reason: Reason| {
            if self.possible_subjects(resolver, file, mention).is_empty() {
                return Finding::NoUse(reason);
            }
            Finding::PossibleUse
        };
        if !facts.language.is_code() {
            return match PlainText::of(resolver.files.path(file.id)) {
                PlainText::Prose => Finding::NoUse(Reason::Prose),
                PlainText::Data => possible_unless(Reason::Data),
                PlainText::Code => possible_unless(Reason::Namesake),
            };
        }
        let is_kin = |(_, subject): &(usize, &[Symbol])| {
            subject[0].facts.language.family() == facts.language.family()
        };
        let defines_it = || {
            let named = resolver.files.named(file, self.name);
            named.iter().any(|symbol| symbol.definition().line == mention.line)
        };
        match text_at(file, mention) {
            TextKind::Comment => Finding::NoUse(Reason::Comment),
            TextKind::Unparsed if !defines_it() => possible_unless(Reason::Namesake),
            _ if !self.subjects.iter().any(is_kin) => Finding::NoUse(Reason::OtherLanguage),
            _ if defines_it() => Finding::NoUse(Reason::Namesake),
            _ if has_reference(file, self.name, mention.line) => Finding::NoUse(Reason::Namesake),
            TextKind::String => possible_unless(Reason::String),
            TextKind::Code | TextKind::Unparsed => Finding::NoUse(Reason::Local),
        }
    }

    /// The subjects that a mention may use, though it is no reference.
    fn possible_subjects(
        &self,
        resolver: &Resolver<'_>,
        file: &ParsedFile,
        mention: &Mention,
    ) -> Vec<(usize, &'a [Symbol])> {
        let is_code = if file.facts.language.is_code() {
            text_at(file, mention) == TextKind::Unparsed
        } else {
            PlainText::of(resolver.files.path(file.id)) == PlainText::Code
        };
        // A bare name means the file's own top-level definition, if there is one.
        let mut own = resolver.files.named(file, self.name);
        own.retain(|symbol| mention.qualifier.is_none() && is_top_level(symbol));
        let may_be_used = |subject: &[Symbol]| match &mention.qualifier {
            _ if is_nested(&subject[0]) => {
                is_code && (subject[0].file == file.id || is_passed_on(&subject[0]))
            }
            _ if mention.is_quoted && !is_code && may_be_quoted(subject, resolver, file) => true,
            _ if is_code => own.is_empty() || own.iter().any(|symbol| subject.contains(symbol)),
            Some(qualifier) => is_path_to(qualifier, resolver, &subject[0]),
            None => false,
        };
        self.subjects.iter().copied().filter(|(_, subject)| may_be_used(subject)).collect()
    }
}

/// An operator has no name to seek, nor has an anonymous default export or a heading.
fn has_own_name(subject: &[Symbol]) -> bool {
    subject.first().is_some_and(|first| {
        first_word(first.name()).is_some()
            && !first.facts.language.default_exports.contains(&first.name())
            && !first.definition().kind.is_data()
    })
}

/// A mock or a framework's setting names a definition in a string. A plain word is likely to be only
/// a word, unless one method of this file's languages has it to itself.
fn may_be_quoted(subject: &[Symbol], resolver: &Resolver<'_>, file: &ParsedFile) -> bool {
    let first = &subject[0];
    let is_only_method = || {
        first.definition().kind == Kind::Method
            && *resolver.files.namesakes(first.name(), &file.facts) == *subject
    };
    file.facts.language.is_code() && (!is_plain_word(first.name()) || is_only_method())
}

fn text_at(file: &ParsedFile, mention: &Mention) -> TextKind {
    // A quote that is left open turns the code after it into strings.
    let follows_error = file.facts.syntax_error.is_some_and(|line| line <= mention.line);
    match file.facts.text_at(mention.offset) {
        TextKind::String if follows_error => TextKind::Unparsed,
        kind => kind,
    }
}

fn has_reference(file: &ParsedFile, name: &str, line: u32) -> bool {
    let references = &file.facts.references;
    let from_line = &references[references.partition_point(|reference| reference.line < line)..];
    let mut on_line = from_line.iter().take_while(|reference| reference.line == line);
    on_line.any(|reference| file.facts.name(reference.name) == name)
}

/// Whether a string or a setting names the definition with its type or its file, as the route
/// `"stories#upvote"` names a method in stories_controller.rb and `app.jobs:run` one in jobs.py.
fn is_path_to(qualifier: &str, resolver: &Resolver<'_>, symbol: &Symbol) -> bool {
    let rest = file_name(resolver.files.path(symbol.file)).strip_prefix(qualifier.as_bytes());
    !qualifier.is_empty()
        && (holder_name(symbol) == Some(qualifier)
            || rest.is_some_and(|rest| rest.starts_with(b".") || rest.starts_with(b"_")))
}

fn unparsed_site(file: &ParsedFile, line: u32, subject: &Symbol) -> Site {
    let is_code = |id: &_| !file.facts.definition(*id).kind.is_data();
    Site {
        file: file.id,
        facts: file.facts.clone(),
        id: None,
        line,
        within: file.facts.enclosing(line).filter(is_code),
        usage: if subject.definition().kind.is_callable() { Usage::Call } else { Usage::Value },
        certain: false,
        via: None,
        receiver: None,
    }
}
