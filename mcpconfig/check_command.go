package mcpconfig

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/vfs"
)

func checkServerCanStart(s *Inventory, e *serverEntry, report check.Report) {
	if e.transport != stdio {
		// An empty URL is the documented way to leave a server unconfigured.
		url := e.value.Get("url")
		startsWithVariable := strings.IndexAny(strings.TrimSpace(url.Str()), "$%{") == 0
		if url.Str() != "" && !strings.Contains(url.Text, "://") && !startsWithVariable {
			message := "the URL " + check.Quote(url.Text) + " has no scheme, so " + e.String() + " fails to connect"
			report(newFinding(url.Span, message, "write the full URL, starting with https:// or http://"))
		}
		return
	}
	command := e.value.Get("command")
	if command.Str() == "" {
		return
	}
	words, problem := []string{strings.TrimSpace(command.Text)}, ""
	switch {
	case s.isCommandWithArguments(e, words[0]):
		words, problem = strings.Fields(words[0]), "is treated as a single program name"
	case strings.HasPrefix(words[0], "~/"):
		problem = `starts with "~", which is not expanded`
	case words[0] != command.Text:
		problem = "has leading or trailing whitespace"
	default:
		return
	}
	message := "the command " + check.Quote(command.Text) + " " + problem + ", so " + e.String() + " fails to start"
	help, fix := e.suggestCommandFix(words)
	if strings.Contains(command.Text, "~/") {
		help = e.selectHelpByKeyExpansion("command", help)
	}
	report(check.Finding{At: command.Span, Message: message, Help: help, Fix: fix})
}

// isCommandWithArguments reports whether command is a program with arguments rather than a path that contains a space.
func (s *Inventory) isCommandWithArguments(e *serverEntry, command string) bool {
	words := strings.Fields(replaceVariableRefsWithLetter(command))
	if len(words) < 2 || strings.Contains(command, "$(") || s.repo.IsFile(e.resolvePathFromDefiningDir(command)) {
		return false
	}
	isProgram := !strings.ContainsAny(words[0], `/\`) || strings.HasSuffix(path.Dir(words[0]), "bin") ||
		isInterpreter(normalizeProgramName(words[0])) ||
		s.repo.IsFile(e.resolvePathFromDefiningDir(strings.Fields(command)[0]))
	isArgument := func(word string) bool { return len(word) > 1 && strings.ContainsAny(word[:1], "-/.") }
	return isProgram || slices.ContainsFunc(words[1:], isArgument)
}

// replaceVariableRefsWithLetter replaces each ${...} in text, which may contain spaces, with one letter.
func replaceVariableRefsWithLetter(text string) string {
	parts := strings.Split(text, "${")
	for i, part := range parts[1:] {
		_, parts[i+1], _ = strings.Cut(part, "}")
	}
	return strings.Join(parts, "x")
}

// resolvePathFromDefiningDir resolves rawPath from the directory that the author of e intended: that of its file or
// plugin.
func (e *serverEntry) resolvePathFromDefiningDir(rawPath string) string {
	dir := path.Dir(e.at.Path())
	if e.file.plugin != nil {
		dir = e.file.plugin.Root
	}
	for _, prefix := range [...]string{"${CLAUDE_PLUGIN_ROOT}/", "${CLAUDE_PROJECT_DIR:-.}/"} {
		rawPath = strings.TrimPrefix(rawPath, prefix)
	}
	// An absolute path is also treated as relative, so that no finding depends on the machine.
	return path.Join(dir, rawPath)
}

// suggestCommandFix splits words into "command" and "args". fix is nil if they need a shell.
func (e *serverEntry) suggestCommandFix(words []string) (help string, fix *check.Fix) {
	command, args := e.value.Get("command"), e.value.Get("args")
	if words[0] == "" || len(words) > 1 && needsShell(words) {
		return `keep the program in "command" and put each argument in "args", or run it with "sh" and "-c"`, nil
	}
	for i, word := range words {
		if rest, atHome := strings.CutPrefix(word, "~/"); atHome {
			words[i] = "${HOME}/" + rest
		}
	}
	program, list := document.QuoteJSON(words[0]), formatJSONList(words[1:])
	items := list[1 : len(list)-1]
	help, fix = `write "command": `+program, check.NewReplaceFix("write "+program, command.Span, program)
	if len(words) == 1 {
		return help, fix
	}
	help, fix.Label = help+`, and start "args" with `+items, `move the arguments to "args"`
	switch key, _ := e.value.Member("command"); {
	case args == nil:
		fix.Edits[0].Text += "," + schema.LeadingWhitespace(key.KeySpan) + `"args": ` + list
	case len(args.Items) > 0:
		first := args.Items[0].Span
		insertion := check.Edit{At: first.EmptyAtStart(), Text: items + "," + schema.LeadingWhitespace(first)}
		fix.Edits = append(fix.Edits, insertion)
	case args.Is(document.List):
		fix.Edits = append(fix.Edits, check.Edit{At: args.Span, Text: list})
	default:
		fix = nil
	}
	return help, fix
}

// needsShell reports whether words, a command line split at its spaces, uses shell syntax.
func needsShell(words []string) bool {
	line := replaceVariableRefsWithLetter(strings.Join(words, " "))
	setsVariable, splitsReference := strings.Contains(words[0], "="), len(strings.Fields(line)) != len(words)
	return setsVariable || splitsReference || strings.ContainsAny(line, "\"'`|&;<>()*?\\$#")
}

func checkNonPortablePaths(s *Inventory, e *serverEntry, report check.Report) {
	for _, field := range e.listExpandableValues() {
		text := field.value.Text
		if field.key == "command" && s.isCommandWithArguments(e, text) {
			text = strings.Fields(text)[0]
		}
		text = strings.TrimSpace(text)
		finding := check.Finding{Severity: check.Info, At: field.value.Span}
		isRelative := text != "" && !strings.ContainsAny(text[:1], "/~$%{") && !strings.Contains(text, ":")
		isArgument := field.key == "args"
		isCommandPath := field.key == "command" && strings.Contains(text, "/")
		switch {
		case field.isScript, !isArgument && !isCommandPath:
			continue
		case isArgument && strings.HasPrefix(text, "~/"):
			finding.Message = " is passed to " + e.String() + ` with a literal "~", which only some programs expand`
			finding.Help = e.selectHelpByKeyExpansion(field.key, "write "+check.Quote("${HOME}"+text[1:]))
		case isRelative && e.file.plugin != nil && s.repo.IsFile(e.resolvePathFromDefiningDir(text)):
			if e.file.plugin.Root != s.repo.Root {
				finding.Severity = check.Warning
			}
			const cause = " is relative to the launch directory, not the plugin"
			finding.Message = cause + ", so " + e.String() + " cannot find it"
			finding.Help = "write " + check.Quote("${CLAUDE_PLUGIN_ROOT}/"+path.Clean(text))
		case isRelative && isCommandPath && e.file.scope == claude.Project:
			finding.Message = " is relative to the launch directory, so " + e.String() + " fails from a subdirectory"
			dir := "the repository root"
			if intended := e.resolvePathFromDefiningDir(""); intended != s.repo.Root {
				dir = check.Quote(vfs.Rel(s.repo.Root, intended))
			}
			finding.Help = "start Claude Code in " + dir +
				`, or find the path with sh -c and "git rev-parse --show-toplevel"`
		default:
			continue
		}
		finding.Message = check.Quote(text) + finding.Message
		report(finding)
	}
}
