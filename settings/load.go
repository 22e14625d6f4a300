package settings

import (
	"path"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

// Load reads the settings of a launch.
func Load(launch *claude.Launch) *Layers {
	l := &Layers{launch: launch}
	for _, file := range readFiles(launch, listSettingsFileLocations(launch)) {
		if file.IsDropped() {
			l.recordDroppedFile(file)
			continue
		}
		l.Files = append(l.Files, file)
		l.ignoreUntrustedPermissionGrants(file)
	}
	var rules []*permissions.Rule
	for _, file := range l.Files {
		rules = append(rules, l.selectEffectiveRules(file)...)
		l.Hooks = append(l.Hooks, l.selectEffectiveHooks(file)...)
	}
	l.Permissions = permissions.NewPolicy(launch, rules)
	mode, _ := l.InitialPermissionMode()
	l.Permissions.Mode, l.Permissions.WorkingDirs = permissions.Mode(mode), l.AdditionalDirs()
	l.recordSkippedAncestorFiles()
	return l
}

// recordSkippedFileOrEntry records that file, or its entry entryName if that is not "", has no effect.
func (l *Layers) recordSkippedFileOrEntry(file *File, entryName, reason string, cause source.Span, isProblem bool) {
	l.Skipped = append(l.Skipped, claude.Skipped{
		Kind: "settings", Path: file.Source.Path, Name: entryName, Reason: reason, Cause: cause, IsProblem: isProblem,
	})
}

func (l *Layers) recordDroppedFile(file *File) {
	l.Dropped = append(l.Dropped, file)
	problem := file.Problems[0]
	reason := "ignored" + formatDroppedEntriesSuffix(file) + ": " + problem.Message
	if file.Scope == claude.Managed {
		l.Stopped, reason = file, "Claude Code refuses to start: "+problem.Message
	}
	l.recordSkippedFileOrEntry(file, "", reason, problem.At, true)
}

func formatDroppedEntriesSuffix(file *File) string {
	if entries := file.DescribeDroppedRulesAndHooks(); entries != "" {
		return " (including " + entries + ")"
	}
	return ""
}

// ignoreUntrustedPermissionGrants ignores the grants of a repository's file until the user trusts the directory.
func (l *Layers) ignoreUntrustedPermissionGrants(file *File) {
	for _, field := range FileSchema().Lookup("permissions").Fields {
		grants := file.lookupEffectiveValue("permissions", field.Name)
		if field.Traits&requiresTrust != 0 && len(grants.List()) > 0 && l.isUntrusted(file) {
			file.ignored[grants] = true
			l.recordSkippedFileOrEntry(file, "permissions."+field.Name, "ignored in an untrusted directory",
				source.Span{}, false)
		}
	}
}

func (l *Layers) isUntrusted(file *File) bool {
	if !file.isInRepo() || l.launch.IsTrusted() {
		return false
	}
	root := l.launch.GitRoot
	if !vfs.IsWithin(root, file.Source.Path) {
		root = l.launch.MainCheckout
	}
	return file.Scope == claude.Project || root != "" && git.Open(l.launch.Files, root).IsTracked(file.Source.Path)
}

func (l *Layers) selectEffectiveRules(file *File) []*permissions.Rule {
	const key = "allowManagedPermissionRulesOnly"
	if restriction := l.Get(key); restriction.IsTrue() && file.Scope != claude.Managed && len(file.Rules) > 0 {
		entryName := check.FormatCount(len(file.Rules), "permission rule")
		l.recordSkippedFileOrEntry(file, entryName, "disabled by "+key, restriction.Span, false)
		return nil
	}
	return sliceutil.Filter(file.Rules, func(rule *permissions.Rule) bool {
		return file.lookupEffectiveValue("permissions", string(rule.Effect)) != nil
	})
}

func (l *Layers) selectEffectiveHooks(file *File) []*hooks.Hook {
	if len(file.Hooks.Hooks) == 0 {
		return nil
	}
	entryName := check.FormatCount(file.Hooks.DeclaredCount, "hook")
	if problems := file.Hooks.FatalProblems; len(problems) > 0 { // any file but a managed one was dropped already
		l.recordSkippedFileOrEntry(file, entryName, "ignored: "+problems[0].Message, problems[0].At, true)
		return nil
	}
	if key, value := l.findHookDisablingSetting(file.Scope); value != nil {
		l.recordSkippedFileOrEntry(file, entryName, "disabled by "+key, value.Span, false)
		return nil
	}
	return file.Hooks.Hooks
}

// recordSkippedAncestorFiles records the project files that a launch from a subdirectory does not load.
func (l *Layers) recordSkippedAncestorFiles() {
	for _, dir := range vfs.ListPathsBetween(l.launch.GitRoot, path.Dir(l.launch.Dir)) {
		ancestor := location{path.Join(dir, ".claude", sharedFileName), claude.Project, dir}
		if path.Dir(ancestor.path) == l.launch.ConfigDir() || !vfs.IsWithin(l.launch.BoundaryDir, dir) {
			continue
		}
		for _, file := range readFiles(l.launch, []location{ancestor}) {
			reason := "not loaded from a subdirectory" + formatDroppedEntriesSuffix(file)
			l.recordSkippedFileOrEntry(file, "", reason, source.Span{}, false)
		}
	}
}
