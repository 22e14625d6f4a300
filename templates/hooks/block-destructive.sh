#!/bin/sh
# event: PreToolUse
# matcher: Bash|Monitor
# tools: Bash, Monitor, PowerShell
#
# Blocks common forms of destructive shell commands; the check functions below list them. It needs sh and awk.
# It prevents accidents and is not a sandbox: it reads only the command line, and allows anything it does not recognize.

{{input}}
command=$(field tool_input.command) || refuse "Blocked: the hook cannot read the command."

reason=$(printf '%s\n' "$command" | awk '
function block(why) { print why; exit }

# hasSubcommand reports whether args starts with the words of a regular expression. Any variables, and any options
# with or without a value, may precede each word. Each space in subcommand separates two words.
function hasSubcommand(args, subcommand) {
	subcommand = " " subcommand
	gsub(/ /, "( -[^ =]+ [^ $-][^ ]*| [$-][^ ]*)* ", subcommand)
	return args ~ ("^" subcommand " ")
}

# checkProgram checks one program. args has a space around each argument.
function checkProgram(name, args) {
	if (args ~ /^( [a-z]+)* --help /) return
	if (name ~ /^(git|rsync|npm|kubectl|helm)$/ && args ~ / --dry-run(=client|=server)? /) return
	if (name == "git") checkGit(args)
	else checkFiles(name, args)
	if (args ~ / --help /) return
	checkData(name, args)
	checkServices(name, args)
}

function checkFiles(name, args) {
	if (name ~ /^g?rm$/ && args ~ / (-[A-Za-z]*[rR][^ ]*|--r|--re|--rec[a-z]*) / || name == "rimraf") block("it deletes recursively")
	# The backslash at the end of a Windows path joins the next argument to it.
	if (name ~ /^(remove-item|ri|del|erase|rd|rmdir)$/ && tolower(args) ~ /[ _]-r(e|ec|ecu|ecur|ecurs|ecurse)?(:[$]true)? /) block("it deletes recursively")
	if (name ~ /^(python[0-9.]*|node|perl|ruby|pwsh|powershell)$/ && args ~ / -([A-Za-z]*[ce]|-eval|Command) .*(rmtree[(]|rm_rf?[(]|rmSync[(].*recursive|Remove-Item.*-Recurse)/) block("it deletes recursively")
	if (name ~ /^[$]/ && args ~ /^ (-[rR]f|-f[rR]|-[rR] -f|-f -[rR]) /) block("it may delete recursively")
	if (name == "rm" && args ~ / ([^ ]*\/)?([*]|[.][*]|[*][.][*]) /) block("it empties a directory")
	if (name ~ /^(find|fd)$/ && args ~ / -delete | -(exec|execdir|ok|okdir|x|X) (sudo )?([^ ]*\/)?(rm|unlink|shred) /) block("it deletes what it finds")
	if (name ~ /^(xargs|parallel)$/ && args ~ /^( -[Iadj] [^ ]+| -[^ ]*| [0-9]+| sudo)* ([^ ]*\/)?rm /) block("it deletes what it finds")
	if (name == "rsync" && args ~ / --del/ && args !~ / -[a-z]*n[a-z]* /) block("it deletes what the source lacks")
	if (name ~ /^(mkfs([.].*)?|mke2fs|wipefs|blkdiscard|shred)$/) block("it overwrites data for good")
	if (name == "diskutil" && args ~ /^( quiet)? erase/) block("it overwrites data for good")
	if (name == "crontab" && hasSubcommand(args, "-i?ri?")) block("it overwrites data for good")
	if (name == "dd" && args ~ / of=\/dev\// && args !~ / of=\/dev\/null /) block("it overwrites data for good")
	if (name ~ /^ch(mod|own)$/ && args ~ / (-[a-z]*R[a-z]*|--recursive)( .*)? (\/|~|[$]HOME)\/? /) block("it changes who may use every file")
}

function checkData(name, args,    why) {
	why = "it drops data"
	if (name ~ /^(psql|mysql|mariadb|sqlite3|sqlcmd|duckdb)$/) hasSQLClient = 1
	if (name ~ /^mongo(sh)?$/) hasMongoClient = 1
	if (name == "redis-cli" && tolower(args) ~ / flush(all|db) /) block(why)
	if (name == "dropdb" || name == "mysqladmin" && args ~ / drop /) block(why)
	# Each argument is a task, unless the first selects another command or an option only lists tasks.
	if (name ~ /^(rails|rake)$/ && args ~ / db:(drop|reset|migrate:reset)(:[a-z_]+)? / &&
		args !~ /^ (g|generate|r|runner|test) | (-[TDWn]|--tasks|--describe|--dry-run) /) block(why)
	if (name == "artisan" && hasSubcommand(args, "(migrate:fresh|db:wipe)")) block(why)
	if (name ~ /^(manage[.]py|django-admin)$/ && hasSubcommand(args, "flush")) block(why)
	if (name == "prisma" && hasSubcommand(args, "(migrate reset|db push --force-reset)")) block(why)
	if (name == "supabase" && hasSubcommand(args, "db reset")) block(why)
	if (name ~ /^(docker|podman)(-compose)?$/ && (hasSubcommand(args, "volume (rm|remove|prune)") ||
		args ~ / (down|prune)( .*)? (-v|--volumes(=true)?) /)) block("it deletes volumes")
}

# Statements may reach a database client through a pipe or a here-document, so text is the whole command line.
function checkStatements(text,    space, table) {
	text = tolower(text)
	space = "[ \t\r\n]"
	table = "([a-z0-9_.${}]|\"[^\"]*\"|`[^`]*`|\047[^\047]*\047|[[][^]]*[]])+"
	if (hasSQLClient && (text ~ ("drop" space "+(table|database|schema)|truncate(" space "+[^( ;]|[\"`][a-z_])") ||
		text ~ ("delete" space "+from" space "*(only" space "+)?" table space "*(;|" space "returning" space ")")))
		block("it drops data")
	if (hasMongoClient && text ~ /[.]drop(database)? *[(]/) block("it drops data")
}

function checkServices(name, args,    why, kinds, rest) {
	why = "it destroys what others depend on"
	if (name ~ /^(terraform|tofu|terragrunt|pulumi|(aws-)?cdk)$/ && (hasSubcommand(args, "destroy") ||
		hasSubcommand(args, "run(-all)? destroy") || args ~ / apply( .*)? --?destroy(=true)? /)) block(why)
	if (name == "pulumi" && hasSubcommand(args, "down")) block(why)
	kinds = "(ns|namespaces?|pvc?|persistentvolume(claim)?s?)"
	if (name == "kubectl" && match(args, / delete /)) {
		rest = tolower(substr(args, RSTART))
		if (hasSubcommand(rest, "delete ([a-z.]+,)*" kinds "([,.][a-z.,]*)?")) block(why)
		if (rest ~ (" " kinds "/| --all(=true)? ")) block(why)
	}
	if (name == "helm" && (args ~ / (uninstall|delete) / || hasSubcommand(args, "(un|del)"))) block(why)
	if (name == "aws" && (args ~ / s3( -.*)? (rb|sync.* --delete) / ||
		args ~ / (terminate-instances|delete-(stack|cluster|table|bucket|db-[a-z]+)) /)) block(why)
	if (name == "gh" && hasSubcommand(args, "(repo|release) delete")) block(why)
	if (name == "npm" && hasSubcommand(args, "unpublish") && args !~ / run(-script)? /) block(why)
	# Any number of command groups precede the verb. After another verb, "delete" is a value.
	if (name ~ /^(gcloud|az)$/ && args ~ / delete / &&
		args !~ / (list|describe|show|read|create|update|deploy|cp|ssh|help|find|--) (.* )?delete /) block(why)
}

function checkGit(args) {
	while (sub(/^ (-C|-c|--(git-dir|work-tree|namespace|config-env|attr-source)) [^ ]*/, "", args) ||
		sub(/^ -[^ ]*/, "", args)) continue
	if (args ~ /^ push( .*)? (-[a-z]*[fd][a-z]*|--(for|mi|de|pru)[^ ]*|[+:][^ ]+) /) block("it rewrites or deletes what is on the remote")
	if (args ~ /^ reset( .*)? --h(a|ar|ard)? / || args ~ /^ (checkout|switch)( .*)? (-q?fq?|--force|--discard-changes|-- [^ ]+|[.]\/?|[*]) /) block("it discards uncommitted work")
	if (args ~ /^ (rm|worktree remove|submodule deinit|checkout-index)( .*)? (-[a-z]*f[a-z]*|--force) / && args !~ / --cached /) block("it discards uncommitted work")
	if (args ~ /^ restore / && (args !~ / (--staged|-S) / || args ~ / (--worktree|-W) /) || args ~ /^ read-tree( .*)? --reset /) block("it discards uncommitted work")
	if (args ~ /^ (reflog (expire|delete)|filter-branch|filter-repo|update-ref( .*)? -d|prune|gc( .*)? --prune=(now|all)) /) block("it destroys history")
	if (args ~ /^ clean / && args !~ / -[dfxX]*n[dfxX]* /) block("it deletes untracked files")
	if (args ~ /^ stash (drop|clear) / || args ~ /^ branch( .*)? (-[a-z]*[Df][a-z]*|--force) /) block("it deletes unmerged work")
}

# checkCommand checks one simple command. Any word may be a program, as after sudo or xargs, unless the first only takes text.
function checkCommand(words, n,    i, j, name, args, arg, first, nests, hasRunner) {
	for (first = 1; first < n && words[first] ~ /^([A-Za-z_][A-Za-z0-9_]*=.*|-.*|if|then|else|elif|while|until|do|sudo|env|exec|!|[{])$/; first++) {
		if (words[first] == "-u") first++
		if (words[first] == "-S") scan(words[first + 1], 1, "")
	}
	for (i = first; i <= n && i < first + 32; i++) {
		name = tolower(words[i])
		gsub(/.*\/|[.](exe|cmd)$/, "", name)
		# After a package runner, name@version is a program. Elsewhere it is user@host.
		if (hasRunner || i == first && i < n) gsub(/^npm:|@.*/, "", name)
		if (name ~ /^(p?npx|p?npm|yarn|bunx?|deno|uvx?|pipx|mise|go|[$].*)$/) hasRunner = 1
		nests = name ~ /^((ba|da|z|k|fi)?sh|eval|ssh|su|watch|trap|flock|npx)$/
		if (i > first && (name ~ /^[$]|^shred$/ || words[i - 1] ~ /^(npm|pnpm|yarn|bun|cargo)$/ && name == "rm")) continue
		args = " "
		for (j = i + 1; j <= n; j++) {
			arg = words[j]
			if (nests) scan(arg, 1, "")
			if (name == "git" && arg ~ /^(foreach|-x|--exec)$/) nests = 1
			gsub(/[ \t\n]/, "_", arg)
			args = args arg " "
		}
		if (i == first && name ~ /^(ba|da|z|k|fi)?sh$/ && args ~ /^ (-[a-z]* |\/dev\/stdin )*($|-s )/) block("it feeds a shell commands that this hook cannot see")
		checkProgram(name, args)
		if (name ~ /^(echo|printf|grep|rg|man|which|cat|ls|git|gh)$/ && i == first && !nests) return
		if (name args ~ /^command -v /) return
		if (name ~ /^(p?npm|yarn|bun|brew|apt|apt-get)$/ &&
			hasSubcommand(args, "(i|install|add|remove|uninstall|update|upgrade|up|view|info|why|ls|list)")) return
		if (name == "yarn" && args ~ /^ (global|workspace [^ ]+) (add|remove) /) return
	}
}

# scan splits text into commands as a shell does, from position i up to the character stop. It returns where it stopped.
function scan(text, i, stop,    c, quote, word, words, n, size, marker, literal, body, end) {
	size = length(text)
	for (n = 0; i <= size + 1; i++) {
		c = substr(text, i, 1)
		if (c != "" && quote ~ /\047/ && (c != "\\" || quote == "\047")) {
			if (c == "\047") quote = ""; else word = word c
		} else if (quote == "" && substr(text, i, 2) == "$\047") {
			quote = substr(text, i++, 2)
		} else if (c == "\\") {
			if (substr(text, ++i, 1) != "\n") word = word substr(text, i, 1)
			if (i > size) i = size
		} else if (c == "$" && substr(text, i + 1, 1) == "(" || c == "`" && stop != "`") {
			i = c == "`" ? scan(text, i + 1, "`") : scan(text, i + 2, ")")
			if (i > size) i = size
			word = word "$"
		} else if (c != "" && quote != "") {
			if (c == quote) quote = ""; else word = word c
		} else if (c == "\"" || c == "\047") {
			quote = c
		} else if (c == "#" && word == "" && substr(text, i - (i > 1), 1) !~ /["\047]/) {
			while (i < size && substr(text, i + 1, 1) != "\n") i++
		} else if (c == "" || index(" \t\n;&|()<>`", c)) {
			if (word == "" && substr(text, i - 2, 2) ~ /^(""|\047\047)$/) word = "_"
			if (word != "") words[++n] = word
			# A quoted argument ends a statement, and so does the end of a command.
			unquoted = unquoted word (word ~ /[ \t\n]/ || c ~ /^[;&|]?$/ ? ";" : " ")
			word = ""
			if (c == ">" && substr(text, i, 16) ~ /^> *\/dev\/(sd|nvme|disk)/) block("it overwrites data for good")
			if (c == "<" && substr(text, i - 1, 1) != "<" && match(substr(text, i, 80), /^<<-? *["\047\\]?[A-Za-z_][A-Za-z0-9_-]*["\047]?/)) {
				marker = substr(text, i, RLENGTH)
				i += RLENGTH - 1
				literal = gsub(/["\047\\]/, "", marker)
				sub(/^<<-? */, "", marker)
			}
			if (c != "" && index(" \t<>", c) || c == "&" && (substr(text, i - 1, 1) == ">" || substr(text, i + 1, 1) == ">")) continue
			checkCommand(words, n)
			n = 0
			if (c == stop) break
			if (c == "(") i = scan(text, i + 1, ")")
			# A here-document is text, unless the shell would run something within it.
			if (c == "\n" && marker != "" && match(substr(text, i) "\n", "\n\t*" marker "\n")) {
				body = substr(text, i, RSTART)
				end = i + RSTART + RLENGTH - 3
				unquoted = unquoted body ";"
				if (!literal && body ~ /[$][(]|`/) { gsub(/["\047#]/, "", body); scan(body, 1, "") }
				i = end
				marker = ""
			}
		} else {
			word = word c
		}
	}
	return i
}

{ whole = whole $0 "\n" }
END { scan(whole, 1, ""); checkStatements(unquoted) }
') || refuse "Blocked: the hook could not check the command."

[ -z "$reason" ] || refuse "Blocked, because $reason. If it is really needed, ask the user to run it."
