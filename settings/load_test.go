package settings_test

import (
	"slices"
	"strings"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/schema"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/settings"
)

const (
	managedPath = "managed/managed-settings.json"
	statePath   = "home/.claude.json"
	userPath    = "home/" + settingsPath
	projectPath = "repo/" + settingsPath
	localPath   = "repo/.claude/settings.local.json"
)

// loadLayers launches in dir. The repository is trusted unless files has its own state file.
func loadLayers(t *testing.T, dir string, files fileTree) (layers *settings.Layers, root string) {
	files["repo/.git/HEAD"] = ""
	root = files.Write(t)
	fileSystem := vfs.FS(vfs.Disk{})
	if _, hasState := files[statePath]; !hasState {
		state := `{"projects": {"` + root + `/repo": {"hasTrustDialogAccepted": true}}}`
		fileSystem = fileTree{statePath: state}.Overlay(root)
	}
	host := claude.Host{Home: root + "/home", Managed: root + "/managed"}
	return settings.Load(claude.NewLaunch(vfs.NewTree(fileSystem), host, root+"/"+dir)), root
}

func TestLayerPrecedence(t *testing.T) {
	layers, root := loadLayers(t, "repo", fileTree{
		"managed/managed-settings.d/1.json": `{"language": "b"}`,
		"managed/managed-settings.d/2.json": `{"language": "c"}`,

		managedPath: `{"model": 3, "language": "a"}`,
		localPath:   `{"theme": 5, "env": {"A": 1}, "fallbackModel": ["x"]}`,
		projectPath: `{"model": "project", "processWrapper": "project",
			"permissions": {"defaultMode": "auto", "additionalDirectories": ["../lib"]}}`,
		userPath: `{"theme": "dark", "processWrapper": "user", "fallbackModel": ["y"],
			"permissions": {"defaultMode": "plan", "additionalDirectories": ["~"]}}`,
	})
	wantByKey := map[string]string{"language": "c", "model": "project", "theme": "dark", "processWrapper": "user"}
	for key, want := range wantByKey {
		if got := layers.Get(key).Str(); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if value, at, _ := layers.LookupEnv("A"); value != "1" || at.Path() != root+"/"+localPath {
		t.Errorf("A is %q from %s", value, at.Path())
	}
	if mode, _ := layers.InitialPermissionMode(); mode != "plan" {
		t.Errorf("StartingMode() = %q, want plan", mode)
	}
	if got := layers.AdditionalDirs(); !slices.Equal(got, []string{root + "/lib", root + "/home"}) {
		t.Errorf("AdditionalDirs() = %q", got)
	}
	if got := layers.MergeListItems("fallbackModel"); len(got) != 1 || got[0].Text != "x" {
		t.Errorf("fallbackModel has %d items", len(got))
	}
}

func TestSkippedSettings(t *testing.T) {
	const (
		members = `"permissions": {"allow": ["WebSearch"], "deny": ["WebFetch"]}, ` +
			`"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}]}]}`
		valid        = "{" + members + "}"
		enableHooks  = `{"disableAllHooks": false, ` + members + "}"
		disableHooks = `{"disableAllHooks": true}`
		managedRules = `{"allowManagedPermissionRulesOnly": true}`
	)
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		name, dir                          string
		files                              fileTree
		ruleCount, hookCount, skippedCount int
	}{
		{"nothing", "repo", fileTree{projectPath: valid}, 2, 1, 0},
		{"dropped", "repo", fileTree{projectPath: "{" + members + ",}"}, 0, 0, 1},
		{"subdirectory", "repo/api", fileTree{projectPath: valid, localPath: valid}, 2, 1, 1},
		{"home", "home", fileTree{userPath: valid}, 2, 1, 0},
		{"untrusted", "repo", fileTree{projectPath: valid, statePath: "{}"}, 1, 1, 1},
		{"managed rules only", "repo", fileTree{projectPath: valid, managedPath: managedRules}, 0, 1, 1},
		{"user disables hooks", "repo", fileTree{projectPath: enableHooks, userPath: disableHooks}, 2, 0, 1},
		{"local file enables hooks", "repo", fileTree{localPath: enableHooks, userPath: disableHooks}, 2, 1, 0},
		{"invalid managed file", "repo", fileTree{managedPath: "{"}, 0, 0, 1},
		{"directory", "repo", fileTree{projectPath + "/x": ""}, 0, 0, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			layers, _ := loadLayers(t, test.dir, test.files)
			for _, skipped := range layers.Skipped {
				messages.Add(test.name, skipped.Name+": "+skipped.Reason)
			}
			got := [...]int{len(layers.Permissions.Rules), len(layers.Hooks), len(layers.Skipped)}
			if want := [...]int{test.ruleCount, test.hookCount, test.skippedCount}; got != want {
				t.Errorf("rule, hook and skipped counts are %v, want %v", got, want)
			}
			if (layers.Stopped != nil) != (test.name == "invalid managed file") {
				t.Errorf("Stopped is %v", layers.Stopped)
			}
		})
	}
}

func TestLookupTraits(t *testing.T) {
	const effectTraits = settings.Widens | settings.Restricts | settings.RunsCommand
	for key, want := range map[string]schema.Traits{
		"model":                      0,
		"unknown.apiKeyHelper":       0,
		"statusLine.command":         settings.RunsCommand,
		"enabledPlugins.name@market": settings.Widens,
		"sandbox.enabled":            settings.Widens | settings.Restricts,
	} {
		if got := settings.LookupTraits(strings.Split(key, ".")...) & effectTraits; got != want {
			t.Errorf("LookupTraits(%s) = %b, want %b", key, got, want)
		}
	}
}
