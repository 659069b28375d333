"""The subjects beyond the general-purpose languages: schemas, build files, markup and templates."""

from evals.definitions.oracles import Ctags, Pattern
from evals.definitions.subjects import NESTED_SCRIPT, SCRIPT, Subject

SECTIONS = frozenset({"section"})

# Modifiers, then a result type, then the name and its parameters.
TYPED_METHOD = (
    r"\s*(?:@\w+ )*(?:(?:public|protected|private|static|final|abstract|override|async) )*"
    r"(?!return |new |else |throw |await |assert )"
    r"(?:def|void|bool|boolean|int|string|[A-Z][\w.]*(?:<.*>)?(?:\[\])?\??) (\w+)\("
)
GROOVY = Pattern(
    r"\s*(?:@\w+ )*(?:(?:public|protected|private|static|final|abstract) )*"
    rf"(?:class|interface|trait|enum) (\w+)|{TYPED_METHOD}"
)
CYTHON = Pattern(
    r"\s*(?:(?:async )?def (\w+)|(?:cdef )?class (\w+)|c(?:type)?def (?:struct|enum) (\w+):"
    r"|cp?def [^=(]*?(\w+)\()"
)
SOLIDITY = Pattern(
    r"\s*(?:abstract )?(?:(?:contract|interface|library|struct|enum|event|error|modifier|function)"
    r" (\w+)|type (\w+) is|(constructor|fallback|receive)\()"
)

FORMATS = [
    Subject("Astro", "starlight", ("*.astro",), SCRIPT, overlooked=NESTED_SCRIPT),
    Subject("CSS", "healthchecks", ("*.css",), Ctags("CSS", "class id selector"), kinds=SECTIONS),
    # It does not report the C functions in an `extern` block, or old-style properties.
    Subject(
        "Cython",
        "uvloop",
        ("*.pyx", "*.pxd", "*.pxi"),
        CYTHON,
        overlooked=r"^ +[\w .*]+[ *]NAME ?\(|property NAME:",
    ),
    Subject(
        "Django",
        "healthchecks",
        ("templates/*.html",),
        Pattern(r".*?\{% block (\w+)"),
        kinds=SECTIONS,
    ),
    Subject(
        "Dockerfile",
        "microservices-demo",
        ("*Dockerfile*",),
        Pattern(r"FROM (?:--\S+ )?(?:\S+ [Aa][Ss] )?(\S+)"),
        kinds=SECTIONS,
    ),
    Subject(
        "Gradle",
        "nowinandroid",
        ("*.gradle.kts",),
        Pattern(r"(\w+) \{"),
        kinds=SECTIONS,
        # The blocks inside those.
        overlooked=r"^\s+NAME \{",
    ),
    Subject(
        "GraphQL",
        "graphql-schema",
        ("*.graphql",),
        Pattern(r"(?:type|input|interface|enum|union|scalar) (\w+)"),
    ),
    Subject(
        "Groovy",
        "JenkinsPipelineUnit",
        ("*.groovy",),
        GROOVY,
        overlooked=r"^\s*(\w+ )*NAME ?\(.*\{",
    ),
    Subject(
        "HTML",
        "redis",
        ("*.html",),
        Ctags("HTML", "id heading1 heading2 heading3"),
        kinds=SECTIONS,
    ),
    Subject(
        "Luau",
        "Fusion",
        ("*.luau",),
        Pattern(r"\s*(?:(?:local )?function (?:[\w.]+[.:])?(\w+)|(?:export )?type (\w+))"),
        overlooked=r"NAME = function\b",
    ),
    Subject(
        "Make",
        "redis",
        ("*Makefile", "*.mk"),
        Ctags("Make", "target"),
        kinds=SECTIONS,
        has_ends=False,
    ),
    Subject("Perl", "mojo", ("*.pm", "*.pl"), Ctags("Perl", "package subroutine")),
    Subject(
        "PowerShell",
        "Pester",
        ("*.ps1", "*.psm1"),
        Ctags("PowerShell", "function filter class enum"),
        overlooked=r"(?i)^\s*it\b.*NAME",
    ),
    Subject("Prisma", "umami", ("*.prisma",), Pattern(r"(?:model|enum|type|view) (\w+)")),
    Subject(
        "Protobuf",
        "opentelemetry-proto",
        ("*.proto",),
        Ctags("Protobuf", "message enum service rpc field enumerator"),
        # Reserved numbers, and the type of an `optional` field.
        wrong=r"^\s*(reserved|optional) NAME\b",
    ),
    Subject("R", "httr2", ("*.R",), Ctags("R", "function"), overlooked=r"test_that\(.NAME"),
    Subject("Razor", "eShop", ("*.razor", "*.cshtml"), Pattern(TYPED_METHOD)),
    Subject(
        "reStructuredText",
        "flask",
        ("*.rst",),
        Ctags("ReStructuredText", "title subtitle chapter section subsection subsubsection"),
        kinds=SECTIONS,
        has_ends=False,
    ),
    Subject("SCSS", "BookStack", ("*.scss",), Ctags("SCSS", "mixin function placeholder")),
    Subject("Solidity", "openzeppelin-contracts", ("*.sol",), SOLIDITY),
    Subject(
        "SQL",
        "sakila",
        ("*-schema*.sql",),
        Ctags("SQL", "table field view function procedure trigger domain package"),
        # Indexes as columns, a backtick as a name, and the schema of a domain that is altered.
        wrong=r"^\s*NAME(?<=KEY) \w+ \(|^\s*NAME KEY "
        r"|^CREATE TRIGGER NAME(?<=`)|^ALTER DOMAIN NAME\.",
    ),
    Subject("Starlark", "bazel-skylib", ("*.bzl",), Ctags("Python", "function")),
    Subject(
        "Terraform",
        "terraform-aws-eks",
        ("*.tf",),
        Ctags("Terraform", "resource data module variable output provider local"),
        # The keys of objects inside a local value.
        wrong=r"^ {4,}\w*NAME +=",
    ),
    Subject(
        "XML",
        "nowinandroid",
        ("*.xml",),
        Pattern(r'\s+<[\w.-]+ (?:android:)?name="([^"]+)"'),
    ),
]
