//! Tells text from binary, and guesses the encoding of text that does not declare one.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// As many bytes as git looks at to call a file binary.
const SAMPLE: usize = 8000;
/// The detector is slow, and sure of itself long before this much evidence.
const EVIDENCE: usize = 16 << 10;

/// Whether these bytes, if they are UTF-8, are their own text.
pub(super) fn is_plain(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"\xef\xbb\xbf")
        && !has_nul(sample(bytes))
        && memchr::memchr(b'\r', bytes).is_none()
}

/// The encoding of a file, from all its bytes or (unless `whole`) its first ones. `None` is binary.
pub(super) fn encoding(bytes: &[u8], whole: bool) -> Option<&'static Encoding> {
    if let Some((encoding, length)) = Encoding::for_bom(bytes) {
        let is_utf32 = encoding == UTF_16LE && bytes[length..].starts_with(&[0, 0]);
        return (!is_utf32).then_some(encoding);
    }
    let is_utf8 = match std::str::from_utf8(bytes) {
        Ok(_) => true,
        Err(error) => !whole && error.error_len().is_none(),
    };
    let sample = sample(bytes);
    let controls = sample.iter().filter(|&&byte| is_control(byte)).count();
    let few_controls = controls <= (sample.len() / 12).min(1 + sample.len() / 64);
    if has_nul(sample) {
        return if is_utf8 && few_controls { Some(UTF_8) } else { unmarked_utf16(sample) };
    }
    if is_utf8 {
        return Some(UTF_8);
    }
    (few_controls && !has_nul(bytes)).then(|| guess(bytes))
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE)]
}

fn has_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
}

fn is_control(byte: u8) -> bool {
    byte < b' ' && !b"\t\n\r\x0c\x1b".contains(&byte)
}

/// UTF-16 without a BOM is recognised when nearly all of it is Latin text.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let (units, rest) = sample.as_chunks::<2>();
    let is_latin = |low: usize| {
        let latin = units.iter().filter(|unit| unit[1 - low] == 0 && !is_control(unit[low]));
        rest.is_empty() && units.len() >= 4 && latin.count() * 10 >= units.len() * 9
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|&(low, _)| is_latin(low)).map(|(_, it)| it)
}

/// UTF-8 with a few damaged bytes stays UTF-8; anything else is some legacy encoding.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        damaged += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= 2 * damaged {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut room = EVIDENCE;
    // Lines go in without their own ends, so that a CRLF checkout gets its blob's guess.
    for line in bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_ascii()) {
        let Some(left) = room.checked_sub(line.len()) else {
            let start = line.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
            detector.feed(&line[start..line.len().min(start + EVIDENCE)], false);
            break;
        };
        detector.feed(line, false);
        detector.feed(b"\n", false);
        room = left;
    }
    detector.guess(None, Utf8Detection::Deny)
}
