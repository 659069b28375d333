//! Lays out changes.

use super::{Answer, Budget, Outcome, Rows};
use crate::query::changes::Changes;

impl Answer for Changes {
    fn text(&self, budget: Budget) -> String { todo!() }
    fn rows(&self, budget: Budget) -> Rows { todo!() }
    fn outcome(&self) -> Outcome { todo!() }
}
