package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/sanitize"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
	"ccfg/internal/engine/project"
	"ccfg/internal/output/terminal"
)

// app holds the environment of a command, so that no command reads globals.
type app struct {
	host           claude.Host
	disk           vfs.Disk
	workDir        string
	stdin          io.Reader
	stdout, stderr io.Writer
	useColor       bool
	directoryFlag  string

	// initialize sets the remaining fields before any command runs.
	tree *vfs.Tree
	// localLaunch is the launch on this machine in the directory given by -C.
	localLaunch *claude.Launch
	// out receives the command's result.
	out *terminal.Printer
}

func (a *app) initialize() error {
	a.tree = vfs.NewTree(a.disk)
	a.out = terminal.NewPrinter(a.stdout, terminal.Paths{}, a.useColor)
	dir := vfs.Abs(vfs.FromOS(a.workDir), a.directoryFlag)
	switch info, err := a.tree.Stat(dir); {
	case a.workDir == "" && !filepath.IsAbs(a.directoryFlag):
		return errors.New("the current directory no longer exists; change directory, or pass an absolute path to -C")
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot start in %s: no such directory", sanitize.EscapeControlRunes(a.directoryFlag))
	case err != nil:
		return fmt.Errorf("the launch directory %s %w", sanitize.EscapeControlRunes(a.directoryFlag), err)
	case !info.Mode.IsDir():
		return fmt.Errorf("cannot start in %s: not a directory", sanitize.EscapeControlRunes(a.directoryFlag))
	}
	a.localLaunch = claude.NewLaunch(a.tree, a.host, dir)
	a.out.Paths = terminal.Paths{Dir: a.localLaunch.Dir, Root: a.localLaunch.GitRoot, Home: a.host.Home}
	return nil
}

// lockForWriting waits until no other ccfg process writes below root, then discards the cached file contents.
func (a *app) lockForWriting(root string) (unlock func(), err error) {
	unlock, err = changeset.Lock(a.tree.Resolve(root))
	a.tree = vfs.NewTree(a.disk)
	a.localLaunch = claude.NewLaunch(a.tree, a.host, a.localLaunch.Dir)
	return unlock, err
}

// selectLocalOrCleanLaunch returns the launch in a clean checkout if excludeUserConfig is true, and otherwise that on
// this machine.
func (a *app) selectLocalOrCleanLaunch(excludeUserConfig bool) *claude.Launch {
	if excludeUserConfig {
		checkout := a.gitClient().Open(a.tree, a.localLaunch.GitRoot)
		return project.NewCleanCheckoutLaunch(a.tree, checkout, a.localLaunch.Dir)
	}
	return a.localLaunch
}

// resolvePathArgument makes a path argument absolute, relative to the launch directory.
// If name enters the repository through a symlink, as $PWD may, that symlink is resolved.
func (a *app) resolvePathArgument(name string) string {
	name = vfs.Abs(a.localLaunch.Dir, name)
	if vfs.IsWithin(a.localLaunch.Root(), name) || len(name) > vfs.MaxPathLength {
		return name
	}
	for _, dir := range vfs.ListPathsBetween("/", name) {
		if target := a.tree.Resolve(dir); vfs.IsWithin(a.localLaunch.Root(), target) {
			return path.Join(target, vfs.Rel(dir, name))
		}
	}
	return name
}

// printStatus prints a line to stderr.
func (a *app) printStatus(format string, args ...any) {
	if a.out != nil {
		_ = a.out.Flush() // keeps stdout and stderr in order; run reports any error
	}
	printer := terminal.NewPrinter(a.stderr, terminal.Paths{}, false)
	printer.PrintLine(format, args...)
	_ = printer.Flush() // a failure of stderr cannot be reported
}

// gitClient returns a client that uses this user's git configuration.
func (a *app) gitClient() git.Client { return git.Client{Home: a.host.Home, Env: a.host.Env} }
