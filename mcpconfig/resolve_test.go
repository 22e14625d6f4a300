package mcpconfig

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

func TestSkipReasons(t *testing.T) {
	_, root := openRepo(t, testFiles{
		fileName: formatServersFile(`"db": {"command": "x"}, "off": {"command": "y"},
			"denied": {"command": "z"}`),
		"api/" + fileName: formatServersFile(`"db": {"command": "near"}, "web": {"url": "https://h"}`),
		"api/" + settingsFile: `{"disabledMcpjsonServers": ["off"], "deniedMcpServers": [{"serverName": "denied"}],
			"mcpServers": {"misplaced": {}}}`,
		"kit/" + fileName: formatServersFile(`"duplicate": {"command": "near"}`),
	}, claude.Host{})
	launch := root.WithDir(root.Dir + "/api")
	resolved := Resolve(launch, settings.Load(launch))
	resolved.AddPlugin(newKitPlugin(root.Dir))
	messages := golden.NewMessages(t)
	var got []string
	for _, skipped := range resolved.Skipped {
		got = append(got, skipped.Name+" cause="+strings.TrimPrefix(skipped.Cause.Path(), root.Dir+"/"))
		messages.Add(skipped.Name, skipped.Reason)
	}
	testrepo.AssertLines(t, got,
		"web cause=api/.mcp.json",
		"db cause=api/.mcp.json",
		"off cause=api/.claude/settings.json",
		"denied cause=api/.claude/settings.json",
		"misplaced cause=",
		"plugin:kit:duplicate cause=api/.mcp.json",
	)
	if len(resolved.Active) != 1 {
		t.Errorf("got %d active servers, want 1", len(resolved.Active))
	}
}

func TestVariableVisibilityPerKey(t *testing.T) {
	files := newProjectFiles(`"a": {"type": "http", "url": "${OWN}/${IN_URL}/${OWN:-x}",
		"headers": {"A": "${IN_HEADER} ${NPM_TOKEN} ${NONE:-}"}}`)
	files[settingsFile] = `{"env": {"IN_URL": "1", "IN_HEADER": "1"}}`
	_, launch := openRepo(t, files, claude.Host{Env: map[string]string{"OWN": "", "NPM_TOKEN": "1"}})
	want := []Variable{
		{Name: "OWN", Set: true},
		{Name: "IN_URL"},
		{Name: "IN_HEADER", Set: true},
		{Name: "NPM_TOKEN"},
		{Name: "NONE", HasDefault: true},
	}
	if got := Resolve(launch, settings.Load(launch)).Active[0].Variables; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFindReferencesMatchesRegexp(t *testing.T) {
	pattern := regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)(:-([^}]*))?\}`)
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SampledFrom([]string{"${", "}", "A", "b_", "1", ":-", ":", "$", " ", "é"})
		text := strings.Join(rapid.SliceOf(tokens).Draw(t, "tokens"), "")
		var got [][]int
		for _, ref := range findVariableReferences(text) {
			got = append(got, []int{ref.start, ref.end})
		}
		if want := pattern.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	})
}

// FuzzChecks verifies that every finding for any text has a position within that text.
func FuzzChecks(f *testing.F) {
	f.Add(formatServersFile(`"a": {"command": "~/x ${A-b} $C", "args": ["%DE_F%", 1, "{{G}}"],
		"env": {"PASSWORD": "${H:-q7Lm2!v9Rk}"}}`))
	f.Add(`{"servers": {"a": {"transport": "sse", "url": "${env:A}", "oauth": {"scopes": ["a"]}, "tools": [1]},}}`)
	f.Add("- a: {command: '~/x ${A}', args: [~, $B], env: {KEY: , T: ${T}}}\n  b:\n- url: >-\n    ${C}\n")
	f.Fuzz(func(t *testing.T, text string) {
		launch := claude.NewLaunch(vfs.NewTree(vfs.Disk{}), claude.Host{}, "/no/such/directory")
		launch.BoundaryDir = launch.Dir
		s := Scan(&vfs.Repo{Tree: launch.Files, Root: launch.Dir}, launch, settings.Load(launch))
		for _, plugin := range []*Plugin{nil, {Root: launch.Dir}} {
			file := source.NewFile(launch.Dir+"/"+fileName, []byte(text))
			s.files = append(s.files, parseServerFile(file, claude.Project, plugin))
		}
		agent := source.NewFile(launch.Dir+"/a.md", []byte(text))
		if inline, _ := document.ParseYAML(agent.FullSpan()); inline != nil {
			s.AddInlineServers([]InlineServers{{Value: inline}})
		}
		for _, finding := range append(runChecks(s), s.FindSecrets()...) {
			if at := finding.At; at.IsZero() || at.Start > at.End || at.End > len(at.File.Text) {
				t.Errorf("%s has an invalid position", finding.Message)
			}
		}
	})
}
