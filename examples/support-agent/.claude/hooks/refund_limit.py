"""Blocks a refund above the limit. Only exit status 2 blocks, so a call that cannot be read ends that way too."""

import json
import sys

LIMIT = 500

try:
    within_limit = 0 < json.load(sys.stdin)["tool_input"]["amount"] <= LIMIT
except (ValueError, KeyError, TypeError):
    within_limit = False

if not within_limit:
    print(f"Refunds must be above $0 and at most ${LIMIT}. Hand this one to a person.", file=sys.stderr)
    sys.exit(2)
