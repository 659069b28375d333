from prices import price3


class Cart:
    """Items that a visitor picked."""

    def __init__(self) -> None:
        self.items: list[str] = []

    def add(self, item: str) -> None:
        self.items.append(item)

    def remove(self, item: str) -> None:
        self.items.remove(item)

    def total(self) -> int:
        return price3() + 1
