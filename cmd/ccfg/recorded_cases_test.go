package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccfg/core/claude"
	"ccfg/internal/testing/cases"
)

// caseFixture is a recorded case whose files are on disk.
type caseFixture struct {
	*cases.Case
	cliRunner
	layout cases.Layout
}

// forEachCase runs test in parallel on a private copy of each recorded case.
func forEachCase(t *testing.T, test func(r caseFixture)) {
	runCaseSubtests(t, func(t *testing.T, c *cases.Case) { test(createCaseFixture(t, c, createTempDir(t))) })
}

// sharedFixtures maps the path of a case to its fixture in sharedTempDir.
var sharedFixtures sync.Map

// forEachSharedCase is like forEachCase, but reuses the files of earlier calls, so test must not modify them.
func forEachSharedCase(t *testing.T, test func(r caseFixture)) {
	runCaseSubtests(t, func(t *testing.T, c *cases.Case) {
		cached, found := sharedFixtures.Load(c.Path)
		if !found {
			dir, err := os.MkdirTemp(sharedTempDir, "")
			assertNoError(t, err)
			dir, err = filepath.EvalSymlinks(dir)
			assertNoError(t, err)
			cached = createCaseFixture(t, c, dir)
			sharedFixtures.Store(c.Path, cached)
		}
		r := cached.(caseFixture)
		r.Case, r.t = c, t
		test(r)
	})
}

func runCaseSubtests(t *testing.T, test func(*testing.T, *cases.Case)) {
	all, err := cases.LoadAll("../../testdata/cases")
	assertNoError(t, err)
	for _, c := range all {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// createCaseFixture writes the files of c to dir and runs its setup script.
func createCaseFixture(t *testing.T, c *cases.Case, dir string) caseFixture {
	layout := cases.NewRelocatedLayout(dir)
	assertNoError(t, c.WriteTree(layout))
	host := claude.Host{Home: dir + "/home", Managed: dir + "/managed", Env: map[string]string{"HOME": dir + "/home"}}
	for name, value := range c.Spec.Env {
		host.Env[name] = layout.Relocate(value)
	}
	if c.Spec.Setup != "" {
		setup := exec.Command("sh", "-ec", layout.Relocate(c.Spec.Setup))
		setup.Dir, setup.Env = layout.Dir+"/repo", []string{"HOME=" + host.Home, "PATH=" + os.Getenv("PATH")}
		if output, err := setup.CombinedOutput(); err != nil {
			t.Fatalf("setup: %v\n%s", err, output)
		}
	}
	return caseFixture{c, cliRunner{t, host, layout.Dir + "/" + c.Spec.Cwd}, layout}
}

func (r caseFixture) newRootRunner() cliRunner { return cliRunner{r.t, r.host, r.layout.Dir + "/repo"} }

// TestCasesMatchClaudeCode compares ccfg's output with the recorded behavior of Claude Code.
func TestCasesMatchClaudeCode(t *testing.T) {
	forEachSharedCase(t, func(r caseFixture) {
		r.compareFindings()
		if r.Spec.Args != nil || r.Spec.Prompt != nil || r.Spec.EvidenceOnly {
			return
		}
		r.compareLaunch()
		r.compareReads()
		if r.Spec.Decide {
			r.compareCalls()
		}
	})
}

func (r caseFixture) assertEqual(subject string, got, want []string) {
	r.t.Helper()
	if !slices.Equal(got, want) {
		r.t.Errorf("%s:\n got %q\nwant %q", subject, got, want)
	}
}

type explainOutput struct {
	Instructions []struct{ Path, When string }
	Skills       []struct {
		Name, When string
		User       bool `json:"user_invocable"`
		Model      bool `json:"model_invocable"`
	}
	Agents  []struct{ Name string }
	Servers []struct{ Name string } `json:"mcp_servers"`
}

func (r caseFixture) assertInstructions(subject string, got explainOutput, when string, want []string) {
	var paths, wantPaths []string
	for _, instruction := range got.Instructions {
		if instruction.When == when {
			paths = append(paths, strings.TrimPrefix(instruction.Path, r.layout.Dir+"/"))
		}
	}
	for _, name := range want {
		wantPaths = append(wantPaths, r.layout.Relocate(name))
	}
	if r.Spec.AnyOrder {
		slices.Sort(paths)
		slices.Sort(wantPaths)
	}
	r.assertEqual(subject, cases.NormalizeLoadOrder(paths), cases.NormalizeLoadOrder(wantPaths))
}

func (r caseFixture) compareLaunch() {
	var got explainOutput
	r.runJSON(&got, "explain")
	r.assertInstructions("at launch", got, "launch", r.Record.Launch)
	var userInvocable, modelInvocable, agents, servers []string
	for _, skill := range got.Skills {
		if skill.User {
			userInvocable = append(userInvocable, skill.Name)
		}
		if skill.Model {
			modelInvocable = append(modelInvocable, skill.Name)
		}
	}
	for _, agent := range got.Agents {
		agents = append(agents, agent.Name)
	}
	for _, server := range got.Servers {
		servers = append(servers, server.Name)
	}
	r.assertEqual("slash commands", sortUnique(userInvocable), parseRowNames(r.Record.Slash))
	r.assertEqual("skills", sortUnique(modelInvocable), parseRowNames(r.Record.Skills))
	r.assertEqual("agents", sortUnique(agents), parseRowNames(r.Record.Agents))
	r.assertEqual("servers", sortUnique(servers), parseRowNames(r.Record.MCP))
}

func sortUnique(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

var aliasSuffixPattern = regexp.MustCompile(` \(\S+\)$`)

func parseRowNames(rows []string) []string {
	var names []string
	for _, row := range rows {
		name, _, _ := strings.Cut(row, ": ")
		names = append(names, aliasSuffixPattern.ReplaceAllString(name, ""))
	}
	return sortUnique(names)
}

func (r caseFixture) compareReads() {
	for name, recorded := range r.Record.Read {
		list, allowed := recorded.([]any)
		if !allowed {
			continue
		}
		var want []string
		for _, item := range list {
			want = append(want, item.(string))
		}
		var got explainOutput
		r.runJSON(&got, "explain", r.layout.Dir+"/"+name)
		r.assertInstructions("on reading "+name, got, "read", want)
	}
}

var hookTracePattern = regexp.MustCompile(`pre:[\w-]+`)

func (r caseFixture) compareCalls() {
	for i, call := range r.Spec.Calls {
		recorded := r.Record.Calls[i]
		if !slices.Contains([]string{"allow", "ask", "deny"}, recorded.Decision) {
			continue
		}
		var got struct {
			Decision string
			Hooks    []map[string]any
		}
		r.runJSON(&got, "can", call.Tool, "--input", r.layout.Relocate(string(call.Input)))
		subject := call.Tool + " " + string(call.Input)
		r.assertEqual(subject, []string{got.Decision}, []string{recorded.Decision})
		isOtherEvent := func(hook map[string]any) bool { return hook["event"] != "PreToolUse" }
		hooksJSON, err := json.Marshal(slices.DeleteFunc(got.Hooks, isOtherEvent))
		assertNoError(r.t, err)
		fired := slices.DeleteFunc(recorded.Trace, func(line string) bool { return !strings.HasPrefix(line, "pre:") })
		listed := hookTracePattern.FindAllString(string(hooksJSON), -1)
		r.assertEqual("hooks of "+subject, sortUnique(listed), sortUnique(fired))
	}
}

func (r caseFixture) compareFindings() {
	checksByFile := map[string][]string{}
	for _, f := range r.newRootRunner().runLint() {
		if f.Severity != "info" {
			checksByFile["repo/"+f.File] = append(checksByFile["repo/"+f.File], f.Check)
		}
	}
	for _, name := range r.Spec.InvalidFiles {
		if checksByFile[name] == nil {
			r.t.Errorf("%s: got no error or warning, want at least one", name)
		}
	}
	for _, name := range r.Spec.ValidFiles {
		r.assertEqual("findings in the valid file "+name, checksByFile[name], nil)
	}
}
