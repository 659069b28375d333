//! The one pure function from bytes to text. It sees no configuration and no locale, so a blob has
//! the same text on every machine.

mod notebook;
mod sniff;
mod stream;

use std::io::Read;
use std::sync::Arc;

use bstr::BStr;
use encoding_rs::UTF_8;

use super::{MAX_WHOLE_FILE, Text};
pub(super) use stream::Stream;

/// The text of a file's bytes; `None` when they are binary.
pub(super) fn decode(bytes: &Arc<Vec<u8>>, is_notebook: bool) -> Option<Text> {
    if let Some(script) = is_notebook.then(|| notebook::script(bytes)).flatten() {
        return Some(Text::new(unify_line_ends(script), Some("notebook")));
    }
    if bytes.len() as u64 > MAX_WHOLE_FILE {
        return decode_as_streamed(bytes);
    }
    let label = is_lfs_pointer(bytes).then_some("LFS pointer");
    if sniff::is_plain(bytes)
        && let Some(text) = Text::sharing(bytes, label)
    {
        return Some(text);
    }
    let encoding = sniff::encoding(bytes, true)?;
    let (text, lossy) = encoding.decode_with_bom_removal(bytes);
    let note = if lossy { Some("lossy") } else { (encoding != UTF_8).then(|| encoding.name()) };
    Some(Text::new(unify_line_ends(text.into_owned()), note.or(label)))
}

pub(super) fn is_notebook(path: &BStr) -> bool {
    path.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b".ipynb"))
}

/// A huge file has one text, whether it is read whole or in pieces.
fn decode_as_streamed(bytes: &[u8]) -> Option<Text> {
    let mut stream = Stream::open(bytes).ok()??;
    let mut text = String::with_capacity(bytes.len());
    stream.read_to_string(&mut text).ok()?;
    Some(Text::new(text, stream.note()))
}

/// The size of the file that these bytes stand for, if they are an LFS pointer.
pub(crate) fn size_in_lfs(bytes: &[u8]) -> Option<u64> {
    let pointer = is_lfs_pointer(bytes).then(|| std::str::from_utf8(bytes))?.ok()?;
    pointer.lines().find_map(|line| line.strip_prefix("size "))?.parse().ok()
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// Drops every CR before an LF, so that no conversion by git changes the text. A lone CR ends a
/// line only in a text with no LF.
fn unify_line_ends(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    if !text.contains('\n') {
        return text.replace('\r', "\n");
    }
    let mut unified = String::with_capacity(text.len());
    push_without_crlf(&mut unified, &text);
    unified
}

fn push_without_crlf(out: &mut String, text: &str) {
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(line) => out.extend([line.trim_end_matches('\r'), "\n"]),
            None => out.push_str(line),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn decoded(bytes: &[u8]) -> Option<(String, Option<String>)> {
        let text = decode(&Arc::new(bytes.to_vec()), false)?;
        Some((text.as_str().to_owned(), text.note().map(str::to_owned)))
    }

    #[track_caller]
    fn check(bytes: &[u8], text: &str, note: Option<&str>) {
        assert_eq!(decoded(bytes), Some((text.to_owned(), note.map(str::to_owned))));
    }

    #[test]
    fn plain_utf8_is_not_copied() {
        let bytes = Arc::new("café\n".as_bytes().to_vec());
        assert_eq!(decode(&bytes, false).unwrap().as_str().as_ptr(), bytes.as_ptr());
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
        check(&little[2..], "let é = 1;\n", Some("UTF-16LE"));
        check(b"\xef\xbb\xbfdef f():", "def f():", None);
    }

    #[test]
    fn legacy_encodings_are_guessed() {
        let source = "/* 计算购物车中所有商品的总价 */\nint total(void);\n";
        check(&encoding_rs::GBK.encode(source).0, source, Some("GBK"));
        check(b"/* caf\xe9 cr\xe8me */\n", "/* café crème */\n", Some("windows-1252"));
        check(&["é è ü ".as_bytes(), b"\xff"].concat(), "é è ü \u{fffd}", Some("lossy"));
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
        let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
        check(pointer.as_bytes(), pointer, Some("LFS pointer"));
    }

    proptest! {
        #![proptest_config(Config {
            cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn pieces_add_up_to_the_whole(part in "[aé語\r\n]{1,9}", wide: bool) {
            let text = format!("\u{feff}{}", part.repeat(70_000 / part.len()));
            let bytes = match wide {
                true => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                false => text.into_bytes(),
            };
            let streamed = decode_as_streamed(&bytes).unwrap();
            prop_assert!(streamed.as_str() == decoded(&bytes).unwrap().0);
        }

        #[test]
        fn any_bytes_decode_without_crlf(bytes in proptest::collection::vec(any::<u8>(), 0..64)) {
            prop_assert!(decoded(&bytes).is_none_or(|(text, _)| !text.contains("\r\n")));
        }
    }
}
