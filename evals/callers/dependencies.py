"""Installs the libraries that a project uses, so that its oracle can judge calls of them too."""

import subprocess
import sys
from pathlib import Path

from evals.common import CACHE, program

PYTHON = {
    "flask": (
        "asgiref==3.*",
        "blinker==1.*",
        "click==8.*",
        "itsdangerous==2.*",
        "jinja2==3.*",
        "pytest==8.*",
        "python-dotenv==1.*",
        "werkzeug==3.*",
    ),
    "sympy": ("mpmath==1.3.*", "numpy==2.*", "pytest==8.*"),
}

NODE = {
    "hono": (
        "@hono/node-server@1",
        "@types/jsdom@21",
        "@types/node@24",
        "@types/ws@8",
        "msw@2",
        "vitest@3",
        "zod@3",
    ),
}


def python_packages(project: str) -> Path:
    """The folder that holds a project's Python dependencies."""
    folder = CACHE / "dependencies" / project
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target"]
    subprocess.run([*install, folder, *PYTHON[project]], check=True)
    return folder


def node_modules(project: str) -> Path:
    """The `node_modules` that holds a project's dependencies. None of their scripts is run."""
    folder = CACHE / "dependencies" / project
    folder.mkdir(parents=True, exist_ok=True)
    install = ["install", "--silent", "--ignore-scripts", "--legacy-peer-deps", "--prefix", "."]
    subprocess.run([program("npm"), *install, *NODE[project]], cwd=folder, check=True)
    return folder / "node_modules"
