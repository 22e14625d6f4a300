package frontmatter

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// detectMisparsedYAMLValues records the values in b.Fields that differ from their source text, and any use of the
// repair.
func (b *Block) detectMisparsedYAMLValues(text source.Span, repairs []check.Edit) {
	if len(repairs) > 0 {
		b.recordAutoRepairProblems(text, repairs)
	}
	for member := range b.Fields.EffectiveMembers() {
		if problem := detectTruncatedValue(member, text); problem != nil && !b.isValueAutoRepaired(member.Value.Span) {
			b.Problems = append(b.Problems, *problem)
		}
	}
}

func (b *Block) isValueAutoRepaired(value source.Span) bool {
	compareStart := func(span source.Span, start int) int { return span.Start - start }
	_, found := slices.BinarySearchFunc(b.Repaired, value.Start, compareStart)
	return found
}

func (b *Block) recordAutoRepairProblems(text source.Span, repairs []check.Edit) {
	for _, edit := range repairs {
		b.Repaired = append(b.Repaired, edit.At)
	}
	recovered := parseEntriesIndividually(text)
	if len(recovered.errors) == 0 {
		return
	}
	first := recovered.errors[0]
	for _, member := range recovered.validMembers {
		actual, intended := b.Fields.Get(member.Key), member.Value
		if actual == nil || !b.isValueAutoRepaired(actual.Span) ||
			actual.Kind == intended.Kind && actual.Text == intended.Text {
			continue
		}
		location := "under " + check.Quote(first.Key)
		message := "invalid YAML " + location + " makes Claude Code read " + check.Quote(member.Key) +
			" as the string " + check.Quote(actual.Text)
		problem := newProblem(Misread, actual.Span, message, location+", "+first.Help)
		problem.Key, problem.Fix = member.Key, recovered.fix
		b.Problems = append(b.Problems, *problem)
	}
	if len(b.Problems) == 0 {
		first.Kind = NeedsRepair
		b.recordSyntaxProblem(*first, recovered.fix)
	}
}

// detectTruncatedValue returns a problem if the one-line value of member loses its start to a tag or anchor, or its
// end to a comment. A "#" followed by a space is an intended comment.
func detectTruncatedValue(member document.Member, text source.Span) (problem *Problem) {
	value := member.Value.Span
	if member.Value.Kind > document.String || !isOneLine(value) || value.Start < member.KeySpan.End {
		return nil
	}
	raw := firstLine(text.File.Span(value.Start, text.End))
	word, _, _ := strings.Cut(raw.Text(), " ")
	after := trimSpan(text.File.Span(min(value.End, raw.End), raw.End))
	switch {
	case word == "", startsWithAny(word, `"'*`), strings.HasPrefix(word, "!!"):
		return nil
	case word[0] == '!', word[0] == '&' && !strings.Contains(text.Text(), "*"+word[1:]):
		message := "YAML parses " + check.Quote(word) + " as a tag or anchor and drops it"
		problem = newProblem(Misread, raw.NarrowTo(word), message, quoteValueHelp)
	case len(after.Text()) > 1 && after.Text()[0] == '#' && countLeadingWhitespace(after.Text()[1:]) == 0:
		problem = newProblem(Misread, after, "YAML parses "+check.Quote(after.Text())+" as a comment", quoteValueHelp)
	default:
		return nil
	}
	problem.Key, problem.Fix = member.Key, check.NewReplaceFix("quote the value", raw, document.QuoteYAML(raw.Text()))
	return problem
}
