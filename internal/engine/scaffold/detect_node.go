package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/sliceutil"
)

type nodeManager struct{ name, lockFile string }

// nodeManagers lists Node's package managers, each with a file that identifies it.
var nodeManagers = []nodeManager{
	{"pnpm", "pnpm-lock.yaml"}, {"bun", "bun.lock"}, {"bun", "bun.lockb"}, {"yarn", "yarn.lock"},
	{"npm", "package-lock.json"}, {"npm", "npm-shrinkwrap.json"}, {"pnpm", "pnpm-workspace.yaml"},
}

func detectNodeStack(f projectDir) (s stack, err error) {
	file, err := f.readFile("package.json")
	if err != nil {
		return s, fmt.Errorf("package.json %w", err)
	}
	manifest, syntaxErr := document.ParseJSON(file.FullSpan())
	if syntaxErr != nil {
		line := syntaxErr.At.Line()
		return s, fmt.Errorf("package.json is invalid, so nothing was written: line %d: %w", line, syntaxErr)
	}
	manager, isDetected := detectNodePackageManager(f, manifest)
	s.commands = listConventionalCommands(func(name string) bool { return hasScript(manifest, name) },
		func(name string) string {
			if name == "test" && manager != "bun" { // "bun test" is bun's own runner
				return manager + " test"
			}
			return manager + " run " + name
		})
	if isDetected {
		s.commands = append(s.commands, command{install, manager + " install"})
	}
	packages := listWorkspaceGlobs(f, manifest)
	for _, kind := range []commandKind{build, test} {
		script := conventionalNames[kind][0]
		line := formatWorkspaceCommand(manager, script)
		if s.findCommand(kind) == "" && line != "" && anyPackageHasScript(f, packages, script) {
			s.commands = append(s.commands, command{kind, line})
		}
	}
	if manager == "bun" && s.findCommand(test) == "" && matchesAnyFile(f.Repo, path.Join(f.dir, "**/*.test.[jt]s")) {
		s.commands = append(s.commands, command{test, "bun test"})
	}
	s.rules = buildNodeRules(s, manager, packages)
	return s, nil
}

func hasScript(manifest *document.Value, name string) bool {
	script := manifest.Get("scripts", name).Str()
	return script != "" && !strings.Contains(script, "no test specified")
}

// formatWorkspaceCommand returns the command that runs script in every package that has it.
// It returns "" for Yarn, whose syntax depends on its version, and for bun, which needs a wildcard.
func formatWorkspaceCommand(manager, script string) string {
	switch manager {
	case "pnpm":
		return "pnpm -r run " + script
	case "npm":
		return "npm run " + script + " --workspaces --if-present"
	}
	return ""
}

// anyPackageHasScript looks for a script in the first few packages of a workspace.
func anyPackageHasScript(f projectDir, packages []string, script string) bool {
	if len(packages) == 0 {
		return false
	}
	members, remainingCount := compileGlobs(packages...), 20
	for _, relative := range f.PathsUnder(f.Abs(f.dir)) {
		if !strings.HasSuffix(relative, "/package.json") ||
			members.FindMatchingPattern(strings.TrimPrefix(relative, f.dir+"/")) == nil {
			continue
		}
		if file, err := f.Read(f.Abs(relative)); err == nil {
			if manifest, _ := document.ParseJSON(file.FullSpan()); hasScript(manifest, script) {
				return true
			}
		}
		if remainingCount--; remainingCount == 0 {
			break
		}
	}
	return false
}

// detectNodePackageManager returns the package manager, or "npm" and false if nothing identifies one.
func detectNodePackageManager(f projectDir, manifest *document.Value) (name string, isDetected bool) {
	declared, _, _ := strings.Cut(manifest.Get("packageManager").Str(), "@")
	if slices.ContainsFunc(nodeManagers, func(m nodeManager) bool { return m.name == declared }) {
		return declared, true
	}
	for _, manager := range nodeManagers {
		if f.hasFile(manager.lockFile) {
			return manager.name, true
		}
	}
	return "npm", false
}

// listWorkspaceGlobs returns globs for the directories of the workspace's packages.
func listWorkspaceGlobs(f projectDir, manifest *document.Value) []string {
	items := slices.Concat(manifest.Get("workspaces").List(), manifest.Get("workspaces", "packages").List())
	if file, err := f.readFile("pnpm-workspace.yaml"); err == nil {
		workspace, _ := document.ParseYAML(file.FullSpan()) // an invalid file lists no packages
		items = workspace.Get("packages").List()
	}
	return buildWorkspaceMemberGlobs(sliceutil.Map(items, (*document.Value).Str))
}

func buildNodeRules(s stack, manager string, packages []string) []ruleTemplate {
	inPackage := "npm run SCRIPT --workspace PACKAGE"
	switch manager {
	case "pnpm":
		inPackage = "pnpm --filter PACKAGE run SCRIPT"
	case "bun":
		inPackage = "bun run --filter PACKAGE SCRIPT"
	case "yarn":
		inPackage = "yarn workspace PACKAGE run SCRIPT"
	}
	const sentence = "This is a workspace. Run one package's script with %s, by the name in its package.json."
	sources := []string{"**/*.ts", "**/*.tsx", "**/*.js", "**/*.jsx", "**/*.[cm][jt]s", "**/*.vue", "**/*.svelte"}
	tests := []string{
		"**/*.test.[jt]s", "**/*.test.[jt]sx", "**/*.test.[cm][jt]s", "**/*.spec.[jt]s", "**/*.spec.[jt]sx",
		"**/__tests__/**/*.[jt]s", "test/**/*.[jt]s",
	}
	return []ruleTemplate{
		{"node", sources, listLintGuidelines(s)},
		{"node-tests", tests, listTestGuidelines(s)},
		{"node-workspace", packages, []guideline{{sentence, inPackage}}},
	}
}
