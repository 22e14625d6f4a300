package precommit

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// detectHusky returns nil unless the checkout uses husky. The user's script is DIR/pre-commit in every version.
// husky 9 sets core.hooksPath to DIR/_, whose generated hook calls the script; husky 8 sets it to DIR.
func (h *Hooks) detectHusky(hookText string) *hookManager {
	installCommand, configuredDir := h.readHuskyCommand()
	dir := vfs.Abs(h.root, cmp.Or(configuredDir, ".husky"))
	isVersion9 := path.Base(h.dir) == "_"
	isVersion8 := !isVersion9 && (h.dir == dir || path.Base(h.dir) == ".husky" ||
		strings.Contains(hookText, "/_/husky.sh") || h.tree.Exists(path.Join(h.dir, "_/husky.sh")))
	switch {
	case isVersion9:
		dir = path.Dir(h.dir)
	case isVersion8 && (hookText == "" || isShellScript(source.NewFile("", []byte(hookText)))):
		dir = h.dir
	case isVersion8, installCommand == "" && !h.tree.IsDir(dir):
		return nil
	}
	config := path.Join(dir, "pre-commit")
	needsRuntime := !isVersion9 && strings.Contains(h.readFileOrEmpty(config), "/_/husky.sh")
	if installCommand == "" || vfs.Abs(h.root, configuredDir) != dir {
		installCommand = "husky"
		if needsRuntime {
			installCommand = "husky install"
		}
		installCommand = strings.TrimSuffix(installCommand+" "+vfs.Rel(h.root, dir), " .husky")
	}
	m := h.newShellScriptHookManager(config, "", !isVersion8 || needsRuntime)
	m.isActive = isVersion8 ||
		isVersion9 && regexp.MustCompile(`(?m)^\. .*/h"`).MatchString(hookText) && h.tree.Exists(path.Join(h.dir, "h"))
	if !m.isActive || needsRuntime && !h.tree.Exists(path.Join(dir, "_/husky.sh")) {
		m.blockers = []string{formatNotInstalledMessage("husky", "npx "+installCommand)}
	}
	configHome := vfs.Abs(h.root, cmp.Or(h.env["XDG_CONFIG_HOME"], path.Join(h.home, ".config")))
	startupFile := path.Join(h.home, ".huskyrc")
	if !isVersion8 {
		startupFile, m.extraPath = path.Join(configHome, "husky/init.sh"), []string{"node_modules/.bin"}
	}
	m.blockers = append(m.blockers, h.findDisablingVariableUses("HUSKY", []string{"0"}, startupFile)...)
	return m
}

// readHuskyCommand returns the command with which package.json installs husky, and the directory that it installs to.
func (h *Hooks) readHuskyCommand() (installCommand, hooksDir string) {
	file, err := h.tree.Read(path.Join(h.root, "package.json"))
	if err != nil {
		return "", ""
	}
	pattern := regexp.MustCompile(`(?:^|[\s;&|(])(husky(?: install)?(?: ([\w.][\w./-]*))?)\s*(?:$|[;&|)])`)
	for _, name := range []string{"prepare", "postinstall"} {
		script := document.ParseLenientJSON(file.FullSpan()).Get("scripts", name).Str()
		if match := pattern.FindStringSubmatch(script); match != nil {
			return match[1], cmp.Or(match[2], ".husky")
		}
	}
	return "", ""
}
