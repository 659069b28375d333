//! Turns bytes into text: UTF-8 or the encoding that the caller names, unless a byte-order mark says
//! otherwise. It sees no configuration and no locale, so a blob has the same text on every machine.

mod encoding;
mod line_ends;
mod notebook;
mod stream;

use std::borrow::Cow;
use std::sync::Arc;

use bstr::BStr;

use super::LfsPointer;
use super::text::{Decoding, Form, Text};
pub(crate) use encoding::Encoding;
pub(crate) use stream::TextStream;

/// Raise it when the same bytes come to give another text. It is part of the key of stored facts.
pub(crate) const DECODER_VERSION: u32 = 2;

/// As many bytes as git looks at to call a file binary.
const SAMPLE: usize = 8000;
const HEADER: usize = 256;

/// The text of a file's bytes; `None` when they are binary.
pub(super) fn decode(bytes: &Arc<Vec<u8>>, encoding: Encoding, is_notebook: bool) -> Option<Text> {
    if is_binary(bytes, encoding) {
        return None;
    }
    let (text, used, has_errors) = encoding.0.decode(bytes);
    let decoding = Decoding { encoding: Encoding(used), is_valid: !has_errors, form: Form::Plain };
    if is_notebook && let Some(script) = notebook::script(&text) {
        let decoding = Decoding { form: Form::Notebook, ..decoding };
        return Some(Text::new(line_ends::unify(&script), decoding));
    }
    let form = if LfsPointer::parse(bytes).is_some() { Form::LfsPointer } else { Form::Plain };
    let decoding = Decoding { form, ..decoding };
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        return Some(Text::new(line_ends::unify(&text), decoding));
    }
    Some(match text {
        // SAFETY: the decoder lends its input only if that is UTF-8, and this loan is all of it.
        Cow::Borrowed(text) if text.len() == bytes.len() => unsafe {
            Text::sharing(bytes, decoding)
        },
        text => Text::new(text.into_owned(), decoding),
    })
}

/// The lines of a text that is not valid UTF-8, with each invalid byte spelled as `\xE9` is. In the
/// text itself they are all U+FFFD, and so two of them cannot be told apart.
pub(super) fn with_invalid_bytes_spelled(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    line_ends::unify(&text)
}

pub(super) fn is_notebook(path: &BStr) -> bool {
    path.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b".ipynb"))
}

/// Source code may hold a NUL, some invalid bytes or many control characters. Binary data shows two
/// of these three signs at its start.
fn is_binary(bytes: &[u8], encoding: Encoding) -> bool {
    let start = |length: usize| encoding.read(&bytes[..bytes.len().min(length)]);
    // Most binary formats show these two in their header, and invalid bytes are slow to decode.
    let header = start(HEADER);
    if header.contains('\0') && has_invalid_bytes(&header) {
        return true;
    }
    let sample = start(SAMPLE);
    match (memchr::memchr(0, sample.as_bytes()).is_some(), has_invalid_bytes(&sample)) {
        (false, false) => false,
        (true, true) => true,
        _ => has_many_controls(&sample),
    }
}

/// A sample that is borrowed from the bytes was valid. Another may end within a character.
#[allow(clippy::ptr_arg, reason = "whether it is borrowed matters")]
fn has_invalid_bytes(sample: &Cow<'_, str>) -> bool {
    let whole_characters = sample.strip_suffix(char::REPLACEMENT_CHARACTER).unwrap_or(sample);
    matches!(sample, Cow::Owned(_)) && whole_characters.contains(char::REPLACEMENT_CHARACTER)
}

fn has_many_controls(text: &str) -> bool {
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    let length = text.chars().count();
    text.bytes().filter(is_control).count() > (length / 12).min(1 + length / 64)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn decoded(bytes: &[u8]) -> Option<(String, Option<String>)> {
        let text = decode(&Arc::new(bytes.to_vec()), Encoding::UTF_8, false)?;
        Some((text.as_str().to_owned(), text.note()))
    }

    #[track_caller]
    fn check(bytes: &[u8], text: &str, note: Option<&str>) {
        assert_eq!(decoded(bytes), Some((text.to_owned(), note.map(str::to_owned))));
    }

    #[test]
    fn plain_utf8_is_not_copied() {
        let bytes = Arc::new("café\n".as_bytes().to_vec());
        assert_eq!(
            decode(&bytes, Encoding::UTF_8, false).unwrap().as_str().as_ptr(),
            bytes.as_ptr()
        );
    }

    #[test]
    fn line_ends() {
        check(b"a\r\nb\nc\r\r\n", "a\nb\nc\n", None);
        check(b"a\rb\r", "a\nb\n", None);
        check(b"a\rb\n", "a\rb\n", None);
        check(b"", "", None);
    }

    #[test]
    fn unicode_encodings() {
        let units = || "\u{feff}let é = 1;\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        check(&little, "let é = 1;\n", Some("UTF-16LE"));
        check(&big, "let é = 1;\n", Some("UTF-16BE"));
        assert_eq!(decoded(&little[2..]), None, "without its mark");
        check(b"\xef\xbb\xbfdef f():", "def f():", None);
    }

    #[test]
    fn invalid_bytes_spoil_only_themselves() {
        let note = "not valid UTF-8: pass --encoding LABEL";
        check(&["é ".as_bytes(), b"\xff\n\xe9\n"].concat(), "é \u{fffd}\n\u{fffd}\n", Some(note));
        check("\u{fffd}".as_bytes(), "\u{fffd}", None);
    }

    #[test]
    fn a_mark_outranks_the_named_encoding() {
        let latin1 = |bytes: &[u8]| {
            let text = decode(&Arc::new(bytes.to_vec()), "latin1".parse().unwrap(), false);
            text.unwrap().as_str().to_owned()
        };
        assert_eq!(latin1(b"caf\xe9"), "café");
        assert_eq!(latin1("\u{feff}café".as_bytes()), "café");
    }

    #[test]
    fn a_nul_alone_makes_no_binary() {
        check(b"const s = \"a\0b\";\n", "const s = \"a\0b\";\n", None);
        assert_eq!(decoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
        assert_eq!(decoded(b"\0asm\x01\0\0\0 and some names"), None);
        assert_eq!(decoded(&[0; 64]), None);
    }

    #[test]
    fn an_lfs_pointer_is_labelled() {
        let hash = "0".repeat(64);
        let pointer =
            format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 9\n");
        check(pointer.as_bytes(), &pointer, Some("LFS pointer"));
    }

    proptest! {
        #![proptest_config(Config {
            cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn pieces_add_up_to_the_whole(part in "[aé語\r\n]{1,9}", wide: bool) {
            let text = format!("\u{feff}{}", part.repeat(70_000 / part.len()));
            let bytes: Vec<u8> = if wide {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            } else {
                text.into_bytes()
            };
            let stream = TextStream::open(Cursor::new(bytes.clone()), Encoding::UTF_8);
            let mut streamed = String::new();
            stream.unwrap().unwrap().read_to_string(&mut streamed).unwrap();
            prop_assert!(streamed == decoded(&bytes).unwrap().0);
        }

        #[test]
        fn any_bytes_decode_without_crlf(bytes in proptest::collection::vec(any::<u8>(), 0..64)) {
            prop_assert!(decoded(&bytes).is_none_or(|(text, _)| !text.contains("\r\n")));
        }
    }
}
