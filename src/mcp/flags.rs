//! Builds a tool's request from a call's arguments, by the definition that the command line has.
//! So every flag of a command is an argument of its tool, and means the same there, except that
//! a count of 0 is taken as absent.

use std::any::TypeId;
use std::error::Error as _;
use std::num::NonZeroUsize;

use clap::builder::PossibleValue;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command};

use super::arguments::Arguments;
use crate::error::{Error, Result};

/// What MCP says of one field of a request, beyond what its definition does.
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    /// The name in the tool's schema, and then others that models use.
    pub(super) names: &'static [&'static str],
    pub(super) field: &'static str,
    pub(super) description: Option<&'static str>,
    /// A value to suggest when it is missing. Only a required parameter has one.
    pub(super) example: Option<&'static str>,
    /// A choice that the field lacks, because it leads to another command.
    pub(super) extra_choice: Option<&'static str>,
    /// Whether the field is a list only because a shell splits a text into words.
    pub(super) is_one_text: bool,
}

impl Parameter {
    pub(super) const fn named(names: &'static [&'static str]) -> Self {
        Self {
            names,
            field: names[0],
            description: None,
            example: None,
            extra_choice: None,
            is_one_text: false,
        }
    }

    pub(super) const fn for_field(self, field: &'static str) -> Self {
        Self { field, ..self }
    }

    pub(super) const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    pub(super) const fn required_as_in(self, example: &'static str) -> Self {
        Self { example: Some(example), ..self }
    }

    pub(super) const fn in_one_text(self) -> Self {
        Self { is_one_text: true, ..self }
    }

    pub(super) const fn or_choice(self, choice: &'static str) -> Self {
        Self { extra_choice: Some(choice), ..self }
    }
}

/// The kind of value that a field takes.
pub(super) enum Shape {
    Switch,
    List,
    Choice(Vec<PossibleValue>),
    Text,
    Count,
}

impl Shape {
    pub(super) fn of(arg: &Arg) -> Self {
        let choices = arg.get_possible_values();
        if !arg.get_action().takes_values() {
            Self::Switch
        } else if matches!(arg.get_action(), ArgAction::Append) {
            Self::List
        } else if !choices.is_empty() {
            Self::Choice(choices)
        } else if is_whole_number(arg) {
            Self::Count
        } else {
            Self::Text
        }
    }
}

fn is_whole_number(arg: &Arg) -> bool {
    let types = [
        TypeId::of::<u8>(),
        TypeId::of::<u16>(),
        TypeId::of::<u32>(),
        TypeId::of::<u64>(),
        TypeId::of::<usize>(),
        TypeId::of::<NonZeroUsize>(),
    ];
    types.iter().any(|number| arg.get_value_parser().type_id() == *number)
}

pub(super) fn command<T: Args>() -> Command {
    T::augment_args(Command::new("tool").no_binary_name(true))
}

pub(super) fn parse<T: Args>(arguments: &Arguments, parameters: &[Parameter]) -> Result<T> {
    let command = command::<T>();
    let (mut options, mut positionals) = (Vec::new(), Vec::new());
    for arg in command.get_arguments().filter(|arg| arg.is_positional() || arg.get_long().is_some())
    {
        let names = names_of(arg, parameters);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let values = match Shape::of(arg) {
            Shape::Switch => {
                if arguments.flag(&names)? {
                    options.extend(arg.get_long().map(|long| format!("--{long}")));
                }
                continue;
            }
            Shape::List => arguments.list(&names)?,
            Shape::Choice(choices) => Vec::from_iter(arguments.choice(&names, &choices)?),
            Shape::Text => Vec::from_iter(arguments.text(&names)?),
            Shape::Count => Vec::from_iter(arguments.count(&names)?.map(|count| count.to_string())),
        };
        if arg.is_positional() {
            positionals.extend(values);
        } else if let Some(long) = arg.get_long() {
            options.extend(values.iter().map(|value| format!("--{long}={value}")));
        }
    }
    // Without this, `search` would take its first path for the pattern that is missing.
    let required = parameters.iter().find(|parameter| parameter.example.is_some());
    if let Some(required) = required.filter(|required| !arguments.has(required.names)) {
        let alone = command.clone().try_get_matches_from(&options);
        alone.map_err(|error| refusal(&error, Some(required)))?;
    }
    // After `--`, no text of the caller's can be taken for a flag.
    let words = options.into_iter().chain(["--".to_owned()]).chain(positionals);
    let matches = command.try_get_matches_from(words);
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(|error| refusal(&error, required))
}

/// Whether the call sets any of this request's options.
pub(super) fn has_option<T: Args>(arguments: &Arguments, parameters: &[Parameter]) -> bool {
    command::<T>().get_arguments().filter(|arg| arg.get_long().is_some()).any(|arg| {
        let names = names_of(arg, parameters);
        arguments.has(&names.iter().map(String::as_str).collect::<Vec<_>>())
    })
}

/// `--no-ignore` is `no_ignore`, `no-ignore` and `-u`.
fn names_of(arg: &Arg, parameters: &[Parameter]) -> Vec<String> {
    let own = parameters.iter().filter(|parameter| arg.get_id() == parameter.field);
    let mut names: Vec<String> =
        own.flat_map(|parameter| parameter.names).map(|&name| name.into()).collect();
    names.push(arg.get_id().to_string());
    for long in arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default()) {
        names.extend([long.replace('-', "_"), long.to_owned(), format!("--{long}")]);
    }
    let shorts = arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
    names.extend(shorts.map(|short| format!("-{short}")));
    names
}

/// What clap refuses, without its usage lines.
fn refusal(error: &clap::Error, required: Option<&Parameter>) -> Error {
    if let (ErrorKind::MissingRequiredArgument, Some(required)) = (error.kind(), required) {
        return Error::new(format!("`{}` is missing", required.names[0]))
            .hint(format!("send it, as in {}", required.example.unwrap_or_default()));
    }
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
