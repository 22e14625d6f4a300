package precommit

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
)

// listExecuteBitProblems returns a blocker if the file exists and git would ignore it or fail to start it.
func (h *Hooks) listExecuteBitProblems(name string) []string {
	relative := vfs.Rel(h.root, name)
	if h.tree.Exists(name) && !h.isExecutable(name) {
		return []string{relative + " is not executable: run `chmod +x " + relative + "`"}
	}
	firstLine, _, _ := strings.Cut(h.readFileOrEmpty(name), "\n")
	// Git for Windows and "env -S" both discard the carriage return.
	if strings.HasPrefix(firstLine, "#!") && strings.HasSuffix(firstLine, "\r") &&
		runtime.GOOS != "windows" && !strings.Contains(firstLine, "env -S") {
		return []string{relative + " has CRLF line endings, which break its #! line: convert it to LF"}
	}
	return nil
}

// findDisablingVariableUses returns a blocker for each source, the environment or one of startupFiles, that sets the
// variable variableName to a comma-separated list containing one of disablingValues.
func (h *Hooks) findDisablingVariableUses(variableName string, disablingValues []string,
	startupFiles ...string) (blockers []string) {
	isDisabling := func(item string) bool { return slices.Contains(disablingValues, strings.TrimSpace(item)) }
	check := func(value, origin string) {
		if slices.ContainsFunc(strings.Split(value, ","), isDisabling) {
			blockers = append(blockers, variableName+"="+value+" in "+origin+" disables the hook: unset it")
		}
	}
	check(h.env[variableName], "the environment")
	for _, startupFile := range startupFiles {
		script, err := shell.Parse(h.readFileOrEmpty(startupFile))
		if err != nil {
			continue
		}
		for _, c := range script.Commands {
			for _, assign := range c.Assigns {
				if assign.Name == variableName && c.Context == 0 && (c.Name() == "" || c.Name() == "export") {
					check(assign.Value.Value, vfs.ToOS(startupFile))
				}
			}
		}
	}
	return blockers
}

// isOnPath reports whether a hook finds program on the PATH or in extraDirs.
// It ignores node_modules/.bin on the PATH: npx adds that directory for one command only.
func (h *Hooks) isOnPath(program string, extraDirs ...string) bool {
	dirs := slices.DeleteFunc(filepath.SplitList(h.env["PATH"]), func(dir string) bool {
		return strings.HasSuffix(filepath.ToSlash(dir), "node_modules/.bin") && h.env["npm_command"] != ""
	})
	return slices.ContainsFunc(append(dirs, extraDirs...), func(dir string) bool {
		name := path.Join(vfs.Abs(h.root, dir), program)
		return h.tree.IsFile(name) && h.isExecutable(name) || h.tree.IsFile(name+".exe")
	})
}
