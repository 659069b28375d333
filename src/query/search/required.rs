//! Works out what any text that a regex matches must hold, so that postings can rule files out.
//! It may ask for too little, never for too much.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use crate::index::Required;

/// The most spellings followed at once.
const MOST_SPELLINGS: usize = 16;
/// When spellings grow too many, this many of their last bytes open the next set, so that the
/// trigrams across the joint are still required.
const OVERLAP: usize = 2;

/// Strings in ASCII lower case. Other case pairs, such as `k` and the Kelvin sign, stay distinct.
type Spellings = BTreeSet<Vec<u8>>;

pub(super) fn required(hir: &Hir) -> Required {
    MatchSoFar::over(hir).into_required()
}

/// Whether a text, given in ASCII lower case, holds what is required.
pub(super) fn is_met(required: &Required, text: &[u8]) -> bool {
    match required {
        Required::Nothing => true,
        Required::Text(part) => text.contains_str(part),
        Required::All(parts) => parts.iter().all(|part| is_met(part, text)),
        Required::Any(parts) => parts.iter().any(|part| is_met(part, text)),
    }
}

/// What is known of a match, having read the regex from its start up to some point.
struct MatchSoFar {
    /// The match so far ends with one of these.
    ending: Spellings,
    /// What the match holds before that. `None` while `ending` is the whole of it.
    earlier: Option<Vec<Required>>,
}

impl MatchSoFar {
    fn over(hir: &Hir) -> Self {
        let mut walk = Self { ending: empty(), earlier: None };
        walk.read(hir);
        walk
    }

    fn read(&mut self, hir: &Hir) {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.append(&[literal.0.to_ascii_lowercase()].into()),
            HirKind::Class(class) => match members(class) {
                Some(members) => self.append(&members),
                None => self.pass(Required::Nothing),
            },
            HirKind::Capture(capture) => self.read(&capture.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.read(part)),
            HirKind::Alternation(branches) => self.read_alternation(branches),
            HirKind::Repetition(repetition) => self.read_repetition(repetition),
        }
    }

    fn read_alternation(&mut self, branches: &[Hir]) {
        let branches: Vec<_> = branches.iter().map(Self::over).collect();
        let union: Spellings = branches.iter().flat_map(|branch| branch.ending.clone()).collect();
        if union.len() <= MOST_SPELLINGS && branches.iter().all(|branch| branch.earlier.is_none()) {
            self.append(&union);
        } else {
            self.pass(any(branches.into_iter().map(Self::into_required)));
        }
    }

    fn read_repetition(&mut self, &Repetition { min, max, ref sub, .. }: &Repetition) {
        let mut once = Self::over(sub);
        match (min, max, once.earlier.is_none()) {
            (0, Some(1), true) => {
                once.ending.insert(Vec::new());
                self.append(&once.ending);
            }
            (0, ..) => self.pass(Required::Nothing),
            (_, _, false) => self.pass(once.into_required()),
            (_, _, true) => {
                // Three copies hold every trigram that more would.
                let copies = min.min(3);
                (0..copies).for_each(|_| self.append(&once.ending));
                if max != Some(copies) {
                    self.pass(Required::Nothing);
                    self.ending = once.ending;
                }
            }
        }
    }

    /// The match goes on with one of these.
    fn append(&mut self, next: &Spellings) {
        if self.ending.len() * next.len() > MOST_SPELLINGS {
            let last = |text: &Vec<u8>| text[text.len().saturating_sub(OVERLAP)..].to_vec();
            let overlap: Spellings = self.ending.iter().map(last).collect();
            self.pass(Required::Nothing);
            if overlap.len() * next.len() <= MOST_SPELLINGS {
                self.ending = overlap;
            }
        }
        let joined = |start: &Vec<u8>| -> Vec<_> {
            next.iter().map(|end| [start.as_slice(), end].concat()).collect()
        };
        self.ending = self.ending.iter().flat_map(joined).collect();
    }

    /// The match goes on with text of which only this is known.
    fn pass(&mut self, known: Required) {
        let ending = std::mem::replace(&mut self.ending, empty());
        let text =
            |text: Vec<u8>| if text.is_empty() { Required::Nothing } else { Required::Text(text) };
        let parts = [any(ending.into_iter().map(text)), known];
        let informative = parts.into_iter().filter(|part| *part != Required::Nothing);
        self.earlier.get_or_insert_default().extend(informative);
    }

    fn into_required(mut self) -> Required {
        self.pass(Required::Nothing);
        joined(self.earlier.unwrap_or_default(), Required::All)
    }
}

/// At least one of these.
pub(super) fn any(choices: impl Iterator<Item = Required>) -> Required {
    let choices: Vec<_> = choices.collect();
    if choices.contains(&Required::Nothing) {
        Required::Nothing
    } else {
        joined(choices, Required::Any)
    }
}

fn joined(mut parts: Vec<Required>, join: fn(Vec<Required>) -> Required) -> Required {
    if parts.len() > 1 { join(parts) } else { parts.pop().unwrap_or(Required::Nothing) }
}

fn empty() -> Spellings {
    [Vec::new()].into()
}

/// The class's members, if they are few.
fn members(class: &Class) -> Option<Spellings> {
    // Case pairs collapse, so twice the limit may still be within it.
    let enough = MOST_SPELLINGS * 2 + 1;
    let members: Vec<Vec<u8>> = match class {
        Class::Unicode(class) => {
            let characters = class.iter().flat_map(|range| range.start()..=range.end());
            characters.take(enough).map(|character| character.to_string().into()).collect()
        }
        Class::Bytes(class) => {
            let bytes = class.iter().flat_map(|range| range.start()..=range.end());
            bytes.take(enough).map(|byte| vec![byte]).collect()
        }
    };
    let folded: Spellings = members.iter().map(|member| member.to_ascii_lowercase()).collect();
    (1..=MOST_SPELLINGS).contains(&folded.len()).then_some(folded)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn of(pattern: &str) -> Required {
        required(&regex_syntax::parse(pattern).unwrap())
    }

    fn show(required: &Required) -> String {
        let list =
            |parts: &[Required], joint| parts.iter().map(show).collect::<Vec<_>>().join(joint);
        match required {
            Required::Nothing => "*".to_owned(),
            Required::Text(text) => text.as_bstr().to_string(),
            Required::All(parts) => list(parts, " & "),
            Required::Any(parts) => format!("({})", list(parts, " | ")),
        }
    }

    #[test]
    fn literal_parts_are_required() {
        for (pattern, expected) in [
            (r"\bTotal\b", "total"),
            (r"fn \w+_total\(", "fn  & _total("),
            ("(get|set)_tax", "(get_tax | set_tax)"),
            ("colou?r", "(color | colour)"),
            ("ab+c", "ab & bc"),
            ("(?i)Kit", "(kit | \u{212a}it)"),
            ("one.*two|three", "(one & two | three)"),
            (r"total|\w+", "*"),
            ("(total)*", "*"),
        ] {
            assert_eq!(show(&of(pattern)), expected, "{pattern}");
        }
    }

    fn patterns() -> impl Strategy<Value = String> {
        let atoms = r"[abkKsSſéÉ]{1,4}|\[[a-k][sK]\]|\[a-z\]|\[\^a\]|\\n|\.|\\d|";
        atoms.prop_recursive(4, 24, 5, |inner| {
            let several = prop::collection::vec(inner.clone(), 2..5);
            prop_oneof![
                several.clone().prop_map(|parts| parts.concat()),
                several.prop_map(|parts| format!("({})", parts.join("|"))),
                (inner.clone(), r"[?*+]|\{[0-4](,[45]?)?\}").prop_map(|(x, n)| format!("({x}){n}")),
                inner.prop_map(|x| format!("(?i:{x})")),
            ]
        })
    }

    proptest! {
        #![proptest_config(Config {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn every_match_holds_what_is_required(
            (pattern, text) in patterns().prop_flat_map(|pattern| {
                (Just(pattern.clone()), prop::string::string_regex(&pattern).unwrap())
            })
        ) {
            prop_assert!(is_met(&of(&pattern), text.to_ascii_lowercase().as_bytes()));
        }
    }
}
