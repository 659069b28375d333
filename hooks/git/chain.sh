# The hook that was here before is no shell script that could take the lines above. Where it lies
# now, it has the same name and depth, and links to the same neighbours.
here=$(CDPATH='' cd "$(dirname "$0")" && pwd -P)
there=$here.before-speedread
for file in "$here"/* "$here"/.[!.]*; do
    name=${file##*/}
    if [ -e "$file" ] && [ "$name" != "${0##*/}" ] && [ ! -e "$there/$name" ]; then
        ln -s "../${here##*/}/$name" "$there/$name" 2>/dev/null
    fi
done
if [ -x "$there/${0##*/}" ]; then exec "$there/${0##*/}" "$@"; fi
