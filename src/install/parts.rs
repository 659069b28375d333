//! The parts of a client's setup. Each lies in one file, and can be added, removed and looked for.

use std::path::PathBuf;

use super::clients::{Approval, ApprovalFile, Client, HooksFile, Layout};
use super::config::{self, Setting, Want};
use super::edit::{marked_block, with_line_ends_of};
use super::guidance;
use super::launch::Launch;
use crate::error::Result;

const BEGIN: &str = "# speedread:begin";
const END: &str = "# speedread:end";

pub(super) struct Part {
    pub(super) purpose: Purpose,
    pub(super) path: PathBuf,
    content: PartContent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Server,
    Guidance,
    Approval,
    Hooks,
    /// What the other parts need, and no client reads.
    Upkeep,
}

pub(super) enum PartContent {
    Settings(Vec<Setting>),
    /// A marked block of TOML. Once the user has edited it, it is theirs, and stays as it is.
    Rules(String),
    Guidance {
        client: Client,
        front_matter: &'static str,
    },
    /// A line of git's `info/exclude`.
    IgnoreRule(String),
}

/// Everything that a client can be given, hooks included.
pub(super) fn parts(layout: &Layout, launch: &Launch) -> Vec<Part> {
    let mut server = vec![layout.in_entry(&[], Want::OwnTable)];
    server.extend(launch.settings(layout));
    server.extend(layout.settings.iter().cloned());
    // Clients switch a server off in one of these two ways.
    server.push(layout.in_entry(&["disabled"], Want::Never(true.into())));
    server.push(layout.in_entry(&["enabled"], Want::Never(false.into())));
    let mut parts = vec![Part::new(Purpose::Server, &layout.config, PartContent::Settings(server))];
    parts.extend(layout.instructions.chosen.iter().map(|path| Part::guidance(layout, path)));
    if let Some(ApprovalFile { path, approval }) = &layout.approval {
        let content = match approval {
            Approval::Settings(settings) => PartContent::Settings(settings.clone()),
            Approval::Rules(rules) => PartContent::Rules(format!("{BEGIN}\n{rules}{END}\n")),
        };
        parts.push(Part::new(Purpose::Approval, path, content));
    }
    if let Some(HooksFile { path, events }) = &layout.hooks {
        let hook = launch.hook(layout);
        let on = |event: &&str| Setting::new(&["hooks", event], Want::Hook(hook.clone()));
        let hooks = PartContent::Settings(events.iter().map(on).collect());
        parts.push(Part::new(Purpose::Hooks, path, hooks));
    }
    parts
}

impl Part {
    pub(super) fn new(purpose: Purpose, path: impl Into<PathBuf>, content: PartContent) -> Self {
        Self { purpose, path: path.into(), content }
    }

    pub(super) fn guidance(layout: &Layout, path: &PathBuf) -> Self {
        let (client, front_matter) = (layout.client, layout.instructions.front_matter);
        Self::new(Purpose::Guidance, path, PartContent::Guidance { client, front_matter })
    }

    /// The file's text with this part in it.
    pub(super) fn add(&self, text: &str) -> Result<String> {
        match &self.content {
            PartContent::Settings(settings) => self.edit_config(text, |config| {
                settings.iter().try_for_each(|setting| setting.make(config))
            }),
            PartContent::Rules(block) => {
                if marked_block(text, BEGIN, END)?.is_some() {
                    return Ok(text.to_owned());
                }
                let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                let whole = format!("{text}{}", with_line_ends_of(text, &format!("{gap}{block}")));
                config::parse(&self.path, &whole)?;
                Ok(whole)
            }
            PartContent::Guidance { client, front_matter } => {
                guidance::add(text, front_matter, &client.name())
            }
            PartContent::IgnoreRule(rule) => {
                let (begin, end) = ignore_markers(rule);
                if marked_block(text, &begin, &end)?.is_some() {
                    return Ok(text.to_owned());
                }
                let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                Ok(format!("{text}{gap}{begin}\n{rule}\n{end}\n"))
            }
        }
    }

    /// The file's text without it.
    pub(super) fn remove(&self, text: &str) -> Result<String> {
        match &self.content {
            PartContent::Settings(settings) => self.edit_config(text, |config| {
                settings.iter().for_each(|setting| setting.take_back(config));
                Ok(())
            }),
            PartContent::Rules(block) => Ok(text.replacen(&with_line_ends_of(text, block), "", 1)),
            PartContent::Guidance { client, front_matter } => {
                guidance::remove(text, front_matter, &client.name())
            }
            PartContent::IgnoreRule(rule) => {
                let (begin, end) = ignore_markers(rule);
                let block = marked_block(text, &begin, &end)?.unwrap_or_default();
                Ok(format!("{}{}", &text[..block.start], &text[block.end..]))
            }
        }
    }

    /// Whether any of it is in the file now.
    pub(super) fn is_present(&self) -> Result<bool> {
        Ok(super::edit::Edit::plan(&self.path, |text| self.remove(text))?.changes_file())
    }

    /// Whether all of it is.
    pub(super) fn is_complete(&self) -> Result<bool> {
        Ok(!super::edit::Edit::plan(&self.path, |text| self.add(text))?.changes_file())
    }

    /// The lines of this text that a report may show.
    pub(super) fn shown(&self, text: &str) -> String {
        let PartContent::Settings(settings) = &self.content else { return text.to_owned() };
        let whole =
            config::parse(&self.path, text).map(|config| config.value()).unwrap_or_default();
        let lines = settings.iter().filter_map(|setting| setting.describe(&whole));
        lines.map(|line| line + "\n").collect()
    }

    fn edit_config(
        &self,
        text: &str,
        change: impl FnOnce(&mut dyn config::Config) -> Result<()>,
    ) -> Result<String> {
        let mut config = config::parse(&self.path, text)?;
        let untouched = config.text();
        change(config.as_mut())?;
        let edited = config.text();
        Ok(if edited == untouched { text.to_owned() } else { with_line_ends_of(text, &edited) })
    }
}

fn ignore_markers(rule: &str) -> (String, String) {
    (format!("{BEGIN} {rule}"), END.to_owned())
}
