# Only status 2 stops Claude, so every failure of this script ends with it.
trap '[ $? -eq 0 ] || exit 2' EXIT
set -euf
LC_ALL=C
export LC_ALL
input=$(cat)

refuse() {
	printf '%s\n' "$1" >&2
	exit 2
}

# field PATH prints a string of the hook's JSON input, such as tool_input.command. It fails if there is none.
field() {
	printf '%s\n' "$input" | awk -v requested="$1" '
	function decode(text,    parts, n, i, j, out, c, code) {
		n = split(text, parts, /\\/)
		out = parts[1]
		for (i = 2; i <= n; i++) {
			c = substr(parts[i], 1, 1)
			if (c != "u") {
				if (!(j = index("bfnrt/", c)) || c == "") exit 1
				out = out substr("\b\f\n\r\t/", j, 1) substr(parts[i], 2)
				continue
			}
			code = 0
			for (j = 2; j <= 5; j++) code = code * 16 + index("123456789abcdef", tolower(substr(parts[i], j, 1)))
			if (code == 0) exit 1
			if (code < 128) c = sprintf("%c", code)
			else if (code < 2048) c = sprintf("%c%c", 192 + int(code / 64), 128 + code % 64)
			else c = sprintf("%c%c%c", 224 + int(code / 4096), 128 + int(code / 64) % 64, 128 + code % 64)
			out = out c substr(parts[i], 6)
		}
		return out
	}
	{ json = json $0 }
	END {
		# With its escaped backslashes and quotes respelled, every second piece between quotes is a string.
		gsub(/\\\\/, "\\u005c", json)
		gsub(/\\"/, "\\u0022", json)
		n = split(json, piece, /"/)
		if (n % 2 == 0 || piece[1] !~ /^[ \t]*[{]/) exit 1
		for (i = 1; i <= n; i++) {
			if (i % 2) {
				depth += gsub(/[[{]/, "&", piece[i]) - gsub(/[]}]/, "&", piece[i])
				if (depth < 1 && i < n || piece[i] ~ /[]}][ \t]*[[{]/) exit 1
			} else if (piece[i + 1] ~ /^[ \t]*:/) {
				key[depth] = (depth > 1 ? key[depth - 1] "." : "") decode(piece[i])
			} else if (key[depth] == requested && piece[i - 1] ~ /^[ \t]*:[ \t]*$/) {
				value = decode(piece[i])
				found = 1
			}
		}
		if (depth != 0 || !found) exit 1
		print value
	}'
}
