#!/bin/sh
# event: PreToolUse
# matcher: Bash
#
# A hook of your own: add its checks at the end. It needs sh and awk.

{{input}}
field hook_event_name >/dev/null || refuse "The hook cannot read its input."

# To stop a call, give Claude the reason:
#   command=$(field tool_input.command)
#   case $command in *"npm publish"*) refuse "Releases are made in CI." ;; esac
