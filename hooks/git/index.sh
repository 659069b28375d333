# speedread:begin: keeps the index warm; `speedread hooks uninstall` removes these lines
(
    # In the background and cut off from git's streams, so that git neither waits nor fails.
    (
        [ -e .git ] && [ "$PWD" != "$HOME" ] || exit
        # A rebase makes many commits, and post-rewrite follows the last.
        [ "${0##*/}" = post-commit ] && [ -d "$(git rev-parse --git-path rebase-merge)" ] && exit
        # So does a cherry-pick or a revert of several, whose list says if more will follow.
        [ -n "$(sed -n 2p "$(git rev-parse --git-path sequencer/todo)")" ] && exit
        unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX
        program=@PROGRAM@
        [ -x "$program" ] || program=speedread
        command -v nice && exec nice "$program" index
        exec "$program" index
    ) &
) </dev/null >/dev/null 2>&1 || :
# speedread:end
