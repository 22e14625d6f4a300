// Package result parses the output of `claude -p --json-schema` for a review. Claude Code can exit 0 without
// having done the review, so only a complete answer is accepted.
package result

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/review/jsonschema"
)

// ParseFindings returns the findings of every result in output, highest severity first, with secrets redacted.
// It accepts the json format, with or without --verbose, stream-json, and any concatenation of them.
// schema may be nil. An error explains why the review is incomplete.
func ParseFindings(output *source.File, schema *jsonschema.Schema) ([]Finding, error) {
	events, err := parseEvents(output)
	if err != nil {
		return nil, err
	}
	results, err := selectResultEvents(events)
	if err != nil {
		return nil, err
	}
	findings := []Finding{}
	for _, event := range results {
		resultFindings, err := readFindings(event, schema)
		if err != nil {
			return nil, err
		}
		findings = append(findings, resultFindings...)
	}
	if PassesGate(findings, Blocker) && slices.ContainsFunc(events, containsBlockerFinding) {
		return nil, errors.New(`the output contains a blocker that is missing from "structured_output.findings"`)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return findings, nil
}

// selectResultEvents returns the result events. Every session that starts must end with one.
func selectResultEvents(events []*document.Value) ([]*document.Value, error) {
	var results []*document.Value
	openSessions := map[string]bool{}
	for _, event := range events {
		switch kind, sessionID := event.Get("type").Str(), event.Get("session_id").Str(); {
		case kind == "result":
			results = append(results, event)
			if delete(openSessions, sessionID); sessionID == "" {
				clear(openSessions)
			}
		case kind == "assistant" || kind == "user" || event.Get("subtype").Str() == "init":
			openSessions[sessionID] = true
		case event.Get("findings") != nil:
			return nil, errors.New("the output is only the answer, without the run's status; " +
				"run claude with --output-format json")
		}
	}
	switch {
	case len(openSessions) > 0:
		return nil, errors.New("the output ends before the result: the run was interrupted")
	case len(results) == 0:
		return nil, errors.New("the output contains no result: the run was interrupted, " +
			"or this is not Claude Code's output")
	}
	return results, nil
}

func readFindings(event *document.Value, schema *jsonschema.Schema) ([]Finding, error) {
	answer, err := extractStructuredOutput(event)
	if err != nil {
		return nil, err
	}
	if schema != nil {
		if err := schema.Validate(answer); err != nil {
			return nil, fmt.Errorf("the answer does not match the schema: %w", err)
		}
	}
	return decodeFindings(answer, schema != nil)
}

// containsBlockerFinding searches every copy of an answer in event: a tool call has one, and the model's text may.
func containsBlockerFinding(event *document.Value) bool {
	for value := range event.Walk() {
		for _, finding := range value.Get("findings").List() {
			if finding.Get("severity").Str() == Blocker.String() {
				return true
			}
		}
	}
	texts := []string{event.Get("result").Str()}
	if event.Get("type").Str() == "assistant" {
		for _, block := range event.Get("message", "content").List() {
			texts = append(texts, block.Get("text").Str())
		}
	}
	return slices.ContainsFunc(texts, textContainsBlockerFinding)
}

// textContainsBlockerFinding finds a JSON answer, alone or within other text such as a Markdown code block.
func textContainsBlockerFinding(text string) bool {
	if !strings.Contains(text, Blocker.String()) {
		return false
	}
	if answer, err := document.ParseJSON(source.NewFile("", []byte(text)).FullSpan()); err == nil {
		return containsBlockerFinding(answer)
	}
	return regexp.MustCompile(`(?s)"findings"\s*:\s*\[.*"severity"\s*:\s*"blocker"`).MatchString(text)
}

func extractStructuredOutput(event *document.Value) (*document.Value, error) {
	if subtype := event.Get("subtype").Str(); !event.Get("is_error").IsFalse() || strings.HasPrefix(subtype, "error") {
		reasons := sliceutil.Map(event.Get("errors").List(), (*document.Value).Str)
		reason := cmp.Or(strings.Join(reasons, "; "), event.Get("result").Str(), subtype, "no reason given")
		return nil, errors.New("the run ended in an error: " + reason)
	}
	denied := sliceutil.Map(event.Get("permission_denials").List(), func(denial *document.Value) string {
		return check.Quote(denial.Get("tool_name").Str())
	})
	if slices.Sort(denied); len(denied) > 0 {
		return nil, errors.New("the model was denied " + check.FormatList(slices.Compact(denied), "and") +
			`, so the review may be incomplete; allow the tools that it needs, or disable all with --tools ""`)
	}
	answer := event.Get("structured_output")
	if !answer.Is(document.Object) {
		return nil, errors.New("the result has no structured output: " +
			"the model answered in plain text, or --json-schema was empty")
	}
	return answer, nil
}
