package git

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// ErrNoGit means that the operation requires the git program, which is not installed.
var ErrNoGit = errors.New("this command requires git, which is not on the PATH")

// newCommand configures git so that it runs no program named in the repository's config and fetches nothing.
// args must be a plumbing command that applies no filter and no textconv.
func (cl Client) newCommand(root string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = vfs.ToOS(root)
	for name, value := range cl.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	// Git must discover the repository from root, and read the same index and configuration as ccfg.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_CONFIG" ||
			name == "GIT_INDEX_FILE" && cl.Env[name] == ""
	})
	// An empty GIT_ALLOW_PROTOCOL prevents fetching in versions that predate GIT_NO_LAZY_FETCH.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	if len(cl.alternates) > 0 {
		cmd.Env = append(cmd.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+formatAlternateObjectDirs(cl.alternates))
	}
	return cmd
}

// Run returns the output of a git command in the checkout at root, without the trailing newline.
func (cl Client) Run(root string, args ...string) (string, error) {
	out, err := cl.newCommand(root, args...).Output()
	var exitErr *exec.ExitError
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoGit
	case errors.As(err, &exitErr) && len(exitErr.Stderr) > 0:
		stderr := strings.TrimSpace(string(exitErr.Stderr))
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimPrefix(stderr, "fatal: "))
	case err != nil:
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// isNotFoundExit reports whether git exited with status 1 and an empty stderr, which means "not found".
func isNotFoundExit(err error) bool {
	var exitErr *exec.ExitError
	return errors.As(err, &exitErr) && exitErr.ExitCode() == 1
}
