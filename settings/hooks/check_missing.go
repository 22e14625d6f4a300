package hooks

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/suggest"
	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
)

// generatedDirs are created by an install or a build, whether or not git ignores them.
var generatedDirs = []string{"node_modules", "vendor", "dist", "build", "out", "target", ".venv", "venv", ".git"}

func reportMissingScripts(inv *hookInvocation, report check.Report) {
	for _, script := range inv.scripts {
		finding := check.Finding{At: inv.mapRangeToSourceSpan(script.word.Range)}
		switch name, consequence := script.word.Value, inv.describeMissingScript(script); {
		case script.isGuarded:
			continue
		case isHomePath(name) && inv.isSharedWithOtherUsers():
			finding.Severity, finding.Help = check.Warning, projectDirHelp
			finding.Message = check.Quote(name) + " is in one user's home directory, so for other users " + consequence
		case script.isRelative && script.path == "" && inv.isPluginFile(name):
			finding.Severity, finding.Help = check.Warning, `start the path with "${CLAUDE_PLUGIN_ROOT}"`
			finding.Message = check.Quote(name) + " is relative to the project, not the plugin, so " + consequence
		case path.IsAbs(name):
			continue
		case inv.isPathProvablyMissing(script.path):
			finding.Message = inv.quotePath(script.path) + " does not exist, so " + consequence
			finding.Help = inv.suggestScriptPath(script.path)
		case script.interpreter == "" && inv.isInRepoOrHomeDir(script.path) && inv.Repo.IsDir(script.path):
			finding.Message = inv.quotePath(script.path) + " is a directory, so " + inv.describeStartFailureEffect()
			finding.Help = "add the name of the script to the path"
		default:
			continue
		}
		report(finding)
	}
	reportScriptsWithoutDirectory(inv, report)
}

func isHomePath(name string) bool {
	return strings.HasPrefix(name, "/Users/") || strings.HasPrefix(name, "/home/")
}

// isSharedWithOtherUsers reports whether the hook also runs on other people's machines.
func (h *Hook) isSharedWithOtherUsers() bool {
	return h.Scope != claude.User && h.Scope != claude.Local && h.Scope != claude.Managed
}

func (inv *hookInvocation) isPluginFile(name string) bool {
	root := inv.set.PluginRoot
	return inv.set.Owner == "plugin" && root != "" && inv.Repo.IsFile(path.Join(root, name))
}

// reportScriptsWithoutDirectory reports scripts that are named without a directory. It warns if the project has such a
// file.
func reportScriptsWithoutDirectory(inv *hookInvocation, report check.Report) {
	commands := inv.line.listShellCommands()
	for _, command := range commands[:min(len(commands), maxScripts)] {
		words := stripWrapperCommands(command.Words)
		if len(words) == 0 || !isScriptNameWithoutDirectory(words[0]) ||
			inv.maySetVariable(inv.line, "PATH") || inv.line.hasFileTest() {
			continue
		}
		name, dir, severity := words[0].Value, inv.set.ProjectDir, check.Info
		existsIn := func(subdir string) bool { return inv.Repo.IsFile(path.Join(dir, subdir, name)) }
		if dir != "" && (existsIn(".") || existsIn(".claude/hooks")) {
			severity = check.Warning
		}
		message := check.Quote(name) + " has no slash and is looked up only in PATH"
		problem := check.NewProblem(inv.mapRangeToSourceSpan(words[0].Range), message, projectDirHelp)
		report(problem.ToFinding("unless it is installed " + inv.describeStartFailureEffect()).WithSeverity(severity))
	}
}

func isScriptNameWithoutDirectory(word shell.Word) bool {
	return word.Literal && !strings.ContainsAny(word.Value, `/\ `) &&
		slices.Contains(scriptExtensions, path.Ext(word.Value))
}

// isPathProvablyMissing reports whether filePath is provably missing: it is not ignored, generated or in a submodule.
func (s *Inventory) isPathProvablyMissing(filePath string) bool {
	return filePath != "" && s.isInRepoOrHomeDir(filePath) && !s.Repo.Exists(filePath) &&
		!s.Repo.Git.IsTracked(filePath) && !s.Repo.Git.IsIgnored(filePath) &&
		!slices.ContainsFunc(vfs.ListPathsBetween(s.Repo.Root, path.Dir(filePath)), s.mayBePopulatedLater)
}

// mayBePopulatedLater reports whether dir is a generated directory, a broken symlink or a submodule.
func (s *Inventory) mayBePopulatedLater(dir string) bool {
	if dir == s.Repo.Root {
		return false
	}
	_, err := s.Repo.RealPath(dir)
	if err != nil && s.Repo.Exists(dir) || slices.Contains(generatedDirs, path.Base(dir)) {
		return true
	}
	submodules, err := s.Repo.Read(s.Repo.Abs(".gitmodules"))
	return err == nil && slices.Contains(strings.Fields(submodules.Text), vfs.Rel(s.Repo.Root, dir))
}

// suggestScriptPath returns help for missingPath.
func (s *Inventory) suggestScriptPath(missingPath string) string {
	s.indexOnce.Do(func() {
		s.pathByBaseName = map[string]string{}
		for _, relative := range slices.Backward(s.Repo.Paths) {
			s.pathByBaseName[strings.ToLower(path.Base(relative))] = relative
		}
	})
	if other := s.pathByBaseName[strings.ToLower(path.Base(missingPath))]; other != "" {
		return suggest.DidYouMean(other)
	}
	return "add the script, or remove the command that runs it"
}
