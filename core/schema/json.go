package schema

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// ReadJSON parses file. For invalid JSON it returns the problem and, if it can be recovered, the intended value.
func ReadJSON(file *source.File) (*document.Value, *check.Problem) {
	value, err := document.ParseJSON(file.FullSpan())
	if err != nil {
		return document.ParseLenientJSON(file.FullSpan()), NewSyntaxProblem(err)
	}
	return value, nil
}

// NewUnreadableFileProblem returns the problem of the file name, which exists but failed to be read with err.
func NewUnreadableFileProblem(name string, err error) *check.Problem {
	return check.NewProblem(source.NewPathSpan(name), path.Base(name)+" "+err.Error(), "make it a readable file")
}

// NewSyntaxProblem converts a JSON syntax error to a problem, with a fix if there is one.
func NewSyntaxProblem(err *document.SyntaxError) *check.Problem {
	problem := &check.Problem{At: err.At, Message: "the JSON has " + err.Message, Help: "write strict JSON"}
	if err.Remove != nil {
		problem.Help = "JSON allows neither comments nor trailing commas"
		problem.Fix = &check.Fix{Label: "remove comments and trailing commas"}
		for _, span := range err.Remove {
			problem.Fix.Edits = append(problem.Fix.Edits, check.Edit{At: includeLeadingWhitespace(span)})
		}
	}
	return problem
}

// includeLeadingWhitespace extends span, if it is a comment at the end of a line, over the whitespace before it.
// A comment on a line of its own also takes the preceding line break.
func includeLeadingWhitespace(span source.Span) source.Span {
	text := span.File.Text
	if span.Text() == "," || !strings.ContainsAny(text[span.End:min(span.End+1, len(text))], "\r\n") {
		return span
	}
	before := strings.TrimRight(text[:span.Start], " \t")
	return span.File.Span(len(strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")), span.End)
}
