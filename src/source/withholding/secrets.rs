//! Recognises the secrets that are withheld though no rule names them. Reads no file.

use bstr::ByteSlice;

use crate::source::{Encoding, file_name};

/// Words that mark a `.env` file as one to copy from, as in `.env.example`.
const SAMPLE_WORDS: [&str; 8] =
    ["example", "sample", "template", "dist", "defaults", "schema", "tpl", "tmpl"];

/// Keys that no header gives away: raw bytes, hex digits or a binary container.
const KEY_EXTENSIONS: [&str; 5] = ["key", "p12", "pfx", "jks", "keystore"];

/// How a file of keys and certificates starts, as the usual tools write one.
const PEM_STARTS: [&str; 10] = [
    "-----BEGIN ",
    "Bag Attributes",
    "Key Attributes",
    "Certificate:",
    "Private-Key:",
    "RSA Private-Key:",
    "Public Key Info:",
    "subject=C",
    "subject=/",
    "issuer=C",
];

/// Files of keys and certificates, in which any text may come before a key.
const PEM_EXTENSIONS: [&str; 10] =
    ["pem", "crt", "cer", "cert", "key", "priv", "privkey", "p8", "pk8", "asc"];

/// What editors and people add to the name of a copy.
const BACKUP_ENDINGS: [&str; 7] = ["~", "#", ".bak", ".backup", ".old", ".orig", ".swp"];

/// A file that starts like this is a private key.
const KEY_STARTS: [&str; 3] =
    ["PuTTY-User-Key-File-", "AGE-SECRET-KEY-", "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY"];

/// Only this many bytes are looked at. A key with its whole chain of certificates is shorter.
const LONGEST_KEY_FILE: usize = 64 << 10;

/// What kind of secret a file of this name is, unless git tracks it.
pub(super) fn secret_by_name(name: &[u8]) -> Option<&'static str> {
    let name = original_name(name);
    let is = |part: &[u8], word: &str| part.eq_ignore_ascii_case(word.as_bytes());
    let extension = &name[name.rfind_byte(b'.')? + 1..];
    let starts_as_env = name.get(..4).is_some_and(|start| is(start, ".env"))
        && matches!(&name[4..], [] | [b'.' | b'-' | b'_', ..] | b"rc" | [b'r', b'c', b'.', ..]);
    if starts_as_env || is(extension, "env") {
        let mut words = name.split(|byte| b".-_".contains(byte));
        let is_sample = words.any(|word| SAMPLE_WORDS.iter().any(|sample| is(word, sample)));
        return if is_sample { None } else { Some(".env file") };
    }
    KEY_EXTENSIONS.iter().any(|known| is(extension, known)).then_some("key file")
}

/// The name of the file that this one is a backup of, or else its own.
fn original_name(name: &[u8]) -> &[u8] {
    let mut name = name.strip_prefix(b"#").unwrap_or(name);
    while let Some(shorter) =
        BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending.as_bytes()))
    {
        name = shorter;
    }
    name
}

/// Whether the name at the end of this path is that of a file of keys or certificates.
pub(in crate::source) fn has_pem_name(path: &[u8]) -> bool {
    let name = original_name(file_name(path));
    match name.rsplit_once_str(".") {
        Some((_, extension)) => {
            PEM_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
        }
        None => name.starts_with(b"id_") || name.ends_with(b"key"),
    }
}

/// Whether these bytes are a file of private keys. Source code that quotes a key is not.
pub(in crate::source) fn is_private_key(
    bytes: &[u8],
    encoding: Encoding,
    has_pem_name: bool,
) -> bool {
    let is_key = |head: &[u8]| starts_as_key(head) || has_pem_name && has_key_block(head);
    let head = &bytes[..bytes.len().min(LONGEST_KEY_FILE)];
    // PowerShell saves what is piped to a file as UTF-16. And a key that is read in the wrong
    // encoding can be turned back, so the bytes count as well as their text.
    is_key(head) || (!encoding.is_plain_utf8_for(head) && is_key(encoding.read(head).as_bytes()))
}

fn has_key_block(head: &[u8]) -> bool {
    let mut lines = head.lines().map(<[u8]>::trim_ascii);
    lines.any(|line| line.starts_with(b"-----BEGIN ") && line.contains_str("PRIVATE KEY"))
}

fn starts_as_key(head: &[u8]) -> bool {
    let lines = head.lines().map(<[u8]>::trim_ascii);
    let mut lines = lines.skip_while(|line| line.is_empty() || line.starts_with(b"#"));
    let Some(first) = lines.next() else { return false };
    if first.starts_with(b"{") {
        return is_service_account(head);
    }
    if PEM_STARTS.iter().any(|start| first.starts_with_str(start)) {
        return has_key_block(head);
    }
    KEY_STARTS.iter().any(|start| first.starts_with_str(start))
}

/// The JSON file in which a cloud hands out a key: `{"private_key": "-----BEGIN PRIVATE KEY-----…`.
fn is_service_account(json: &[u8]) -> bool {
    let Some((_, after_name)) = json.split_once_str("\"private_key\"") else { return false };
    let value = after_name.trim_ascii_start().strip_prefix(b":").unwrap_or_default();
    value.trim_ascii_start().starts_with(b"\"-----BEGIN ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_samples_by_name() {
        for name in [".env", ".ENV", ".env.local", ".env-prod", "prod.env", ".envrc", "master.key"]
        {
            assert!(secret_by_name(name.as_bytes()).is_some(), "{name}");
        }
        for name in [".env.example", ".env.local.sample", "example.env", ".envoy", "env.py", "key"]
        {
            assert_eq!(secret_by_name(name.as_bytes()), None, "{name}");
        }
    }

    #[test]
    fn key_files_are_told_from_code_that_quotes_a_key() {
        let block = |label: &str| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
        let (key, certificate) = (block("RSA PRIVATE KEY"), block("CERTIFICATE"));
        for text in [
            block("OPENSSH PRIVATE KEY"),
            block("PGP PRIVATE KEY BLOCK").replace('\n', "\r\n"),
            format!("\u{feff}\n# for staging\n{certificate}{key}"),
            format!("Bag Attributes\n    localKeyID: 01\n{key}"),
            format!("{{\n  \"type\": \"service_account\",\n  \"private_key\": {key:?}\n}}"),
            "# created: 2024\nAGE-SECRET-KEY-1MADEUP\n".to_owned(),
        ] {
            assert!(is_private_key(text.as_bytes(), Encoding::UTF_8, false), "{text}");
        }
        let utf16 = format!("\u{feff}{key}");
        assert!(is_private_key(
            &Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
            Encoding::UTF_8,
            false
        ));
        for text in [
            certificate.clone(),
            block("PUBLIC KEY"),
            format!("package tls\n\nconst key = `\n{key}`\n"),
            "{\"private_key\": \"put yours here\"}".to_owned(),
            String::new(),
        ] {
            assert!(!is_private_key(text.as_bytes(), Encoding::UTF_8, false), "{text}");
        }
    }
}
