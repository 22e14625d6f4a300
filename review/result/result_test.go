package result

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
	"ccfg/review/jsonschema"
)

const (
	envelopes = "../../testdata/cases/review/envelopes/"
	example   = "../../examples/ci-review/"
)

func readTestFile(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// incomplete is the summary of output that ParseFindings rejects.
const incomplete = "incomplete"

// summarizeOutput returns the counts by severity and the gate's results. It records an error in messages under label.
func summarizeOutput(messages *golden.Messages, label, output string, schema *jsonschema.Schema) string {
	findings, err := ParseFindings(source.NewFile("/result.json", []byte(output)), schema)
	if err != nil {
		messages.Add(label, err.Error())
		return incomplete
	}
	return fmt.Sprint(CountBySeverity(findings, Blocker), CountBySeverity(findings, Warning),
		CountBySeverity(findings, Nit), PassesGate(findings, Blocker), PassesGate(findings, Warning))
}

func TestRecordedOutput(t *testing.T) {
	messages := golden.NewMessages(t)
	schema := jsonschema.Parse(source.NewFile("/schema.json",
		[]byte(readTestFile(t, example+".claude/review-schema.json"))).FullSpan())
	for name, want := range map[string]string{
		example + "results/clean.json":            "0 0 0 true true",
		example + "results/nit.json":              "0 0 1 true true",
		example + "results/warning.json":          "0 1 0 true false",
		example + "results/blocker.json":          "1 0 1 false false",
		envelopes + "findings.json":               "1 0 1 false false",
		envelopes + "findings.stream.jsonl":       "1 0 1 false false",
		envelopes + "empty-findings.json":         "0 0 0 true true",
		envelopes + "empty-findings-verbose.json": "0 0 0 true true",
		envelopes + "denied-tool.json":            incomplete,
		envelopes + "no-structured-output.json":   incomplete,
		envelopes + "not-logged-in.json":          incomplete,
		envelopes + "retries-exhausted.json":      incomplete,
	} {
		output := readTestFile(t, name)
		for _, saved := range []string{output, source.BOM + strings.ReplaceAll(output, "\n", "\r\n")} {
			if got := summarizeOutput(messages, name, saved, schema); !strings.HasPrefix(got, want) {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestTruncatedOutputIsRejected(t *testing.T) {
	for _, name := range []string{"empty-findings.json", "empty-findings-verbose.json", "findings.stream.jsonl"} {
		output := strings.TrimSpace(readTestFile(t, envelopes+name))
		for end := range len(output) {
			if _, err := ParseFindings(source.NewFile("/result.json", []byte(output[:end])), nil); err == nil {
				t.Fatalf("%s counts as a review after %d bytes", name, end)
			}
		}
	}
}

func newResultEvent(findings string) string {
	return `{"type":"result","is_error":false,"structured_output":{"findings":` + findings + "}}\n"
}

func TestUnusualOutput(t *testing.T) {
	messages := golden.NewMessages(t)
	const blocker = `[{"file":"a","line":1,"severity":"blocker","message":"m"}]`
	for output, want := range map[string]string{
		"":                                      incomplete,
		`{"findings":[]}`:                       incomplete,
		`{"type":"result"}`:                     incomplete,
		"a warning\n" + newResultEvent(blocker): "1 0 0",
		newResultEvent("[]") + newResultEvent(blocker):                    "1 0 0",
		newResultEvent("[]") + `{"type":"system"}`:                        "0 0 0",
		newResultEvent("[]") + `{"type":"user"}`:                          incomplete,
		newResultEvent("null"):                                            incomplete,
		newResultEvent(`["x"]`):                                           incomplete,
		newResultEvent(strings.Replace(blocker, "blocker", "Blocker", 1)): incomplete,
		newResultEvent(strings.Replace(blocker, "1", `"1"`, 1)):           incomplete,
	} {
		if got := summarizeOutput(messages, strconv.Quote(output), output, nil); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", output, got, want)
		}
	}
}

func TestNoOutputWithBlockerPasses(t *testing.T) {
	messages := golden.NewMessages(t)
	const blocker = `[{"file":"a","line":1,"severity":"blocker","message":"m"}]`
	const toolCall = `{"type":"assistant","message":{"content":[{"input":{"findings":` + blocker + "}}]}}\n"
	const codeBlock = "In `f() {}`:\n```json\n{\n  \"findings\": " + blocker + "\n}\n```\nUse {braces}."
	clean, blocked := newResultEvent("[]"), newResultEvent(blocker)
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(blocked), "", "  "); err != nil {
		t.Fatal(err)
	}
	addMember := func(member string) string { return "{" + member + "," + clean[1:] }
	for _, test := range []struct{ name, output, want string }{
		{"one line", blocked, "1 0 0 false"},
		{"no newline", strings.TrimSpace(blocked), "1 0 0 false"},
		{"indented", indented.String(), "1 0 0 false"},
		{"BOM", source.BOM + blocked, "1 0 0 false"},
		{"array", "[" + blocked + "," + clean + "]", "1 0 0 false"},
		{"indented array", "[\n" + clean + "," + blocked + "]\n", "1 0 0 false"},
		{"stream", readTestFile(t, envelopes+"findings.stream.jsonl"), "1 0 1 false"},
		{"two blockers", blocked + blocked, "2 0 0 false"},
		{"truncated", blocked[:len(blocked)-4] + "\n", incomplete},
		{"log prefix", "12:00 " + blocked, incomplete},
		{"fragment", `"severity": "blocker",` + "\n", incomplete},
		{"nested array", "[[" + blocked + "]]", incomplete},
		{"bare answer", `{"findings":` + blocker + "}\n", incomplete},
		{"failed run", strings.Replace(blocked, "false", "true", 1), incomplete},
		{"duplicate findings", newResultEvent(blocker + `,"findings":[]`), incomplete},
		{"duplicate type", strings.Replace(blocked, "}}\n", `},"type":"system"}`, 1), incomplete},
		{"escaped duplicate", newResultEvent(strings.Replace(blocker, "}", `,"s\u0065verity":"nit"}`, 1)), incomplete},
		{"tool call", toolCall + clean, incomplete},
		{"top-level findings", addMember(`"findings":` + blocker), incomplete},
		{"code block in result text", addMember(`"result":` + strconv.Quote(codeBlock)), incomplete},
		{"assistant text", `{"type":"assistant","message":{"content":[{"type":"text","text":` +
			strconv.Quote(codeBlock) + "}]}}\n" + clean, incomplete},
		{"result text", addMember(`"result":` + strconv.Quote(`{"findings":`+blocker+"}")), incomplete},
	} {
		for _, output := range []string{test.output + clean, clean + test.output, clean + test.output + clean} {
			if got := summarizeOutput(messages, test.name, output, nil); !strings.HasPrefix(got, test.want) {
				t.Errorf("%s: got %s, want %s, for\n%s", test.name, got, test.want, output)
			}
		}
	}
}

func TestEverySessionNeedsResult(t *testing.T) {
	messages := golden.NewMessages(t)
	const start = `{"type":"system","subtype":"init","session_id":"other"}` + "\n"
	clean := readTestFile(t, envelopes+"empty-findings-verbose.json")
	noAnswer := readTestFile(t, envelopes+"no-structured-output.json")
	for output, want := range map[string]string{
		clean + clean:                 "0 0 0 true",
		"[WARN] slow start\n" + clean: "0 0 0 true",
		start + clean:                 incomplete,
		clean + start:                 incomplete,
		clean + "Killed\n":            incomplete,
		noAnswer + clean:              incomplete,
	} {
		label := strings.ReplaceAll(strings.ReplaceAll(output, clean, "CLEAN "), noAnswer, "NO-ANSWER ")
		if got := summarizeOutput(messages, strconv.Quote(label), output, nil); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s, for\n%s", got, want, output)
		}
	}
}

func FuzzParseFindings(f *testing.F) {
	f.Add(newResultEvent(`[{"file":"a","line":1,"severity":"nit","message":"m"}]`) + `{"type":"system"}`)
	f.Fuzz(func(t *testing.T, output string) {
		if _, err := ParseFindings(source.NewFile("/result.json", []byte(output)), nil); err == nil &&
			!strings.ContainsAny(output, "{") {
			t.Error("text without an object counts as a review")
		}
	})
}
