package jsonschema

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func parseSchema(text string) *Schema {
	return Parse(source.NewFile("/schema.json", []byte(text)).FullSpan())
}

// wrapProperty wraps the schema of one property.
func wrapProperty(schema string) string { return `{"type":"object","properties":{"a":` + schema + `}}` }

func formatFindings(findings []check.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%d:%d %s | %s", f.At.Line(), f.At.Column(), f.Message, f.Help))
	}
	return strings.Join(lines, "\n")
}

// assertPosition expects one finding at the "line:column" want, or none if want is "". It records the message.
func assertPosition(t *testing.T, messages *golden.Messages, text string, findings []check.Finding, want string) {
	t.Helper()
	var positions []string
	for _, f := range findings {
		positions = append(positions, fmt.Sprintf("%d:%d", f.At.Line(), f.At.Column()))
		messages.Add(fmt.Sprintf("%.200q", text), f.Message+" | "+f.Help)
	}
	if got := strings.Join(positions, " "); got != want {
		t.Errorf("%.200s: got %q, want %q", text, got, want)
	}
}

func TestRecordedVerdicts(t *testing.T) {
	data, err := os.ReadFile("testdata/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		verdict, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verdict == "#" {
			continue
		}
		if rejections := parseSchema(text).Rejections; (len(rejections) == 0) != (verdict == "accepts") {
			t.Errorf("Claude Code %s %s\n%s", verdict, text, formatFindings(rejections))
		}
	}
}

func TestEachErrorIsRejectedOnce(t *testing.T) {
	messages := golden.NewMessages(t)
	for text, want := range map[string]string{
		"\n":                               "1:1",
		"[]":                               "1:1",
		"{\r\n \"type\": \"object\",\r\n}": "2:18",
		`{"requird":["a"],"additionalProperties":false}`: "1:2",
		`{"name":"review","strict":true,"schema":{}}`:    "1:2",
		`{"findings":[],"id":7}`:                         "1:2",
		wrapProperty(`{"type":"string","x-note":1}`):     "1:53",
		wrapProperty(`{"type":"int","enum":[1]}`):        "1:44",
		wrapProperty(`{"type":["string",null]}`):         "1:54",
		wrapProperty(`"string"`):                         "1:36",
		wrapProperty(`{"required":true}`):                "1:48",
		wrapProperty(`{"enum":[]}`):                      "1:44",
		wrapProperty(`{"enum":["é","\u00e9"]}`):          "1:49",
		wrapProperty(`{"$ref":"finding.json"}`):          "1:44",
		wrapProperty(`{"$ref":"#/$defs/b"}`):             "1:44",
		wrapProperty(`{"then":{},"else":{}}`):            "1:37",
	} {
		s := parseSchema(text)
		found := s.Rejections
		if s.Root != nil {
			s.ReportContradictions(func(f check.Finding) { found = append(found, f) })
		}
		assertPosition(t, messages, text, found, want)
	}
}

func TestFixes(t *testing.T) {
	const newer = `"$schema": "https://json-schema.org/draft/2020-12/schema"`
	for text, want := range map[string]string{
		source.BOM + "{}": "{}",
		"{\r\n  " + newer + ",\r\n  \"type\": \"object\"\r\n}": "{\r\n  \"type\": \"object\"\r\n}",
		`{"type": "object", ` + newer + ` }`:                   `{"type": "object" }`,
		`{` + newer + `}`:                                      `{}`,
		wrapProperty(`{"type": "array", "example": [1]}`):      wrapProperty(`{"type": "array", "examples": [[1]]}`),
		wrapProperty(`{"description": "x", "example": 1}`):     wrapProperty(`{"description": "x", "examples": [1]}`),
		// These have no safe fix.
		`{` + newer + `, "prefixItems": []}`:                            "",
		wrapProperty(`{"type": "array", "example": 1, "examples": []}`): "",
	} {
		got := ""
		for _, rejection := range parseSchema(text).Rejections {
			for _, edit := range slices.Backward(cmp.Or(rejection.Fix, &check.Fix{}).Edits) {
				got = cmp.Or(got, text)
				got = got[:edit.At.Start] + edit.Text + got[edit.At.End:]
			}
		}
		if got != want || got != "" && len(parseSchema(got).Rejections) > 0 {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func listReporters(s *Schema) []func(check.Report) {
	return []func(check.Report){
		s.ReportContradictions, s.ReportUndeclaredRequiredFields, s.ReportSeverityWithoutEnum,
		s.ReportOtherEnumWithoutDetail,
		s.ReportNoNullableFields,
	}
}

func TestFindingsInAcceptedSchemas(t *testing.T) {
	messages := golden.NewMessages(t)
	const four = `{"required":["a","b","c","d"],` +
		`"properties":{"a":{"type":"string"},"b":{"type":"string"},"c":{"type":"string"},"d":`
	for text, want := range map[string]string{
		`{"type":"array"}`: "1:9",
		`{"$ref":"#/$defs/a","$defs":{"a":{"type":"string"}}}`:                        "1:42",
		`{"required":["file"],"properties":{"File":{}},"additionalProperties":false}`: "1:14",
		wrapProperty(`{"items":{"required":["b"],"additionalProperties":false}}`):     "1:58",
		wrapProperty(`{"minimum":5,"maximum":1}`):                                     "1:47",
		wrapProperty(`{"type":"integer","enum":["1"]}`):                               "1:61",
		`{"required":["b"],"properties":{}}`:                                          "1:14",
		`{"properties":{"severity":{"type":"string"}}}`:                               "1:16",
		`{"properties":{"findings":{"items":{}}}}`:                                    "1:16",
		wrapProperty(`{"enum":["b","other"]}`):                                        "1:32",
		four + `{"type":"string"}}}`:                                                  "1:1",
		// Near misses.
		`{"type":["object","null"]}`: "",
		`{"required":["ab"],"patternProperties":{"^a":{}},"additionalProperties":false}`:   "",
		`{"anyOf":[{"required":["b"],"additionalProperties":false},{"type":"object"}]}`:    "",
		`{"properties":{"severity":{"$ref":"#/$defs/s"}},"$defs":{"s":{"enum":["high"]}}}`: "",
		`{"properties":{"a":{"enum":["other"]},"a_detail":{}}}`:                            "",
		four + `{"type":"string","nullable":true}}}`:                                       "",
		four + `{"anyOf":[{"type":"string"},{"type":"null"}]}}}`:                           "",
	} {
		var found []check.Finding
		for _, search := range listReporters(parseSchema(text)) {
			search(func(f check.Finding) { found = append(found, f) })
		}
		assertPosition(t, messages, text, found, want)
	}
}

func TestLongPatternIsUncheckedNotRejected(t *testing.T) {
	s := parseSchema(`{"required":["a"],"additionalProperties":false,"patternProperties":{"` +
		strings.Repeat("a|", 9000) + `a":{}}}`)
	found := slices.Concat(s.Rejections, s.Unchecked)
	s.ReportContradictions(func(f check.Finding) { found = append(found, f) })
	assertPosition(t, golden.NewMessages(t), "long pattern", found, "1:69")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"$id":"a","properties":{"a":{"$ref":"#/$defs/b"},"severity":{"anyOf":[{"$ref":"#"}]}},` +
		`"$defs":{"b":{"items":[true],"enum":[1]}}}`)
	f.Add(`{"patternProperties":{"^a":false},"required":["a"],"additionalProperties":false,` +
		`"dependencies":{"a":["b"]},"if":{},"then":{"not":{"$ref":"#"}}}`)
	f.Fuzz(func(_ *testing.T, text string) {
		s := parseSchema(text)
		formatFindings(s.Rejections)
		if s.Root != nil {
			_ = s.Validate(s.Root)
			for _, search := range listReporters(s) {
				search(func(f check.Finding) { _ = f.At.Text() })
			}
		}
	})
}
