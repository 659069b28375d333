//! Reads a call's arguments as they were meant. Clients quote numbers, send a list as one string,
//! fill unused fields with null or "", and add fields of their own.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use clap::builder::PossibleValue;
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::error::{Error, Result};

/// Each reader takes the argument's name, and then other names that models use for it.
pub(super) struct Arguments {
    given: JsonObject,
    /// The names whose values have been read.
    used: Mutex<BTreeSet<String>>,
}

impl Arguments {
    pub(super) fn new(given: JsonObject) -> Self {
        Self { given, used: Mutex::default() }
    }

    /// The names of the arguments that say something, and that no reader has asked for.
    pub(super) fn unused(&self) -> Vec<String> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let unused =
            self.given.iter().filter(|(name, value)| !is_blank(value) && !used.contains(*name));
        unused.map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        self.find(names).is_some()
    }

    pub(super) fn text(&self, names: &[&str]) -> Result<Option<String>> {
        self.read(names, "one string", |value| match value {
            Value::Array(items) if items.len() == 1 => scalar(&items[0]),
            value => scalar(value),
        })
    }

    pub(super) fn list(&self, names: &[&str]) -> Result<Vec<String>> {
        let list = self.read(names, "a list of strings", |value| match value {
            Value::Array(items) => {
                items.iter().filter(|item| !is_blank(item)).map(scalar).collect()
            }
            // `["a"]` is a list; `[id].tsx` is a path.
            Value::String(text) => {
                Some(serde_json::from_str(text).unwrap_or_else(|_| vec![text.clone()]))
            }
            value => scalar(value).map(|text| vec![text]),
        });
        Ok(list?.unwrap_or_default())
    }

    /// Zero counts as absent: models that must fill every field send it.
    pub(super) fn count(&self, names: &[&str]) -> Result<Option<u32>> {
        let count = self.read(names, "a whole number", |value| {
            let number: f64 = scalar(value)?.trim().parse().ok()?;
            (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
        });
        Ok(count?.filter(|&count| count > 0))
    }

    pub(super) fn flag(&self, names: &[&str]) -> Result<bool> {
        Ok(self.boolean(names)?.unwrap_or(false))
    }

    pub(super) fn boolean(&self, names: &[&str]) -> Result<Option<bool>> {
        self.read(names, "true or false", |value| {
            match scalar(value)?.trim().to_ascii_lowercase().as_str() {
                "true" | "1" => Some(true),
                "false" | "0" => Some(false),
                _ => None,
            }
        })
    }

    /// The name of the choice that was sent, in whatever case.
    pub(super) fn choice(
        &self,
        names: &[&str],
        choices: &[PossibleValue],
    ) -> Result<Option<String>> {
        let listed: Vec<_> = choices.iter().map(PossibleValue::get_name).collect();
        self.read(names, &format!("one of {}", listed.join(", ")), |value| {
            let sent = value.as_str()?.trim();
            let choice = choices.iter().find(|choice| choice.matches(sent, true))?;
            Some(choice.get_name().to_owned())
        })
    }

    fn read<T>(
        &self,
        names: &[&str],
        wanted: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some((name, value)) = self.find(names) else { return Ok(None) };
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone());
        convert(value).map(Some).ok_or_else(|| {
            let shown: String = value.to_string().chars().take(60).collect();
            Error::new(format!("`{name}` cannot be {shown}")).hint(format!("send {wanted}"))
        })
    }

    fn find(&self, names: &[&str]) -> Option<(&String, &Value)> {
        let mut given = names.iter().filter_map(|&name| self.given.get_key_value(name));
        given.find(|(_, value)| !is_blank(value))
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(_) | Value::Bool(_) | Value::Number(_) => false,
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
