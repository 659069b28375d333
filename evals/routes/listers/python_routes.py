"""Loads the application in the current folder, and prints its framework's routes as JSON."""

import json
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

Route = tuple[str, str, str | None]


def fastapi() -> Iterator[Route]:
    """The template names each operation `tag-function`."""
    os.chdir("backend")
    Path("app/frontend").mkdir(exist_ok=True)
    os.environ.update(
        FASTAPI_ENV="development",
        PROJECT_NAME="routes",
        SECRET_KEY="unused",
        DATABASE_URL="postgresql://unused@127.0.0.1/unused",
        FIRST_SUPERUSER="unused@example.com",
        FIRST_SUPERUSER_PASSWORD="unused",
    )
    for path, operations in import_module("app.main").app.openapi()["paths"].items():
        for method, operation in operations.items():
            yield method.upper(), path, operation["operationId"].partition("-")[2]


def flask() -> Iterator[Route]:
    """Flask itself adds `static`, and HEAD and OPTIONS to every route."""
    application = import_module("app").create_app()
    for rule in application.url_map.iter_rules():
        if rule.endpoint != "static":
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, rule.rule, rule.endpoint.rpartition(".")[2]


def django() -> Iterator[Route]:
    """The admin site's routes are declared by Django, not by the application."""

    def below(patterns: list[Any], prefix: str) -> Iterator[Route]:
        for pattern in patterns:
            path = prefix + str(pattern.pattern)
            if not hasattr(pattern, "url_patterns"):
                view = getattr(pattern.callback, "view_class", pattern.callback)
                yield "ANY", path, view.__name__
            elif pattern.app_name != "admin":
                yield from below(pattern.url_patterns, path)

    os.environ["DJANGO_SETTINGS_MODULE"] = "hc.settings"
    import_module("django").setup()
    yield from below(import_module("django.urls").get_resolver().url_patterns, "")


if __name__ == "__main__":
    sys.path.insert(0, "")
    lister = {"fastapi": fastapi, "flask": flask, "django": django}[sys.argv[1]]
    print(json.dumps(list(lister())))
