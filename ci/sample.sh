# shellcheck shell=bash
# For the install checks: a scratch folder, and a repository in it to try an installed command on.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(
    export GIT_CONFIG_GLOBAL=/dev/null
    git init -q -b main "$scratch/sample"
    cd "$scratch/sample" || exit
    printf 'def rate():\n    return 2\n' >tax.py
    printf 'from tax import rate\n\ndef total():\n    return rate()\n' >cart.py
    git add -A
    git -c user.name=Test -c user.email=test@example.invalid commit -qm Start
)

# maps LABEL COMMAND
maps() {
    local map
    map=$(cd "$scratch/sample" && "$2" map --rev main)
    if [[ $map != *'def rate()'* ]]; then
        printf '%s: the map lacks rate():\n%s\n' "$1" "$map" >&2
        return 1
    fi
    echo "$1: installs and maps"
}
