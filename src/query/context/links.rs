//! Links the likeliest passages to what they call or read and to what calls them, callbacks and
//! overrides included. It looks only at names that few files share, which bounds its work.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::pool::{Candidate, Pool};
use crate::error::Result;
use crate::facts::{Facts, Form, RefId, Usage, Value};
use crate::index::Catalog;
use crate::lang::Kind;
use crate::lang::lines::{is_condition, reports};
use crate::query::rank::text::Topic;
use crate::query::resolve::Resolver;
use crate::query::target::Symbol;
use crate::source::{FileId, Role};
use crate::span::Lines;

/// The most names that are followed out of one passage: those nearest to the question's words.
const MOST_NAMES: usize = 48;
/// A name that more files than this define, or use, is followed in neither direction.
const MOST_DEFINERS: usize = 12;
const MOST_USERS: usize = 24;
/// A call that may be of more definitions than this says nothing about any of them.
const MOST_RIVALS: usize = 4;

/// A use of one candidate in another.
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
    /// The line of the use.
    pub(super) line: u32,
    /// Whether it calls a function or hands one on, and does not just read a value.
    pub(super) runs: bool,
    /// The field or the abstract method that the call names in the function's place.
    pub(super) through: Option<String>,
    /// Up to 1.
    pub(super) certainty: f32,
    /// How strongly the lines around the use echo the question.
    pub(super) echo: f32,
    /// Whether it stands in a condition, so that what it uses decides what happens next.
    pub(super) decides: bool,
    /// How many files have the name.
    pub(super) popularity: f32,
}

pub(super) struct Linker<'a> {
    catalog: &'a Catalog<'a>,
    resolver: Resolver<'a>,
    topic: &'a Topic,
    admits: &'a dyn Fn(FileId) -> bool,
    followed: FxHashSet<usize>,
    known: FxHashSet<LinkKey>,
    pub(super) links: Vec<Link>,
}

/// What tells one `Link` from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LinkKey {
    from: usize,
    to: usize,
    line: u32,
}

/// A definition that a use may mean.
struct LinkTarget {
    symbol: Symbol,
    certainty: f32,
    through: Option<String>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(
        catalog: &'a Catalog<'a>,
        topic: &'a Topic,
        admits: &'a dyn Fn(FileId) -> bool,
    ) -> Self {
        let (followed, known, links) = Default::default();
        Self { catalog, resolver: Resolver::new(catalog), topic, admits, followed, known, links }
    }

    /// Links those of these candidates that it has not followed yet to what they use.
    pub(super) fn follow_uses(&mut self, pool: &mut Pool<'_>, places: &[usize]) -> Result<()> {
        for &from in places {
            let candidate = &pool.candidates[from];
            let (file, Some(facts)) = (candidate.file, self.current_facts(candidate)?) else {
                continue;
            };
            if !self.followed.insert(from) {
                continue;
            }
            let uses = self.uses_worth_following(candidate, &facts)?;
            for (id, resolved) in uses.iter().zip(self.resolver.meanings(file, &facts, &uses)?) {
                for target in self.link_targets(&facts, *id, resolved)? {
                    let Symbol { file, .. } = target.symbol;
                    if let Some(to) = pool.at(file, target.symbol.definition().line) {
                        let line = facts.reference(*id).line;
                        self.link(pool, LinkKey { from, to, line }, target)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Links these candidates to the source that uses them.
    pub(super) fn follow_users(&mut self, pool: &mut Pool<'_>, places: &[usize]) -> Result<()> {
        let (mut targets, mut symbols) = (Vec::new(), Vec::new());
        for &place in places {
            let candidate = &pool.candidates[place];
            if let Some((id, facts)) =
                candidate.whole_definition().zip(self.current_facts(candidate)?)
            {
                let symbol = Symbol { file: candidate.file, facts, id };
                if !symbol.definition().kind.is_type() && self.is_rare(symbol.name())? {
                    targets.push(place);
                    symbols.push(symbol);
                }
            }
        }
        let sites = self.resolver.callers(&symbols)?;
        for ((to, symbol), sites) in targets.into_iter().zip(symbols).zip(sites) {
            for site in sites {
                let is_source = Role::of(self.catalog.snapshot().path(site.file)) == Role::Source;
                if is_source
                    && (self.admits)(site.file)
                    && let Some(from) = pool.at(site.file, site.line)
                {
                    let certainty = if site.certain { 1.0 } else { 0.5 };
                    let target = LinkTarget { symbol: symbol.clone(), certainty, through: None };
                    self.link(pool, LinkKey { from, to, line: site.line }, target)?;
                }
            }
        }
        Ok(())
    }

    /// `None` for prose, and for a file that changed after it was read.
    fn current_facts(&self, candidate: &Candidate) -> Result<Option<Arc<Facts>>> {
        let facts = self.catalog.facts(candidate.file)?;
        Ok(facts.filter(|facts| facts.language.is_code() && candidate.document.has_facts(facts)))
    }

    fn uses_worth_following(&self, candidate: &Candidate, facts: &Facts) -> Result<Vec<RefId>> {
        let mut uses = Vec::new();
        for id in facts.references_in(candidate.lines) {
            let reference = facts.reference(id);
            // The `Parser` of `Parser.parse()` is only the way to what is used.
            let is_used = reference.usage == Usage::Call
                || reference.usage == Usage::Value && facts.member_after(id).is_none();
            let line = candidate.source().map_or("", |(text, _)| text.line(reference.line));
            if is_used && !reports(line) {
                uses.push((self.echo(candidate, reference.line), id));
            }
        }
        uses.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (mut names, mut worthy) = (FxHashSet::default(), Vec::new());
        for (_, id) in uses {
            let name = facts.reference(id).name;
            if worthy.len() < MOST_NAMES && names.insert(name) {
                let definers = self.catalog.files_defining(&[facts.name(name)])?.len();
                if (1..=MOST_DEFINERS).contains(&definers) {
                    worthy.push(id);
                }
            }
        }
        worthy.sort_unstable();
        Ok(worthy)
    }

    /// What a use resolved to, what runs in its place, or else the few functions of its name.
    fn link_targets(
        &self,
        facts: &Facts,
        id: RefId,
        resolved: Vec<Symbol>,
    ) -> Result<Vec<LinkTarget>> {
        let reference = facts.reference(id);
        let (name, is_call) = (facts.name(reference.name), reference.usage == Usage::Call);
        let is_stand_in = |symbol: &Symbol| {
            let definition = symbol.definition();
            definition.kind == Kind::Field || definition.form == Form::Declaration
        };
        let (mut symbols, certainty, through) =
            if resolved.is_empty() && is_call && !follows_import(facts, id) {
                (self.functions_named(name, facts)?, 0.5, None)
            } else if is_call && resolved.iter().all(is_stand_in) && self.is_rare(name)? {
                let mut instead = self.resolver.dispatched(&resolved)?.concat();
                let through =
                    instead.iter().any(|symbol| symbol.name() != name).then(|| name.to_owned());
                if instead.is_empty() {
                    instead = self.functions_named(name, facts)?;
                }
                (instead, 0.8, through)
            } else {
                (resolved, 1.0, None)
            };
        symbols.retain(|symbol| {
            let is_source = symbol.role(self.catalog.snapshot()) == Role::Source;
            is_source && !is_stand_in(symbol) && (self.admits)(symbol.file)
        });
        if symbols.len() > MOST_RIVALS {
            return Ok(Vec::new());
        }
        let certainty = certainty / symbols.len() as f32;
        let target = |symbol| LinkTarget { symbol, certainty, through: through.clone() };
        Ok(symbols.into_iter().map(target).collect())
    }

    fn functions_named(&self, name: &str, beside: &Facts) -> Result<Vec<Symbol>> {
        let mut functions = Vec::new();
        for file in self.catalog.files_defining(&[name])? {
            let Some(facts) = self.catalog.facts(file)? else { continue };
            if facts.language.family() == beside.language.family() {
                let all =
                    facts.definition_ids().map(|id| Symbol { file, facts: facts.clone(), id });
                functions.extend(all.filter(|symbol| {
                    symbol.definition().kind.is_callable() && symbol.name() == name
                }));
            }
        }
        Ok(functions)
    }

    fn link(&mut self, pool: &Pool<'_>, key: LinkKey, target: LinkTarget) -> Result<()> {
        let LinkKey { from, to, line } = key;
        if from != to && self.known.insert(key) {
            let LinkTarget { symbol, certainty, through } = target;
            let popularity = self.catalog.files_naming(&[symbol.name()])?.len().max(1) as f32;
            let (runs, echo) =
                (symbol.definition().kind.is_callable(), self.echo(&pool.candidates[from], line));
            let source = pool.candidates[from].source();
            let decides = source.is_some_and(|(text, _)| is_condition(text.line(line)));
            self.links.push(Link {
                decides,
                from,
                to,
                line,
                runs,
                through,
                certainty,
                echo,
                popularity,
            });
        }
        Ok(())
    }

    fn is_rare(&self, name: &str) -> Result<bool> {
        Ok(self.catalog.files_naming(&[name])?.len() <= MOST_USERS)
    }

    /// Squared, so that a use amid several of the question's words stands far above the rest.
    fn echo(&self, candidate: &Candidate, line: u32) -> f32 {
        let (line, weights) = (Lines::new(line, line), &self.topic.weights);
        let echo =
            candidate.echo.within(line, weights) + 0.5 * candidate.echo.around(line, weights);
        echo * echo
    }
}

/// Whether it is a member of something imported. If that did not resolve, it is a library's.
fn follows_import(facts: &Facts, id: RefId) -> bool {
    let Some(Value::Reference(before)) =
        facts.reference(id).receiver.map(|value| facts.value(value))
    else {
        return false;
    };
    facts.imports.iter().any(|import| import.alias == Some(facts.reference(before).name))
}
