"""Carts and what goes in them."""

import os.path
import typing as t
from decimal import Decimal as Money

from . import tax
from .stock import Item, reserve

MAX_ITEMS = 50
_rates = {
    "standard": 20,
    "reduced": 5,
}


# Raised at checkout.
class EmptyCart(ValueError):
    """Nothing was picked."""


@t.final
class Cart(Base, t.Generic[T]):
    """Items a visitor has picked.

    A cart lives as long as the visit,
    and holds no prices of its own.
    """

    currency: str = "EUR"

    def __init__(self, owner: User | None = None, *tags: str) -> None:
        self.owner = owner
        self.items: list[Item] = []
        self._ledger = Ledger(owner)
        super().__init__()

    @property
    def size(self) -> int:
        return len(self.items)

    @size.setter
    def size(self, value):
        self.items = self.items[:value]

    @t.overload
    def total(self) -> Money: ...

    async def total(
        self,
        coupon: t.Optional[Coupon] = None,  # at most one
    ) -> Money:
        """The sum, after tax."""
        prices = [item.price() for item in self.items]
        if coupon:
            rule = coupon.rule()
        else:
            rule = tax.Flat()

        def rounded(amount):
            return round(amount, ndigits=2)

        with self._ledger.open() as page:
            page.write(sorted(prices, key=rounded))
        return rule.apply(*prices)


def restock(reserve, path=os.path.curdir):
    reserve(path)


if __name__ == "__main__":
    restock(reserve)
    print(f"{Cart().size}")
