//! Each tool's request, defined once for the command line and for MCP.

pub(crate) mod context;
pub(crate) mod diff;
pub(crate) mod log;
pub(crate) mod map;
pub(crate) mod read;
pub(crate) mod related;
pub(crate) mod search;
pub(crate) mod stats;
pub(crate) mod store;
pub(crate) mod symbols;
pub(crate) mod trace;

use crate::error::Result;
use crate::monitor::Monitor;
use crate::query::Reader;
use crate::render::{Answer, Budget, Fitted, Outcome, Rows, Tokens, WithUnread, fit};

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
        let answer = &WithUnread { answer, unread: self.monitor.unread() };
        let body = if self.json {
            Body::Rows(answer.rows(self.budget))
        } else {
            Body::Text(fit(answer, self.budget))
        };
        Reply { body, outcome: answer.outcome() }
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
