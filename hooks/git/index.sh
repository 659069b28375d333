# speedread:begin: keeps the index warm; `speedread hooks uninstall` removes these lines
(
    # In the background and cut off from git's streams, so that git neither waits nor fails.
    (
        [ -e .git ] && [ "$PWD" != "$HOME" ] || exit
        # A rebase runs this hook many times in a row. Only the last run of such a burst goes on.
        latest=$(git rev-parse --git-path speedread-hook)
        echo $$ >"$latest"
        sleep 2
        [ "$(cat "$latest")" = $$ ] || exit
        rm -f "$latest"
        unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX
        program=@PROGRAM@
        [ -x "$program" ] || program=speedread
        command -v nice && exec nice "$program" index
        exec "$program" index
    ) &
) </dev/null >/dev/null 2>&1 || :
# speedread:end
