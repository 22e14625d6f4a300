#!/bin/sh
# event: PostToolUse
# matcher: Write|Edit
# tools: Write, Edit, Read
#
# Lints Claude Code configuration after Claude edits it, and reports the findings to Claude. It needs sh, awk and ccfg.

{{input}}
file=$(field tool_input.file_path) || refuse "The hook cannot read which file changed, so nothing was linted."
case $(printf '/%s' "$file" | tr 'A-Z\134' 'a-z/') in
*/claude.md | */claude.local.md | */agents.md | */skill.md | */.mcp.json | */.ccfg.yaml | */.claude/* | */.claude-plugin/*) ;;
*) exit 0 ;;
esac

# Claude's own plans and memory are outside the project.
root=$(cd -P "$CLAUDE_PROJECT_DIR" && pwd -P)
directory=$(cd -P "$(dirname -- "$file")" && pwd -P)
case $directory/ in "$root"/*) ;; *) exit 0 ;; esac

command -v ccfg >/dev/null || refuse "ccfg is not on the PATH, so $file was not linted. Tell the user."
findings=$(ccfg lint -C "$root" --fail-on warning -- "$directory/$(basename -- "$file")" 2>&1) ||
	refuse "ccfg found problems in the configuration that you edited. Fix those that your edit caused:
$findings"
