//! Cuts text into the pieces that words are made from: `getHTTPResponse2` holds `get`, `http`,
//! `response` and `response2`. Numbers, hashes and single letters hold none.

/// The first 16 bytes of a piece in lower case, padded with zeros: a key that needs no allocation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece(u128);

/// Calls `each` with every piece, and the offset that it starts at.
pub(super) fn pieces(text: &str, mut each: impl FnMut(Piece, usize)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let (start, mut classes) = (at, class(bytes, at));
        at += 1;
        if classes == 0 {
            continue;
        }
        while let next @ 1.. = class(bytes, at) {
            classes |= next;
            at += 1;
        }
        match classes {
            LOWER | UPPER if at - start > 1 => each(Piece::ascii(bytes, start, at), start),
            LOWER | UPPER => {}
            _ if classes & WIDE != 0 => wide(text, start, at, &mut each),
            _ if classes & DIGIT != 0 && is_noise(&bytes[start..at]) => {}
            _ => mixed(&bytes[..at], start, &mut each),
        }
    }
}

const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 4;
const WIDE: u8 = 8;

fn class(bytes: &[u8], at: usize) -> u8 {
    static CLASSES: [u8; 256] = {
        let mut classes = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            classes[byte] = match byte as u8 {
                b'a'..=b'z' => LOWER,
                b'A'..=b'Z' => UPPER,
                b'0'..=b'9' => DIGIT,
                0x80.. => WIDE,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    bytes.get(at).map_or(0, |&byte| CLASSES[usize::from(byte)])
}

/// Whether a run that holds a digit is a number, a hash or encoded data.
fn is_noise(run: &[u8]) -> bool {
    let changes = || (1..run.len()).filter(|&at| class(run, at) != class(run, at - 1)).count();
    run[0].is_ascii_digit()
        || run.len() >= 6 && run.iter().all(u8::is_ascii_hexdigit)
        || run.len() >= 16 && changes() * 2 >= run.len()
}

/// Splits `bytes[at..]`, a run of ASCII letters and digits, where its case changes.
fn mixed(bytes: &[u8], mut at: usize, each: &mut impl FnMut(Piece, usize)) {
    let skip = |mut at: usize, wanted: u8| {
        while class(bytes, at) == wanted {
            at += 1;
        }
        at
    };
    while at < bytes.len() {
        let capitals = skip(at, UPPER);
        let mut letters = skip(capitals, LOWER);
        // The last of several capitals opens the next word, unless they are a plural: `URLs`.
        if capitals - at > 1 && letters > capitals && &bytes[capitals..letters] != b"s" {
            letters = capitals - 1;
        }
        let digits = skip(letters, DIGIT);
        if letters - at > 1 {
            each(Piece::ascii(bytes, at, letters), at);
        }
        if letters > at && (1..=4).contains(&(digits - letters)) {
            each(Piece::ascii(bytes, at, digits), at);
        }
        at = digits;
    }
}

/// Splits a run that is not all ASCII. Scripts written without spaces give each pair of neighbours.
fn wide(text: &str, start: usize, end: usize, each: &mut impl FnMut(Piece, usize)) {
    let unspaced = |letter: char| letter >= '\u{2e80}';
    let mut at = start;
    while let Some(first) = text[at..end].chars().next() {
        let alike = |next: char| next.is_alphanumeric() && unspaced(next) == unspaced(first);
        let length = text[at..end].find(|next| !alike(next)).unwrap_or(end - at);
        let run = &text[at..at + length];
        if run.is_ascii() {
            mixed(&text.as_bytes()[..at + length], at, each);
        } else if unspaced(first) {
            for ((offset, left), right) in run.char_indices().zip(run.chars().skip(1)) {
                each(Piece::of([left, right].into_iter()), at + offset);
            }
        } else if length > first.len_utf8() {
            each(Piece::of(run.chars().flat_map(char::to_lowercase)), at);
        }
        at += length.max(first.len_utf8());
    }
}

impl Piece {
    fn ascii(bytes: &[u8], start: usize, end: usize) -> Self {
        // Digits have this bit already, and it is all that a capital lacks.
        const LOWER_CASE: u128 = u128::from_le_bytes([0x20; 16]);
        let length = (end - start).min(16);
        let loaded = match bytes[start..].first_chunk() {
            Some(chunk) => u128::from_le_bytes(*chunk),
            None => bytes[start..end].iter().rfold(0, |all, &byte| all << 8 | u128::from(byte)),
        };
        Self((loaded | LOWER_CASE) & (u128::MAX >> (128 - 8 * length)))
    }

    fn of(letters: impl Iterator<Item = char>) -> Self {
        let (mut bytes, mut length) = ([0; 16], 0);
        for letter in letters {
            if length + letter.len_utf8() > bytes.len() {
                break;
            }
            length += letter.encode_utf8(&mut bytes[length..]).len();
        }
        Self(u128::from_le_bytes(bytes))
    }

    pub(super) fn text(self) -> String {
        let length = 16 - self.0.leading_zeros() as usize / 8;
        String::from_utf8_lossy(&self.0.to_le_bytes()[..length]).into_owned()
    }
}
