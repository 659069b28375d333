//! Reads a call's arguments as they were meant. Clients quote numbers, send a list as one string,
//! fill unused fields with null or "", and add fields of their own.

use clap::ValueEnum;
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::error::{Error, Result};

/// Each reader takes the argument's name, and then other names that models use for it.
pub(super) struct Arguments(pub(super) JsonObject);

impl Arguments {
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
        let flag = self.read(names, "true or false", |value| {
            match scalar(value)?.trim().to_ascii_lowercase().as_str() {
                "true" | "1" => Some(true),
                "false" | "0" => Some(false),
                _ => None,
            }
        });
        Ok(flag?.unwrap_or(false))
    }

    pub(super) fn choice<T: ValueEnum + Default>(&self, name: &str) -> Result<T> {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let choices: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
        let wanted = format!("one of {}", choices.join(", "));
        let choice = self.read(&[name], &wanted, |it| T::from_str(it.as_str()?.trim(), true).ok());
        Ok(choice?.unwrap_or_default())
    }

    fn read<T>(
        &self,
        names: &[&str],
        wanted: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut given = names.iter().filter_map(|&name| Some((name, self.0.get(name)?)));
        let Some((name, value)) = given.find(|(_, value)| !is_blank(value)) else {
            return Ok(None);
        };
        convert(value).map(Some).ok_or_else(|| {
            let shown: String = value.to_string().chars().take(60).collect();
            Error::new(format!("`{name}` cannot be {shown}")).hint(format!("send {wanted}"))
        })
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
