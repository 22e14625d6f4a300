// Package jsonschema reads a JSON Schema as Claude Code's --json-schema does: draft-07 with `nullable` and `$defs`,
// in a strict mode that rejects anything it would have to ignore.
//
// Start at Parse, which records the rejections. For an accepted schema, check_satisfiable.go finds parts that no answer
// can match, check_design.go finds parts that make answers less useful, and validate.go validates an answer.
package jsonschema

import (
	"net/url"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

const maxSize = 1 << 20

// Schema is one schema. It is not safe for concurrent use.
type Schema struct {
	// Root is nil if the text is not a JSON object.
	Root *document.Value
	// Rejections lists the errors for which Claude Code exits at startup. It is empty for an accepted schema.
	Rejections []check.Finding
	// Unchecked lists the parts that exceed a limit of ccfg.
	Unchecked []check.Finding

	// bases maps each subschema to its base URI, and ids maps a URI to its subschema.
	bases map[*document.Value]*url.URL
	ids   map[string]*document.Value
	// rejectedSpans prevents a second rejection at the same position.
	rejectedSpans map[source.Span]bool
	// compiled lists the subschemas that Claude Code compiles, in visiting order.
	compiled []*document.Value
	patterns map[string]compiledPattern
}

// Parse parses the schema in text and records why Claude Code would reject it.
func Parse(text source.Span) *Schema {
	s := &Schema{
		bases:         map[*document.Value]*url.URL{},
		ids:           map[string]*document.Value{},
		rejectedSpans: map[source.Span]bool{},
		patterns:      map[string]compiledPattern{},
	}
	if s.Root = s.parseRoot(text); s.Root != nil {
		s.ids[""] = s.Root
		s.indexIDs(s.Root, &url.URL{})
		s.checkMetaschema(s.Root)
		s.checkStrictModeRules(s.Root, map[*document.Value]bool{})
		s.checkDialect()
	}
	return s
}

func (s *Schema) recordRejection(at source.Span, cause, help string, fix *check.Fix) {
	if !s.rejectedSpans[at] {
		s.rejectedSpans[at] = true
		s.Rejections = append(s.Rejections, check.Finding{
			At: at, Message: cause + ", so Claude Code rejects the schema and exits", Help: help, Fix: fix,
		})
	}
}

// parseRoot falls back to lenient JSON, so that one run reports every error.
func (s *Schema) parseRoot(text source.Span) *document.Value {
	if len(text.Text()) > maxSize {
		s.Rejections = append(s.Rejections, check.Finding{
			At:      text.EmptyAtStart(),
			Message: "the schema is over 1 MiB, too long for a command line, so Claude Code cannot be started with it",
			Help:    "keep it under 128 KiB, the limit for one argument on Linux",
		})
		return nil
	}
	if text.File.Encoding != source.UTF8 {
		s.recordRejection(text.EmptyAtStart(), "the file is UTF-16", "save it as UTF-8",
			&check.Fix{Label: "save as UTF-8", SaveAsUTF8: text.Path()})
	}
	if strings.HasPrefix(text.Text(), source.BOM) {
		bom := text.Sub(0, len(source.BOM))
		s.recordRejection(bom, "the file starts with a byte order mark", "save it as UTF-8 without one",
			check.NewReplaceFix("remove the byte order mark", bom, ""))
	}
	if strings.Trim(text.Text(), "\n") == "" {
		s.Rejections = append(s.Rejections, check.Finding{
			At:      text.EmptyAtStart(),
			Message: "the schema is empty, so Claude Code ignores it and answers in plain text",
			Help:    objectHelp,
		})
		return nil
	}
	root, err := document.ParseJSON(text)
	if err != nil {
		s.recordRejection(err.At, "the schema is not valid JSON: it has "+err.Message,
			`write strict JSON; put comments in "description" or "$comment"`, nil)
		root = document.ParseLenientJSON(text)
	}
	if root != nil && !root.Is(document.Object) {
		s.recordRejection(root.Span, "the schema is "+root.Kind.String()+", not an object", objectHelp, nil)
		return nil
	}
	return root
}

const objectHelp = `write {"type": "object", "properties": {...}}`

// checkDialect runs last: "$schema" is safe to drop only if all the rest is draft-07.
func (s *Schema) checkDialect() {
	member, _ := s.Root.Member("$schema")
	dialect := member.Value.Str()
	switch trimEmptyFragment(dialect) {
	case "", draft07, anyDraft:
		return
	}
	var fix *check.Fix
	if len(s.Rejections) == 0 {
		fix = check.NewReplaceFix(`remove "$schema"`, memberSpanWithComma(s.Root, member), "")
	}
	s.recordRejection(member.Value.Span, check.Quote(dialect)+" is not the draft-07 URI",
		`remove "$schema", or write "`+draft07+`#", with http`, fix)
}

// memberSpanWithComma returns the span of member, with the comma and whitespace that separate it from a sibling.
func memberSpanWithComma(object *document.Value, member document.Member) source.Span {
	whole := member.KeySpan
	whole.End = member.Value.Span.End
	for i, other := range object.Members {
		switch {
		case other.Value != member.Value:
		case i+1 < len(object.Members):
			whole.End = object.Members[i+1].KeySpan.Start
		case i > 0:
			whole.Start = object.Members[i-1].Value.Span.End
		}
	}
	return whole
}
