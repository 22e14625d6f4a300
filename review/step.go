package review

import (
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/syntax/shell"
)

// step is one shell script: a workflow's run step, or a script file.
type step struct {
	*shell.Script
	id string
	// text is the parsed text. embedding maps it to the workflow, and is nil for a script file.
	text      *source.File
	embedding *embeddedText
	// dirs are the possible working directories in the repository, or nil if they are unknown.
	dirs []string
	// env lists the env blocks that apply, innermost first.
	env []*document.Value
	// pullRequestCheckout is the step that checked out a pull request into the working directory, if any.
	pullRequestCheckout source.Span
}

func (s *step) mapRangeToSourceSpan(at shell.Range) source.Span { return s.text.Span(at.Start, at.End) }

func (s *step) isInWorkflow() bool { return s.embedding != nil }

// expandVariable replaces word, if it is a variable with a single value. It also returns the env declaration, if any.
func (s *step) expandVariable(word shell.Word) (shell.Word, *document.Value) {
	variable, ok := findOnlyWordPart(word, shell.Variable)
	if !ok {
		return word, nil
	}
	values := s.listAssignedValues(variable.Name)
	if len(values) == 1 && values[0].Value != "" {
		return values[0], nil
	}
	declared := s.lookupDeclaredEnv(variable.Name)
	if len(values) == 0 && declared.Str() != "" && !strings.Contains(declared.Text, "${{") {
		return shell.Word{Value: declared.Text, Literal: true}, declared
	}
	return word, nil
}

func (s *step) lookupDeclaredEnv(name string) *document.Value {
	for _, block := range s.env {
		if value := block.Get(name); value != nil {
			return value
		}
	}
	return nil
}

// listAssignedValues returns the values that the step assigns to the variable name.
func (s *step) listAssignedValues(name string) (values []shell.Word) {
	for _, command := range s.Commands {
		for _, assign := range command.Assigns {
			if assign.Name == name {
				values = append(values, assign.Value)
			}
		}
	}
	return values
}

// listCommandsInShellExpansion returns the commands inside part.
func (s *step) listCommandsInShellExpansion(part shell.Part) []*shell.Command {
	compareStart := func(c *shell.Command, offset int) int { return c.Start - offset }
	first, _ := slices.BinarySearchFunc(s.Commands, part.Start+1, compareStart)
	end, _ := slices.BinarySearchFunc(s.Commands, part.End, compareStart)
	return s.Commands[first:max(first, end)]
}
