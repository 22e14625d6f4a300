package main

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"

	"ccfg/internal/engine/lint"
	"ccfg/internal/testing/golden"
)

// nameSet holds names that users store or script, each prefixed with its kind. It is safe for concurrent use.
type nameSet struct {
	mutex sync.Mutex
	names map[string]bool
}

func (s *nameSet) add(prefix string, names ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range names {
		s.names[prefix+" "+name] = true
	}
}

// TestPublicNamesAreStable fails when a name in testdata/public-names.txt disappears, even with -update.
func TestPublicNamesAreStable(t *testing.T) {
	const snapshot = "testdata/public-names.txt"
	set := &nameSet{names: map[string]bool{}}
	root := newRootCommand(&app{})
	addSubcommandsForArgs(root, &app{}, nil)
	set.addCommand(root)
	set.add("check", lint.CheckIDs()...)
	set.addConfigKeys(t)
	set.addTemplateNames(t)
	t.Run("json", set.addJSONFields)

	saved, err := os.ReadFile(snapshot)
	assertNoError(t, err)
	for name := range strings.Lines(string(saved)) {
		if !set.names[strings.TrimSpace(name)] {
			t.Fatalf("users depend on this name, and it was removed: %s", name)
		}
	}
	golden.AssertFile(t, snapshot, strings.Join(slices.Sorted(maps.Keys(set.names)), "\n")+"\n")
}

var flagUsagePattern = regexp.MustCompile(`(?m)^ +((?:-\w, )?--[\w-]+)`)

func (s *nameSet) addCommand(command *cobra.Command) {
	s.add("command", command.CommandPath())
	for _, match := range flagUsagePattern.FindAllStringSubmatch(command.LocalFlags().FlagUsages(), -1) {
		s.add("flag "+command.CommandPath(), match[1])
	}
	for _, subcommand := range command.Commands() {
		s.addCommand(subcommand)
	}
}

// addConfigKeys reads the published schema, which TestConfigSchemaAgreesWithCcfg compares with the loader.
func (s *nameSet) addConfigKeys(t *testing.T) {
	data, err := os.ReadFile("../../ccfg.schema.json")
	assertNoError(t, err)
	type schema struct {
		Properties map[string]*schema
		Items      *schema
	}
	var root schema
	assertNoError(t, json.Unmarshal(data, &root))
	var visit func(prefix string, node *schema)
	visit = func(prefix string, node *schema) {
		if node.Items != nil {
			visit(prefix, node.Items)
		}
		for key, child := range node.Properties {
			s.add("config", prefix+key)
			visit(prefix+key+".", child)
		}
	}
	visit("", &root)
}

func (s *nameSet) addTemplateNames(t *testing.T) {
	placeholderOrFunction := regexp.MustCompile(`(?m)\{\{\w+\}\}|^\w+\(\)`)
	for _, name := range []string{"new/command.md", "hooks/protect-paths.sh", "instructions.md", "hook-input.sh"} {
		data, err := os.ReadFile("../../templates/" + name)
		assertNoError(t, err)
		s.add("template "+name, placeholderOrFunction.FindAllString(string(data), -1)...)
	}
}

// addJSONFields runs every reporting command on the examples, and the cheap ones on the recorded cases.
func (s *nameSet) addJSONFields(t *testing.T) {
	collect := func(ccfg cliRunner, command string, args ...string) {
		var output any
		ccfg.runJSON(&output, append(strings.Fields(command), args...)...)
		s.addKeyPaths("json "+command, "", output)
	}
	examples := newProjectRunner(t)
	collect(examples, "version")
	collect(examples, "checks")
	collect(examples, "explain", "-C", "examples/team-repo", "--print", "src/api/handler.js")
	collect(examples, "map", "-C", "examples/team-repo", "api")
	collect(examples, "review gate", "examples/ci-review/results/blocker.json")
	empty := newExampleRunner(t, nil)
	collect(empty, "init")
	collect(empty, "new rule", "go", "--paths", "*.go")
	collect(empty, "lint --diff")
	collect(empty, "lint --write-baseline")
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	collect(empty, "diff", emptyTree)
	forEachSharedCase(t, func(r caseFixture) {
		collect(r.cliRunner, "lint")
		collect(r.cliRunner, "map")
		collect(r.cliRunner, "explain", "a.js")
		collect(r.cliRunner, "can", "Bash(git push && ls)")
	})
}

func (s *nameSet) addKeyPaths(prefix, keyPath string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.addKeyPaths(prefix, keyPath+"[]", item)
		}
	case map[string]any:
		for key, member := range value {
			s.add(prefix, keyPath+"."+key)
			s.addKeyPaths(prefix, keyPath+"."+key, member)
		}
	}
}
