//! The `store` tool.

use super::{Delivery, Reply, Tool};
use crate::error::Result;
use crate::query::Reader;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct IndexAhead {
}

impl Tool for IndexAhead {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Export {
}

impl Tool for Export {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Import {
}

impl Tool for Import {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Gc {
}

impl Tool for Gc {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Verify {
}

impl Tool for Verify {
    fn run(&self, reader: &Reader<'_>, delivery: Delivery) -> Result<Reply> {
        todo!()
    }
}
