//! Builds a tool's request from a call's arguments, by the definition that the command line has.
//! So every flag of a command is an argument of its tool, and means the same there.

use std::any::TypeId;
use std::error::Error as _;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command};

use super::arguments::Arguments;
use crate::error::{Error, Result};

/// For a field of the request, the names that the tool's schema and models give it.
pub(super) type Synonyms = [(&'static str, &'static [&'static str])];

pub(super) fn parse<T: Args>(arguments: &Arguments, synonyms: &Synonyms) -> Result<T> {
    let command = T::augment_args(Command::new("tool").no_binary_name(true));
    let (mut options, mut positionals) = (Vec::new(), Vec::new());
    for arg in command.get_arguments() {
        let names = names_of(arg, synonyms);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        match arg.get_long() {
            Some(long) if !arg.get_action().takes_values() => {
                let is_set = arguments.flag(&names)?;
                if is_set {
                    options.push(format!("--{long}"));
                }
            }
            Some(long) => {
                let values = values_of(arg, arguments, &names)?;
                options.extend(values.iter().map(|value| format!("--{long}={value}")));
            }
            None if arg.is_positional() => positionals.extend(values_of(arg, arguments, &names)?),
            None => {}
        }
    }
    // After `--`, no text of the caller's can be taken for a flag.
    let words = options.into_iter().chain(["--".to_owned()]).chain(positionals);
    let matches = command.try_get_matches_from(words).map_err(|error| refusal(&error))?;
    T::from_arg_matches(&matches).map_err(|error| refusal(&error))
}

/// `--no-ignore` is `no_ignore`, `no-ignore` and `-u`.
fn names_of(arg: &Arg, synonyms: &Synonyms) -> Vec<String> {
    let own = synonyms.iter().filter(|(field, _)| arg.get_id() == field);
    let mut names: Vec<String> =
        own.flat_map(|(_, names)| *names).map(|&name| name.into()).collect();
    names.push(arg.get_id().to_string());
    for long in arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default()) {
        names.extend([long.replace('-', "_"), long.to_owned(), format!("--{long}")]);
    }
    let shorts = arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
    names.extend(shorts.map(|short| format!("-{short}")));
    names
}

fn values_of(arg: &Arg, arguments: &Arguments, names: &[&str]) -> Result<Vec<String>> {
    if matches!(arg.get_action(), ArgAction::Append) {
        return arguments.list(names);
    }
    let choices = arg.get_possible_values();
    let value = if !choices.is_empty() {
        arguments.choice(names, &choices)?
    } else if arg.get_value_parser().type_id() == TypeId::of::<String>() {
        arguments.text(names)?
    } else {
        arguments.count(names)?.map(|count| count.to_string())
    };
    Ok(Vec::from_iter(value))
}

/// What clap refuses, without its usage lines.
fn refusal(error: &clap::Error) -> Error {
    let name = |kind| {
        let usage = error.get(kind).map(ToString::to_string).unwrap_or_default();
        let word = usage.split(' ').next().unwrap_or_default();
        word.trim_matches(|c: char| !c.is_alphanumeric()).replace('-', "_").to_lowercase()
    };
    let argument = name(ContextKind::InvalidArg);
    match (error.kind(), error.source()) {
        (ErrorKind::ArgumentConflict, _) => {
            Error::new(format!("`{argument}` conflicts with `{}`", name(ContextKind::PriorArg)))
                .hint("send one of them")
        }
        (_, Some(cause)) => Error::new(format!("`{argument}` is wrong: {cause}")),
        (kind, None) => Error::new(format!("`{argument}`: {kind}")),
    }
}
