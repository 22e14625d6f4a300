package permissions

import (
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/syntax/shell"
)

// formatRawWords returns the source text of words, without the redirects between them. The first word is unquoted.
func (l *commandLine) formatRawWords(words []shell.Word) string {
	var text strings.Builder
	for i, word := range words {
		if i == 0 {
			text.WriteString(word.Value)
			continue
		}
		gap := l.text[min(words[i-1].End, word.Start):word.Start]
		if strings.Trim(gap, " \t") != "" {
			gap = " "
		}
		text.WriteString(gap + l.getSourceText(word.Range))
	}
	return text.String()
}

// formatWithAssignments returns the source text of c, starting at firstAssignmentIndex.
func (l *commandLine) formatWithAssignments(c *shell.Command, firstAssignmentIndex int) string {
	var segments []string
	for _, assign := range c.Assigns[firstAssignmentIndex:] {
		segments = append(segments, assign.Name+"="+l.getSourceText(assign.Value.Range))
	}
	if slices.Contains(declarations, c.Name()) {
		return strings.Join(slices.Insert(segments, 0, l.formatRawWords(c.Words)), " ")
	}
	return strings.TrimSpace(strings.Join(append(segments, l.formatRawWords(c.Words)), " "))
}

func joinUnquotedWords(words []shell.Word) string {
	return strings.Join(sliceutil.Map(words, func(word shell.Word) string { return word.Value }), " ")
}

// countHarmlessAssignments counts the leading assignments of c that allow rules ignore.
func countHarmlessAssignments(c *shell.Command) int {
	for i, assign := range c.Assigns {
		value := assign.Value
		if !slices.Contains(harmlessVariables, assign.Name) || !value.Literal || strings.Contains(value.Value, " ") {
			return i
		}
	}
	return len(c.Assigns)
}

// listTextsForAllowRules returns the strings that allow rules are matched against, and what an optionless xargs runs.
func (l *commandLine) listTextsForAllowRules(c *shell.Command) (candidates []string, xargsCommand string) {
	harmlessCount := countHarmlessAssignments(c)
	candidates = []string{l.formatWithAssignments(c, 0), l.formatWithAssignments(c, harmlessCount)}
	if harmlessCount < len(c.Assigns) {
		return candidates, ""
	}
	unwrappedText := l.formatRawWords(stripAllWrappers(c.Words, allowStage))
	rest, isXargs := strings.CutPrefix(collapseSpaces(unwrappedText), "xargs ")
	if isXargs && !strings.HasPrefix(rest, "-") && !canRunArgumentsAsCommand(firstWord(rest)) {
		xargsCommand = rest
	}
	return append(candidates, unwrappedText), xargsCommand
}

// listTextsForDenyRules returns the strings that deny and ask rules, or without includeBaseName a hook's "if", match.
func (l *commandLine) listTextsForDenyRules(c *shell.Command, includeBaseName bool) []string {
	candidates := []string{l.formatWithAssignments(c, 0)}
	if l.opaqueSyntax != "" {
		candidates = append(candidates, l.getSourceText(c.Range))
	}
	for words, depth := c.Words, 0; len(words) > 0 && depth <= maxWrappers; depth++ {
		unquotedText := joinUnquotedWords(words)
		candidates = append(candidates, l.formatRawWords(words), unquotedText)
		if slash := strings.LastIndexByte(words[0].Value, '/'); slash >= 0 && includeBaseName {
			candidates = append(candidates, unquotedText[slash+1:])
		}
		words = stripWrapper(words, denyStage)
	}
	return candidates
}

// isWholeLineMatchedByRule reports whether r matches the entire line. An allow rule must be exact and cannot match a
// pipeline. A deny or ask rule can also match a pipeline or an opaque line by pattern.
func (l *commandLine) isWholeLineMatchedByRule(r *Rule) bool {
	switch exact := r.command.form == exactForm; {
	case r.Effect == Allow && (!exact || l.isPipeline()):
		return false
	case l.opaqueSyntax != "":
		return (exact || !l.exposesFiles) && r.command.matches(l.text)
	case exact:
		return r.command.matches(l.text) || r.command.matches(l.normalizedText)
	}
	return l.isPipeline() && r.command.matches(l.normalizedText)
}

func (l *commandLine) normalizeOperatorSpacing() string {
	var segments []string
	for i, c := range l.commands {
		if i > 0 {
			segments = append(segments, strings.TrimSpace(l.text[min(l.commands[i-1].End, c.Start):c.Start]))
		}
		segments = append(segments, l.getSourceText(c.Range))
	}
	return strings.Join(segments, " ")
}

// matchesHookCondition reports whether a hook with pattern in its "if" runs.
func (l *commandLine) matchesHookCondition(pattern commandPattern) bool {
	if len(l.commands) == 0 {
		return l.opaqueSyntax != ""
	}
	// If words are unknown until run time, any pattern longer than a program name may match.
	prefix, isPrefix := pattern.getLiteralPrefix()
	if l.opaqueSyntax != "" && l.uncertainty != "" && (!isPrefix || strings.Contains(prefix, " ")) {
		return true
	}
	return slices.ContainsFunc(l.commands, func(c *shell.Command) bool {
		return pattern.matchesAny(l.listTextsForDenyRules(c, false))
	})
}
