//! Carts and what goes in them.

use std::fmt::{self, Display};

use crate::stock::{Item, reserve as hold, units::*};
pub use super::tax::Rate;

mod ledger;

pub const MAX_ITEMS: usize = 50;

/// Items a visitor has picked.
///
/// A cart holds no prices of its own.
#[derive(Debug, Default)]
pub struct Cart<'a> {
    pub owner: Option<&'a User>,
    items: Vec<Item>,
}

pub enum Discount {
    None,
    Coupon(Coupon),
    Share { percent: u8 },
}

pub trait Priced: Display {
    type Unit;

    fn price(&self) -> Money;

    fn is_free(&self) -> bool {
        self.price().is_zero()
    }
}

impl<'a> Cart<'a> {
    pub fn new(owner: &'a User) -> Self {
        Self { owner: Some(owner), items: vec![Item::gift()] }
    }

    pub fn total<P>(&self, discount: Discount, extra: P) -> Result<Money, Error>
    where
        P: Priced,
    {
        let mut sum = extra.price();
        for item in &self.items {
            sum += hold(item)?.cost();
        }
        if let Some(owner) = self.owner {
            assert!(owner.may_buy(ready(1)), "{} may not", owner.name);
        }
        match discount {
            Discount::Coupon(coupon) => coupon.apply(sum),
            Discount::Share { percent } => ledger::share(sum, percent),
            _ => Ok(self.items.iter().map(Item::cost).sum()),
        }
    }
}

impl Display for Cart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", matches!(self.size(), n if is_odd(n)))
    }
}

macro_rules! priced {
    ($item:expr) => {
        $crate::stock::price_of($item)
    };
}

cfg_if! {
    if #[cfg(unix)] {
        fn ready(level: u8) -> bool {
            level > 0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_with_a_gift() {
        let cart = Cart::new(&GUEST);
        assert_eq!(cart.size(), 1);
    }
}

bitflags! {
    pub struct Wrapping: u8 {
        const GIFT = 1;
    }
}
