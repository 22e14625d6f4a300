package permissions

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/syntax/shell"
)

const (
	programsWithSubcommands = "git gh npm pnpm yarn docker kubectl cargo go terraform aws gcloud helm pip uv"
	// bashFields are the input fields of Bash that a deny or ask rule can match.
	bashFields = "description timeout run_in_background dangerouslyDisableSandbox"
)

func (r *Rule) diagnoseCommand() *ruleProblem {
	_, content := r.splitRawText()
	for _, diagnose := range []func(*Rule, string) *ruleProblem{
		diagnoseExtraSpace, diagnoseMultipleCommandsInRule, diagnoseLiteralColon, diagnoseLiteralAsterisk,
		diagnoseRegexpSyntax, diagnoseShellOperator,
	} {
		if p := diagnose(r, content); p != nil {
			return p
		}
	}
	return nil
}

func diagnoseExtraSpace(r *Rule, content string) *ruleProblem {
	command := strings.TrimSuffix(content, ":*")
	trimmed := strings.TrimSpace(command)
	if r.command.form == wildcardForm || trimmed == command || trimmed == "" {
		return nil
	}
	return newProblemWithReplacements(extraSpaceMessage, r.formatRulesWithContents(trimmed+content[len(command):]),
		true)
}

func diagnoseMultipleCommandsInRule(r *Rule, content string) *ruleProblem {
	const message = "lists several commands but is parsed as one"
	if strings.ContainsAny(content, `"'{`) {
		return nil
	}
	split := func(separator string) []string {
		items := sliceutil.Map(strings.Split(content, separator), strings.TrimSpace)
		return slices.DeleteFunc(items, func(item string) bool { return item == "" })
	}
	hasPipedPrefixes := strings.Contains(content, ":*|") && strings.HasSuffix(content, ":*")
	switch byComma, byPipe := split(","), split("|"); {
	case len(byComma) > 1 && (strings.Contains(content, ":*,") || strings.Contains(content, " *, ")):
		return newProblemWithReplacements(message, r.formatRulesWithContents(byComma...), true)
	case len(byComma) > 1 && strings.Contains(content, ", ") && firstWord(byComma[0]) == firstWord(byComma[1]):
		return newProblemWithReplacements(message, r.formatRulesWithContents(byComma...),
			false).withMaxSeverity(check.Warning)
	case len(byPipe) > 1 && (hasPipedPrefixes || !strings.ContainsAny(content, " *:")):
		return newProblemWithReplacements(message, r.formatRulesWithContents(byPipe...),
			false).withMaxSeverity(check.Warning)
	}
	return nil
}

func firstWord(command string) string {
	word, _, _ := strings.Cut(command, " ")
	return word
}

// diagnoseLiteralColon detects a colon after the program or a git subcommand, where no real command has one.
func diagnoseLiteralColon(r *Rule, content string) *ruleProblem {
	before, after, found := strings.Cut(content, ":")
	name, rest := strings.TrimPrefix(before, "git "), strings.TrimSpace(after)
	switch {
	case !found, after == "*", len(name) < 2, !isIdentifier(name),
		r.isParameterRule() && containsWord(bashFields, name):
		return nil
	case before == "command":
		return newProblemWithReplacements(`uses the field "command", which rules do not support`,
			r.formatRulesWithContents(rest), true)
	}
	replacements := r.formatRulesWithContents(strings.TrimSpace(before + " " + rest))
	isUnambiguous := strings.HasPrefix(after, "* ") && !strings.ContainsAny(after, ":|")
	return newProblemWithReplacements(`contains a literal colon (":*" is special only at the end)`, replacements,
		isUnambiguous)
}

func isIdentifier(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

// diagnoseLiteralAsterisk detects a * before a final ":*". After a path, as in `rm -rf /*:*`, it may be intended.
func diagnoseLiteralAsterisk(r *Rule, content string) *ruleProblem {
	prefix := strings.TrimSuffix(content, ":*")
	if r.command.form != prefixForm || len(splitAtWildcards(prefix)) < 2 || strings.ContainsAny(prefix, `"'`) {
		return nil
	}
	replacements := r.formatRulesWithContents(prefix, prefix+" *")
	if strings.HasSuffix(prefix, "*") {
		replacements = replacements[:1]
	}
	isSeparateWord := strings.Contains(" "+prefix, " * ")
	p := newProblemWithReplacements(`ends in ":*", which makes every other * literal`, replacements, isSeparateWord)
	switch {
	case isSeparateWord:
		return p
	case firstWord(strings.TrimPrefix(prefix, "sudo ")) == "rm":
		return nil
	}
	return p.withMaxSeverity(check.Warning)
}

// diagnoseRegexpSyntax detects "^", or ".*" after a subcommand or an option, where it cannot be part of a file name.
func diagnoseRegexpSyntax(r *Rule, content string) *ruleProblem {
	before, _, found := strings.Cut(content, ".*")
	words := strings.Split(before, " ")
	last := words[len(words)-1]
	isSubcommand := len(words) == 2 && containsWord(programsWithSubcommands, words[0])
	isProgram := containsWord(programsWithSubcommands+" sudo rm curl wget", before)
	followsName := found && isIdentifier(last) && (last[0] == '-' || isSubcommand || isProgram)
	if !followsName && !strings.HasPrefix(content, "^") {
		return nil
	}
	pattern := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(content, "^"), "$"), ".*", "*")
	return newProblemWithReplacements(regexpMessage, r.formatRulesWithContents(pattern), false)
}

// diagnoseShellOperator detects a pattern with an operator or a redirect. Only one command's words are matched.
func diagnoseShellOperator(r *Rule, _ string) *ruleProblem {
	if r.command.form == exactForm || !strings.ContainsAny(r.command.text, "&;>|") {
		return nil
	}
	maxSeverity := check.Warning
	if r.Effect == Allow {
		maxSeverity = check.Info // the approval dialog writes such rules, and they only cause a prompt
	}
	switch line := parseCommandLine(r.command.text); {
	case line.opaqueSyntax != "" || len(line.commands) == 0 || line.isPipeline() && r.Effect != Allow:
	case len(line.commands) > 1:
		const message = "spans several commands, which are matched separately"
		return newProblem(message, "write one rule for each command").withMaxSeverity(maxSeverity)
	case slices.ContainsFunc(line.commands[0].Redirects, shell.Redirect.WritesFile):
		const message = "contains a redirect, which is removed before matching"
		return newProblem(message, "use an Edit(path) rule for the file").withMaxSeverity(maxSeverity)
	}
	return nil
}
