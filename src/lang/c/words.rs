//! What a word of C is likely to be, judged by its spelling alone.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    /// `static`, `const` and the like.
    Qualifier,
    Builtin,
    /// `struct`, `union`, `enum` or `class`.
    Tag,
    Typeof,
    /// Any other keyword.
    Keyword,
    /// A well-known macro or extension that only annotates a declaration.
    Annotation,
    /// The same, with arguments.
    AnnotationCall,
    Name,
}

pub(super) fn classify(word: &str, is_cpp: bool) -> Word {
    match word {
        "static" | "const" | "extern" | "inline" | "volatile" | "register" | "typedef"
        | "restrict" | "__inline" | "__inline__" | "__restrict" | "__extension__" | "_Noreturn"
        | "_Atomic" | "thread_local" | "__thread" | "constexpr" => Word::Qualifier,
        "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval" | "constinit"
            if is_cpp =>
        {
            Word::Qualifier
        }
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "bool" | "auto" => Word::Builtin,
        "struct" | "union" | "enum" => Word::Tag,
        "class" if is_cpp => Word::Tag,
        "typeof" | "__typeof" | "__typeof__" => Word::Typeof,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return"
        | "goto" | "break" | "continue" | "sizeof" | "asm" | "__asm" | "__asm__"
        | "__volatile__" | "offsetof" | "_Generic" | "_Alignof" | "__alignof__" | "alignof" => {
            Word::Keyword
        }
        "new" | "delete" | "throw" | "try" | "catch" | "using" | "namespace" | "template"
        | "operator" | "public" | "private" | "protected" | "noexcept" | "override" | "final"
        | "decltype" | "requires" | "concept" | "and" | "or" | "not" | "xor" | "co_await"
        | "co_return" | "co_yield" | "static_assert"
            if is_cpp =>
        {
            Word::Keyword
        }
        "asmlinkage" | "noinline" | "noinline_for_stack" | "notrace" | "noinstr"
        | "nokprobe_inline" | "_Nullable" | "_Nonnull" | "_Null_unspecified" | "_Thread_local" => {
            Word::Annotation
        }
        _ => word.strip_prefix("__").map_or(Word::Name, reserved),
    }
}

/// The annotations of compilers, Linux, the BSDs and Apple's systems, without their `__`.
fn reserved(word: &str) -> Word {
    match word {
        "attribute__" | "attribute" | "declspec" | "aligned" | "printf" | "scanf" | "section"
        | "acquires" | "releases" | "must_hold" | "cond_acquires" | "alloc_size" | "counted_by"
        | "printflike" | "cleanup" => Word::AnnotationCall,
        "init" | "exit" | "initdata" | "exitdata" | "initconst" | "meminit" | "meminitdata"
        | "ref" | "refdata" | "net_init" | "net_exit" | "net_initdata" | "user" | "kernel"
        | "iomem" | "rcu" | "percpu" | "force" | "bitwise" | "packed" | "weak" | "cold"
        | "pure" | "used" | "unused" | "maybe_unused" | "always_unused" | "always_inline"
        | "must_check" | "noreturn" | "sched" | "visible" | "read_mostly" | "ro_after_init"
        | "randomize_layout" | "nonstring" | "malloc" | "deprecated" | "latent_entropy"
        | "attribute_const__" | "block" | "strong" | "nullable" | "autoreleasing"
        | "unsafe_unretained" | "kindof" | "bridge" | "bridge_transfer" | "bridge_retained"
        | "cdecl" | "stdcall" | "BEGIN_DECLS" | "END_DECLS" => Word::Annotation,
        _ if word.trim_start_matches('_').starts_with("cacheline_") => Word::Annotation,
        _ => Word::Name,
    }
}

/// `LIKE_THIS`. One letter is more likely a type parameter.
pub(super) fn is_shouted(word: &str) -> bool {
    word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Whether, of too many words in a declaration, this one is among the first to go.
pub(super) fn is_like_macro(word: &str) -> bool {
    let is_sized_type = word.ends_with("_t") || word.ends_with(|c: char| c.is_ascii_digit());
    is_shouted(word) || (word.starts_with("__") && !is_sized_type) || word.starts_with("_In_")
}
