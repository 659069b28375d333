"""Compares `speedread symbols` with an independent tool, on one project or more per language."""

from evals.common import arguments, git, speedread, table
from evals.definitions.formats import FORMATS
from evals.definitions.oracles import Sources
from evals.definitions.score import Score, Symbol, score
from evals.definitions.subjects import SUBJECTS, projects

# Within the limit on targets per call, and on the length of a command line.
FILES_PER_CALL = 200

HEADER = [
    "Language",
    "Project",
    "Compared with",
    "Theirs",
    "Set aside",
    "Found",
    "Ours",
    "Confirmed",
    "With pattern",
    "Same end",
]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="languages or projects to run")
    parser.add_argument(
        "--misses",
        type=int,
        default=0,
        metavar="N",
        help="list N disagreements of each sort",
    )
    args = parser.parse_args()
    only = {name.lower() for name in args.only}
    subjects = SUBJECTS + FORMATS
    known = {name.lower() for each in subjects for name in (each.language, each.project)}
    if only - known:
        parser.error(f"unknown: {sorted(only - known)}; choose among {sorted(known)}")
    rows = []
    with speedread(args.binary) as binary:
        for subject in subjects:
            if only and not only & {subject.language.lower(), subject.project.lower()}:
                continue
            folder = projects()[subject.project].checkout(args.corpus)
            listed = git(folder, "ls-files", "-z", *subject.files).split("\0")
            paths = [path for path in listed if path and not (folder / path).is_symlink()]
            ours = [
                Symbol(row["path"], row["name"], row["kind"], row["start"], row["end"])
                for at in range(0, len(paths), FILES_PER_CALL)
                for row in binary.rows(
                    folder, "--no-store", "symbols", *paths[at : at + FILES_PER_CALL]
                )
            ]
            result = score(subject, Sources(folder, paths), ours)
            list_misses(subject.project, result, args.misses)
            rows.append(
                [
                    subject.language,
                    subject.project,
                    subject.oracle.name,
                    *result.cells(),
                ]
            )
    print(table(HEADER, rows))


def list_misses(project: str, result: Score, most: int) -> None:
    sorts = {
        "not found": result.missed,
        "unconfirmed": result.unconfirmed,
        "another end": result.other_ends,
        "set aside": result.set_aside,
    }
    for sort, lines in sorts.items():
        if lines and most:
            print(f"{project}: {len(lines)} {sort}")
            # Spread over the whole list, so that one file's trouble does not hide the others'.
            for line in lines[:: -(-len(lines) // most)]:
                print(f"  {line[:170]}")


if __name__ == "__main__":
    main()
