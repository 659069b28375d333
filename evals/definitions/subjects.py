"""What is compared for each language: the files, the other tool, and that tool's known faults."""

from dataclasses import dataclass
from pathlib import Path

from evals.common import Repository, repositories
from evals.definitions.oracles import Ctags, Pattern

CALLABLES_AND_TYPES = frozenset(
    {"function", "method", "class", "struct", "enum", "interface", "trait", "type"}
)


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
    # Whether the other tool takes the examples in doc strings for code.
    reads_prose: bool = False
    # The kinds of our definitions that the other tool should confirm.
    kinds: frozenset[str] = CALLABLES_AND_TYPES


def projects() -> dict[str, Repository]:
    return repositories() | repositories(Path(__file__).with_name("projects.tsv"))


C = Ctags("C,C++", "function class struct union enum typedef")
PYTHON = Ctags("Python", "class function member")
SCRIPT = Pattern(
    r"\s*(?:export )?(?:(?:async )?function\*? ([\w$]+)|(?:class|interface|enum) (\w+)"
    r"|type (\w+)(?:<.*>)? =|(?:const|let) ([\w$]+)(?:: [^=]+)? = (?:async )?"
    r"(?:function\b|(?:\([^()]*\)(?:: [^=]+)?|\w+) =>))"
)
# Functions inside functions, arguments and object literals.
NESTED_SCRIPT = (
    r"\bfunction\*? NAME\b"
    r"|(?<![\w$])NAME['\"]?(: .*)?(:| =) (async )?(function\b|.*=>|[(<].*[(<{,]$|[(<]$)"
    r"|^\s*(async |get |set |static )*\*?NAME\(.*\{(\},?)?$|\b(class|interface|type) NAME\b"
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
    r"(?:fn (@\"\w+\"|\w+)"
    r"|const (\w+) = (?:(?:extern|packed) )?(?:struct|enum|union|opaque|error)\b)"
    r"|test \"(.* .*)\" \{|(test) (?:\S+ )?\{"
)
DART = Pattern(
    r"(?:[a-z]+ )*(?:class|mixin|enum|typedef) ([A-Z_]\w*)(?=[ <])(?! \w+\()"
    r"|\s*(?:(?:static|external) )?(?:void|bool|int|double|num|dynamic|_?[A-Z]\w*(?:<[^=]*>)?)\?? "
    r"(?:get (\w+)|(?:set )?(?!Function)([\w$]+)(?:<.*>)?\(|operator ?([^\w\s(]+)\()"
    r"|  (?:const |factory )(?:_?[A-Z]\w*\.)?(\w+)\("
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
        # `using` and `lock` statements.
        wrong=r"^\s*(using|lock)\b",
    ),
    Subject(
        "C++",
        "leveldb",
        ("*.cc", "*.h"),
        Ctags("C++", "function class struct union enum typedef"),
    ),
    Subject(
        "Dart",
        "shelf",
        ("*.dart",),
        DART,
        # Constructors, which a pattern alone cannot tell from calls.
        overlooked=r"^  (_?[A-Z]\w*\.NAME|(?=_?[A-Z])NAME)\(",
    ),
    Subject(
        "Elixir",
        "plug",
        ("*.ex", "*.exs"),
        Ctags("Elixir", "function macro callback delegate guard module protocol type"),
        overlooked=r'^\s*test "NAME"',
        has_ends=False,
        reads_prose=True,
    ),
    Subject(
        "Go",
        "gin",
        ("*.go",),
        Ctags("Go", "func interface methodSpec struct type talias"),
    ),
    Subject(
        "Haskell",
        "shellcheck",
        ("*.hs",),
        Ctags("Haskell", "function type"),
        # It calls every pattern synonym `pattern`.
        wrong=r"^NAME (?<=pattern )",
        # Functions under `where` and `let`, methods of instances, and pattern synonyms.
        overlooked=r"^(\s+(where |let )?|pattern )\(?NAME\)?( |$)",
    ),
    Subject(
        "Java",
        "gson",
        ("*.java",),
        Ctags("Java", "annotation class enum interface method"),
        # It takes some calls and `try (…)` for methods.
        wrong=r"^\s*(}\.NAME\(|NAME ?\()",
        # Whatever is declared inside a method.
        overlooked=r"^\s+(\w+ )*((class|interface|enum|record) NAME\b"
        r"|(?!new |return )\S.*[\w>\]] NAME\()",
    ),
    Subject(
        "JavaScript",
        "express",
        ("*.js",),
        Ctags("JavaScript", "class function generator method getter setter"),
        # It reports `app` as a class wherever a method is assigned to it.
        wrong=r"^\s*NAME[.\[]",
        overlooked=NESTED_SCRIPT,
    ),
    Subject(
        "Kotlin",
        "okio",
        ("*.kt",),
        Ctags("Kotlin", "class interface method object typealias"),
        # Lambdas, their parameters and loop variables.
        wrong=r"^(?!.*\b(fun|class|interface|object|typealias)\b[^=(]*NAME)",
        overlooked=r"^\s*(\w+ )*NAME\((?<=constructor\()",
    ),
    Subject(
        "Lua",
        "penlight",
        ("*.lua",),
        Ctags("Lua", "function"),
        # Any assignment on a line that holds the letters `function`.
        wrong=r"^(?!.*(function\s+[\w.:]*NAME\b|NAME\W*=\s*function\s*\())",
    ),
    Subject(
        "Objective-C",
        "afnetworking",
        ("*.m", "*.h"),
        Ctags(
            "ObjectiveC",
            "class method function interface implementation protocol typedef",
        ),
        # It names a block's type after its last parameter, and also reports categories, forward
        # declarations and the last constant of an NS_ENUM.
        wrong=r"^typedef .*\(\^(?!NAME\))|^@(interface|implementation) \w+ ?\("
        r"|^@protocol NAME;|^};",
        overlooked=r"^typedef (.*\(\^|NS_ENUM\(\w+, )NAME\)",
    ),
    Subject(
        "OCaml",
        "alcotest",
        ("*.ml", "*.mli"),
        Ctags("OCaml", "class function method type"),
        # `let () = …`, `let open`, `let*` and the constraint `with type t = …`.
        wrong=r"^\s*let(\*| \(| open)|with type ('a )?NAME\b",
        # Local functions, most of those in modules, and whatever follows what it cannot read.
        overlooked=r"\b(let|rec|and|val|external|method) (\( )?NAME( |$)"
        r"|\b(type|exception) (.* )?NAME( |$)",
    ),
    Subject("PHP", "monolog", ("*.php",), Ctags("PHP", "class function interface trait")),
    Subject("Python", "flask", ("*.py",), PYTHON),
    Subject("Python", "sympy", ("*.py",), PYTHON),
    Subject("Ruby", "rack", ("*.rb",), Ctags("Ruby", "class method module singletonMethod")),
    Subject(
        "Rust",
        "ripgrep",
        ("*.rs",),
        Ctags("Rust", "function method enum interface struct typedef"),
    ),
    Subject("Scala", "os-lib", ("*.scala",), SCALA),
    Subject("Svelte", "svelte-ux", ("*.svelte",), SCRIPT, overlooked=NESTED_SCRIPT),
    Subject("Swift", "alamofire", ("*.swift",), SWIFT),
    Subject(
        "TypeScript",
        "hono",
        ("*.ts", "*.tsx"),
        Ctags("TypeScript", "alias class enum function generator interface method"),
        overlooked=NESTED_SCRIPT,
    ),
    Subject("Vue", "vitepress", ("*.vue",), SCRIPT, overlooked=NESTED_SCRIPT),
    Subject("Zig", "http.zig", ("*.zig",), ZIG),
]
