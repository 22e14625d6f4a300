package precommit

import (
	"path"
	"slices"

	"ccfg/core/source"
	"ccfg/core/vfs"
)

// hookManager is a tool that owns git's hook and would overwrite direct edits. A plain script is a trivial manager.
type hookManager struct {
	configPath string
	// isActive means that git's hook belongs to the tool.
	isActive bool
	// blockers are the reasons, each with its fix, why git will not run an entry of configPath.
	blockers, notes []string
	// extraPath lists the directories that the tool adds to the PATH.
	extraPath []string
	findEntry func(*source.File) entryStatus
	// addEntry returns the config with ccfg added. If it returns false, the user must add manualLines.
	addEntry    func(*source.File) (string, bool)
	manualLines string
	// script is the file that the added entry runs, if needsScript.
	script      string
	needsScript bool
}

// entryStatus is the result of searching a config for a command that lints every commit and blocks it on failure.
type entryStatus struct {
	// program is the command's executable, or "" if there is no such command.
	program string
	// blocker explains why the entry named ccfg is not such a command, and how to fix it.
	blocker string
}

// detectManagers returns the hook managers that the checkout configures.
func (h *Hooks) detectManagers() []*hookManager {
	hookText := h.readFileOrEmpty(h.hookPath())
	found := []*hookManager{h.detectHusky(hookText), h.detectPreCommitFramework(hookText), h.detectLefthook(hookText)}
	return slices.DeleteFunc(found, func(m *hookManager) bool { return m == nil })
}

// selectHookManager returns the manager that git calls, or else a configured one. It returns nil if none applies.
func (h *Hooks) selectHookManager() *hookManager {
	found := h.detectManagers()
	for _, m := range found {
		if m.isActive {
			m.blockers = append(m.blockers, h.listExecuteBitProblems(h.hookPath())...)
			return m
		}
	}
	if len(found) == 0 || h.scope != "" && path.Base(h.dir) != "_" || h.hookRunsCcfg() {
		return nil
	}
	return found[0]
}

func formatNotInstalledMessage(tool, installCommand string) string {
	return tool + " is configured, but not installed in this checkout: run `" + installCommand + "`"
}

// findFirstExistingFile returns the first of the names, relative to the root, that is a file.
func (h *Hooks) findFirstExistingFile(names ...string) string {
	for _, name := range names {
		if name = vfs.Abs(h.root, name); h.tree.IsFile(name) {
			return name
		}
	}
	return ""
}

// readFileOrEmpty returns "" for a file that cannot be read.
func (h *Hooks) readFileOrEmpty(name string) string {
	if file, err := h.tree.Read(name); err == nil {
		return file.Text
	}
	return ""
}
