//! Reads the arguments of a server's entry, however their author has spelled and ordered them.

use std::path::{Component, Path};

/// The options that let the server read no more than it would without them.
const HARMLESS: &[&str] = &[
    "--rev",
    "--budget",
    "--tokens",
    "--tokenizer",
    "--encoding",
    "--color",
    "--no-deps",
    "--no-store",
    "--json",
    "--verbose",
    "-v",
];

/// The options that every command takes, as the command line defines them.
pub(crate) struct SharedOptions(pub(crate) clap::Command);

impl SharedOptions {
    /// The option that is spelled so, such as `--root` or `-C`.
    fn find(&self, name: &str) -> Option<&clap::Arg> {
        self.0.get_arguments().find(|option| {
            let longs = option.get_long_and_visible_aliases().unwrap_or_default();
            name.strip_prefix("--").is_some_and(|long| longs.contains(&long))
                || option.get_short().is_some_and(|short| name == format!("-{short}"))
        })
    }

    fn takes_value(&self, name: &str) -> bool {
        self.find(name).is_some_and(|option| option.get_action().takes_values())
    }
}

#[derive(Clone, Default)]
pub(super) struct ServerOptions {
    /// Those of `--root`, and the folders after `mcp`.
    pub(super) roots: Vec<String>,
    /// The other options, each as one word: `--budget=4000`.
    pub(super) flags: Vec<String>,
    pub(super) names_mcp: bool,
    /// Words that may not be speedread's stand before `mcp`, as in `uvx speedread mcp`.
    pub(super) is_wrapped: bool,
}

impl ServerOptions {
    pub(super) fn parse(args: &[String], shared: &SharedOptions) -> Self {
        let mut options = Self::default();
        let mut words = args.iter();
        while let Some(word) = words.next() {
            let mut word = word.clone();
            if shared.takes_value(&word) {
                word = format!("{word}={}", words.next().map_or("", String::as_str));
            }
            let is_known = shared.find(name_of(&word)).is_some();
            if let Some(root) = word.strip_prefix("--root=") {
                options.roots.push(root.to_owned());
            } else if is_known {
                options.flags.push(word);
            } else if !options.names_mcp {
                options.names_mcp = word == "mcp";
                options.is_wrapped |= word != "mcp";
            } else if !word.starts_with('-') {
                options.roots.push(word);
            } else if word != "--" {
                options.flags.push(word);
            }
        }
        options
    }

    /// Drops what newly given flags replace. `--unrestricted` lasts only until any are given.
    pub(super) fn make_way_for(&mut self, given: &[String]) {
        let is_given = |name: &str| given.iter().any(|flag| name_of(flag) == name);
        self.flags.retain(|flag| match name_of(flag) {
            "--unrestricted" => false,
            "--no-deps" if is_given("--unrestricted") => false,
            "--tokens" => !is_given("--budget"),
            name => !is_given(name),
        });
    }

    /// The options that may let the server read secrets, or beyond this project.
    pub(super) fn widening(&self, project: &Path) -> Vec<String> {
        let roots = self.roots.iter().filter(|root| !stays_within(project, root));
        let flags = self.flags.iter().filter(|flag| !HARMLESS.contains(&name_of(flag)));
        roots.map(|root| format!("--root {root}")).chain(flags.cloned()).collect()
    }

    /// The options as arguments that any of speedread's commands takes.
    pub(super) fn words(&self) -> Vec<String> {
        let roots = self.roots.iter().flat_map(|root| ["--root".to_owned(), root.clone()]);
        roots.chain(self.flags.iter().cloned()).collect()
    }
}

fn name_of(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

fn stays_within(project: &Path, root: &str) -> bool {
    let root = match root.strip_prefix("${workspaceFolder}") {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!(".{rest}"),
        _ => root.to_owned(),
    };
    let below = Path::new(&root).strip_prefix(project).unwrap_or(Path::new(&root));
    // Clients expand `~`, `${HOME}`, `%HOME%` and `{env:HOME}`.
    let text = below.to_string_lossy();
    if text.starts_with('~') || text.contains(['$', '%', '{']) {
        return false;
    }
    let path = project.join(below);
    if !path.exists() && below.components().any(|step| step == Component::ParentDir) {
        return false;
    }
    let real = path.ancestors().find_map(|path| path.canonicalize().ok());
    real.zip(project.canonicalize().ok()).is_some_and(|(real, project)| real.starts_with(project))
}
