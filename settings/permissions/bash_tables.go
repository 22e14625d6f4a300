package permissions

import (
	"strings"

	"ccfg/core/syntax/shell"
)

// opaqueConstructs make a line require approval regardless of its commands.
var opaqueConstructs = []struct {
	context shell.Context
	name    string
}{
	{shell.Function, "a function"},
	{shell.Subshell, subshell},
	{shell.Group, "a { } group"},
	{shell.Case, "a case statement"},
	{shell.Background, background},
}

// declarations are the commands whose assignments follow their name.
var declarations = []string{"export", "declare", "local", "readonly", "typeset"}

// Allow rules ignore assignments to harmlessVariables before a command, and are known not to for promptingVariables.
var (
	harmlessVariables = []string{
		"CI", "NODE_ENV", "RUST_LOG", "RUST_BACKTRACE", "TZ", "TERM", "NO_COLOR", "FORCE_COLOR", "LANG", "LC_ALL",
		"GOOS", "GOARCH", "CGO_ENABLED", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "GO111MODULE", "GOEXPERIMENT",
		"LANGUAGE", "COLORTERM", "COLUMNS", "CLICOLOR", "PYTEST_DEBUG", "DEBIAN_FRONTEND", "GIT_TERMINAL_PROMPT",
	}
	promptingVariables = []string{
		"DEBUG", "PYTHONPATH", "GOFLAGS", "PORT", "NODE_OPTIONS", "RAILS_ENV", "PATH", "HOME", "PAGER", "GIT_PAGER",
		"DATABASE_URL", "AWS_PROFILE",
	}
)

const (
	// acceptEditsCommands need no approval in acceptEdits mode, even in a wrapper. touch needs none only outside one.
	acceptEditsCommands = "mkdir cp rm rmdir"
	// launchers run other commands, so only an exact rule allows them.
	launchers = "watch setsid ionice flock eval source ."
	// findActions make find write or run something, so only an exact rule allows them.
	findActions = "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls"
	// targetOptions set the destination of cp and mv.
	targetOptions = "-t --target-directory"
	// xargsTargets remain read-only when xargs runs them. xargsReaders do only if no Read rule restricts a path.
	xargsTargets = "echo printf"
	xargsReaders = "wc grep head tail"
)

// readOnlyLines are read-only as exact matches, although their programs are not.
var readOnlyLines = []string{
	"pwd", "whoami", "hostname", "arch", "history", "ss", "ip addr",
	"node -v", "node --version", "python --version", "python3 --version",
}

// operandKind describes the non-option arguments of a command.
type operandKind int

const (
	notFiles        operandKind = iota
	readFiles                   // cat FILE...
	scriptThenFiles             // grep PATTERN FILE...
	searchDirs                  // find DIRECTORY... -name x
	writtenFiles                // touch FILE...
	copiedFiles                 // cp FROM... TO
	movedFiles                  // mv FROM... TO
)

// program describes how Claude Code treats one or more commands. Its option lists are space-separated.
type program struct {
	// names are separated by commas. A name may have a subcommand.
	names    string
	operands operandKind
	readOnly bool
	// fileOptions take a file to read as their value, and valueOptions any other value.
	valueOptions, fileOptions string
	// safeOptions are known to keep the command read-only ("*" means all), and unsafeOptions are known not to.
	safeOptions, unsafeOptions string
	// Without one of listOptions, an operand makes the command write, as in `git tag v1`.
	// "none" means that any operand does, and "+" that any but a +FORMAT does.
	listOptions string
}

const (
	gitDiffOptions = "--stat --numstat --shortstat --name-only --name-status --no-color --color -p --diff-filter"
	gitLogOptions  = gitDiffOptions + " --oneline --graph --decorate --all --format --pretty --date -n --max-count" +
		" --since --until --author --grep --no-merges --merges --reverse --follow --first-parent --abbrev-commit"
)

// programs is searched in order, so a subcommand must precede its parent.
var programs = []program{
	{names: "echo,true,false,sleep,test,[,[[,seq,expr,basename,dirname,realpath,readlink,which,type,id,uname," +
		"groups,locale,nproc,free,uptime,cal,df,du", readOnly: true, safeOptions: "*"},
	{names: "printf", readOnly: true, unsafeOptions: "-v"},
	{names: "date", readOnly: true, valueOptions: "-d --date", safeOptions: "-u -d --date -I -R",
		unsafeOptions: "-s --set -f", listOptions: "+"},
	{names: "uniq", operands: readFiles, readOnly: true, safeOptions: "*", listOptions: "none"},
	{names: "ps,pgrep,lsof,netstat,ifconfig,man,help,tput,tree,fd,fdfind", readOnly: true},
	{names: "docker ps,docker images,docker logs,docker inspect", readOnly: true},
	{names: "cd,ls,cat,head,tail,nl,tac,rev,comm,cmp,od,hexdump,strings,expand,unexpand,fmt,fold,pr,tsort,numfmt",
		operands: readFiles, readOnly: true, safeOptions: "*"},
	{names: "wc,diff", operands: readFiles, readOnly: true,
		fileOptions: "--files0-from --from-file --to-file --exclude-from", safeOptions: "*"},
	{names: "cut,paste", operands: readFiles, readOnly: true, valueOptions: "-d -f -c -b", safeOptions: "*"},
	{names: "column", operands: readFiles, readOnly: true, valueOptions: "-c -s", safeOptions: "*"},
	{names: "stat", operands: readFiles, readOnly: true, valueOptions: "-c --format", safeOptions: "*"},
	{names: "md5sum,sha1sum,sha256sum,base64", operands: readFiles, readOnly: true},
	{names: "file", operands: readFiles, readOnly: true, fileOptions: "--files-from",
		safeOptions: "-b -i --mime-type", unsafeOptions: "-f -m --files-from --magic-file"},
	{names: "sort", operands: readFiles, readOnly: true, valueOptions: "-k -t", fileOptions: "--files0-from",
		safeOptions: "-k -t -n -r -u -h -f -V", unsafeOptions: "-o --output --compress-program"},
	{names: "tr", operands: scriptThenFiles, readOnly: true, safeOptions: "*"},
	{names: "grep,egrep,fgrep", operands: scriptThenFiles, readOnly: true,
		valueOptions: "-e --regexp -A -B -C -m --max-count --include --exclude --exclude-dir",
		fileOptions:  "-f --file --exclude-from",
		safeOptions: "-e -f --file -A -B -C -m -r -R -n -i -l -L -c -v -w -x -o -q -s -h -H -E -F -P -I " +
			"--include --exclude --exclude-dir --color"},
	{names: "rg", operands: scriptThenFiles, readOnly: true,
		valueOptions: "-e --regexp -A -B -C -m -g --glob -t --type", fileOptions: "-f --file --ignore-file",
		safeOptions: "-e -A -B -C -m -g --glob -t --type -n -i -l -c -v -w -F", unsafeOptions: "--pre"},
	{names: "jq", operands: scriptThenFiles, readOnly: true, fileOptions: "-f --from-file", safeOptions: "-r -c -e -s",
		unsafeOptions: "-f --from-file --rawfile --slurpfile"},
	{names: "sed", operands: scriptThenFiles, readOnly: true, valueOptions: "-e --expression", fileOptions: "-f --file",
		safeOptions: "-n -E -r", unsafeOptions: "-e -f -i --in-place"},
	{names: "find", operands: searchDirs, readOnly: true, safeOptions: "*", unsafeOptions: findActions},
	{names: "awk", operands: scriptThenFiles, valueOptions: "-F -v", fileOptions: "-f --file"},
	{names: "touch", operands: writtenFiles, valueOptions: "-d -t"},
	{names: "mkdir", operands: writtenFiles, valueOptions: "-m"},
	{names: "rm,rmdir,tee", operands: writtenFiles},
	{names: "cp", operands: copiedFiles, valueOptions: targetOptions},
	{names: "mv", operands: movedFiles, valueOptions: targetOptions},

	{names: "git status", readOnly: true, safeOptions: "-s -b --short --branch --porcelain --untracked-files --ignored",
		unsafeOptions: "-u -uno"},
	{names: "git diff", operands: readFiles, readOnly: true,
		safeOptions:   gitDiffOptions + " --cached --staged --no-index --quiet --exit-code",
		unsafeOptions: "--output --ext-diff -w --patch"},
	{names: "git log,git show", readOnly: true, safeOptions: gitLogOptions, unsafeOptions: "--output --ext-diff"},
	{names: "git grep", operands: scriptThenFiles, readOnly: true, valueOptions: "-e", fileOptions: "-f",
		safeOptions: "-e -n -i -l", unsafeOptions: "-O --open-files-in-pager"},
	{names: "git rev-parse", readOnly: true,
		safeOptions: "--abbrev-ref --show-toplevel --short --verify --git-dir --is-inside-work-tree"},
	{names: "git ls-files", readOnly: true, safeOptions: "--others --exclude-standard --cached --modified"},
	{names: "git branch", readOnly: true,
		safeOptions:   "-a -r -v -l --all --list --show-current --merged --contains --sort",
		unsafeOptions: "-d -D -m -M -c -C -f -u --delete --move --set-upstream-to",
		listOptions:   "-l --list --merged --no-merged --contains"},
	{names: "git tag", readOnly: true, safeOptions: "-l --list --sort", unsafeOptions: "-d -a -m -f --delete",
		listOptions: "-l --list --contains --points-at"},
	{names: "git remote", readOnly: true, safeOptions: "-v", listOptions: "none"},
	{names: "git reflog,git ls-remote", readOnly: true, listOptions: "none"},
	{names: "git rev-list", readOnly: true, safeOptions: "--count"},
	{names: "git blame,git shortlog", readOnly: true, safeOptions: "-s -n"},
	{names: "git describe", readOnly: true, safeOptions: "--tags --abbrev --always"},
	{names: "git config --get,git stash list,git stash show,git worktree list", readOnly: true},
	{names: "git merge-base,git cat-file,git for-each-ref", readOnly: true},
}

// containsWord reports whether word is an item of spaceSeparatedList.
func containsWord(spaceSeparatedList, word string) bool {
	for item := range strings.FieldsSeq(spaceSeparatedList) {
		if item == word {
			return true
		}
	}
	return false
}
