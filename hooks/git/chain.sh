# The hook that was here before is no shell script that could take the lines above.
earlier="$(dirname "$0")/before-speedread/${0##*/}"
if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi
