//! Recognises the secrets that are withheld though no rule names them. Reads no file.

use bstr::ByteSlice;

/// Words that mark a `.env` file as one to copy from, as in `.env.example`.
const SAMPLE_WORDS: [&str; 8] =
    ["example", "sample", "template", "dist", "defaults", "schema", "tpl", "tmpl"];

/// Keys that no header gives away: raw bytes, hex digits or a binary container.
const KEY_EXTENSIONS: [&str; 5] = ["key", "p12", "pfx", "jks", "keystore"];

/// How a file of keys and certificates starts, as the usual tools write one.
const PEM_STARTS: [&str; 5] =
    ["-----BEGIN ", "Bag Attributes", "Certificate:", "Private-Key:", "RSA Private-Key:"];

/// A file that starts like this is a private key.
const KEY_STARTS: [&str; 3] =
    ["PuTTY-User-Key-File-", "AGE-SECRET-KEY-", "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY"];

/// Only this many bytes are looked at. A key with its whole chain of certificates is shorter.
const LONGEST_KEY_FILE: usize = 64 << 10;

/// What kind of secret a file of this name is, unless git tracks it.
pub(super) fn secret_by_name(name: &[u8]) -> Option<&'static str> {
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

/// Whether these bytes are a file of private keys. Source code that quotes a key is not.
pub(in crate::source) fn is_private_key(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(LONGEST_KEY_FILE)];
    // PowerShell saves what is piped to a file as UTF-16.
    if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(head) {
        return starts_as_key(encoding.decode_without_bom_handling(&head[mark..]).0.as_bytes());
    }
    starts_as_key(head)
}

fn starts_as_key(head: &[u8]) -> bool {
    let lines = head.lines().map(<[u8]>::trim_ascii);
    let mut lines = lines.skip_while(|line| line.is_empty() || line.starts_with(b"#")).peekable();
    let Some(&first) = lines.peek() else { return false };
    if first.starts_with(b"{") {
        return is_service_account(head);
    }
    if PEM_STARTS.iter().any(|start| first.starts_with_str(start)) {
        return lines
            .any(|line| line.starts_with(b"-----BEGIN ") && line.contains_str("PRIVATE KEY"));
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
            assert!(is_private_key(text.as_bytes()), "{text}");
        }
        let utf16 = format!("\u{feff}{key}");
        assert!(is_private_key(&Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))));
        for text in [
            certificate.clone(),
            block("PUBLIC KEY"),
            format!("package tls\n\nconst key = `\n{key}`\n"),
            "{\"private_key\": \"put yours here\"}".to_owned(),
            String::new(),
        ] {
            assert!(!is_private_key(text.as_bytes()), "{text}");
        }
    }
}
