#!/usr/bin/env bash
set -euo pipefail

source ./lib/money.sh
. "$(dirname "$0")/ledger.sh"

readonly LIMIT=64
export CART_FILE="${HOME}/.cart"
verbose=0

# Prints the sum of every line.
cart_total() {
  local sum=0 sku
  while read -r sku count; do
    sum=$((sum + $(ledger_price "$sku") * count))
  done <"$CART_FILE"
  money::format "$sum" "$LIMIT"
}

function cart-clear {
  cat >"$CART_FILE" <<TEXT
not_a_function() {
TEXT
}

main() (
  trap cart-clear EXIT
  if [[ $verbose -gt 0 ]]; then
    cart_total | tee total.txt
  fi
)

main "$@"
