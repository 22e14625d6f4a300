// Package claude describes one launch of Claude Code and lists the tool names that it knows.
package claude

import (
	"cmp"
	"path"
	"strings"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

// Release is the release of Claude Code against which ccfg's behaviour was verified.
const Release = "2.1.358"

// Host is the machine that Claude Code runs on. Nothing in ccfg reads these from globals.
// With the zero Host, only the repository's configuration applies.
type Host struct {
	// Home is the user's home directory, and Managed the directory of the managed configuration. Either may be "".
	Home, Managed string
	Env           map[string]string
}

// Launch is one start of Claude Code. It is safe for concurrent use.
type Launch struct {
	Host
	Files *vfs.Tree
	// Dir is the launch directory, with symlinks resolved.
	Dir string
	// GitRoot is the root of the checkout that contains Dir, or "" outside git.
	GitRoot string
	// MainCheckout is GitRoot, unless that is a linked worktree.
	MainCheckout string
	// BoundaryDir is the outermost directory whose configuration applies: "/", or the repository root.
	BoundaryDir string
	// ExtraTools lists the tool names that the project declares in addition to the built-in ones.
	ExtraTools []string

	states *parallel.Memo[string, *State]
}

// NewLaunch returns a launch on host in the directory dir.
func NewLaunch(tree *vfs.Tree, host Host, dir string) *Launch {
	return (&Launch{Host: host, Files: tree, BoundaryDir: "/", states: new(parallel.Memo[string, *State])}).WithDir(dir)
}

// WithDir returns a copy of l that starts in launchDir.
func (l *Launch) WithDir(launchDir string) *Launch {
	moved := *l
	moved.Dir = l.Files.Resolve(launchDir)
	moved.GitRoot, moved.MainCheckout = "", ""
	for _, dir := range vfs.ListPathsBetween("/", moved.Dir) {
		if l.Files.Exists(path.Join(dir, ".git")) {
			moved.GitRoot = dir
		}
	}
	if moved.GitRoot != "" {
		moved.MainCheckout = findMainCheckout(l.Files, moved.GitRoot)
	}
	return &moved
}

func findMainCheckout(tree *vfs.Tree, root string) string {
	gitDir, commonDir := FindGitDirs(tree, root)
	switch {
	case gitDir == commonDir:
		return root
	case path.Base(commonDir) == ".git":
		return path.Dir(commonDir)
	}
	return commonDir
}

// FindGitDirs returns the git directory of the checkout at root, and the one that it shares with other worktrees.
func FindGitDirs(tree *vfs.Tree, root string) (gitDir, commonDir string) {
	readPointerFile := func(name, prefix, fallback string) string {
		file, err := tree.Read(name)
		if err != nil {
			return fallback
		}
		return tree.Resolve(vfs.Abs(path.Dir(name), strings.TrimSpace(strings.TrimPrefix(file.Text, prefix))))
	}
	gitDir = readPointerFile(path.Join(root, ".git"), "gitdir:", path.Join(root, ".git"))
	return gitDir, readPointerFile(path.Join(gitDir, "commondir"), "", gitDir)
}

// AncestorDirs returns the directories from BoundaryDir down to Dir.
func (l *Launch) AncestorDirs() []string { return vfs.ListPathsBetween(l.BoundaryDir, l.Dir) }

// ConfigDir returns the user's configuration directory, or "" if there is no user.
func (l *Launch) ConfigDir() string {
	if moved := l.Env["CLAUDE_CONFIG_DIR"]; moved != "" {
		return vfs.Abs(l.Dir, moved)
	}
	if l.Home == "" {
		return ""
	}
	return path.Join(l.Home, ".claude")
}

// ProjectKeyDir returns the directory under which Claude Code stores trust, approvals and auto memory.
func (l *Launch) ProjectKeyDir() string { return cmp.Or(l.MainCheckout, l.Dir) }

// ManagedConfigDir returns the directory of the managed configuration for goos, a value of runtime.GOOS.
func ManagedConfigDir(goos string) string {
	switch goos {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return "/C:/Program Files/ClaudeCode"
	}
	return "/etc/claude-code"
}

// Root returns the repository root, or the launch directory outside git.
func (l *Launch) Root() string { return cmp.Or(l.GitRoot, l.Dir) }

// FormatPath returns name as it is displayed in a message, where paths are relative to the repository root.
func (l *Launch) FormatPath(name string) string { return vfs.FormatPath(name, l.Root(), "", l.Home) }

// NewRepositoryOnlyLaunch returns a launch in dir that reads only the repository, so it is the same on every machine.
func NewRepositoryOnlyLaunch(tree *vfs.Tree, dir string) *Launch {
	launch := NewLaunch(tree, Host{}, dir)
	launch.BoundaryDir = launch.Root()
	return launch
}
