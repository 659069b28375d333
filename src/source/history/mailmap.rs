//! A `.mailmap`: the names and addresses that a project's authors now go by. Reads no file.

use rustc_hash::FxHashMap;

/// By the address in a commit and, if the line gives one, the name there. Both are in lower case.
#[derive(Default)]
pub(super) struct Mailmap(FxHashMap<(String, Option<String>), CanonicalAuthor>);

#[derive(Default)]
struct CanonicalAuthor {
    name: Option<String>,
    email: Option<String>,
}

impl Mailmap {
    /// A line is `Name <address>`, and then the old `Name <address>` unless that is the same
    /// address. Either name may be missing.
    pub(super) fn parse(text: &str) -> Self {
        let mut mailmap = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let Some(Identity { name, email, rest }) = identity(line) else { continue };
            let (old_name, old_email, email) = match identity(rest) {
                Some(old) => (old.name, old.email, Some(email)),
                None => (None, email, None),
            };
            let key = (old_email.to_ascii_lowercase(), old_name.map(str::to_ascii_lowercase));
            let proper = mailmap.0.entry(key).or_default();
            proper.name = name.map(str::to_owned).or(proper.name.take());
            proper.email = email.map(str::to_owned).or(proper.email.take());
        }
        mailmap
    }

    /// The proper name and address of whoever a commit calls this.
    pub(super) fn resolve(&self, name: String, email: String) -> (String, String) {
        let find = |name: Option<String>| self.0.get(&(email.to_ascii_lowercase(), name));
        match find(Some(name.to_ascii_lowercase())).or_else(|| find(None)) {
            Some(proper) => {
                (proper.name.clone().unwrap_or(name), proper.email.clone().unwrap_or(email))
            }
            None => (name, email),
        }
    }
}

/// The name and the address that a text starts with, and what follows them.
struct Identity<'a> {
    name: Option<&'a str>,
    email: &'a str,
    rest: &'a str,
}

fn identity(text: &str) -> Option<Identity<'_>> {
    let (name, rest) = text.split_once('<')?;
    let (email, rest) = rest.split_once('>')?;
    Some(Identity { name: Some(name.trim()).filter(|name| !name.is_empty()), email, rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_line_maps_what_it_names() {
        let mailmap =
            Mailmap::parse("# No <x>\nAnn <a>\n<b> <B2>\nCy <c> <shared>\nDi <d> di <shared>\n");
        let resolved = |name: &str, email: &str| {
            let (name, email) = mailmap.resolve(name.into(), email.into());
            format!("{name} <{email}>")
        };
        assert_eq!(resolved("ann", "A"), "Ann <A>");
        assert_eq!(resolved("Bob", "b2"), "Bob <b>");
        assert_eq!(resolved("anyone", "shared"), "Cy <c>");
        assert_eq!(resolved("DI", "shared"), "Di <d>");
        assert_eq!(resolved("Ex", "x"), "Ex <x>");
    }
}
