"""Finds where a command line strays from its arm's tools. It catches slips, not a cheat."""

import re
from collections.abc import Iterator
from pathlib import Path

# Words after which a command's name is still to come.
LEADING = {"!", "{", "do", "elif", "else", "if", "then", "time", "until", "while"}
# Commands and keywords that show no code, which either arm may use.
NEUTRAL = {"}", "cd", "done", "echo", "fi", "for", "printf", "true"}

HERE_DOCUMENT = re.compile(r"""(?ms)<<-?\s*['"]?(\w+)['"]?([^\n]*)\n.*?^\s*\1$""")
TOKEN = re.compile(
    r"""(?xs)
      (?P<comment> \#[^\n]* | \\\n )
    | (?P<redirection> (?: \d*[<>]+&? | &>+ ) (?!\() )
    | (?P<separator> [;&|()`\n] )
    | (?P<word> (?: '[^']*' | "(?:\\.|[^"\\])*" | \\. | [^\s'"\\;&|()<>`] )+ )
    """
)
ASSIGNMENT = re.compile(r"\w+=")


def breaches(arm: str, command: str, checkout: Path) -> list[str]:
    """The programs that the arm lacks, and the paths outside the checkout, that a line names."""
    found = []
    expects_program, is_redirected = True, False
    for kind, text in _tokens(command):
        if kind == "separator":
            expects_program = True
        elif kind == "redirection":
            is_redirected = True
        elif is_redirected or not expects_program:
            is_redirected = False
            if _is_outside(text, checkout):
                found.append(text)
        elif text not in LEADING and not ASSIGNMENT.match(text):
            expects_program = False
            if not _may_run(arm, Path(text).name):
                found.append(text)
    return list(dict.fromkeys(found))


def _tokens(command: str) -> Iterator[tuple[str | None, str]]:
    for token in TOKEN.finditer(HERE_DOCUMENT.sub(r"\2", command)):
        if token.lastgroup != "comment":
            yield token.lastgroup, token[0].strip("'\"")


def _may_run(arm: str, program: str) -> bool:
    if arm == "shell":
        return program != "speedread"
    return program == "speedread" or program in NEUTRAL


def _is_outside(word: str, checkout: Path) -> bool:
    # A pattern such as /^func/ or // looks like a path, but names nothing or only the root.
    if not word.startswith(("/", "..")) or not word.strip("/") or word.startswith("/dev/"):
        return False
    try:
        return not (checkout / word).resolve(strict=True).is_relative_to(checkout.resolve())
    except OSError:
        return False
