package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

// readOnlyCommands do not modify the files in their arguments.
var readOnlyCommands = []string{
	"[", "[[", "cat", "ccfg", "cp", "echo", "gh", "grep", "head", "jq", "ls", "printf", "tail", "test", "wc",
}

// jqQuery is a jq filter whose input is the unchanged output of an invocation.
type jqQuery struct {
	step   *step
	filter shell.Word
	source *claudeInvocation
}

// claudeOutputTracker traces the output of each invocation through pipes, files and variables.
type claudeOutputTracker struct {
	invocations map[*shell.Command]*claudeInvocation
	// files and exported values last for the whole pipeline, variables for one step.
	files, exported, variables map[string]*claudeInvocation
	printed                    map[*shell.Command]*claudeInvocation
	// piped is keyed by the offset of the command that receives it.
	piped   map[int]*claudeInvocation
	queries []jqQuery
}

func (p *pipeline) findJQQueries() []jqQuery {
	t := &claudeOutputTracker{
		invocations: map[*shell.Command]*claudeInvocation{}, files: map[string]*claudeInvocation{},
		exported: map[string]*claudeInvocation{}, printed: map[*shell.Command]*claudeInvocation{},
	}
	for _, c := range p.invocations {
		t.invocations[c.Command] = c
	}
	for _, s := range p.steps {
		t.variables, t.piped = map[string]*claudeInvocation{}, map[int]*claudeInvocation{}
		// A command runs after those in its substitutions.
		for _, command := range slices.SortedFunc(slices.Values(s.Commands), func(a, b *shell.Command) int {
			return cmp.Or(a.End-b.End, b.Start-a.Start)
		}) {
			t.trackCommand(s, command)
		}
	}
	return t.queries
}

func (t *claudeOutputTracker) trackCommand(s *step, command *shell.Command) {
	output := t.findStdoutProducer(s, command)
	for _, assign := range command.Assigns {
		t.variables[assign.Name] = t.findWordValueProducer(s, assign.Value)
	}
	t.trackFileWrites(s, command, output)
	if slices.ContainsFunc(command.Redirects, isStdoutRedirect) {
		return
	}
	t.printed[command] = output
	const space = " \t\r\n\\"
	if next, piped := strings.CutPrefix(strings.TrimLeft(s.text.Text[command.End:], space), "|"); piped {
		t.piped[len(s.text.Text)-len(strings.TrimLeft(next, space))] = output
	}
}

// trackFileWrites records which files contain an invocation's output after command runs.
func (t *claudeOutputTracker) trackFileWrites(s *step, command *shell.Command, stdoutProducer *claudeInvocation) {
	rest := listOperands(command)
	if (command.Name() == "mv" || command.Name() == "cp") && len(rest) == 2 {
		t.files[normalizeFilePath(rest[1])] = t.files[normalizeFilePath(rest[0])]
	} else if !slices.Contains(readOnlyCommands, command.Name()) {
		for _, word := range rest {
			delete(t.files, normalizeFilePath(word))
		}
	}
	for _, file := range listOutputFiles(command) {
		t.files[normalizeFilePath(file)] = stdoutProducer
		if command.Name() == "echo" && len(rest) == 1 {
			t.trackGitHubEnvExport(s, normalizeFilePath(file), rest[0])
		}
	}
}

// trackGitHubEnvExport records `echo "NAME=$VALUE"` to a file that passes values to later steps.
func (t *claudeOutputTracker) trackGitHubEnvExport(s *step, file string, line shell.Word) {
	name, _, found := strings.Cut(line.Value, "=")
	if !found || !strings.HasPrefix(line.Parts[0].Text, name+"=") {
		return
	}
	switch source := t.findWordValueProducer(s, trimWordPrefix(line, len(name)+1)); file {
	case "$GITHUB_ENV":
		t.exported["$"+name] = source
	case "$GITHUB_OUTPUT":
		t.exported[normalizeActionsExpression("${{ steps."+s.id+".outputs."+name+" }}")] = source
	}
}

// normalizeActionsExpression returns the same key for an expression regardless of whitespace and masking.
func normalizeActionsExpression(text string) string {
	return strings.ReplaceAll(removeVariableBraces(maskActionsExpressions(text)), "_", "")
}

// findStdoutProducer returns the invocation whose output command prints unchanged. It also records jq queries.
func (t *claudeOutputTracker) findStdoutProducer(s *step, command *shell.Command) *claudeInvocation {
	if c := t.invocations[command]; c != nil {
		return c
	}
	inputs, copies := findPassthroughInputFiles(command)
	switch rest := listOperands(command); {
	case copies:
		return t.findInputProducer(s, command, inputs)
	case command.Name() == "tee":
		return t.findInputProducer(s, command, nil)
	case command.Name() == "echo" && len(rest) == 1,
		command.Name() == "printf" && len(rest) == 2 && strings.TrimSuffix(rest[0].Value, `\n`) == "%s":
		return t.findWordValueProducer(s, rest[len(rest)-1])
	}
	if filter, inputs, ok := parseJQArguments(command); ok {
		if source := t.findInputProducer(s, command, inputs); source != nil {
			t.queries = append(t.queries, jqQuery{s, filter, source})
		}
	}
	return nil
}

func (t *claudeOutputTracker) findInputProducer(s *step, command *shell.Command,
	operands []shell.Word) *claudeInvocation {
	if len(operands) == 1 {
		return t.files[normalizeFilePath(operands[0])]
	}
	for _, redirect := range command.Redirects {
		if redirect.Op == "<<<" {
			return t.findWordValueProducer(s, redirect.Target)
		}
	}
	if len(operands) > 1 {
		return nil
	}
	return t.piped[command.Start]
}

// findWordValueProducer returns the invocation whose output word expands to, or nil.
func (t *claudeOutputTracker) findWordValueProducer(s *step, word shell.Word) *claudeInvocation {
	if strings.HasPrefix(word.Value, "${_") {
		return t.exported[normalizeActionsExpression(word.Value)]
	}
	if variable, ok := findOnlyWordPart(word, shell.Variable); ok {
		if source, assigned := t.variables[variable.Name]; assigned {
			return source
		}
		if declared := s.lookupDeclaredEnv(variable.Name); declared != nil {
			return t.exported[normalizeActionsExpression(declared.Str())]
		}
		return t.exported["$"+variable.Name]
	}
	output, ok := findOnlyWordPart(word, shell.Output)
	inner := s.listCommandsInShellExpansion(output)
	if !ok || len(inner) == 0 {
		return nil
	}
	// The right side of || is only a fallback for a failure.
	last := inner[0]
	for _, c := range inner {
		if c.End > last.End && !c.Context.Has(shell.AfterOr) {
			last = c
		}
	}
	return t.printed[last]
}

func normalizeFilePath(word shell.Word) string { return path.Clean(removeVariableBraces(word.Value)) }

func removeVariableBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", ""), "}", "")
}
