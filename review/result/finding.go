package result

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/secret"
)

// Severity is the severity of a review finding.
type Severity int

// The severities, lowest first.
const (
	Nit Severity = iota + 1
	Warning
	Blocker
)

var severityNames = []string{Nit: "nit", Warning: "warning", Blocker: "blocker"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText writes the severity by name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// ParseSeverity is the reverse of String.
func ParseSeverity(name string) (Severity, bool) {
	i := slices.Index(severityNames, name)
	return Severity(max(i, 0)), i > 0
}

// Finding is one finding of a review. All its text comes from the model.
type Finding struct {
	File string `json:"file"`
	// Line is the line number in the changed file, or 0 if there is none.
	Line       int      `json:"line,omitempty"`
	Severity   Severity `json:"severity"`
	Category   string   `json:"category"`
	Message    string   `json:"message"`
	Suggestion string   `json:"suggestion,omitempty"`
}

// Location returns file:line, or only the file if Line is 0.
func (f Finding) Location() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

// CountBySeverity returns how many findings have that severity.
func CountBySeverity(findings []Finding, severity Severity) (n int) {
	for _, finding := range findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

// PassesGate reports whether every finding has a lower severity than failOn.
func PassesGate(findings []Finding, failOn Severity) bool {
	return !slices.ContainsFunc(findings, func(finding Finding) bool { return finding.Severity >= failOn })
}

// decodeFindings checks the fields that a gate needs. Unless a schema has validated structuredOutput, a position is
// required.
func decodeFindings(structuredOutput *document.Value, isSchemaValidated bool) ([]Finding, error) {
	list := structuredOutput.Get("findings")
	if !list.Is(document.List) {
		return nil, errors.New(`the structured output has no list of "findings"`)
	}
	findings := make([]Finding, len(list.Items))
	for i, item := range list.Items {
		field := func(name string) string { return secret.Redact(item.Get(name).Str()) }
		severity, known := ParseSeverity(field("severity"))
		findings[i] = Finding{
			field("file"), decodeLineNumber(item), severity, field("category"), field("message"), field("suggestion"),
		}
		switch {
		case !known:
			return nil, fmt.Errorf("finding %d has the severity %s, not blocker, warning or nit", i+1,
				check.Quote(field("severity")))
		case !item.Get("message").Is(document.String):
			return nil, fmt.Errorf(`finding %d has no "message"`, i+1)
		case !isSchemaValidated && (findings[i].File == "" || findings[i].Line == 0):
			return nil, fmt.Errorf(`finding %d needs a "file", and a "line" that is a positive integer`, i+1)
		}
	}
	return findings, nil
}

func decodeLineNumber(finding *document.Value) int {
	if line, _ := finding.Get("line").Float(); line >= 1 && line <= math.MaxInt32 && line == math.Trunc(line) {
		return int(line)
	}
	return 0
}
