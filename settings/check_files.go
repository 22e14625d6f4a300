package settings

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/settings/hooks"
)

// unreadFileNames lists, in lowercase, files in .claude that people use for settings and that Claude Code ignores.
var unreadFileNames = []string{
	"hooks.json", "hooks/hooks.json", "hooks/settings.json", "permissions.json", "config.json", managedFileName,
	sharedFileName, localFileName, "setting.json", "setting.local.json", "settings-local.json", "settings_local.json",
	"local.settings.json", "settings.jsonc", "settings.local.jsonc", "settings.json5", "settings.yaml", "settings.yml",
	"settings.toml", "hooks.yaml", "hooks.yml",
}

func checkNeverLoadedSettingsFiles(s *Inventory, report check.Report) {
	for _, dir := range s.claudeDirs {
		for _, sub := range []string{"", "hooks"} {
			entries, _ := s.repo.ReadDir(path.Join(dir, sub))
			for _, entry := range entries {
				name := path.Join(sub, entry.Name)
				isRead := name == sharedFileName || name == localFileName
				if !isRead && slices.Contains(unreadFileNames, strings.ToLower(name)) {
					s.checkNeverLoadedSettingsFile(dir, name, report)
				}
			}
		}
	}
}

func (s *Inventory) checkNeverLoadedSettingsFile(claudeDir, relativePath string, report check.Report) {
	file, err := s.repo.Read(path.Join(claudeDir, relativePath))
	if err != nil || !resemblesSettings(file) || s.isReadByPlugin(claudeDir, relativePath) {
		return
	}
	finding := check.Finding{
		Severity: check.Warning,
		At:       file.FileLevelSpan(),
		Message:  "Claude Code never reads " + check.Quote(".claude/"+relativePath) + ", so it has no effect",
		Help:     "move its content into .claude/settings.json",
	}
	// A script may copy or pass any of these files, so only hooks absent from the settings provably do not run.
	switch commands := listHookCommands(file); {
	case strings.EqualFold(relativePath, sharedFileName), strings.EqualFold(relativePath, localFileName):
		finding.Message = "Claude Code finds " + check.Quote(".claude/"+relativePath) +
			" only on case-insensitive file systems"
		finding.Help = "rename it to " + strings.ToLower(relativePath)
	case len(commands) > 0 && s.areCommandsInSettings(claudeDir, commands):
		finding.Severity = check.Info
	case len(commands) > 0 && path.Base(relativePath) == "hooks.json" &&
		!strings.Contains(file.Text, pluginRootVariable):
		finding.Severity = check.Error
	}
	report(finding)
}

const pluginRootVariable = "CLAUDE_PLUGIN_ROOT"

func resemblesSettings(file *source.File) bool {
	baseName := path.Base(file.Path)
	if strings.HasPrefix(strings.ToLower(baseName), "setting") && strings.Contains(path.Ext(baseName), "json") {
		return strings.Contains(file.Text, ":")
	}
	// Other programs keep files of these names in .claude too, so the content has to look like Claude Code's.
	has := func(word string) bool { return strings.Contains(file.Text, word) }
	hasRules := has("Bash(") || has("Read(") || has("permissions") && (has("allow") || has("deny"))
	hasEvent := func(event hooks.Event) bool { return has(event.Name) }
	return hasRules || has("command") && (baseName == "hooks.json" || slices.ContainsFunc(hooks.Events, hasEvent))
}

// isReadByPlugin reports whether the .claude directory claudeDir is also a plugin, or a plugin manifest refers to
// relativePath.
func (s *Inventory) isReadByPlugin(claudeDir, relativePath string) bool {
	if s.repo.Exists(path.Join(claudeDir, ".claude-plugin")) {
		return true
	}
	return slices.ContainsFunc([]string{"plugin.json", "marketplace.json"}, func(base string) bool {
		manifest, err := s.repo.Read(path.Join(claudeDir, "../.claude-plugin", base))
		has := func(text string) bool { return strings.Contains(manifest.Text, text) }
		return err == nil && (has(".claude/"+relativePath) || has(`/.claude"`) || has(`/.claude/"`))
	})
}

func listHookCommands(file *source.File) (commands []string) {
	for value := range document.ParseLenientJSON(file.FullSpan()).Walk() {
		if command := value.Get("command").Str(); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// areCommandsInSettings reports whether the settings.json in claudeDir mentions each of hookCommands, or its hooks/
// path.
func (s *Inventory) areCommandsInSettings(claudeDir string, hookCommands []string) bool {
	settingsFile, err := s.repo.Read(path.Join(claudeDir, sharedFileName))
	return err == nil && !slices.ContainsFunc(hookCommands, func(command string) bool {
		if i := strings.LastIndex(command, "hooks/"); i >= 0 {
			command = strings.TrimRight(command[i:], `"`)
		}
		return !strings.Contains(settingsFile.Text, strings.Trim(document.QuoteJSON(command), `"`))
	})
}

func checkCommittedLocalFiles(s *Inventory, report check.Report) {
	for _, file := range s.Files {
		if file.Scope == claude.Local && s.repo.Git.IsTracked(file.Source.Path) {
			report(check.Finding{
				At:      file.Source.FileLevelSpan(),
				Message: "this personal file is committed, so its approvals and overrides apply to everyone",
				Help:    "move shared settings into settings.json, then `git rm --cached` this file and ignore it",
			})
		}
	}
}
