package lint

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/internal/engine/config"
)

// Notice describes a run of lint, not the configuration. It never changes the exit status.
type Notice struct {
	ID, Message string
	// At may be zero.
	At source.Span
}

// NothingChecked is the ID of the notice that a run found no configuration.
const NothingChecked = "nothing-checked"

// CollectNotices returns the notices of one command that produced results. formatPath makes a display path.
func CollectNotices(formatPath func(string) string, results ...*Result) (notices []Notice) {
	if !slices.ContainsFunc(results, (*Result).hasClaudeConfigFiles) {
		notices = newNothingCheckedNotices(results, formatPath)
	}
	for _, r := range results {
		notices = append(notices, r.notices...)
		// Only a run with the same input as RecordBaseline can show that an entry is stale.
		isFullRun := len(r.options.ExplicitPaths) == 0 && r.options.User.Home == ""
		if len(r.baselineEntries) > 0 && isFullRun && !r.options.isSparse() {
			notices = append(notices, listStaleBaselineEntries(r.Repo, r.baselineEntries)...)
		}
	}
	return notices
}

// hasClaudeConfigFiles reports whether any selected file in the working tree is Claude Code configuration.
func (r *Result) hasClaudeConfigFiles() bool {
	if len(r.AllFindings) > 0 {
		return true
	}
	sources := slices.Concat(r.Memory().Sources, r.Skills().Sources, r.Servers().ListDedicatedServerFiles())
	names := append(sliceutil.Map(sources, func(file *source.File) string { return file.Path }), r.Review().Paths...)
	for _, file := range r.Settings().Files {
		names = append(names, file.Source.Path)
	}
	for _, rule := range r.Rules().Rules {
		names = append(names, rule.Source.Path)
	}
	explicitPaths := r.indexExplicitPaths()
	if name := r.Repo.Abs(config.Name); explicitPaths[name] || len(r.Config.Expectations) > 0 {
		names = append(names, name)
	}
	isSelected := func(name string) bool {
		return r.isPathSelectedForLint(name, explicitPaths) && r.options.Tree.Exists(name)
	}
	return slices.ContainsFunc(names, isSelected) || slices.ContainsFunc(r.listFilesInConfigDirs(), isSelected)
}

// listFilesInConfigDirs returns the files of configuration directories, which include scripts, resources and manifests.
func (m *Model) listFilesInConfigDirs() []string {
	names := slices.Collect(m.Repo.SelectPaths(func(relative string) bool {
		return strings.Contains("/"+relative, "/.claude/") || strings.Contains("/"+relative, "/.claude-plugin/")
	}))
	for _, plugin := range m.Skills().Plugins {
		names = append(names, sliceutil.Map(m.Repo.PathsUnder(plugin.Root), m.Repo.Abs)...)
	}
	return names
}

func newNothingCheckedNotices(results []*Result, formatPath func(string) string) []Notice {
	notices := []Notice{{ID: NothingChecked, Message: "Nothing was checked: found no Claude Code configuration."}}
	if slices.ContainsFunc(results, func(r *Result) bool { return r.options.isSparse() }) {
		notices[0].Message += " Files that this sparse checkout omits are not checked."
	}
	for _, r := range results {
		explicitPaths := r.indexExplicitPaths()
		for _, name := range sliceutil.Map(r.Repo.Nested, r.Repo.Abs) {
			if r.isPathSelectedForLint(name, explicitPaths) {
				quoted := check.Quote(formatPath(name))
				message := "Skipped the nested repository " + quoted + "; pass it as a PATH to check it."
				notices = append(notices, Notice{ID: "nested-repository", Message: message})
			}
		}
	}
	return notices
}
