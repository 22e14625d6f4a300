package permissions

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ccfg/core/syntax/shell"
)

const (
	// maxLineLength is the longest line that Claude Code checks command by command.
	maxLineLength = 10_000
	// maxCommands and maxWrappers keep the evaluation time linear in the line's length.
	maxCommands = 2_000
	maxWrappers = 16
)

// The kinds of opaque syntax in which Claude Code still checks files.
const (
	outputAsWord = "a command substitution as an argument"
	subshell     = "a subshell"
	background   = "a background job"
)

// commandLine is the command of a Bash call, parsed as Claude Code parses it.
type commandLine struct {
	// normalizedText is text with one space around each operator.
	text, normalizedText string
	commands             []*shell.Command
	// opaqueSyntax names the syntax that prevents Claude Code from checking the commands individually, or is "".
	opaqueSyntax string
	// exposesFiles is true if Claude Code checks files despite opaqueSyntax.
	exposesFiles bool
	// uncertainty describes what ccfg cannot predict about the line, or is "".
	uncertainty string
}

func parseCommandLine(text string) *commandLine {
	l := &commandLine{text: strings.TrimSpace(text), exposesFiles: true}
	if utf8.RuneCountInString(l.text) > maxLineLength {
		l.recordUnanalyzableSyntax("over 10,000 characters")
	}
	script, err := shell.Parse(l.text)
	if err == nil && len(script.Commands) > maxCommands {
		err = errors.New("it exceeds the limit of 2,000 commands")
	}
	if err != nil {
		l.recordUnanalyzableSyntax("a syntax error")
		l.uncertainty = "how Claude Code handles a line that ccfg cannot parse: " + err.Error()
		return l
	}
	l.commands = script.Commands
	for _, command := range l.commands {
		l.recordCommandSyntaxIssues(command)
	}
	if l.opaqueSyntax == "" {
		l.normalizedText = l.normalizeOperatorSpacing()
	}
	return l
}

func (l *commandLine) recordUnanalyzableSyntax(syntax string) {
	l.opaqueSyntax = cmp.Or(l.opaqueSyntax, syntax)
	l.exposesFiles = l.exposesFiles && (syntax == subshell || syntax == background || syntax == outputAsWord)
}

// recordUncertainSyntax records syntax for which ccfg cannot predict the behavior of Claude Code.
func (l *commandLine) recordUncertainSyntax(syntax string) {
	l.uncertainty = cmp.Or(l.uncertainty, "how Claude Code parses "+syntax)
}

// recordCommandSyntaxIssues records the opaque and uncertain syntax of c.
func (l *commandLine) recordCommandSyntaxIssues(c *shell.Command) {
	for _, construct := range opaqueConstructs {
		if c.Context.Has(construct.context) {
			l.recordUnanalyzableSyntax(construct.name)
		}
	}
	if c.Context.Has(shell.Loop | shell.Branch | shell.Substitution) {
		l.recordUncertainSyntax("loops, conditions and substitutions")
	}
	for _, redirect := range c.Redirects {
		if redirect.Op == "<<" || redirect.Op == "<<-" {
			l.recordHereDocumentSyntaxIssues(c, redirect.Target)
		}
	}
	isSubstitution := func(word shell.Word) bool { return len(word.Parts) == 1 && word.HasPart(shell.Output) }
	if slices.ContainsFunc(c.Words, isSubstitution) {
		l.recordUnanalyzableSyntax(outputAsWord)
	}
	for _, word := range c.AllWords() {
		for _, part := range word.Parts {
			l.recordWordPartSyntaxIssues(part)
		}
	}
}

func (l *commandLine) recordHereDocumentSyntaxIssues(c *shell.Command, delimiter shell.Word) {
	l.recordUncertainSyntax("a here-document")
	if l.getSourceText(delimiter.Range) == delimiter.Value ||
		slices.ContainsFunc(c.Redirects, shell.Redirect.WritesFile) {
		l.recordUnanalyzableSyntax("a here-document")
	}
}

// recordWordPartSyntaxIssues records part as uncertain or opaque unless it is literal text.
func (l *commandLine) recordWordPartSyntaxIssues(part shell.Part) {
	name, opaque := part.Text, false
	switch {
	case part.Kind == shell.Variable:
		name, opaque = "the variable "+part.Text, part.Text != "$HOME"
	case part.Kind == shell.Glob:
		name, opaque = "the pattern "+part.Text, strings.Contains(part.Text, "{")
	case part.Kind == shell.Text && part.Quoting == shell.Unquoted &&
		strings.Contains(l.getSourceText(part.Range), `\ `):
		name, opaque = "an escaped space", true
	case part.Kind != shell.Other:
		return
	}
	l.recordUncertainSyntax(name)
	if opaque {
		l.recordUnanalyzableSyntax(name)
	}
}

func (l *commandLine) getSourceText(at shell.Range) string { return l.text[at.Start:at.End] }

func (l *commandLine) isPipeline() bool {
	lacksPipe := func(c *shell.Command) bool { return !c.Context.Has(shell.PipesIn) }
	return len(l.commands) > 1 && !slices.ContainsFunc(l.commands[1:], lacksPipe)
}
