//! A definition goes by its owner and name together, in all files of its folder: Terraform.

use super::{NameUse, Strategy};
use crate::lang::scoping::Addresses;
use crate::query::resolve::Resolver;
use crate::query::resolve::meaning::{Meaning, Meanings};
use crate::source::folder;

impl Strategy for Addresses {
    /// A bare name is only the start of an address.
    fn bare_name(&self, _: &Resolver<'_>, _: NameUse<'_>) -> Meanings {
        Meanings::new()
    }

    fn path_member(&self, resolver: &Resolver<'_>, path: &str, used: NameUse<'_>) -> Meanings {
        let folder_of = |file| folder(resolver.files.path(file));
        let mut found = resolver.files.namesakes(used.name, &used.file.facts).to_vec();
        found.retain(|symbol| {
            symbol.definition().owner.is_some_and(|owner| symbol.facts.name(owner) == path)
                && folder_of(symbol.file) == folder_of(used.file.id)
        });
        Meaning::any_of(found)
    }
}
