"""What is compared for each language: the files, the other tool, and that tool's known faults."""

from dataclasses import dataclass
from pathlib import Path

from evals.common import Repository, repositories
from evals.definitions.oracles import Ctags, Pattern


@dataclass(frozen=True)
class Subject:
    """In both patterns, `NAME` stands for the name of the definition in question."""

    language: str
    project: str
    # Git pathspecs.
    files: tuple[str, ...]
    oracle: Ctags | Pattern
    # Lines on which the other tool reports a definition where the language has none.
    wrong: str = ""
    # Lines that define something which the other tool does not report.
    overlooked: str = ""
    # False where the other tool's end lines are not those of the definition.
    has_ends: bool = True


def projects() -> dict[str, Repository]:
    return repositories() | repositories(Path(__file__).with_name("projects.tsv"))


C = Ctags("C", "function struct union enum typedef")
PYTHON = Ctags("Python", "class function member")
SCRIPT = Pattern(
    r"\s*(?:export )?(?:(?:async )?function\*? ([\w$]+)|(?:class|interface|enum) (\w+)"
    r"|type (\w+)(?:<.*>)? =|(?:const|let) ([\w$]+)(?:: [^=]+)? = (?:async )?"
    r"(?:function\b|(?:\([^()]*\)(?:: [^=]+)?|\w+) =>))"
)
SWIFT = Pattern(
    r"\s*(?:(?:@\w+(?:\(.*?\))?|[a-z]+) )*?(?:func ([^\s(<]+)|(init)[?!]?[(<]|(deinit) \{"
    r"|(subscript)[(<]|(?:class|struct|enum|protocol|actor|typealias|associatedtype) `?([A-Z_]\w*))"
)
SCALA = Pattern(
    r"\s*(?:(?:@\w+(?:\(.*?\))?|[a-z]+(?:\[\w+\])?) )*?"
    r"(?:def|class|trait|object|type|enum) (`[^`]+`|\w+(?:_=)?|[^\w\s(\[]+)"
)
ZIG = Pattern(
    r"\s*(?:(?:pub|export|extern|inline|noinline|\"\w+\") )*"
    r"(?:fn (\w+)|const (\w+) = (?:(?:extern|packed) )?(?:struct|enum|union|opaque|error)\b)"
)
DART = Pattern(
    r"(?:[a-z]+ )*(?:class|mixin|enum|typedef) ([A-Z_]\w*)(?=[ <])(?! \w+\()"
    r"|\s*(?:(?:static|external) )?(?:void|bool|int|double|num|dynamic|_?[A-Z]\w*(?:<.*>)?)\?? "
    r"(?:get (\w+)|(?:set )?(?!Function)(\w+)(?:<.*>)?\(|operator ?([^\w\s(]+)\()"
)

SUBJECTS = [
    Subject(
        "Bash",
        "bats-core",
        ("*.bash", "*.sh", "libexec", "bin"),
        Ctags("Sh", "function"),
    ),
    Subject("C", "redis", ("*.c", "*.h"), C),
    Subject("C", "linux", ("fs/*.[ch]", "kernel/*.[ch]"), C),
    Subject(
        "C#",
        "serilog",
        ("*.cs",),
        Ctags("C#", "class enum interface method struct typedef"),
    ),
    Subject(
        "C++",
        "leveldb",
        ("*.cc", "*.h"),
        Ctags("C++", "function class struct union enum typedef"),
    ),
    Subject("Dart", "shelf", ("*.dart",), DART),
    Subject(
        "Elixir",
        "plug",
        ("*.ex", "*.exs"),
        Ctags("Elixir", "function macro callback delegate guard module protocol type"),
    ),
    Subject(
        "Go",
        "gin",
        ("*.go",),
        Ctags("Go", "func interface methodSpec struct type talias"),
    ),
    Subject("Haskell", "shellcheck", ("*.hs",), Ctags("Haskell", "function type")),
    Subject(
        "Java",
        "gson",
        ("*.java",),
        Ctags("Java", "annotation class enum interface method"),
    ),
    Subject(
        "JavaScript",
        "express",
        ("*.js",),
        Ctags("JavaScript", "class function generator method getter setter"),
    ),
    Subject(
        "Kotlin",
        "okio",
        ("*.kt",),
        Ctags("Kotlin", "class interface method object typealias"),
    ),
    Subject("Lua", "penlight", ("*.lua",), Ctags("Lua", "function")),
    Subject(
        "Objective-C",
        "afnetworking",
        ("*.m", "*.h"),
        Ctags(
            "ObjectiveC",
            "class method function interface implementation protocol typedef",
        ),
    ),
    Subject(
        "OCaml",
        "alcotest",
        ("*.ml", "*.mli"),
        Ctags("OCaml", "class function method type"),
    ),
    Subject(
        "PHP", "monolog", ("*.php",), Ctags("PHP", "class function interface trait")
    ),
    Subject("Python", "flask", ("*.py",), PYTHON),
    Subject("Python", "sympy", ("*.py",), PYTHON),
    Subject(
        "Ruby", "rack", ("*.rb",), Ctags("Ruby", "class method module singletonMethod")
    ),
    Subject(
        "Rust",
        "ripgrep",
        ("*.rs",),
        Ctags("Rust", "function method enum interface struct typedef"),
    ),
    Subject("Scala", "os-lib", ("*.scala",), SCALA),
    Subject("Svelte", "svelte-ux", ("*.svelte",), SCRIPT),
    Subject("Swift", "alamofire", ("*.swift",), SWIFT),
    Subject(
        "TypeScript",
        "hono",
        ("*.ts", "*.tsx"),
        Ctags("TypeScript", "alias class enum function generator interface method"),
    ),
    Subject("Vue", "vitepress", ("*.vue",), SCRIPT),
    Subject("Zig", "http.zig", ("*.zig",), ZIG),
]
