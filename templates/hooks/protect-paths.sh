#!/bin/sh
# event: PreToolUse
# matcher: Write|Edit|NotebookEdit
# tools: Write, Edit, NotebookEdit, Read
# paths: .env, .env.local, .env.*.local, .env.production, .git, .claude/hooks, .claude/settings.json, .claude/settings.local.json
#
# Keeps Claude's file tools from changing some paths of the project. It needs sh, awk and readlink.
# It does not see shell commands: an Edit(path) deny rule covers the common ones.

# One pattern a line, with *, ** and ? as in .gitignore. A directory covers its contents. Case is ignored.
protected={{paths}}

{{input}}
# physical PATH prints an absolute path with its symlinks resolved, as far as it exists.
physical() {
	at=$1 rest='' hops=0
	until [ -d "${at:-/}" ]; do
		if [ -L "$at" ]; then
			[ $((hops += 1)) -le 40 ] && target=$(readlink "$at") || return 1
			case $target in /*) at=$target ;; *) at=${at%/*}/$target ;; esac
		else
			rest=/${at##*/}$rest at=${at%/*}
		fi
	done
	at=$(cd -P "${at:-/}" && pwd -P) || return 1
	printf '%s\n' "$at$rest"
}

# tidy PATH prints an absolute path without ".", ".." and doubled slashes.
tidy() {
	printf '%s\n' "$1" | awk -F/ '{
		for (i = 1; i <= NF; i++) if ($i == "..") n -= n > 0; else if ($i != "" && $i != ".") part[++n] = $i
		for (i = 1; i <= n; i++) printf "/%s", part[i]
	}'
}

# guard ROOT PATH refuses a path that a pattern covers.
guard() {
	pattern=$(ROOT=$(tidy "$1") FILE=$(tidy "$2") PATTERNS=$protected awk 'BEGIN {
		root = tolower(ENVIRON["ROOT"]); file = tolower(ENVIRON["FILE"]) "/"
		if (index(file, root "/") != 1) exit
		file = substr(file, length(root) + 1)
		sub(/^\/[.]claude\/worktrees\/[^\/]*/, "", file)
		n = split(ENVIRON["PATTERNS"], patterns, "\n")
		for (p = 1; p <= n; p++) {
			glob = tolower(patterns[p])
			sub(/\/$/, "", glob)
			regex = glob ~ /\// ? "^/" : "/"
			sub(/^[.]?\//, "", glob)
			for (i = 1; i <= length(glob); i++) {
				c = substr(glob, i, 1)
				if (substr(glob, i, 3) == "**/") { regex = regex "(.*/)?"; i += 2 }
				else if (c == "*") regex = regex "[^/]*"
				else if (c == "?") regex = regex "[^/]"
				else regex = regex (index("\\^$.[]|()+{}", c) ? "\\" : "") c
			}
			if (glob != "" && file ~ (regex "/")) { print patterns[p]; exit }
		}
	}') || refuse "Blocked: the hook could not check the path."
	[ -z "$pattern" ] || refuse "Blocked: $file is protected by the pattern $pattern. If it has to change, ask the user."
}

file=$(field tool_input.file_path || field tool_input.notebook_path) || refuse "Blocked: the hook cannot read the path."
root=$CLAUDE_PROJECT_DIR
case $file in
'' | [[:space:]]* | *[[:space:]] | *'
'*) refuse "Blocked: the path is empty, has a line break, or starts or ends with white space." ;;
/*) ;;
[A-Za-z]:*) file=$(cygpath -u "$file") && root=$(cygpath -u "$root") || exit 2 ;;
\~/*) file=$HOME/${file#??} ;;
*) file=$(field cwd || printf '%s' "$root")/$file ;;
esac
case $root in /*) ;; *) refuse "Blocked: the project's directory is not known." ;; esac
case $file in /*) ;; *) refuse "Blocked: the working directory is not known." ;; esac

guard "$root" "$file"
real_root=$(physical "$root")
# ".." after a symlink may be applied before or after the symlink is resolved.
for variant in "$file" "$(tidy "$file")"; do
	real=$(physical "$variant") || refuse "Blocked: the hook cannot tell where $file leads."
	guard "$real_root" "$real"
done
