def price2() -> int:
    return 2


def price3() -> int:
    return price2() + 1
