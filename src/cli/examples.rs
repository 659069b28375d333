//! The text that closes each command's help.

pub(super) const TOP: &str = "\
Examples:
  speedread                                   an overview of this folder
  speedread context 'why is the total wrong'  the code most likely to answer that
  speedread read shop/cart.py '#checkout'     a file and a definition, in one budget
  speedread search 'retry|backoff' src        hits under their definitions
  speedread callers Cart.total --depth 2      who calls it, and who calls them
  speedread setup claude                      register with an agent

Environment:
  SPEEDREAD_STORE      the store's folder [default: speedread/ in git's own folder]
  SPEEDREAD_THREADS    the number of worker threads [default: one per core]
  SPEEDREAD_TOKENIZER  as --tokenizer

Exit status:
  0 answered, 1 nothing found, 2 error";

pub(super) const READ: &str = "\
Targets:
  path                    the file, or the richest view of it that fits
  path:40-80  path:40-    those lines
  path:40                 the function or class around that line
  path#Type.method        a definition, a Markdown section, or a JSON, YAML or TOML key
  '#name'                 the same, found anywhere
  src/  'src/**/*.ts'     every matching file
  path@ETAG               what changed since the read that printed this etag
  path@REV  src/@v1..v2   what changed since that commit, or between two
  .@REV^!                 that commit's message and changes
  REV:path  REV:path#name the text at that commit; :path is the staged text

Examples:
  speedread read shop/cart.py shop/tax.py:10-40 '#Cart.total'
  speedread read src/ --mode skeleton
  speedread read README.md#Install package.json#scripts.build
  speedread read .@main... --mode outline";

pub(super) const SEARCH: &str = "\
Examples:
  speedread search 'fn \\w+_total' src
  speedread search -i -w coupon -g '*.py' -C 2
  speedread search -F 'total(' --output symbols
  speedread search TODO --rev v1.0 --output files";

pub(super) const TRACE: &str = "\
A symbol is name, Type.member, path#name or path:line. A site marked ? could belong to another
definition of the same name.

Examples:
  speedread trace Cart.total --depth 2
  speedread trace Storage --direction impls
  speedread trace total --direction refs --in src --in '!**/legacy/**'
  speedread trace main --to Cart.total";

pub(super) const CALLERS: &str = "\
Examples:
  speedread callers Cart.total
  speedread callers shop/cart.py#total --depth 3";

pub(super) const CALLEES: &str = "\
Examples:
  speedread callees checkout
  speedread callees shop/cart.py:40 --depth 2";

pub(super) const MAP: &str = "\
Examples:
  speedread map
  speedread map --rev main --budget 1000
  speedread map src --symbols
  speedread map --query 'session cookies'
  speedread map --focus shop/cart.py";

pub(super) const CONTEXT: &str = "\
Examples:
  speedread context 'where are coupons applied to the total?'
  pytest 2>&1 | speedread context -";

pub(super) const RELATED: &str = "\
Examples:
  speedread related shop/cart.py
  speedread related --query 'coupon expiry'
  speedread related --query - < report.txt";

pub(super) const DIFF: &str = "\
Examples:
  speedread diff                 uncommitted changes
  speedread diff --staged        what the next commit would hold
  speedread diff main...         this branch since it left main
  speedread diff v1..v2 -- src";

pub(super) const SHOW: &str = "\
Examples:
  speedread show
  speedread show 1a2b3c4d src --mode outline";

pub(super) const BLAME: &str = "\
Examples:
  speedread blame shop/cart.py#Cart.total
  speedread blame v1.0:shop/cart.py:40-80";

pub(super) const LOG: &str = "\
Examples:
  speedread log shop/cart.py#Cart.total
  speedread log README.md#Install -n 3
  speedread log main.. --author ann --since '2 weeks ago'
  speedread log -S POLL_BASE_MS src";

pub(super) const SYMBOLS: &str = "\
Examples:
  speedread symbols shop/cart.py
  speedread symbols src --json";

pub(super) const SYM: &str = "\
Examples:
  speedread sym Cart.total
  speedread sym carttotal --fuzzy";

pub(super) const STATS: &str = "\
Examples:
  speedread stats
  speedread stats --dump-tokens --json";

pub(super) const INDEX: &str = "\
Examples:
  speedread index
  speedread index --rev main --shard 2/8";

pub(super) const EXPORT: &str = "\
Examples:
  speedread export main.speedread --rev main
  speedread export part-2.speedread --shard 2/8";

pub(super) const IMPORT: &str = "\
Import only files that you trust: false facts can hide or misrank code.

Examples:
  speedread import main.speedread
  speedread import part-*.speedread";

pub(super) const COMPLETIONS: &str = "\
Examples:
  speedread completions bash > ~/.local/share/bash-completion/completions/speedread
  speedread completions fish > ~/.config/fish/completions/speedread.fish";

pub(super) const MCP: &str = "\
The roots are --root, else CLAUDE_PROJECT_DIR, else the client's roots, else the current folder.
A home folder is served only if --root names it.
--rev and --budget are defaults for calls that name none; --tokenizer overrides the client's.
`speedread setup` writes this command into a client's config.";

pub(super) const HOOKS_RUN: &str = "\
To a prompt it adds the definitions, files and stack frames that the prompt names, within 1,500 tokens.
To an agent that another has spawned it gives the guidance. It always exits with 0.
`speedread setup CLIENT --hooks` writes this command into a client's settings.

Examples:
  echo '{\"hook_event_name\": \"UserPromptSubmit\", \"prompt\": \"fix Cart.total\"}' | speedread hooks run";

pub(super) const MAN: &str = "\
Examples:
  speedread man > ~/.local/share/man/man1/speedread.1";

pub(super) const DOCTOR: &str = "\
It exits with 2 if it finds a fault. Of what a project's configs name, it starts only speedread itself.

Examples:
  speedread doctor
  speedread doctor --json";

pub(super) const SETUP: &str = "\
--root, --rev, --budget, --tokenizer, --encoding, --no-deps, --unrestricted and --no-store are passed on
to the server. --unrestricted, or a root outside the project, needs --global.

Examples:
  speedread setup
  speedread setup claude --hooks
  speedread setup cursor --global --print
  speedread setup claude-desktop --root ~/code/shop --root ~/code/site
  speedread setup codex --remove";
