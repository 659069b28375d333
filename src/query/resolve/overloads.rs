//! Tells overloads of one arity apart by the types of a call's arguments, where facts keep those.

use std::rc::Rc;

use super::Resolver;
use super::files::ParsedFile;
use super::meaning::{Meaning, Meanings, last_part};
use super::members::is_extension_method;
use super::use_kind::most_arguments;
use crate::facts::{RefId, Value, ValueId};
use crate::query::target::Symbol;

/// How an argument suits a parameter.
#[derive(Clone, Copy, PartialEq)]
enum ArgumentFit {
    /// It does, from this far: its own type is nearest.
    At(usize),
    Perhaps,
    No,
}

const EXACT: ArgumentFit = ArgumentFit::At(0);
/// The parameter takes anything.
const LOOSE: ArgumentFit = ArgumentFit::At(usize::MAX);

/// An overload, with the type of each parameter and how the call suits it.
struct Trial<'a> {
    symbol: &'a Symbol,
    parameters: Vec<(Meanings, ArgumentFit)>,
    /// Whether it has more parameters than the call has arguments.
    has_spare: bool,
}

impl Resolver<'_> {
    /// Those of the candidates that this call may mean. Never none: the types are only inferred.
    pub(super) fn overloads(
        &self,
        file: &ParsedFile,
        call: RefId,
        candidates: &Rc<[Symbol]>,
    ) -> Rc<[Symbol]> {
        let within = file.facts.reference(call).within;
        let arguments =
            listed(&file.facts.arguments, call).map(|value| self.value(file, within, value, None));
        let arguments: Vec<_> = arguments.collect();
        let is_counted = file.facts.reference(call).arguments.is_some();
        // An extension method has its receiver as one more parameter, unless it is called directly.
        if !is_counted
            || file.facts.language.types.conversions.is_empty()
            || candidates.iter().any(is_extension_method)
        {
            return candidates.clone();
        }
        let mut trials: Vec<_> =
            candidates.iter().map(|symbol| self.trial(symbol, &arguments)).collect();
        // A named argument comes last and has no value. It may be for a spare parameter.
        let last = listed(&file.facts.arguments, call).last();
        if last.is_some_and(|value| file.facts.value(value) == Value::Unknown) {
            trials.iter_mut().for_each(|trial| trial.has_spare = false);
        }
        trials.retain(|trial| trial.parameters.iter().all(|(_, fit)| *fit != ArgumentFit::No));
        let best = trials.iter().filter(|trial| !trials.iter().any(|other| other.beats(trial)));
        let best: Rc<[Symbol]> = best.map(|trial| trial.symbol.clone()).collect();
        if best.is_empty() { candidates.clone() } else { best }
    }

    fn trial<'a>(&self, symbol: &'a Symbol, arguments: &[Meanings]) -> Trial<'a> {
        let file = ParsedFile::of(symbol);
        let parameter = |(id, argument): (ValueId, &Meanings)| {
            let wanted = self.value(&file, Some(symbol.id), id, None);
            let fit = match (&argument[..], &wanted[..]) {
                (_, [Meaning::Unknown]) => LOOSE,
                ([given], [wanted]) => self.fit(given, wanted, &file),
                _ => ArgumentFit::Perhaps,
            };
            (wanted, fit)
        };
        let parameters = listed(&symbol.facts.parameters, symbol.id).zip(arguments).map(parameter);
        let has_spare = listed(&symbol.facts.parameters, symbol.id).count() > arguments.len();
        Trial { symbol, parameters: parameters.collect(), has_spare }
    }

    fn fit(&self, given: &Meaning, wanted: &Meaning, file: &ParsedFile) -> ArgumentFit {
        let rules = file.facts.language.types;
        let closed = |name: &str| rules.conversions.iter().find(|wider| wider[0] == name);
        // An array, `null` and a library's field have no type that is known by name.
        let library = |meaning: &Meaning| match meaning {
            Meaning::External { name, .. } if rules.capitalised_methods && name.contains('.') => {
                None
            }
            Meaning::External { name, .. } => Some(last_part(name).to_owned())
                .filter(|last| closed(last).is_some() || is_type_name(last)),
            _ => None,
        };
        match (given.symbols(), library(given), wanted.symbols(), library(wanted)) {
            ([given], _, [wanted], _) if given == wanted => EXACT,
            ([given], _, [wanted], _) if self.is_subtype(given, wanted) => ArgumentFit::At(1),
            ([_], _, [_], _) | (_, Some(_), [_], _) => ArgumentFit::No,
            (_, Some(given), _, Some(wanted)) if given == wanted => EXACT,
            (_, Some(given), _, Some(wanted)) if let Some(wider) = closed(&given) => wider
                .iter()
                .position(|name| *name == wanted)
                .map_or(ArgumentFit::No, ArgumentFit::At),
            ([_], _, _, Some(wanted)) | (_, Some(_), _, Some(wanted))
                if closed(&wanted).is_some() =>
            {
                ArgumentFit::No
            }
            ([given], _, _, Some(_)) if self.supertypes(given).is_empty() => ArgumentFit::No,
            _ => ArgumentFit::Perhaps,
        }
    }
}

impl Trial<'_> {
    /// Whether, wherever the two differ, the call is known to suit this one better.
    fn beats(&self, other: &Self) -> bool {
        let pairs = self.parameters.iter().zip(&other.parameters);
        let mut differing =
            pairs.filter(|(ours, theirs)| !same_types(&ours.0, &theirs.0)).peekable();
        if differing.peek().is_none() {
            // With all else alike, one that needs no default and no empty rest wins.
            let is_fixed = most_arguments(self.symbol) != Some(u8::MAX);
            return is_fixed && !self.has_spare && other.has_spare;
        }
        differing.all(|(ours, theirs)| match (ours.1, theirs.1) {
            (ArgumentFit::At(near), ArgumentFit::At(far)) => near < far,
            (fit, _) => fit == EXACT,
        })
    }
}

fn same_types(one: &[Meaning], other: &[Meaning]) -> bool {
    match (one, other) {
        ([Meaning::External { name, .. }], [Meaning::External { name: other, .. }])
            if !name.is_empty() =>
        {
            name == other
        }
        _ => one == other,
    }
}

/// Constants are in capitals, or nearly so, as `NaN` is.
fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.ends_with(char::is_lowercase)
}

/// The values that a sorted list has for one owner.
pub(super) fn listed<K: Ord + Copy>(
    pairs: &[(K, ValueId)],
    owner: K,
) -> impl Iterator<Item = ValueId> {
    let first = pairs.partition_point(|(other, _)| *other < owner);
    pairs[first..].iter().take_while(move |(other, _)| *other == owner).map(|(_, value)| *value)
}
