// Package precommit installs and uninstalls a git hook that runs "ccfg lint --staged".
// The lines that it adds are enclosed in marker comments, so that it can remove exactly those lines.
package precommit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"ccfg/core/git"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
)

// Hooks is the git hook configuration of one checkout.
type Hooks struct {
	tree *vfs.Tree
	env  map[string]string
	home string
	root string
	// commonDir is the git directory that all worktrees share.
	commonDir string
	// dir is git's hooks directory. scope is that of the core.hooksPath setting, such as "local", or "" if it is unset.
	dir, scope string
}

// FindHooks asks git for the hooks directory of the checkout at root.
func FindHooks(tree *vfs.Tree, client git.Client, root string) (*Hooks, error) {
	if root == "" {
		return nil, git.ErrNoRepository
	}
	dir, err := client.Run(root, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	commonDir, err := client.Run(root, "rev-parse", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	setting, _ := client.Run(root, "config", "--show-scope", "--get", "core.hooksPath") // fails if it is unset
	scope, hooksPath, _ := strings.Cut(setting, "\t")
	if scope != "" && hooksPath == "" {
		dir = os.DevNull // an empty value disables hooks too
	}
	return &Hooks{
		tree: tree, env: client.Env, home: client.Home, root: root,
		commonDir: vfs.Abs(root, commonDir), dir: vfs.Abs(root, dir), scope: scope,
	}, nil
}

// InstallResult describes what Install did.
type InstallResult struct {
	// File has the ccfg entry, or is the one to edit if there are ManualLines.
	File string
	// WasInstalled is true if ccfg was installed before.
	WasInstalled bool
	// PreviousHook is the new path of an existing hook, which the new hook runs if RunsPreviousHook.
	PreviousHook     string
	RunsPreviousHook bool
	// Blockers are the reasons why git will not run ccfg yet, each with its fix.
	Blockers []string
	// Notes are facts about a working hook that the user needs.
	Notes []string
	// ManualLines must be added by the user, and ManualReason is the reason that ccfg could not add them.
	ManualLines, ManualReason string
}

// Install adds ccfg to the hook manager's config, or else to git's own hook.
// A hook that is not shared uses ccfgExecutable, the path of ccfg, if ccfg is not on the PATH.
func (h *Hooks) Install(ccfgExecutable string) (InstallResult, error) {
	if h.tree.Exists(h.dir) && !h.tree.IsDir(h.dir) {
		const message = "git runs no hooks here: the hooks path is not a directory (see core.hooksPath)"
		return InstallResult{}, errors.New(message)
	}
	if m := h.selectHookManager(); m != nil {
		return h.installIntoManager(m)
	}
	return h.installScript(ccfgExecutable)
}

// installIntoManager adds ccfg to m.configPath unless an entry there runs it, then verifies the file that results.
func (h *Hooks) installIntoManager(m *hookManager) (InstallResult, error) {
	result := InstallResult{File: m.configPath, Blockers: m.blockers, Notes: m.notes}
	file, err := h.tree.Read(m.configPath)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew {
		file, err = source.NewFile(m.configPath, []byte(shebang)), nil
	}
	if err != nil {
		return result, h.wrapPathError(m.configPath, err)
	}
	entry := m.findEntry(file)
	if result.WasInstalled = entry.program != ""; !result.WasInstalled {
		if hasEditedMarkedBlock(file.Text) {
			result.Blockers = append(result.Blockers, cmp.Or(entry.blocker,
				"the lines that ccfg added were modified: run `ccfg pre-commit uninstall`, then install again"))
			return result, nil
		}
		original, _ := removeMarkedBlock(file.Text) // an ineffective block is replaced
		text, ok := m.addEntry(source.NewFile(m.configPath, []byte(original)))
		if !isNew && file.Text == shebang || strings.Contains(file.Text, keepMarker) {
			text = strings.Replace(text, endMarker, keepMarker+endMarker, 1)
		}
		switch {
		case ok && file.Encoding == source.UTF8:
			if err := h.saveManagerConfig(m, text); err != nil {
				return result, err
			}
			entry = m.findEntry(source.NewFile(m.configPath, []byte(text)))
		case entry.blocker == "":
			result.ManualLines, result.ManualReason = m.manualLines, "ccfg cannot edit its format or layout"
			return result, nil
		}
	}
	switch {
	case entry.program == "":
		result.Blockers = append(result.Blockers, cmp.Or(entry.blocker,
			"other lines or files override the ccfg entry: make `"+lintCommand+"` run first, and unconditionally"))
	case entry.program == "ccfg" && !h.isOnPath("ccfg", m.extraPath...):
		result.Blockers = append(result.Blockers, "ccfg is not on the PATH: add its directory to the PATH")
	}
	return result, nil
}

// saveManagerConfig writes text to m.configPath, after the script that the entry refers to.
func (h *Hooks) saveManagerConfig(m *hookManager, text string) error {
	if m.needsScript {
		if _, err := h.installIntoManager(h.newShellScriptHookManager(m.script, "", false)); err != nil {
			return err
		}
	}
	return h.writeFile(m.configPath, text)
}

// Uninstall removes what Install added, and returns the files that it changed or deleted.
// It also returns the files in which the user's own lines mention ccfg; it does not modify those lines.
func (h *Hooks) Uninstall() (changed, manuallyEdited []string, err error) {
	for _, name := range h.listInstallPaths() {
		file, err := h.tree.Read(name)
		if err != nil {
			continue
		}
		rest, found := removeMarkedBlock(file.Text)
		if mentionsCcfg(rest) {
			manuallyEdited = append(manuallyEdited, name)
		}
		if !found {
			continue
		}
		if err := h.restoreOrDeleteHookFile(file, name, rest); err != nil {
			return changed, manuallyEdited, err
		}
		changed = append(changed, name)
	}
	return changed, manuallyEdited, nil
}

// restoreOrDeleteHookFile writes remainingText to the file name. It deletes a hook that Install created, and restores
// the previous one.
func (h *Hooks) restoreOrDeleteHookFile(file *source.File, name, remainingText string) error {
	if err := h.checkWritable(name); err != nil {
		return err
	}
	previousHook := path.Join(path.Dir(name), "pre-commit"+previousHookSuffix)
	switch {
	case remainingText == shebang+runPreviousHook && h.tree.Exists(previousHook):
		return os.Rename(vfs.ToOS(previousHook), vfs.ToOS(name))
	case remainingText == shebang && !strings.Contains(file.Text, keepMarker), remainingText == shebang+runPreviousHook:
		err := os.Remove(vfs.ToOS(name))
		if path.Base(name) == lefthookScriptName { // os.Remove fails on a directory that has other files
			_ = os.Remove(vfs.ToOS(path.Dir(name)))
			_ = os.Remove(vfs.ToOS(path.Dir(path.Dir(name))))
		}
		return err
	}
	return h.writeFile(name, remainingText)
}

func (h *Hooks) hookPath() string { return path.Join(h.dir, "pre-commit") }

// listInstallPaths returns every file that Install may have written.
// pre-commit renames the hook that it finds to ".legacy", and lefthook to ".old".
func (h *Hooks) listInstallPaths() []string {
	paths := []string{
		h.hookPath(), h.hookPath() + ".legacy", h.hookPath() + ".old", path.Join(h.commonDir, "hooks/pre-commit"),
	}
	for _, m := range h.detectManagers() {
		paths = append(paths, m.configPath, m.script)
	}
	paths = append(paths, h.findFirstExistingFile(listLefthookConfigNames("lefthook-local")...))
	return sliceutil.Filter(sliceutil.Distinct(paths), func(name string) bool { return name != "" })
}

// checkWritable prevents a symlink in the checkout from redirecting a write to a file outside it.
func (h *Hooks) checkWritable(name string) error {
	if !h.isInWorkingTree(name) {
		return nil
	}
	_, err := changeset.NewPlan(h.tree, h.root).ResolveWritablePath(name)
	return err
}

func (h *Hooks) writeFile(name, text string) error {
	if err := h.checkWritable(name); err != nil {
		return err
	}
	if err := changeset.WriteFile(name, []byte(text), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", vfs.Rel(h.root, name), err)
	}
	h.clearCache()
	return nil
}

// clearCache makes the verification after a write read from the disk.
func (h *Hooks) clearCache() { h.tree = vfs.NewTree(h.tree.FS()) }

// isInWorkingTree reports whether the file name can be committed, and so shared.
func (h *Hooks) isInWorkingTree(name string) bool {
	return vfs.IsWithin(h.root, name) && !vfs.IsWithin(path.Join(h.root, ".git"), name)
}

func (h *Hooks) wrapPathError(name string, err error) error {
	return fmt.Errorf("%s %w", vfs.Rel(h.root, name), err)
}
