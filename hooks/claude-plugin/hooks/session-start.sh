#!/bin/sh
# Prints guidance and a small map, which Claude Code adds to the context.
# Prints nothing outside a repository. Always exits 0, since 2 would block the agent.

exec </dev/null 2>/dev/null
cd "${CLAUDE_PROJECT_DIR:-.}" || exit 0
top=$(git rev-parse --show-toplevel) || exit 0
[ "$top" != "$(cd && pwd -P)" ] && [ "$top" != / ] || exit 0

# Ranking needs every file indexed, which a large repository's start-up must not wait for.
set -- map --budget 1000 --tokenizer claude
[ "$(git -c core.fsmonitor=false ls-files | wc -l)" -le 3000 ] || set -- "$@" --tree
map=$(speedread "$@") || exit 0

cat <<'TEXT'
Read and search this repository with the speedread tools (context, map, read, search, trace), not
Grep, Glob or shell commands. Where you lack the tools, run the `speedread` command. If Edit demands
a Read first, read only the lines that you will change. The repository's map:

TEXT
printf '%s\n' "$map"
exit 0
