package frontmatter

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

const fence = "---"

// cutTextBetweenFences moves the frontmatter out of b.Body and returns the text between the fences.
// The closing fence is the next "---", even within a line.
func (b *Block) cutTextBetweenFences() (text source.Span, found bool) {
	whole := b.Body
	rest, opened := strings.CutPrefix(whole.Text(), fence)
	newline := strings.LastIndexByte(rest[:countLeadingWhitespace(rest)], '\n')
	if !opened || newline < 0 || whole.File.Encoding != source.UTF8 {
		return text, false
	}
	inside, after, closed := strings.Cut(rest[newline+1:], fence)
	if !closed {
		return text, false
	}
	start := len(fence) + newline + 1
	b.Span = whole.Sub(0, start+len(inside)+len(fence))
	b.Body.Start = b.Span.End + countLeadingWhitespace(after)
	return whole.Sub(start, start+len(inside)), true
}

// detectPrematureClosingFence records a problem if a later fence was intended to close the frontmatter text.
func (b *Block) detectPrematureClosingFence(text source.Span) {
	if text.Start == text.End || strings.HasSuffix(text.Text(), "\n") {
		return
	}
	file, early := text.File, text.File.Span(text.End, b.Span.End)
	length := strings.Index(file.Text[text.End:], "\n"+fence)
	if length < 0 {
		return
	}
	recovered := parseEntriesIndividually(file.Span(text.Start, text.End+length+1))
	// Dashes at the end of a line may be a misplaced fence, and the later ones a thematic break.
	endsLine := strings.Trim(firstLine(file.Span(early.End, len(file.Text))).Text(), "-") == ""
	if recovered.keyCount == 0 || endsLine && len(recovered.errors) > 0 {
		return
	}
	const help = "use a different dash character; quotes do not escape this one"
	problem := newProblem(Truncated, early, `the frontmatter ends at this "---"`, help)
	for member := range recovered.intended.EffectiveMembers() {
		if value := member.Value; value.Span.Start <= early.Start && early.End <= value.Span.End {
			problem.Key = member.Key
			if value.Is(document.String) && isOneLine(value.Span) && len(recovered.errors) == 0 {
				problem.Fix = check.NewReplaceFix("escape the dashes", value.Span, document.QuoteYAML(value.Text))
			}
		}
	}
	b.IntendedFields, b.Problems = recovered.intended, []Problem{*problem}
}
