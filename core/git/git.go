// Package git lists a repository's files, and serves its index and revisions as file systems.
// Starting git costs more than a whole lint of a small repository, so common queries read git's files directly.
package git

import (
	"path"
	"runtime"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Client is the user environment in which git is queried. The zero Client has no system or global configuration.
type Client struct {
	// Home may be "".
	Home string
	// Env is git's environment, including GIT_INDEX_FILE. If it is nil, git inherits the environment of ccfg.
	Env map[string]string
	// alternates lists further git directories in which git looks for objects.
	alternates []string
}

func (cl Client) hasUserEnvironment() bool { return cl.Home != "" || len(cl.Env) > 0 }

// Open is Client.Open without the user's configuration.
func Open(tree *vfs.Tree, root string) vfs.Git { return Client{}.Open(tree, root) }

// Open returns the git state of the checkout at root, which is "" outside git. It reads files lazily.
func (cl Client) Open(tree *vfs.Tree, root string) vfs.Git { return cl.newCheckout(tree, root) }

// checkout implements vfs.Git.
type checkout struct {
	Client
	tree              *vfs.Tree
	root              string
	hasGitDir         func() bool
	index             func() (index, error)
	config            func() *config
	globalIgnoreRules func() *ignoreRules
	ignoreRulesByDir  parallel.Memo[string, *ignoreRules]
	// committedOnly is set for a revision. Its .gitignore blobs may be missing, and tracked files do not need them.
	committedOnly bool
	// isDeleted is set for a staged commit. A file that the commit deletes never counts as ignored.
	isDeleted func(relative string) bool
}

func (cl Client) newCheckout(tree *vfs.Tree, root string) *checkout {
	c := &checkout{Client: cl, tree: tree, root: root}
	c.hasGitDir = sync.OnceValue(func() bool { return root != "" && tree.Exists(path.Join(root, ".git")) })
	c.index = sync.OnceValues(c.readIndex)
	c.config = sync.OnceValue(c.readConfig)
	c.globalIgnoreRules = sync.OnceValue(c.loadGlobalIgnoreFile)
	return c
}

func (c *checkout) IsRepository() bool { return c.hasGitDir() }

// trackedEntries returns the index entries, or none if the index is unreadable, so that lint can continue.
func (c *checkout) trackedEntries() entryList {
	read, _ := c.index()
	return read.entries
}

// toRepoPath returns name relative to the root. It resolves the parent directory: git tracks no path below a symlink.
func (c *checkout) toRepoPath(name string) (string, bool) {
	if !c.IsRepository() || len(name) > vfs.MaxPathLength {
		return "", false
	}
	return vfs.CutDirPrefix(c.root, c.tree.ResolveParentSymlinks(name))
}

// IsTracked is also true for a directory that contains a tracked file, and for every path inside a submodule.
func (c *checkout) IsTracked(name string) bool {
	relative, ok := c.toRepoPath(name)
	if !ok {
		return false
	}
	all := c.trackedEntries()
	return all.find(relative) != nil || len(all.listEntriesUnderDir(relative)) > 0 ||
		all.findSubmoduleAbove(relative) != nil
}

func (c *checkout) IsIgnored(name string) bool {
	relative, ok := c.toRepoPath(name)
	if !ok || c.committedOnly && c.IsTracked(name) {
		return false
	}
	return c.matchesIgnoreRules(relative) && !c.IsTracked(name) && (c.isDeleted == nil || !c.isDeleted(relative))
}

// IsExecutable uses the mode on disk if core.fileMode is set, so that an unstaged chmod counts like any other edit.
func (c *checkout) IsExecutable(name string) bool {
	relative, ok := c.toRepoPath(c.tree.Resolve(name))
	if ok && !c.config().getBool("core.filemode", true) {
		if found := c.trackedEntries().find(relative); found != nil {
			return found.mode == modeExecutable
		}
	}
	info, err := c.tree.Stat(name)
	return err == nil && (info.Mode&0o100 != 0 || runtime.GOOS == "windows") // which has no executable bit
}

func (c *checkout) IndexHasContent(name, text string) bool {
	relative, ok := c.toRepoPath(c.tree.Resolve(name))
	found := c.trackedEntries().find(relative)
	return ok && found != nil && found.id == hashBlob([]byte(text), len(found.id))
}

// getWorktreeGitPath joins name to this worktree's git directory, and getCommonGitPath to that of all worktrees.
func (c *checkout) getWorktreeGitPath(name string) string {
	dir, _ := claude.FindGitDirs(c.tree, c.root)
	return path.Join(dir, name)
}

func (c *checkout) getCommonGitPath(name string) string {
	_, dir := claude.FindGitDirs(c.tree, c.root)
	return path.Join(dir, name)
}

// readRawFileText returns the undecoded content of the file name, or "" if it is unreadable. Git does not decode
// UTF-16.
func (c *checkout) readRawFileText(name string) string {
	if name == "" {
		return ""
	}
	file, err := c.tree.Read(name)
	switch {
	case err != nil:
		return ""
	case file.Encoding != source.UTF8:
		data, _ := c.tree.FS().ReadFile(c.tree.Resolve(name))
		return string(data)
	}
	return file.Text
}
