"""Compares `symbols --kind route` with each framework's own listing, or with its OpenAPI file.

A route is its method and its whole path, with parameters' names and a last slash dropped. It is
right only if the framework lists it, and with the same handler where the listing names one. A path
with an unknown part is wrong. No application is served: each is only loaded.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from evals.common import Row, arguments, repositories, speedread, table
from evals.routes.subjects import SUBJECTS, Route, Subject

APPLICATIONS = Path(__file__).with_name("applications.tsv")
PARAMETER = re.compile(r"\{(?!\?)[^}]*\}|<[^>]*>|[:*]\w+")


def main() -> None:
    """Prints one row per application."""
    parser = arguments(__doc__)
    parser.add_argument("names", nargs="*", help="applications (default: all)")
    parser.add_argument(
        "--python",
        default=sys.executable,
        help="a Python that has the packages in requirements.txt",
    )
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    args = parser.parse_args()
    rows = []
    with speedread(args.binary) as binary:
        for subject in SUBJECTS:
            if args.names and subject.name not in args.names:
                continue
            folder = repositories(APPLICATIONS)[subject.name].checkout(args.corpus)
            listed = binary.rows(folder, "symbols", "--kind", "route", *subject.paths)
            ours = [as_route(row) for row in listed if "route" in row]
            rows.append(compare(subject, subject.listing(folder, args.python), ours, args.misses))
    header = ["Framework", "Application", "Listing", "Routes", "Found, %", "Right, %"]
    print(table(header, rows))


def as_route(row: Row) -> Route:
    """A row of speedread's, with the last name of its handler's target."""
    handler = re.split(r"[#.]", row["handler"])[-1] if "#" in (row["handler"] or "") else None
    return Route(row["method"], row["route"], handler)


def compare(subject: Subject, theirs: list[Route], ours: list[Route], misses: bool) -> list[object]:
    """The subject's row. Of speedread's handlers, only those that it resolves are judged."""
    wanted, given = handlers_by_route(theirs), handlers_by_route(ours)
    right = {
        route
        for route, handlers in given.items()
        if route in wanted and (not wanted[route] or handlers <= wanted[route])
    }
    if misses:
        for route in sorted(wanted.keys() - right):
            print(f"{subject.name}: missed {route} {sorted(wanted[route])}")
        for route in sorted(given.keys() - right):
            print(f"{subject.name}: wrong {route} {sorted(given[route])}")
    shares = (f"{100 * len(right) / max(len(all_routes), 1):.1f}" for all_routes in (wanted, given))
    return [subject.framework, subject.name, subject.source, len(wanted), *shares]


def handlers_by_route(routes: Iterable[Route]) -> dict[str, set[str]]:
    """The handlers under `GET /items/{}`."""
    found: dict[str, set[str]] = {}
    for route in routes:
        path = PARAMETER.sub("{}", route.path.removesuffix("(.:format)"))
        # Rails moves the slash before an optional part into it.
        path = path.replace("/(/", "(/").replace("/(", "(/")
        handlers = found.setdefault(f"{route.method} /{path.strip('/')}", set())
        if route.handler:
            handlers.add(route.handler)
    return found


if __name__ == "__main__":
    main()
