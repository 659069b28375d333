//! Which names resemble a typed one.

/// How a name resembles the typed one, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resemblance {
    /// But for case and separators.
    Same,
    /// By this many slips of the keyboard.
    Typo(usize),
    /// It goes on for this many characters.
    Prefix(usize),
    /// It has this many characters more, on either side.
    Within(usize),
    /// It holds the typed letters in order, and this many more.
    Scattered(usize),
}

/// A typed name, ready to be compared.
pub(crate) struct Likeness {
    /// In lower case, without separators.
    pub(super) letters: String,
    pub(super) typed: String,
    pub(super) scattered: bool,
}

impl Likeness {
    pub(crate) fn new(name: &str) -> Self {
        Self { letters: letters(name), typed: name.to_owned(), scattered: false }
    }

    /// Also admits names that merely hold the letters in order, as `cart_total` holds `crttl`.
    pub(crate) fn scattered(self) -> Self {
        Self { scattered: true, ..self }
    }

    pub(crate) fn of(&self, name: &str) -> Option<Resemblance> {
        if name.is_ascii() && name.len() + MOST_SLIPS < self.letters.len() {
            return None;
        }
        let (typed, name) = (self.letters.as_str(), letters(name));
        let extra = name.len().saturating_sub(typed.len());
        if typed.is_empty() {
            return None;
        }
        if typed == name {
            return Some(Resemblance::Same);
        }
        if let Some(slips) = slips(typed, &name) {
            return Some(Resemblance::Typo(slips));
        }
        let mut rest = name.chars();
        match name.find(typed) {
            Some(0) => Some(Resemblance::Prefix(extra)),
            Some(_) => Some(Resemblance::Within(extra)),
            None => (self.scattered && typed.chars().all(|c| rest.any(|other| other == c)))
                .then_some(Resemblance::Scattered(extra)),
        }
    }

    /// How many slips a name may be away.
    pub(super) fn slips_allowed(&self) -> usize {
        if self.scattered { 0 } else { slips_allowed(self.letters.len()) }
    }
}

/// Shorter names are one slip away from too many others.
const MIN_LETTERS_FOR_A_SLIP: usize = 4;
const MOST_SLIPS: usize = 2;

/// How many slips turn one text into the other, if few enough for its length.
pub(super) fn slips(typed: &str, other: &str) -> Option<usize> {
    let allowed = slips_allowed(typed.len());
    (typed.len().abs_diff(other.len()) <= allowed)
        .then(|| strsim::osa_distance(typed, other))
        .filter(|&slips| slips <= allowed)
}

fn slips_allowed(length: usize) -> usize {
    match length {
        0..MIN_LETTERS_FOR_A_SLIP => 0,
        MIN_LETTERS_FOR_A_SLIP..9 => 1,
        _ => MOST_SLIPS,
    }
}

fn letters(name: &str) -> String {
    if name.is_ascii() {
        let mut letters = name.to_ascii_lowercase();
        letters.retain(|letter| letter.is_ascii_alphanumeric());
        return letters;
    }
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
