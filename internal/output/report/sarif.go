package report

import (
	"net/url"
	"strconv"
	"strings"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

type jsonObject = map[string]any

// WriteSARIF prints findings as SARIF 2.1.0, with paths relative to root.
func WriteSARIF(
	out *terminal.Printer, findings []check.Finding, root, toolVersion string, showAll bool, notices ...lint.Notice,
) error {
	rules, ruleIndex := []jsonObject{}, map[string]int{}
	for i, c := range lint.Checks() {
		ruleIndex[c.ID] = i
		doc := escapeBraces(c.Doc)
		rules = append(rules, jsonObject{
			"id":                   c.ID,
			"shortDescription":     jsonObject{"text": escapeBraces(c.Summary)},
			"fullDescription":      jsonObject{"text": doc},
			"help":                 jsonObject{"text": doc, "markdown": escapeBraces(FormatCheckPage(c))},
			"defaultConfiguration": jsonObject{"level": formatSARIFLevel(c.Severity)},
		})
	}
	findings = FilterVisible(findings, showAll)
	redactor, repeats := newPreloadedRedactor(findings), map[[2]string]int{}
	return out.PrintJSONWithStreamedList(jsonObject{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []jsonObject{{
			"tool":        jsonObject{"driver": jsonObject{"name": "ccfg", "version": toolVersion, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []jsonObject{newSARIFInvocation(notices, root)},
			"results":     terminal.StreamedList{},
		}},
	}, len(findings), func(i int) any {
		result := newSARIFResult(SanitizeFinding(findings[i], redactor), root)
		key := [2]string{findings[i].At.Path(), lint.Fingerprint(findings[i], redactor)}
		repeats[key]++
		result.RuleIndex, result.Fingerprints.V1 = ruleIndex[result.RuleID], key[1]+":"+strconv.Itoa(repeats[key])
		result.Fingerprints.LineHash = result.Fingerprints.V1
		return result
	})
}

func newSARIFInvocation(notices []lint.Notice, root string) jsonObject {
	notifications := make([]jsonObject, len(notices))
	for i, notice := range notices {
		notifications[i] = jsonObject{
			"descriptor": jsonObject{"id": notice.ID}, "level": "note",
			"message": newSARIFMessage(secret.Redact(notice.Message)),
		}
		if !notice.At.IsZero() {
			notifications[i]["locations"] = []sarifLocation{newSARIFLocation(notice.At, root)}
		}
	}
	return jsonObject{"executionSuccessful": true, "toolExecutionNotifications": notifications}
}

type sarifResult struct {
	RuleID       string          `json:"ruleId"`
	RuleIndex    int             `json:"ruleIndex"`
	Level        string          `json:"level"`
	Message      *sarifMessage   `json:"message"`
	Locations    []sarifLocation `json:"locations"`
	Related      []sarifLocation `json:"relatedLocations,omitempty"`
	Fingerprints struct {
		V1 string `json:"ccfg/v1"`
		// LineHash is the only key that GitHub reads. Without it, the upload hashes the line with its secrets.
		LineHash string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifMessage `json:"message,omitempty"`
}

type sarifArtifact struct {
	URI  string `json:"uri"`
	Base string `json:"uriBaseId"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func newSARIFResult(finding check.Finding, root string) sarifResult {
	result := sarifResult{
		RuleID: finding.Check, Level: formatSARIFLevel(finding.Severity),
		Message:   newSARIFMessage(formatMessageWithHelp(finding)),
		Locations: []sarifLocation{newSARIFLocation(finding.At, root)},
	}
	for i, note := range finding.Notes {
		related := newSARIFLocation(note.At, root)
		related.ID, related.Message = i+1, newSARIFMessage(note.Message)
		result.Related = append(result.Related, related)
	}
	return result
}

// newSARIFMessage escapes brackets, which SARIF interprets as links, and braces, which it interprets as placeholders.
func newSARIFMessage(text string) *sarifMessage {
	for _, delimiter := range []string{`\`, "[", "]"} {
		text = strings.ReplaceAll(text, delimiter, `\`+delimiter)
	}
	return &sarifMessage{escapeBraces(text)}
}

func escapeBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}

func newSARIFLocation(at source.Span, root string) (location sarifLocation) {
	position := newJSONRange(root, at)
	location.Physical.Artifact = sarifArtifact{(&url.URL{Path: position.File}).String(), "%SRCROOT%"}
	location.Physical.Region = sarifRegion{position.Line, position.Column, position.EndLine, position.EndColumn}
	return location
}

func formatSARIFLevel(severity check.Severity) string {
	if severity == check.Info {
		return "note"
	}
	return severity.String()
}
