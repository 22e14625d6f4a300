package main

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"ccfg/core/check"
)

func loadSchema(t *testing.T, name string) *jsonschema.Resolved {
	data, err := os.ReadFile(name)
	assertNoError(t, err)
	var schema jsonschema.Schema
	assertNoError(t, json.Unmarshal(data, &schema))
	schema.Schema = "http://json-schema.org/draft-07/schema#" // SARIF declares draft-04, but is compatible.
	resolved, err := schema.Resolve(nil)
	assertNoError(t, err)
	return resolved
}

// TestSARIFConformsToSchema needs the OASIS schema, which .ci/run installs because ccfg cannot redistribute it.
func TestSARIFConformsToSchema(t *testing.T) {
	name := os.Getenv("SARIF_SCHEMA")
	if name == "" {
		t.Skip("SARIF_SCHEMA is not set")
	}
	schema := loadSchema(t, name)
	forEachSharedCase(t, func(r caseFixture) {
		var log any
		output := r.newRootRunner().run("lint", "--all", "--format", "sarif").stdout
		assertNoError(r.t, json.Unmarshal([]byte(output), &log))
		assertNoError(r.t, schema.Validate(log))
	})
}

// JSON is valid YAML, so the same text is input to both ccfg and the schema that editors use.
func TestConfigSchemaAgreesWithCcfg(t *testing.T) {
	schema := loadSchema(t, "../../ccfg.schema.json")
	for text, valid := range map[string]bool{
		`{}`: true,
		`{"version": 1, "checks": {"broken-import": "off"}, "ignore": ["a/"]}`:                true,
		`{"tools": ["T"], "launch-budget": 9, "templates": "t"}`:                              true,
		`{"overrides": [{"paths": ["a"], "checks": {}}]}`:                                     true,
		`{"expect": {"allow": [], "ask": [], "deny": ["Bash"]}}`:                              true,
		`{"suppress": [{"check": "broken-import", "file": "a", "text": "b", "reason": "c"}]}`: true,
		`{"version": 2}`:                        false,
		`{"checks": {"broken-import": "warn"}}`: false,
		`{"overrides": [{"paths": ["a"]}]}`:     false,
		`{"expect": {"block": []}}`:             false,
		`{"launch-budget": 0}`:                  false,
		`{"ignore": "a"}`:                       false,
	} {
		var value any
		assertNoError(t, json.Unmarshal([]byte(text), &value))
		got := newExampleRunner(t, check.Example{{Path: ".ccfg.yaml", Text: text}}).run("lint")
		if accepted := schema.Validate(value) == nil; accepted != valid || (got.status != exitFailure) != valid {
			t.Errorf("%s: schema accepts = %v, exit status %d: %s", text, accepted, got.status, got.stderr)
		}
	}
	stderr := newExampleRunner(t, check.Example{{Path: ".ccfg.yaml", Text: "unknown-key: 1"}}).run("lint").stderr
	listed := regexp.MustCompile(`(\S+, )+(\S+ )?or \S+`).FindString(stderr)
	isConjunction := func(word string) bool { return word == "or" }
	keys := slices.DeleteFunc(regexp.MustCompile(`[a-z-]+`).FindAllString(listed, -1), isConjunction)
	if described := slices.Sorted(maps.Keys(schema.Schema().Properties)); !slices.Equal(keys, described) {
		t.Errorf("ccfg reads %q, but the schema describes %q", keys, described)
	}
}
