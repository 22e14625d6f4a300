package review

import (
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/syntax/shell"
)

func containsAnyWord(words []shell.Word, values ...string) bool {
	return slices.ContainsFunc(words, func(word shell.Word) bool { return slices.Contains(values, word.Value) })
}

// trimWordPrefix removes the first n bytes of word, which must be literal text.
func trimWordPrefix(word shell.Word, prefixLength int) shell.Word {
	word.Start, word.Value, word.Parts = word.Start+prefixLength, word.Value[prefixLength:], slices.Clone(word.Parts)
	if word.Parts[0].Text = word.Parts[0].Text[prefixLength:]; word.Parts[0].Text == "" {
		word.Parts = word.Parts[1:]
	}
	return word
}

// findOnlyWordPart returns the only part of word, if it has that kind.
func findOnlyWordPart(word shell.Word, kind shell.Kind) (shell.Part, bool) {
	if len(word.Parts) == 1 && word.Parts[0].Kind == kind && word.Parts[0].Operator == "" {
		return word.Parts[0], true
	}
	return shell.Part{}, false
}

// listOperands returns the arguments that are not flags.
func listOperands(command *shell.Command) []shell.Word {
	return sliceutil.Filter(command.Words[min(1, len(command.Words)):], func(word shell.Word) bool {
		return !strings.HasPrefix(word.Value, "-")
	})
}

func isStdoutRedirect(redirect shell.Redirect) bool {
	return redirect.WritesFile() && (redirect.Descriptor == "" || redirect.Descriptor == "1")
}

// listOutputFiles returns the files that a command's standard output goes to.
func listOutputFiles(command *shell.Command) (files []shell.Word) {
	for _, redirect := range command.Redirects {
		if isStdoutRedirect(redirect) {
			files = append(files, redirect.Target)
		}
	}
	if command.Name() == "tee" || command.Name() == "sponge" {
		files = append(files, listOperands(command)...)
	}
	return files
}

func resolveInputFiles(command *shell.Command, operands []shell.Word) []shell.Word {
	if i := slices.IndexFunc(command.Redirects, shell.Redirect.ReadsFile); i >= 0 && len(operands) == 0 {
		return []shell.Word{command.Redirects[i].Target}
	}
	return operands
}

// findPassthroughInputFiles returns the input files of command, and whether it prints their JSON unchanged.
func findPassthroughInputFiles(command *shell.Command) ([]shell.Word, bool) {
	if command.Name() == "cat" || len(command.Words)+len(command.Assigns) == 0 {
		return resolveInputFiles(command, listOperands(command)), true
	}
	filter, inputs, ok := parseJQArguments(command)
	return inputs, ok && filter.Value == "."
}

// findFileReadBySubstitution returns FILE for the commands of $(cat FILE), $(< FILE) or $(jq -c . FILE).
func findFileReadBySubstitution(commands []*shell.Command) shell.Word {
	if len(commands) != 1 {
		return shell.Word{}
	}
	if inputs, copies := findPassthroughInputFiles(commands[0]); copies && len(inputs) == 1 {
		return inputs[0]
	}
	return shell.Word{}
}
