package hooks

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
)

const (
	projectDirVar = "CLAUDE_PROJECT_DIR"
	pluginRootVar = "CLAUDE_PLUGIN_ROOT"
)

// hookInvocation is the static analysis of a command hook.
type hookInvocation struct {
	*Hook
	*Inventory
	// line is the command as a shell line. A hook with "args" has no shell, and line is then an equivalent one.
	line       *program
	hasArgs    bool
	parseError *shell.Error
	scripts    []*scriptRef
	// programs are line, the argument of each sh -c in it, and the readable scripts.
	programs []*program
}

// scriptRef is a script that a hook starts.
type scriptRef struct {
	command *shell.Command
	word    shell.Word
	// interpreter is the program that runs the script, or "" if the script is executed directly.
	interpreter string
	// path is absolute, or "" if it is known only at run time. isRelative means it depends on the current dir.
	path       string
	isRelative bool
	// isGuarded means that an earlier command of the line tests for a file or may create this one.
	isGuarded bool
	// isDuplicate means that an earlier hook in the set starts the script identically and gets its content findings.
	isDuplicate bool
	// isOpaque means that ccfg cannot analyze the script's language and checks only that the script exists.
	isOpaque bool
	program  *program
}

func (s *Inventory) analyzeCommand(hook *Hook) *hookInvocation {
	args := hook.Value.Get("args")
	inv := &hookInvocation{Hook: hook, Inventory: s, line: &program{text: hook.Command}, hasArgs: args != nil}
	if inv.hasArgs {
		inv.line.text = formatShellLine(append([]*document.Value{hook.Value.Get("command")}, args.Items...))
	}
	var err error
	if inv.line.script, err = shell.Parse(inv.line.text); errors.As(err, &inv.parseError) {
		return inv
	}
	inv.programs = []*program{inv.line}
	inv.collectScripts()
	return inv
}

// formatShellLine quotes arguments so that a shell expands only the variables that Claude Code itself expands.
func formatShellLine(arguments []*document.Value) string {
	var pairs []string
	for _, name := range []string{projectDirVar, pluginRootVar, "CLAUDE_PLUGIN_DATA"} {
		pairs = append(pairs, "${"+name+"}", `'"${`+name+`}"'`)
	}
	escaper := strings.NewReplacer(append(pairs, "'", `'\''`)...)
	quote := func(argument *document.Value) string { return "'" + escaper.Replace(argument.Text) + "'" }
	return strings.Join(sliceutil.Map(arguments, quote), " ")
}

// mapRangeToSourceSpan converts a range in inv.line to a span in the configuration file.
func (inv *hookInvocation) mapRangeToSourceSpan(lineRange shell.Range) source.Span {
	if inv.hasArgs {
		return inv.At
	}
	at, _ := schema.LocateSubstring(inv.Value.Get("command"), lineRange.Start, min(lineRange.End, len(inv.Command)))
	return at
}

// maxScripts limits the work for a pathological command line.
const maxScripts = 32

func (inv *hookInvocation) collectScripts() {
	dir, isRelative, hasFileTest := inv.set.ProjectDir, true, false
	for _, command := range inv.line.script.Commands {
		words := stripWrapperCommands(command.Words)
		switch {
		case len(words) == 0 || command.Function != "" || len(inv.scripts)+len(inv.programs) > maxScripts:
		case words[0].Value == "cd" || words[0].Value == "pushd" || words[0].Value == "popd":
			dir, isRelative = inv.resolvePathAndCwdDependence(words[len(words)-1], dir, isRelative)
			if !alwaysChangesDir(words, command.Context) {
				dir, isRelative = "", false
			}
		case slices.Contains(fileTestCommands, words[0].Value):
			hasFileTest = true
		case len(words) > 2 && isShell(words[0].Value) && words[1].Value == "-c":
			inv.programs = append(inv.programs, parseShellProgram(words[2].Value, nil))
		default:
			if script := findInvokedScript(words); script != nil {
				script.command = command
				script.path, script.isRelative = inv.resolvePathAndCwdDependence(script.word, dir, isRelative)
				before := inv.line.text[:command.Start]
				script.isGuarded = hasFileTest || strings.Contains(before, path.Base(script.word.Value))
				inv.addInvokedScript(script)
			}
		}
	}
}

// alwaysChangesDir reports whether the cd in words names a directory in which the following commands always run.
func alwaysChangesDir(words []shell.Word, context shell.Context) bool {
	const separateProcess = shell.Substitution | shell.Subshell | shell.PipesIn | shell.PipesOut | shell.Background
	return len(words) > 1 && words[0].Value != "popd" && strings.IndexAny(words[len(words)-1].Value, "-+") != 0 &&
		!context.Has(separateProcess|shell.Branch|shell.AfterOr)
}

// fileTestCommands can test whether a file exists.
var fileTestCommands = []string{"[", "[[", "test", "command", "type", "which"}

func (inv *hookInvocation) addInvokedScript(script *scriptRef) {
	inv.scripts = append(inv.scripts, script)
	if script.path == "" || script.isOpaque || !inv.isInRepoOrHomeDir(script.path) {
		return
	}
	if script.program = inv.loadScript(script.path); script.program != nil {
		inv.programs = append(inv.programs, script.program)
	}
}

// isInRepoOrHomeDir reports whether lint may inspect filePath. Other paths would make findings depend on the machine.
func (s *Inventory) isInRepoOrHomeDir(filePath string) bool {
	return vfs.IsWithin(s.Repo.Root, filePath) || vfs.IsWithin(s.Launch.Home, filePath)
}

// resolvePathAndCwdDependence returns the path that word denotes in dir, or "" if it is unknown, and whether the path
// depends on the current directory. isDirRelativeToCwd reports the same about dir.
func (inv *hookInvocation) resolvePathAndCwdDependence(word shell.Word, dir string, isDirRelativeToCwd bool) (string,
	bool) {
	parts := sliceutil.Filter(word.Parts, func(part shell.Part) bool { return part.Text != "" })
	isExpansion := func(part shell.Part) bool { return part.Kind != shell.Text }
	if len(parts) == 0 || slices.ContainsFunc(parts[1:], isExpansion) {
		return "", false
	}
	first, rest := parts[0], word.Value[len(parts[0].Text):]
	switch {
	case strings.ContainsAny(rest, `$\`), first.Kind == shell.Text && strings.ContainsAny(first.Text, `$\%:~`):
		return "", false
	case first.Kind == shell.Text && path.IsAbs(first.Text):
		return path.Clean(word.Value), false
	case first.Kind == shell.Text:
		rest = "/" + word.Value
	default:
		dir, isDirRelativeToCwd = inv.expandDirectoryVariable(first), false
	}
	if dir == "" {
		return "", isDirRelativeToCwd
	}
	return path.Clean(dir + rest), isDirRelativeToCwd
}

// expandDirectoryVariable returns the directory that part expands to, or "" if it is unknown.
func (inv *hookInvocation) expandDirectoryVariable(part shell.Part) string {
	origin := inv.set.Origin
	switch {
	case part.Kind == shell.Tilde, part.Name == "HOME":
		if origin.ProjectDir == "" {
			return inv.Launch.Home
		}
	case part.Kind == shell.Output && strings.Contains(part.Text, "git rev-parse --show-toplevel") &&
		origin.ProjectDir == inv.Repo.Root:
		return origin.ProjectDir
	case part.Operator != "" && !hasDefaultValueOperator(part), inv.line.mayAssign(part.Name):
	case part.Name == projectDirVar:
		return origin.ProjectDir
	case part.Name == pluginRootVar:
		return origin.PluginRoot
	}
	return ""
}

func hasDefaultValueOperator(part shell.Part) bool { return strings.ContainsAny(part.Operator, "-=") }
