package precommit

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

const (
	lefthookScriptName  = "ccfg.sh"
	lefthookJob         = "- name: ccfg\n  run: " + lintCommand + "\n"
	lefthookCommand     = "ccfg:\n  run: " + lintCommand + "\n"
	lefthookScript      = lefthookScriptName + ":\n  runner: sh\n"
	lefthookCommandTOML = "[pre-commit.commands.ccfg]\nrun = \"" + lintCommand + "\"\n"
	lefthookScriptTOML  = "[pre-commit.scripts.\"" + lefthookScriptName + "\"]\nrunner = \"sh\"\n"
	lefthookJSON        = `"pre-commit": {"commands": {"ccfg": {"run": "` + lintCommand + `"}}}` + "\n"
)

// detectLefthook returns nil unless the checkout uses lefthook.
func (h *Hooks) detectLefthook(hookText string) *hookManager {
	names := slices.Concat(listLefthookConfigNames("lefthook"), listLefthookConfigNames("lefthook-local"))
	if override := h.env["LEFTHOOK_CONFIG"]; override != "" {
		names = []string{override}
	}
	m := &hookManager{configPath: h.findFirstExistingFile(names...), findEntry: h.findLefthookEntry}
	if m.configPath == "" {
		return nil
	}
	loaded := h.loadLefthook(source.NewFile(m.configPath, []byte(h.readFileOrEmpty(m.configPath))))
	hook := toObject(loaded.config["pre-commit"])
	// lefthook skips a command if the hook's file list is empty, but it always runs a script.
	m.script, m.needsScript = h.getLefthookScriptPath(loaded.config, lefthookScriptName),
		findLefthookFileFilterKey(hook) != ""
	m.addEntry = func(file *source.File) (string, bool) { return addEntryToLefthookConfig(file, m.needsScript) }
	m.manualLines = renderLefthookEntry(m.configPath)
	m.blockers = loaded.blockers
	if key := findLefthookSkipKey(hook); key != "" {
		files := h.formatRelativePathList(loaded.paths)
		m.blockers = append(m.blockers,
			"lefthook's pre-commit hook has `"+key+"` (in "+files+"): move it to the jobs that need it")
	} else if hook["skip"] != false && len(toList(hook["skip"])) > 0 {
		m.notes = []string{"lefthook's `skip` setting skips the hook during a merge or rebase"}
	}
	if m.needsScript {
		m.notes = append(m.notes, "commit the scripts in "+vfs.Rel(h.root, path.Dir(m.script))+" with the config")
	}
	startupFile := vfs.Abs(h.root, toString(loaded.config["rc"]))
	m.blockers = slices.Concat(m.blockers, h.findDisablingVariableUses("LEFTHOOK", []string{"0", "false"}, startupFile),
		h.findDisablingVariableUses("LEFTHOOK_EXCLUDE", []string{"ccfg", lefthookScriptName}, startupFile))
	m.isActive = regexp.MustCompile(`(?m)^call_lefthook run "?pre-commit`).MatchString(hookText) ||
		scriptAlwaysInvokes(hookText, "lefthook", "run", "pre-commit")
	if !m.isActive {
		m.blockers = append(m.blockers, formatNotInstalledMessage("lefthook", "lefthook install"))
	} else if loaded.config["lefthook"] == nil && !h.hasLefthookExecutable(hookText) {
		m.blockers = append(m.blockers, "the hook cannot find lefthook: install it, then run `lefthook install`")
	}
	return m
}

// hasLefthookExecutable searches where the generated hook does. That hook exits 0 if it finds none.
func (h *Hooks) hasLefthookExecutable(hookText string) bool {
	recorded := regexp.MustCompile(`(?m)^\s*elif "?((?:/|\w:).*?)"? -h `).FindStringSubmatch(hookText)
	return h.env["LEFTHOOK_BIN"] != "" || h.isOnPath("lefthook", "node_modules/.bin") ||
		recorded != nil && h.isExecutable(vfs.Abs(h.root, recorded[1]))
}

func (h *Hooks) getLefthookScriptPath(config object, name string) string {
	return path.Join(vfs.Abs(h.root, cmp.Or(toString(config["source_dir"]), ".lefthook")), "pre-commit", name)
}

func (h *Hooks) formatRelativePathList(paths []string) string {
	return strings.Join(sliceutil.Map(paths, func(name string) string { return vfs.Rel(h.root, name) }), " or ")
}

// findLefthookEntry searches the merged config, with mainFile as its main file.
func (h *Hooks) findLefthookEntry(mainFile *source.File) entryStatus {
	loaded := h.loadLefthook(mainFile)
	hook := toObject(loaded.config["pre-commit"])
	var result entryStatus
	for _, job := range listJobs(hook) {
		program, key := h.findCcfgInLefthookJob(loaded.config, job)
		if program != "" {
			return entryStatus{program: program}
		}
		if name := toString(job["name"]); name == "ccfg" || name == lefthookScriptName {
			result.blocker = "`" + key + "` (in " + h.formatRelativePathList(loaded.paths) +
				") lets a commit bypass lefthook's " +
				name + " job: change or remove it"
		}
	}
	return result
}

// findCcfgInLefthookJob returns the executable with which job lints every commit, or else the config key that
// prevents that.
func (h *Hooks) findCcfgInLefthookJob(config, job object) (ccfgExecutable, disablingConfigKey string) {
	hook := toObject(config["pre-commit"])
	labels := append(strings.Fields(toString(job["tags"])), toString(job["name"]))
	labels = append(labels, sliceutil.Map(toList(job["tags"]), toString)...)
	hasLabel := func(tag any) bool { return slices.Contains(labels, toString(tag)) }
	if slices.ContainsFunc(toList(hook["exclude_tags"]), hasLabel) {
		return "", "exclude_tags"
	}
	restrictingKey := findNonEmptyKey(job, "glob", "file_types", "root", "args")
	if disablingConfigKey := cmp.Or(findLefthookSkipKey(job), restrictingKey,
		findLefthookFileFilterKey(job)); disablingConfigKey != "" {
		return "", disablingConfigKey
	}
	for _, child := range listJobs(toObject(job["group"])) {
		if ccfgExecutable, _ := h.findCcfgInLefthookJob(config, child); ccfgExecutable != "" {
			return ccfgExecutable, ""
		}
	}
	if script := toString(job["script"]); script != "" {
		if !isShellName(toString(job["runner"])) {
			return "", "runner"
		}
		return findCcfgLintExecutable(h.readFileOrEmpty(h.getLefthookScriptPath(config, script)), false), "script"
	}
	if disablingConfigKey := findLefthookFileFilterKey(hook); disablingConfigKey != "" {
		return "", disablingConfigKey
	}
	if run := toString(job["run"]); !strings.Contains(run, "files}") { // an empty file template skips the job
		ccfgExecutable = findCcfgLintExecutable(run, false)
	}
	return ccfgExecutable, "run"
}

// findLefthookFileFilterKey returns the key with which a hook or a job restricts its file list. lefthook ignores glob
// on a hook.
func findLefthookFileFilterKey(parent object) string {
	return findNonEmptyKey(parent, "exclude", "files")
}

// findNonEmptyKey returns the first of keys that has a non-empty value.
func findNonEmptyKey(parent object, keys ...string) string {
	for _, key := range keys {
		if len(toList(parent[key])) > 0 {
			return key
		}
	}
	return ""
}

// findLefthookSkipKey returns "skip" or "only" if that key can disable a hook or a job outside a merge or rebase.
func findLefthookSkipKey(parent object) string {
	for _, condition := range toList(parent["skip"]) {
		if !slices.Contains([]any{false, "merge", "merge-commit", "rebase"}, condition) {
			return "skip"
		}
	}
	if only := parent["only"]; only != nil && only != true {
		return "only"
	}
	return ""
}

// addEntryToLefthookConfig adds a script if asScript, and else a command or a job. It returns false if the name is in
// use.
func addEntryToLefthookConfig(file *source.File, asScript bool) (string, bool) {
	name, section, lines, linesTOML := "ccfg", "commands", lefthookCommand, lefthookCommandTOML
	if asScript {
		name, section, lines, linesTOML = lefthookScriptName, "scripts", lefthookScript, lefthookScriptTOML
	}
	config, _ := parseLefthook(file)
	hook := toObject(config["pre-commit"])
	if slices.ContainsFunc(listJobs(hook), func(job object) bool { return job["name"] == name }) {
		return "", false
	}
	switch path.Ext(file.Path) {
	case ".toml":
		text := insertMarkedBlock(file.Text, len(file.Text), file.LineEnding(), "", linesTOML)
		_, err := parseLefthook(source.NewFile(file.Path, []byte(text)))
		return text, err == nil
	case ".yml", ".yaml":
		if hook["jobs"] != nil && !asScript {
			section, lines = "jobs", lefthookJob
		}
		return insertYAMLUnderKeys(file, lines, "pre-commit", section)
	}
	return "", false
}

// renderLefthookEntry returns the entry in the format of configPath, for the user to add.
func renderLefthookEntry(configPath string) string {
	switch path.Ext(configPath) {
	case ".toml":
		return lefthookCommandTOML
	case ".json", ".jsonc":
		return lefthookJSON
	}
	return nestYAMLUnderKeys([]string{"pre-commit", "commands"}, lefthookCommand)
}
