#!/usr/bin/env bash
# Prints the fields of the invoice on standard input as JSON: ./extract.sh < invoice.txt
set -euo pipefail

prompt='Extract the fields of the document that follows. Use null for whatever it does not state, and never guess.
Copy stated_total as printed. Work out calculated_total yourself, and leave any difference as it is.'

result=$(claude -p "$prompt" --bare --setting-sources user --tools "" --max-turns 8 \
  --output-format json --json-schema "$(cat "$(dirname "$0")/invoice-schema.json")") || true

# Claude Code exits 0 after an answer in prose too, so look for the structured output itself.
jq '.structured_output // error(.errors[0] // .result) | .totals_agree = (.stated_total == .calculated_total)' <<< "${result:?}"
