package precommit

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/syntax/shell"
)

const (
	// fallbackPattern matches the optional part of renderHookShellBlock, and shellLinesPattern all of it.
	fallbackPattern   = ` \|\| command -v '.*'`
	shellLinesPattern = `if ccfg=\$\(command -v ccfg(?:` + fallbackPattern + `)?\); then\n` +
		`\s*"\$ccfg" (lint.*)\n\s*else\n.*\n\s*fi\b`
	// lintArgumentsPattern excludes the flags that check other files, or that exit 0 despite an error.
	lintArgumentsPattern = `^lint( --(staged|all|user|no-baseline|(fail-on|format)[ =]\w+))*$`
	// failingExitPattern matches "exit" with a non-zero status, or with that of the command that just failed.
	failingExitPattern = `^[ \t]*\|\|\s*exit([ \t]+("?\$\?"?|[1-9]\d?))?[ \t]*([;#\n]|$)`
)

// findCcfgLintExecutable returns the executable with which a shell script lints every commit, or "" if there is none.
// errexit means that the script runs under "sh -e".
func findCcfgLintExecutable(script string, errexit bool) string {
	script = regexp.MustCompile(shellLinesPattern).ReplaceAllString(script, "ccfg $1")
	return findUnconditionalInvocation(script, errexit, matchLintCommand)
}

// matchLintCommand returns words[0] if words are a "ccfg lint" command, possibly behind a package runner or "sh -c".
func matchLintCommand(words []string) string {
	if len(words) > 2 && isShellName(words[0]) && words[1] == "-c" {
		return findCcfgLintExecutable(words[2], false)
	}
	index := slices.IndexFunc(words, func(word string) bool {
		return strings.TrimSuffix(path.Base(word), ".exe") == "ccfg"
	})
	runners := []string{"npx", "bunx", "pnpm", "yarn", "npm", "mise", "go"}
	if index < 0 || index > 0 && !slices.Contains(runners, words[0]) ||
		!regexp.MustCompile(lintArgumentsPattern).MatchString(strings.Join(words[index+1:], " ")) {
		return ""
	}
	return words[0]
}

// scriptAlwaysInvokes reports whether a shell script always runs a command that starts with prefix, and fails if that
// fails.
func scriptAlwaysInvokes(text string, prefix ...string) bool {
	return findUnconditionalInvocation(text, false, func(words []string) string {
		if len(words) < len(prefix) || !slices.Equal(words[:len(prefix)], prefix) {
			return ""
		}
		return words[0]
	}) != ""
}

// findUnconditionalInvocation returns the first non-empty result of match for a command that the script cannot succeed
// without. The analysis is conservative: a false negative only makes ccfg run twice.
func findUnconditionalInvocation(text string, errexit bool, match func(words []string) string) string {
	script, err := shell.Parse(text)
	if err != nil {
		return ""
	}
	errexit = errexit || regexp.MustCompile(`^#!.*sh -\w*e`).MatchString(text)
	failingExit := regexp.MustCompile(failingExitPattern)
	previousEnd := 0
	for i, c := range script.Commands {
		words := listCommandWords(c)
		isExec := c.Name() == "exec" && len(words) > 1
		if isExec {
			words = words[1:]
		}
		before := strings.TrimRight(text[:c.Start], " \t\n\\")
		if program := match(words); program != "" && c.Context&^shell.Tested == 0 && !strings.HasSuffix(before, "!") {
			isStatement := c.Context == 0 && !strings.HasSuffix(before, "&&")
			if isStatement && (errexit || isExec) || failingExit.MatchString(text[c.End:]) ||
				commandsDetermineExitStatus(text, script.Commands[i:]) {
				return program
			}
		}
		switch {
		case isExec, c.Name() == "trap" && strings.Contains(text[c.Start:c.End], "exit"):
			return ""
		case c.Name() == "exit", c.Name() == "return" && c.Function == "":
			if canExitSuccessfully(c) && !failingExit.MatchString(text[min(previousEnd, c.Start):]) {
				return ""
			}
		case c.Name() == "set":
			errexit = applySetCommandToErrexit(errexit, c, strings.Join(words, " "))
		}
		previousEnd = c.End
	}
	return ""
}

// canExitSuccessfully is false only for a conditional exit with a literal non-zero status.
func canExitSuccessfully(exit *shell.Command) bool {
	return exit.Context == 0 || len(exit.Words) < 2 || !exit.Words[1].Literal || exit.Words[1].Value == "0"
}

// commandsDetermineExitStatus reports whether commands form one && list, so that the script fails if the first one
// fails.
func commandsDetermineExitStatus(text string, commands []*shell.Command) bool {
	for i, c := range commands[1:] {
		separator := strings.Trim(text[min(commands[i].End, c.Start):c.Start], " \t\n\\")
		if c.Context&^shell.Tested != 0 || separator != "&&" {
			return false
		}
	}
	return true
}

// applySetCommandToErrexit applies a "set" command. A conditional one can only disable the option.
func applySetCommandToErrexit(errexit bool, set *shell.Command, line string) bool {
	option := regexp.MustCompile(` ([-+])(\w*e\w*|o errexit)\b`).FindStringSubmatch(line)
	if option == nil {
		return errexit
	}
	return option[1] == "-" && (errexit || set.Context == 0)
}

func listCommandWords(c *shell.Command) []string {
	return sliceutil.Map(c.Words, func(word shell.Word) string { return word.Value })
}
