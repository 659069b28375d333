"""Whether a map of 2,000 tokens shows an application's entry point, a route or screen, and a model.

What counts as each was read from the applications' source, and is model-labelled.
"""

import sys
from dataclasses import astuple, dataclass

from evals.common import TOP, arguments, repositories, speedread, table

TOKENS = 2000


@dataclass(frozen=True)
class Wanted:
    """The map must hold one text of each."""

    entry_points: tuple[str, ...]
    routes_or_screens: tuple[str, ...]
    models: tuple[str, ...]


APPLICATIONS = {
    "umami": Wanted(
        ("src/app/layout.tsx",), ("/api/websites", "/api/send"), ("Website", "Session")
    ),
    "lobsters": Wanted(("config.ru",), ("/stories", "/comments"), ("Story", "Comment")),
    "eShop": Wanted(
        ("src/Catalog.API/Program.cs", "src/WebApp/Program.cs"),
        ("/api/catalog/items", "/api/orders"),
        ("CatalogItem", "Order"),
    ),
    "nowinandroid": Wanted(
        ("/MainActivity.kt", "/NiaApplication.kt"),
        ("ForYouScreen", "TopicScreen"),
        ("TopicEntity", "NewsResourceEntity"),
    ),
    "spring-petclinic": Wanted(("/PetClinicApplication.java",), ("/owners",), ("Owner", "Pet")),
    "full-stack-fastapi-template": Wanted(
        ("backend/app/main.py",), ("/api/v1/items", "/api/v1/users"), ("User", "Item")
    ),
    "microservices-demo": Wanted(
        ("src/frontend/main.go",), ("/cart", "/product/"), ("Product", "Cart", "CartItem", "Money")
    ),
}


def main() -> None:
    """Prints what each map shows of each kind, and fails if any shows none."""
    args = arguments(__doc__).parse_args()
    known = repositories(TOP / "evals" / "routes" / "applications.tsv")
    rows = []
    with speedread(args.binary) as binary:
        for name, wanted in APPLICATIONS.items():
            text = binary.text(known[name].checkout(args.corpus), "map", "--budget", str(TOKENS))
            rows.append([name, *map(first_shown, astuple(wanted), parts(text))])
    print(table(["Application", "Entry point", "Route or screen", "Model"], rows))
    sys.exit(any("none" in row for row in rows))


def parts(text: str) -> list[list[str]]:
    """The words that the map gives as entry points, as routes or screens, and as models."""
    entries, served, models = [], [], []
    for line in text.partition("\n\n")[0].replace(",", "").splitlines():
        heading, _, listed = line.partition(": ")
        noun = heading.split()[1].removesuffix("s") if line.startswith(" ") else ""
        entries += line.partition("; starts at ")[2].split()
        served += listed.split() if noun in ("route", "screen") else []
        models += listed.split() if noun == "model" else []
    return [entries, served, models]


def first_shown(texts: tuple[str, ...], words: list[str]) -> str:
    """A path may be a part of a word, and a name must be the whole of it."""
    shown = (
        word for text in texts for word in words if text == word or ("/" in text and text in word)
    )
    return next(shown, "none")


if __name__ == "__main__":
    main()
