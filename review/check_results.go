package review

import (
	"slices"
	"strings"

	"ccfg/core/check"
)

func reportWrongJQResultPaths(s *Inventory, report check.Report) {
	for _, p := range s.pipelines {
		if len(p.invocations) == 0 {
			continue
		}
		for _, q := range p.findJQQueries() {
			if fields := q.findFieldsReadFromWrongPath(); len(fields) > 0 {
				filter := newEmbeddedText(q.filter.Value, q.step.mapRangeToSourceSpan(q.filter.Range), q.step.embedding)
				filter.wrapReportWithFileSpans(report)(newWrongJQPathFinding(q.source, filter, fields))
			}
		}
	}
}

func newWrongJQPathFinding(c *claudeInvocation, filter *embeddedText, fields []jqField) check.Finding {
	first := fields[0]
	at, prefix := filter.Span(first.offset, first.offset+1+len(first.name)), c.buildJQPathPrefix(first.name)
	programAt := c.step.embedding.mapSpanToFile(c.step.mapRangeToSourceSpan(c.program.Range))
	finding := check.Finding{
		At:      at,
		Message: check.Quote(at.Text()) + " is not at the top level of Claude Code's output, so jq does not find it",
		Help:    "read " + prefix + at.Text(),
		Notes:   []check.Note{{At: programAt, Message: "the output comes from here"}},
	}
	switch {
	case slices.ContainsFunc(fields, jqField.indexesResultString):
		if first.indexesResultString() {
			finding.Message = `".result" is the answer as a string, so jq cannot index it`
			finding.Help = "read " + c.buildJQPathPrefix("findings") +
				", which --json-schema fills, or pipe the string to fromjson"
		}
	case !c.schema.isPresent && strings.HasSuffix(prefix, "structured_output"):
		finding.Help = "pass --json-schema to claude, and " + finding.Help
	case c.outputFormat() == "stream-json":
		finding.Help = `read select(.type == "result")` + prefix + at.Text()
	default:
		finding.Fix = &check.Fix{Label: "correct the jq path"}
		for _, f := range fields {
			finding.Fix.Edits = append(finding.Fix.Edits,
				check.Edit{At: filter.Span(f.offset, f.offset), Text: c.buildJQPathPrefix(f.name)})
		}
	}
	return finding
}

// envelopeKeys are the keys of Claude Code's result that a schema might use too.
var envelopeKeys = []string{
	"duration_ms", "errors", "is_error", "num_turns", "permission_denials", "result", "session_id", "stop_reason",
	"structured_output", "subtype", "total_cost_usd", "type", "usage", "uuid",
}

// findFieldsReadFromWrongPath returns the fields that the query reads from the wrong path.
func (q jqQuery) findFieldsReadFromWrongPath() []jqField {
	fields, format := findJQRootFields(q.filter.Value), q.source.outputFormat()
	if format != "json" && format != "stream-json" {
		return nil
	}
	isArray := q.source.printsJSONArray()
	if !isArray && strings.Contains(q.filter.Value, "structured_output") ||
		isArray && strings.Contains(q.filter.Value, "type ==") {
		return nil // the filter handles both an object and an array
	}
	return slices.DeleteFunc(fields, func(f jqField) bool {
		if slices.Contains(envelopeKeys, f.name) {
			return !isArray && !f.indexesResultString()
		}
		schema := q.source.schema.Schema
		return f.name != "findings" && (schema == nil || schema.Root.Get("properties", f.name) == nil)
	})
}

func (c *claudeInvocation) printsJSONArray() bool {
	return c.outputFormat() == "json" && c.hasAnyFlag("--verbose")
}

// buildJQPathPrefix returns the path that a filter needs before the field fieldName.
func (c *claudeInvocation) buildJQPathPrefix(fieldName string) (prefix string) {
	if c.printsJSONArray() {
		prefix = ".[-1]"
	}
	if !slices.Contains(envelopeKeys, fieldName) {
		prefix += ".structured_output"
	}
	return prefix
}
