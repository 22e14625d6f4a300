package lint

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
)

const directiveKeyword = "ccfg-ignore"

// directivePattern matches `<!-- ccfg-ignore a, b: why -->` and `# ccfg-ignore-file a`.
var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	const checkIDs = `((?:[ \t,]+\w+(?:-\w+)*)*)`
	return regexp.MustCompile(`(<!--|#)[ \t]*` + directiveKeyword + `(-file)?` + checkIDs + `(?:[ \t]*-->|[: \t].*|$)`)
})

// The capture groups of directivePattern.
const (
	openerGroup = iota + 1
	fileGroup
	idsGroup
)

// mayContainSuppressionComment has false positives. Searching from the rarest letter of directiveKeyword halves the
// time.
func mayContainSuppressionComment(file *source.File) bool {
	return path.Ext(file.Path) != ".json" && strings.Contains(file.Text, directiveKeyword[len("ccf"):])
}

// parseComments adds the suppression comments of file. It reads bottom-up, so each target line is already known.
func (s *suppressionIndex) parseComments(file *source.File, isBodySentToModel bool) {
	syntax := newCommentSyntax(file, isBodySentToModel)
	nextLine, lineAfterComment := 0, 0 // lineAfterComment follows the nearest "-->"
	for lineNumber := file.LineNumberAt(len(file.Text)); lineNumber > 0; lineNumber-- {
		line := file.LineSpan(lineNumber)
		if strings.Contains(line.Text(), "-->") {
			lineAfterComment = nextLine
		}
		match := directivePattern().FindStringSubmatchIndex(line.Text())
		group := func(n int) source.Span { return line.Sub(match[2*n], match[2*n+1]) }
		if match == nil || !syntax.isComment(group(openerGroup)) {
			if strings.TrimSpace(line.Text()) != "" {
				nextLine = lineNumber
			}
			continue
		}
		if group(openerGroup).Text() == "<!--" {
			nextLine = lineAfterComment
		}
		targetLine, ids := cmp.Or(nextLine, lineNumber), group(idsGroup)
		if match[2*fileGroup] >= 0 {
			targetLine = 0
		}
		names := strings.Fields(strings.ReplaceAll(ids.Text(), ",", " "))
		if len(names) == 0 {
			s.all = append(s.all, &suppression{at: group(0)})
		}
		for _, id := range names {
			entry := &suppression{checkID: id, at: ids.NarrowTo(id)}
			entry.misplacementHelp = syntax.explainMisplacedSuppression(line, group(openerGroup))
			s.add(suppressionKey{file.Path, id, targetLine}, entry)
		}
	}
}

// commentSyntax determines where a file can have comments. Only Markdown has a body.
type commentSyntax struct {
	body              source.Span
	document          *markdown.Document
	isBodySentToModel bool
	// multilineStringLines is the set of frontmatter lines that continue a string value.
	multilineStringLines map[int]bool
}

func newCommentSyntax(file *source.File, isBodySentToModel bool) commentSyntax {
	if !strings.EqualFold(path.Ext(file.Path), ".md") {
		return commentSyntax{body: file.FullSpan().EmptyAtEnd()}
	}
	parsed, stringLines := frontmatter.Read(file), map[int]bool{}
	for value := range parsed.Fields.Walk() {
		if value.Is(document.String) && strings.Contains(value.Text, directiveKeyword) {
			for line := value.Span.Line() + 1; line <= value.Span.EmptyAtEnd().Line(); line++ {
				stringLines[line] = true
			}
		}
	}
	return commentSyntax{parsed.Body, markdown.Parse(parsed.Body, "<!--"), isBodySentToModel, stringLines}
}

func (c commentSyntax) isComment(opener source.Span) bool {
	if opener.Start < c.body.Start {
		return opener.Text() == "#"
	}
	quoted := strings.Count(opener.File.Text[opener.File.LineSpan(opener.Line()).Start:opener.Start], "`")%2 == 1
	return opener.Text() == "<!--" && !quoted && !c.document.IsInCodeBlock(opener.Start)
}

func (c commentSyntax) explainMisplacedSuppression(line, opener source.Span) string {
	before := line.Text()[:opener.Start-line.Start]
	switch inBody := opener.Text() == "<!--"; {
	case inBody && c.isBodySentToModel:
		return `write "# ` + directiveKeyword + `-file ID" in the frontmatter`
	case inBody && opener.File.Text[:opener.Start] == source.BOM:
		return "save the file without its BOM"
	case c.multilineStringLines[line.Line()]:
		return "remove the indentation, which makes the comment part of the value above"
	case inBody && before != "", strings.TrimSpace(before) != "":
		return "move the comment to the start of its own line, above the finding"
	}
	return ""
}
