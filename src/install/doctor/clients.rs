//! Compares each client's files with what setup would write, and starts the server that they name.

use std::path::{Path, PathBuf};

use super::Finding;
use super::probe::probe;
use crate::error::{Error, Result};
use crate::install::clients::{Client, Folders, Layout, SERVER, Scope, claude_settings};
use crate::install::launch::Launch;
use crate::install::parts::{Purpose, parts};
use crate::install::program::{is_same_file, shell_word, speedread_on_path};
use crate::install::{SharedOptions, config, edit, trust};
use crate::source::holds_home;

/// The permission rule that names the plugin's server.
const PLUGIN_RULE: &str = "mcp__plugin_speedread_speedread";

pub(super) fn examine(project: &Path, folders: &Folders, shared: &SharedOptions) -> Vec<Finding> {
    let (mut findings, mut not_set_up) = (Vec::new(), Vec::new());
    let mut unreadable = Vec::new();
    for client in Client::all() {
        let mut layouts = Vec::from(
            [Scope::Project, Scope::Global]
                .map(|scope| Layout::of(client, scope, project, folders)),
        );
        layouts.dedup_by(|one, other| one.config == other.config);
        let mut found = Vec::new();
        for layout in &layouts {
            match Launch::written(layout, shared) {
                Ok(Some(launch)) => found.extend(examine_layout(layout, &launch, project, folders)),
                Ok(None) => {}
                // Only its author can say what a broken file should hold.
                Err(error) if mentions_server(&layout.config) => {
                    found.push(Finding::fault(client.name(), error))
                }
                Err(error) => {
                    unreadable.push(Finding::fine(format!("{}, not set up", client.name()), error))
                }
            }
        }
        if client == Client::Claude {
            found.extend(examine_plugin(project, folders));
        }
        if found.is_empty() && client.is_installed(folders) {
            not_set_up.push(client.name());
        }
        findings.extend(found);
    }
    if findings.is_empty() {
        findings.push(none_set_up(project, folders));
    }
    findings.extend(unreadable);
    if !not_set_up.is_empty() {
        findings.push(Finding::fine("installed, but not set up", not_set_up.join(", ")));
    }
    findings
}

fn mentions_server(config: &Path) -> bool {
    edit::read(config).is_ok_and(|text| text.is_some_and(|text| text.contains(SERVER)))
}

fn none_set_up(project: &Path, folders: &Folders) -> Finding {
    let is_set_up = |folder: &&Path| {
        let mut layouts =
            Client::all().map(|client| Layout::of(client, Scope::Project, folder, folders));
        layouts.any(|layout| Launch::is_written(&layout))
    };
    match project.ancestors().skip(1).take_while(|folder| !holds_home(folder)).find(is_set_up) {
        Some(above) => {
            let above = above.to_string_lossy();
            Finding::fault("clients", format!("none is set up here, but one is in {above}"))
                .mended_by(format!("speedread doctor -C {}", shell_word(&above)))
        }
        None => Finding::fault("clients", "none is set up here").mended_by("speedread setup"),
    }
}

fn examine_layout(
    layout: &Layout,
    launch: &Launch,
    project: &Path,
    folders: &Folders,
) -> Vec<Finding> {
    let (name, mut options) = (layout.client.name(), launch.options.clone());
    // Setup refuses these, so it can mend nothing else until they are gone.
    let trusted = trust::refuse_widening(layout, &options, project)
        .and_then(|()| trust::refuse_shared_approval(layout, project, folders));
    if let Err(error) = trusted {
        return vec![Finding::fault(name, error)];
    }
    let flag = if layout.scope == Scope::Global { " --global" } else { "" };
    let setup = format!("speedread setup {name}{flag}");
    let fault = |text: String| Finding::fault(&name, text).mended_by(&setup);
    let shown = |path: &Path| path.strip_prefix(project).unwrap_or(path).display().to_string();
    let config = shown(&layout.config);

    let started = start(launch, layout.scope, project);
    let does_start = started.is_ok();
    let mut findings = vec![match started {
        Ok(program) => {
            let roots = options.roots.join(", ");
            let reach = if roots.is_empty() { roots } else { format!(", for {roots}") };
            let program = program.display();
            Finding::fine(&name, format!("{config} starts {program}, which lists its tools{reach}"))
        }
        // Setup keeps an entry's options, so these must go first.
        Err(_) if has_bad_options(launch, layout.scope, project) => {
            let text = format!("{config}: the server refuses `{}`", options.words().join(" "));
            Finding::fault(&name, text).mended_by(format!("{setup} --remove && {setup}"))
        }
        Err(error) => fault(format!("{config}: {error}")),
    }];
    let is_folder = |root: &String| project.join(root).is_dir();
    if let Some(gone) = options.roots.iter().find(|root| !is_folder(root)).cloned() {
        // With no root at all, the server would read more than it did.
        options.roots.retain(is_folder);
        if options.roots.is_empty() {
            options.roots.push(".".to_owned());
        }
        let options: Vec<_> = options.words().iter().map(|word| shell_word(word)).collect();
        let text = format!("{config} names the root {gone}, which is no folder");
        findings
            .push(Finding::fault(&name, text).mended_by(format!("{setup} {}", options.join(" "))));
    }
    let mut has_hooks = false;
    for part in parts(layout, launch) {
        let lack = match part.purpose {
            Purpose::Server => "lacks a setting of the server's, or switches it off",
            Purpose::Guidance => "lacks the current guidance",
            Purpose::Approval => "does not approve the tools",
            Purpose::Hooks if part.is_present().unwrap_or(false) => {
                has_hooks = true;
                "has hooks that are out of date"
            }
            Purpose::Hooks | Purpose::Upkeep => continue,
        };
        match part.is_complete() {
            Ok(true) if part.purpose == Purpose::Hooks && !does_start => {
                let text = format!("{} has hooks that share the server's fault", shown(&part.path));
                findings.push(Finding::fault(&name, text));
            }
            Ok(true) if part.purpose == Purpose::Hooks => {
                findings.push(Finding::fine(&name, format!("{} has the hooks", shown(&part.path))));
            }
            Ok(true) => {}
            Ok(false) => findings.push(fault(format!("{} {lack}", shown(&part.path)))),
            Err(error) => findings.push(Finding::fault(&name, error)),
        }
    }
    for obstacle in layout.obstacles(has_hooks, project, folders) {
        findings
            .push(Finding::fault(&name, format!("{obstacle}; change that, unless you mean it")));
    }
    findings
}

fn examine_plugin(project: &Path, folders: &Folders) -> Vec<Finding> {
    let files = claude_settings(project, folders);
    let says = |file: &PathBuf| {
        config::read(file).ok()?["enabledPlugins"]["speedread@speedread"].as_bool()
    };
    if files.iter().find_map(says) != Some(true) {
        return Vec::new();
    }
    let mut findings = vec![match start(&Launch::plain("speedread"), Scope::Global, project) {
        Ok(_) => Finding::fine("claude", "the plugin starts speedread, which lists its tools"),
        Err(error) => Finding::fault("claude", format!("the plugin: {error}"))
            .mended_by("speedread setup claude"),
    }];
    let allows = |file: &PathBuf| {
        config::read(file).is_ok_and(|settings| {
            settings["permissions"]["allow"].to_string().contains(PLUGIN_RULE)
        })
    };
    if !files.iter().any(allows) {
        let text =
            format!("the plugin's tools are not approved; allow {PLUGIN_RULE} with /permissions");
        findings.push(Finding::fault("claude", text));
    }
    findings
}

/// Gives the program, if it starts and lists its tools.
fn start(launch: &Launch, scope: Scope, project: &Path) -> Result<PathBuf> {
    let program = program(launch, scope, project)?;
    probe(&program, &launch.args, project)?;
    Ok(program)
}

/// Whether a server that fails would start without its options.
fn has_bad_options(launch: &Launch, scope: Scope, project: &Path) -> bool {
    launch.starts_server()
        && launch.args.len() > 1
        && start(&Launch::plain(&launch.command), scope, project).is_ok()
}

/// The file that the entry starts, if it is safe to start.
fn program(launch: &Launch, scope: Scope, project: &Path) -> Result<PathBuf> {
    let (command, on_path) = (&launch.command, speedread_on_path());
    let program = if command == "speedread" {
        on_path.clone().ok_or_else(|| Error::new("speedread is not on PATH"))?
    } else if Path::new(command).components().count() > 1 {
        project.join(command)
    } else {
        return Err(Error::new(format!("it starts `{command}`, which is not speedread")));
    };
    if !program.is_file() {
        return Err(Error::new(format!("{command} does not exist")));
    }
    // A project's config may have come from anyone, so it gets no program started but the user's own
    // speedread, and that only as a server.
    let mut trusted = on_path.into_iter().chain(std::env::current_exe());
    if scope == Scope::Project && !trusted.any(|trusted| is_same_file(&trusted, &program)) {
        let cause = format!("{command} is neither this program nor the speedread on PATH");
        return Err(Error::new(cause).hint("it was not started"));
    }
    if !launch.starts_server() {
        return Err(Error::new("its arguments do not start with `mcp`"));
    }
    Ok(program)
}
