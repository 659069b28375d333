//! `speedread doctor`: what stands between this folder's clients and an answer, and the command
//! that mends each fault. Edits no config.

mod clients;
mod probe;

use std::fmt::Display;

use serde::Serialize;

use super::clients::Folders;
use super::options::SharedOptions;
use crate::error::Result;
use crate::index::{Index, StoreLocation};
use crate::monitor::Monitor;
use crate::render::text::{counted, harmless};
use crate::source::{Access, Workspace, holds_home};

/// One line of the report, and one row of its JSON.
#[derive(Serialize)]
pub(crate) struct Finding {
    subject: String,
    pub(crate) ok: bool,
    text: String,
    mend: Option<String>,
}

impl Finding {
    fn fine(subject: impl Display, text: impl Display) -> Self {
        Self { subject: subject.to_string(), ok: true, text: text.to_string(), mend: None }
    }

    fn fault(subject: impl Display, text: impl Display) -> Self {
        Self { ok: false, ..Self::fine(subject, text) }
    }

    fn mended_by(self, command: impl Display) -> Self {
        Self { mend: Some(command.to_string()), ..self }
    }

    pub(crate) fn line(&self) -> String {
        let verdict = if self.ok { "ok   " } else { "FAULT" };
        let mut line = format!("{verdict} {}: {}\n", self.subject, harmless(&self.text));
        if let Some(command) = &self.mend {
            line += &format!("      run: {}\n", harmless(command));
        }
        line
    }
}

pub(crate) fn examine(
    access: &Access,
    place: &StoreLocation,
    shared: &SharedOptions,
) -> Result<Vec<Finding>> {
    // The store goes first, since a server that is started on trial would discard a damaged one.
    // An error names its own next step, such as the rule file to mend.
    let store = store(access, place).unwrap_or_else(|error| Finding::fault("folder", error));
    let mut findings = clients::examine(&access.current, &Folders::find()?, shared);
    findings.push(store);
    Ok(findings)
}

fn store(access: &Access, place: &StoreLocation) -> Result<Finding> {
    let workspace = Workspace::open(access)?;
    if holds_home(workspace.root()) {
        return Ok(Finding::fine("store", "none, since a home folder is no project"));
    }
    let (index, monitor) = (Index::open(&workspace, place), Monitor::default());
    let snapshot = workspace.snapshot(workspace.default_revision()?, &index, &monitor)?;
    let files = snapshot.len();
    let indexed = files - index.catalog(&workspace, snapshot, &monitor).unindexed()?;
    if let Some(refusal) = index.store_refusal() {
        let text = format!("{refusal}. Answers are right, but each process does its work anew");
        return Ok(
            Finding::fault("store", text).mended_by("export SPEEDREAD_STORE=A_WRITABLE_FOLDER")
        );
    }
    let Some((folder, bytes)) = index.footprint() else {
        return Ok(Finding::fine("store", "none, as asked"));
    };
    let folder = folder.display();
    if index.met_damage() {
        let text = format!("{folder} is damaged");
        return Ok(Finding::fault("store", text).mended_by("speedread verify"));
    }
    let (files, megabytes) = (counted(files, "file"), bytes as f64 / 1e6);
    Ok(Finding::fine("store", format!("{folder}, {megabytes:.1} MB, {indexed} of {files} indexed")))
}
