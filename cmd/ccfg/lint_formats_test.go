package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
)

type sarifLog struct {
	Runs []struct {
		Results []struct {
			RuleID              string
			Message             struct{ Text string }
			PartialFingerprints map[string]string
		}
	}
}

func (s cliRunner) runSARIF() (log sarifLog) {
	s.t.Helper()
	assertNoError(s.t, json.Unmarshal([]byte(s.run("lint", "--format=sarif").stdout), &log))
	return log
}

func TestSARIFFingerprintsAreIndependentOfSecrets(t *testing.T) {
	listFingerprints := func(password string) (fingerprints []string) {
		url := "postgres://admin:" + password + "@db.acme.io/main"
		ccfg := newExampleRunner(t, check.NewExample(settingsPath, `{"permissions": {"deny": ["Bash(psql `+url+`"]}}`))
		for _, result := range ccfg.runSARIF().Runs[0].Results {
			if result.PartialFingerprints["primaryLocationLineHash"] == "" {
				t.Errorf("%s has no primaryLocationLineHash", result.RuleID)
			}
			fingerprints = append(fingerprints, fmt.Sprint(result.RuleID, result.PartialFingerprints))
		}
		return fingerprints
	}
	first, second := listFingerprints("Heron4411x"), listFingerprints("Stork90210y")
	if len(first) != 2 || !slices.Equal(first, second) {
		t.Errorf("got %q and %q, want the same two fingerprints", first, second)
	}
}

func TestSARIFEscapesBraces(t *testing.T) {
	example := check.NewExample(".claude/settings.json", `{"permissions": {"deny": ["Bash(echo {0}"]}}`)
	result := newExampleRunner(t, example).runSARIF().Runs[0].Results[0]
	if !strings.Contains(result.Message.Text, "echo {{0}}") {
		t.Errorf("got %q, want doubled braces", result.Message.Text)
	}
}

func TestEveryAnnotationMessageNamesItsFile(t *testing.T) {
	var example check.Example
	for i := range 12 {
		example = append(example, check.NewExample(fmt.Sprintf("d%d/CLAUDE.md", i), "@./missing.md\n")...)
	}
	output := newExampleRunner(t, example).run("lint", "--format=github").stdout
	for _, file := range example {
		if want := " " + file.Path + ":1:1 [broken-import]\n"; !strings.Contains(output, want) {
			t.Errorf("no message ends with %q:\n%s", want, output)
		}
	}
}
