package scaffold

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
	"ccfg/settings/hooks"
	"ccfg/templates"
)

// Each file is written atomically, so an interrupted run leaves a subset of its files, and possibly empty directories.
// The functions here recognize such a subset, so that it does not count as a name conflict.

func (p *planner) fileContentEquals(name, text string) bool {
	file, err := p.tree.Read(name)
	return err == nil && file.Text == text
}

// isUnregisteredPresetHook reports whether the file name contains script and no hook runs it.
func (p *planner) isUnregisteredPresetHook(name, script string) bool {
	return p.fileContentEquals(name, script) &&
		!slices.ContainsFunc(p.model().Settings.Hooks, func(hook *hooks.Hook) bool {
			return strings.Contains(hook.Command, "/hooks/"+path.Base(name))
		})
}

// isPartialPresetInstall reports whether dir is a directory that lacks some of preset's files below it, and has no
// others.
func (p *planner) isPartialPresetInstall(dir string, preset []templates.File) bool {
	return p.containsOnlyPresetFiles(dir, preset) && slices.ContainsFunc(preset, func(file templates.File) bool {
		name := path.Join(p.claudeDir, file.Path)
		return vfs.IsWithin(dir, name) && !p.tree.Exists(name)
	})
}

// containsOnlyPresetFiles reports whether dir is a directory whose files are all temporary files or unmodified files of
// preset.
func (p *planner) containsOnlyPresetFiles(dir string, preset []templates.File) bool {
	info, err := p.tree.Lstat(dir)
	if err != nil || !info.Mode.IsDir() {
		return false
	}
	entries, err := p.tree.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry vfs.Entry) bool {
		name := path.Join(dir, entry.Name)
		isCopy := slices.ContainsFunc(preset, func(file templates.File) bool {
			return path.Join(p.claudeDir, file.Path) == name && p.fileContentEquals(name, file.Text)
		})
		return !isCopy && !changeset.IsTempFileName(entry.Name) && !p.containsOnlyPresetFiles(name, preset)
	})
}
