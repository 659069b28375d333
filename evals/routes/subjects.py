"""The applications, and how each framework is asked for its routes."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evals.common import program

LISTERS = Path(__file__).with_name("listers")
METHODS = ("get", "post", "put", "patch", "delete")


@dataclass(frozen=True)
class Route:
    """`handler` is a function's own name, where it is known."""

    method: str
    path: str
    handler: str | None


Listing = Callable[[Path, str], list[Route]]


@dataclass(frozen=True)
class Subject:
    """`paths` is the part of the application that the listing covers."""

    framework: str
    name: str
    source: str
    paths: tuple[str, ...]
    listing: Listing


def loaded(script: str, *args: str) -> Listing:
    """Runs a lister in a copy of the application, with none of the user's environment."""

    def listing(folder: Path, python: str) -> list[Route]:
        interpreter = {".py": python, ".rb": "ruby", ".php": "php"}[Path(script).suffix]
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch) / folder.name
            shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            printed = subprocess.check_output(
                [program(interpreter), LISTERS / script, *args],
                cwd=copy,
                env={"PATH": os.environ["PATH"], "HOME": scratch, "LANG": "C.UTF-8"},
            )
        return [Route(*row) for row in json.loads(printed.splitlines()[-1])]

    return listing


def described(*files: str) -> Listing:
    """Reads the OpenAPI files that the application keeps."""

    def listing(folder: Path, _python: str) -> list[Route]:
        documents = (json.loads((folder / file).read_text("utf-8-sig")) for file in files)
        return [
            Route(method.upper(), path, None)
            for document in documents
            for path, operations in document["paths"].items()
            for method in operations
            if method in METHODS
        ]

    return listing


SUBJECTS = [
    Subject(
        "FastAPI",
        "full-stack-fastapi-template",
        "`app.openapi()`",
        ("backend/app",),
        loaded("python_routes.py", "fastapi"),
    ),
    Subject("Flask", "microblog", "`url_map`", (), loaded("python_routes.py", "flask")),
    Subject("Django", "healthchecks", "URL resolver", (), loaded("python_routes.py", "django")),
    Subject("Rails", "lobsters", "route set", (), loaded("rails.rb")),
    Subject("Rails", "redmine", "route set", ("config",), loaded("rails.rb")),
    Subject("Laravel", "BookStack", "router", ("routes",), loaded("laravel.php")),
    Subject(
        "ASP.NET",
        "eShop",
        "generated OpenAPI",
        ("src/Catalog.API",),
        described("src/Catalog.API/Catalog.API.json", "src/Catalog.API/Catalog.API_v2.json"),
    ),
    Subject("gin", "gotify", "OpenAPI from comments", ("router",), described("docs/spec.json")),
    Subject(
        "Express",
        "OpenArchiver",
        "OpenAPI from comments",
        ("packages/backend",),
        described("docs/api/openapi.json"),
    ),
]
