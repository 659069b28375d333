//! Each tool's request, defined once for the command line and for MCP.

pub(crate) mod blame;
pub(crate) mod context;
pub(crate) mod diff;
pub(crate) mod log;
pub(crate) mod map;
pub(crate) mod prompt;
pub(crate) mod read;
pub(crate) mod related;
pub(crate) mod search;
pub(crate) mod stats;
pub(crate) mod store;
pub(crate) mod symbols;
pub(crate) mod trace;

use crate::error::{Error, Result};
use crate::monitor::Monitor;
use crate::query::Reader;
use crate::render::text::harmless;
use crate::render::{Answer, Budget, Fitted, Outcome, Rows, Tokens, Unanswered, WithFaults, fit};

pub(crate) trait Tool {
    fn default_budget(&self) -> Tokens {
        Tokens(4000)
    }

    fn run(&self, reader: &Reader<'_>, delivery: Delivery<'_>) -> Result<Reply>;
}

/// The form that the caller wants the answer in.
#[derive(Clone, Copy)]
pub(crate) struct Delivery<'a> {
    pub(crate) monitor: &'a Monitor,
    pub(crate) budget: Budget,
    pub(crate) json: bool,
}

impl Delivery<'_> {
    pub(crate) fn reply(self, answer: &dyn Answer) -> Reply {
        let answer = &WithFaults { answer, faults: self.monitor.faults().clone() };
        let body = if self.json {
            Body::Rows(answer.rows(self.budget))
        } else {
            Body::Text(fit(answer, self.budget))
        };
        Reply { body, outcome: answer.outcome() }
    }

    /// The reply to a request whose every target has been recorded as failed.
    pub(crate) fn only_failures(self, outcome: Outcome) -> Reply {
        Reply { outcome, ..self.reply(&Unanswered(outcome)) }
    }

    pub(crate) fn has_failures(self) -> bool {
        !self.monitor.faults().failed.is_empty()
    }

    /// The reply to a request that ended in an error, if there is more to say than the error does.
    /// Text names each of several failed targets, and JSON has a row even for one.
    pub(crate) fn fail(self, error: Error) -> Result<Reply> {
        let faults = self.monitor.faults().clone();
        let is_among_several = faults.failed.len() > 1
            && faults.failed.iter().any(|failure| failure.error.to_string() == error.to_string());
        if !self.json && is_among_several {
            return Ok(self.only_failures(Outcome::Failed));
        }
        if !self.json || faults.failed.is_empty() {
            return Err(error);
        }
        let mut rows = Rows { notes: vec![harmless(&error.to_string()).into()], ..Rows::default() };
        rows.add_faults(&faults);
        Ok(Reply { body: Body::Rows(rows), outcome: Outcome::Failed })
    }
}

pub(crate) struct Reply {
    pub(crate) body: Body,
    pub(crate) outcome: Outcome,
}

pub(crate) enum Body {
    Text(Fitted),
    Rows(Rows),
}
