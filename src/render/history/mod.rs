//! Lays out history.

use super::{Answer, Budget, Outcome, Rows};
use crate::query::history::History;

impl Answer for History {
    fn text(&self, budget: Budget) -> String { todo!() }
    fn rows(&self, budget: Budget) -> Rows { todo!() }
    fn outcome(&self) -> Outcome { todo!() }
}
