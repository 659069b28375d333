//! The edits of one setup. Every file is planned before any is written, so one that does not parse
//! changes nothing.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::install::clients::{ApprovalFile, Folders, Layout, Scope};
use crate::install::config::{self, Setting, Want};
use crate::install::edit::Edit;
use crate::install::launch::Launch;
use crate::install::parts::{Part, PartContent, Purpose};
use crate::install::program::{is_same_file, utf8};
use crate::install::trust;
use crate::source::{Access, Workspace};

pub(super) struct Plan<'a> {
    layout: &'a Layout,
    project: &'a Path,
    /// Each file once.
    files: Vec<PlannedFile>,
    notes: String,
}

struct PlannedFile {
    edit: Edit,
    /// The parts that lie in this file.
    parts: Vec<Part>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(layout: &'a Layout, project: &'a Path) -> Self {
        Self { layout, project, files: Vec::new(), notes: String::new() }
    }

    pub(super) fn add(&mut self, part: Part) -> Result<()> {
        self.change(part, Part::add)
    }

    pub(super) fn remove(&mut self, part: Part) -> Result<()> {
        self.change(part, Part::remove)
    }

    /// Some clients keep approvals only for all projects at once. The projects that rely on such
    /// an approval are noted, so that it goes with the last of them.
    pub(super) fn add_approval(&mut self, approval: Part, folders: &Folders) -> Result<()> {
        trust::refuse_shared_approval(self.layout, self.project, folders)?;
        let is_shared = self.layout.approves_for_all_projects(self.project, folders);
        self.add(approval)?;
        if is_shared && self.layout.scope == Scope::Project {
            self.add(self.reliance(folders)?)?;
        }
        Ok(())
    }

    pub(super) fn remove_approval(&mut self, approval: Part, folders: &Folders) -> Result<()> {
        if !self.layout.approves_for_all_projects(self.project, folders) {
            return self.remove(approval);
        }
        match self.other_reliant(&approval.path, folders)? {
            Some(config) => {
                let (path, config) = (approval.path.display(), config.display());
                self.notes +=
                    &format!("\nThe approval in {path} stays, since {config} needs it.\n");
            }
            None => self.remove(approval)?,
        }
        let reliance = self.reliance(folders)?;
        if self.layout.scope == Scope::Project && reliance.is_present()? {
            self.remove(reliance)?;
        }
        Ok(())
    }

    /// The note that this project relies on the client's approval.
    fn reliance(&self, folders: &Folders) -> Result<Part> {
        let project = Want::Including(vec![utf8(self.project)?]);
        let setting = Setting::new(&[&self.layout.client.name()], project);
        Ok(Part::new(Purpose::Upkeep, reliance_file(folders), PartContent::Settings(vec![setting])))
    }

    /// Another config that has the server, and is served by the approval in this file.
    fn other_reliant(&self, approval: &Path, folders: &Folders) -> Result<Option<PathBuf>> {
        let client = self.layout.client;
        let noted = config::read(&reliance_file(folders))?[client.name()].clone();
        let projects: Vec<PathBuf> = serde_json::from_value(noted).unwrap_or_default();
        let layouts = projects
            .iter()
            .map(|project| Layout::of(client, Scope::Project, project, folders))
            .chain([Layout::of(client, Scope::Global, self.project, folders)]);
        let mut others = layouts.filter(|other| {
            other.config != self.layout.config
                && other.approval.as_ref().is_some_and(|file| file.path == approval)
                && Launch::is_written(other)
        });
        Ok(others.next().map(|other| other.config))
    }

    /// Takes the guidance out of the files where an earlier setup may have put it.
    pub(super) fn clear_other_instructions(&mut self) {
        for path in &self.layout.instructions.passed_over {
            let part = Part::guidance(self.layout, path);
            // A file that cannot be edited is passed over, since this setup does not need it.
            if self.place_of(path).is_none() && part.is_present().unwrap_or(false) {
                let _ = self.remove(part);
            }
        }
    }

    /// A client has git ignore its personal settings only if it creates the file itself.
    pub(super) fn keep_personal_file_from_git(&mut self) -> Result<()> {
        let Some(ApprovalFile { path, .. }) = &self.layout.approval else { return Ok(()) };
        let (Ok(name), Some(place)) = (path.strip_prefix(self.project), self.place_of(path)) else {
            return Ok(());
        };
        let access = Access { current: self.project.to_owned(), ..Access::default() };
        let workspace = Workspace::open(&access)?;
        let Some(git) = workspace.common_dir() else { return Ok(()) };
        if !self.is_in_project(path) {
            return Ok(());
        }
        let rule = PartContent::IgnoreRule(format!("**/{}", utf8(name)?.replace('\\', "/")));
        let part = Part::new(Purpose::Upkeep, git.join("info/exclude"), rule);
        let Edit { before, after, .. } = &self.files[place].edit;
        match (before, after) {
            (None, Some(_)) => self.add(part),
            (Some(_), None) if part.is_present()? => self.remove(part),
            _ => Ok(()),
        }
    }

    pub(super) fn describe(&self, is_proposal: bool) -> String {
        let tense = if is_proposal { "would be " } else { "" };
        let mut report = String::new();
        for PlannedFile { edit, parts } in &self.files {
            let path = edit.path.strip_prefix(self.project).unwrap_or(&edit.path).display();
            let lines =
                edit.changed_lines(|text| parts.iter().map(|part| part.shown(text)).collect());
            report += &format!("==> {path}: {tense}{}\n{lines}", edit.verb());
        }
        report + &self.notes
    }

    pub(super) fn apply(&self, folders: &Folders) -> Result<()> {
        for PlannedFile { edit, .. } in &self.files {
            edit.apply()?;
        }
        for PlannedFile { edit, parts } in &self.files {
            let is_deleted = edit.before.is_some() && edit.after.is_none();
            let is_gits =
                parts[0].purpose == Purpose::Upkeep && edit.path != reliance_file(folders);
            if is_deleted && !is_gits {
                self.remove_emptied_folders(&edit.path, folders);
            }
        }
        Ok(())
    }

    fn change(&mut self, part: Part, change: fn(&Part, &str) -> Result<String>) -> Result<()> {
        if part.purpose != Purpose::Upkeep && self.is_in_project(&part.path) {
            self.refuse_way_out(&part.path)?;
        }
        match self.place_of(&part.path) {
            Some(place) => {
                let PlannedFile { edit, parts } = &mut self.files[place];
                edit.revise(|text| change(&part, text))?;
                parts.push(part);
            }
            None => {
                let edit = Edit::plan(&part.path, |text| change(&part, text))?;
                self.files.push(PlannedFile { edit, parts: vec![part] });
            }
        }
        Ok(())
    }

    /// Links can give one file several names.
    fn place_of(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|PlannedFile { edit, .. }| {
            edit.path == path || is_same_file(&edit.path, path)
        })
    }

    fn is_in_project(&self, path: &Path) -> bool {
        self.layout.scope == Scope::Project && path.starts_with(self.project)
    }

    /// A repository can hold a link named `CLAUDE.md` that leads to any file of its reader's.
    fn refuse_way_out(&self, path: &Path) -> Result<()> {
        let real = |path: &Path| path.ancestors().find_map(|path| path.canonicalize().ok());
        match real(path).zip(real(self.project)) {
            Some((real, project)) if !real.starts_with(&project) => {
                Err(Error::new(format!("{} leads out of the project", path.display()))
                    .hint("replace the link, or use --global"))
            }
            _ => Ok(()),
        }
    }

    /// A folder left behind would pass for an installed client. One that the client had made goes
    /// too: it holds nothing, and a client must cope without it, as on its first run. That is not
    /// so for a folder that a variable names.
    fn remove_emptied_folders(&self, deleted: &Path, folders: &Folders) {
        for folder in deleted.ancestors().skip(1) {
            // Windows would remove a link to a folder, whatever that holds.
            let must_stay = folder.is_symlink()
                || is_same_file(folder, self.project)
                || folders.is_the_users(folder);
            // The removal fails, as it should, if anything else is there.
            if must_stay || std::fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }
}

/// Lists, for each client, the projects that rely on an approval in the user's settings.
fn reliance_file(folders: &Folders) -> PathBuf {
    folders.speedread().join("projects.json")
}
