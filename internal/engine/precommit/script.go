package precommit

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
)

const (
	shebang            = "#!/bin/sh\n"
	previousHookSuffix = ".before-ccfg"
	// runPreviousHook ends a hook that replaced another. A previous hook that was not executable stays disabled.
	runPreviousHook = `kept="$(dirname "$0")/pre-commit` + previousHookSuffix + `"` + "\n" +
		`if [ -x "$kept" ]; then exec "$kept" "$@"; fi` + "\n"
)

// renderHookShellBlock returns the lines that run ccfg. If ccfg is missing, they print a warning and allow the commit.
func renderHookShellBlock(fallbackExecutable string) string {
	find := "command -v ccfg"
	if fallbackExecutable != "" {
		find += " || command -v '" + strings.ReplaceAll(fallbackExecutable, "'", `'\''`) + "'"
	}
	return "if ccfg=$(" + find + `); then
  "$ccfg" lint --staged || exit
else
  echo "ccfg is not on the PATH, so Claude Code's configuration was not checked" >&2
fi
`
}

// addBlockToHookScript inserts ccfg before the script's own commands: one of them may exit, and the last sets the exit
// status.
func addBlockToHookScript(file *source.File, fallbackExecutable string) string {
	offset := 0
	for line := range strings.Lines(file.Text) {
		if !strings.HasPrefix(line, "#!") && !strings.Contains(line, "/husky.sh") {
			break
		}
		offset += len(line)
	}
	// A carriage return is a shell syntax error, so the block always has LF line endings.
	return insertMarkedBlock(file.Text, offset, "\n", "", renderHookShellBlock(fallbackExecutable))
}

// newShellScriptHookManager describes a shell script. errexit means that its caller runs it with "sh -e".
func (h *Hooks) newShellScriptHookManager(scriptPath, fallbackExecutable string, errexit bool) *hookManager {
	return &hookManager{
		configPath:  scriptPath,
		manualLines: lintCommand + " || exit\n",
		addEntry: func(file *source.File) (string, bool) {
			return addBlockToHookScript(file, fallbackExecutable), true
		},
		findEntry: func(file *source.File) entryStatus {
			program := findCcfgLintExecutable(file.Text, errexit)
			switch {
			case program != "ccfg" || fallbackExecutable == "" || h.isOnPath("ccfg"):
				return entryStatus{program: program}
			case strings.Contains(file.Text, renderHookShellBlock(fallbackExecutable)):
				return entryStatus{program: fallbackExecutable}
			}
			return entryStatus{}
		},
	}
}

// installScript writes git's own hook, or adds to it.
func (h *Hooks) installScript(ccfgExecutable string) (InstallResult, error) {
	hook := h.hookPath()
	if h.isInWorkingTree(h.dir) {
		ccfgExecutable = ""
	}
	script := h.newShellScriptHookManager(hook, ccfgExecutable, false)
	requireManualEdit := func(reason string) (InstallResult, error) {
		return InstallResult{File: hook, ManualLines: script.manualLines, ManualReason: reason}, nil
	}
	info, _ := h.tree.Lstat(hook)
	file, err := h.tree.Read(hook)
	isExecutable := h.isExecutable(hook)
	switch {
	case err == nil && !isExecutable && strings.Contains(file.Text, beginMarker),
		h.hookRunsCcfg() && script.findEntry(file).program != "":
		script.blockers = h.listExecuteBitProblems(hook)
		return h.installIntoManager(script)
	case !vfs.IsWithin(h.root, h.dir) && (h.scope == "global" || h.scope == "system"):
		return requireManualEdit("core.hooksPath makes it the hook of all your repositories")
	case errors.Is(err, fs.ErrNotExist), err == nil && info.Mode.IsRegular() && isExecutable && isShellScript(file):
		script.blockers = h.listExecuteBitProblems(hook)
		return h.installIntoManager(script)
	case err != nil:
		return InstallResult{File: hook}, h.wrapPathError(hook, err)
	case isExecutable && (scriptDependsOnOwnName(file.Text) || reexecutesInOtherLanguage(file.Text)):
		return requireManualEdit("it appears to depend on its own file name, so ccfg cannot rename it")
	}
	result := InstallResult{File: hook, PreviousHook: hook + previousHookSuffix, RunsPreviousHook: isExecutable}
	if err := h.wrapExistingHook(result.PreviousHook, ccfgExecutable); err != nil {
		return result, err
	}
	verified, err := h.installIntoManager(script)
	result.Blockers = verified.Blockers
	return result, err
}

// hookRunsCcfg reports whether git's own hook is an executable shell script that runs ccfg.
func (h *Hooks) hookRunsCcfg() bool {
	file, err := h.tree.Read(h.hookPath())
	return err == nil && h.isExecutable(h.hookPath()) && isShellScript(file) &&
		findCcfgLintExecutable(file.Text, false) != ""
}

// isExecutable reports whether git would run the hook name. Windows has no executable bit, and runs every hook.
func (h *Hooks) isExecutable(name string) bool {
	info, err := h.tree.Stat(name)
	return err == nil && (info.Mode&0o100 != 0 || runtime.GOOS == "windows")
}

// wrapExistingHook creates a hook that calls one which ccfg cannot edit: a symlink, or a program in another language.
func (h *Hooks) wrapExistingHook(previousHook, ccfgExecutable string) error {
	if h.tree.Exists(previousHook) {
		return h.wrapPathError(previousHook,
			errors.New("already exists, so the current hook cannot be renamed to it: move it first"))
	}
	if err := h.checkWritable(previousHook); err != nil {
		return err
	}
	if err := os.Rename(vfs.ToOS(h.hookPath()), vfs.ToOS(previousHook)); err != nil {
		return err
	}
	text := addBlockToHookScript(source.NewFile("", []byte(shebang+runPreviousHook)), ccfgExecutable)
	if err := changeset.WriteFile(h.hookPath(), []byte(text), 0o777); err != nil {
		return errors.Join(err, os.Rename(vfs.ToOS(previousHook), vfs.ToOS(h.hookPath())))
	}
	h.clearCache()
	return nil
}

// scriptDependsOnOwnName reports whether a script reads its own file name, or derives a path from it, as in "$0.d".
func scriptDependsOnOwnName(text string) bool {
	const pattern = `basename|\$\{0#|\$\{?0\}?"?[._-]\w|argv\[0\]|__file__(\)\.(name|stem)| *\+)`
	return regexp.MustCompile(pattern).MatchString(text)
}

// reexecutesInOtherLanguage reports whether a shell script only passes itself to another interpreter.
func reexecutesInOtherLanguage(text string) bool {
	return regexp.MustCompile(`\bexec\b.*\b(python|perl|ruby|node|tclsh|uv)[\d.]*\b[^(\n]*"\$0"`).MatchString(text)
}

// isShellScript reports whether a shell interprets file. Git passes a text file without a shebang to sh.
func isShellScript(file *source.File) bool {
	isShell := !strings.Contains(file.Text, "\x00")
	if interpreter, ok := strings.CutPrefix(file.LineSpan(1).Text(), "#!"); ok {
		isShell = slices.ContainsFunc(strings.Fields(interpreter), isShellName)
	}
	return isShell && !reexecutesInOtherLanguage(file.Text)
}

func isShellName(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(program))
}
