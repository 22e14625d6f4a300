package precommit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/syntax/shell"
)

const (
	preCommitEntry = `- repo: local
  hooks:
    - id: ccfg
      name: ccfg
      entry: ` + lintCommand + `
      language: system
      pass_filenames: false
      always_run: true
`
	preCommitStages = "      stages: [pre-commit]\n"
)

// detectPreCommitFramework returns nil unless the checkout uses the pre-commit framework.
func (h *Hooks) detectPreCommitFramework(hookText string) *hookManager {
	name := ".pre-commit-config.yaml"
	isGenerated := regexp.MustCompile(`(?m)^[^#]*\bhook-impl .*--hook-type[= ]pre-commit`).MatchString(hookText)
	option := regexp.MustCompile(`--config=["']?([^\s"')]+)`).FindStringSubmatch(hookText)
	if isGenerated && option != nil {
		name = option[1]
	}
	configPath := h.findFirstExistingFile(name)
	if configPath == "" {
		return nil
	}
	m := &hookManager{
		configPath: configPath, findEntry: findPreCommitEntry, addEntry: addEntryToPreCommitConfig,
		manualLines: preCommitEntry,
		blockers:    h.findDisablingVariableUses("SKIP", []string{"ccfg"}),
	}
	if m.isActive = isGenerated || scriptAlwaysInvokes(hookText, "pre-commit", "run"); !m.isActive {
		m.blockers = append(m.blockers, formatNotInstalledMessage("pre-commit", "pre-commit install"))
	}
	return m
}

func addEntryToPreCommitConfig(file *source.File) (string, bool) {
	lines := preCommitEntry
	// Before 3.2, pre-commit rejects the whole config for this stage name, so it is added only if stages are in use.
	if strings.Contains(file.Text, "stages") || strings.Contains(file.Text, "default_install_hook_types") {
		lines += preCommitStages
	}
	return insertYAMLUnderKeys(file, lines, "repos")
}

func findPreCommitEntry(file *source.File) entryStatus {
	config, _ := document.ParseYAML(file.FullSpan())
	isCommit := func(stage *document.Value) bool { return stage.Str() == "pre-commit" || stage.Str() == "commit" }
	for _, repo := range config.Get("repos").List() {
		for _, hook := range repo.Get("hooks").List() {
			// .pre-commit-hooks.yaml gives the hooks that ccfg ships their stages, entry and always_run.
			id := hook.Get("id").Str()
			isShipped := repo.Get("repo").Str() != "local" && (id == "ccfg" || id == "ccfg-all")
			stages, alwaysRun, passFilenames := hook.Get("stages"), hook.Get("always_run"), hook.Get("pass_filenames")
			commandLine := hook.Get("entry").Str()
			// Without always_run, pre-commit skips a commit that only deletes files.
			isUnconditional := alwaysRun.IsTrue() && passFilenames.IsFalse()
			if isShipped {
				commandLine = cmp.Or(commandLine, lintCommand)
				isUnconditional = !alwaysRun.IsFalse() && !passFilenames.IsTrue()
			} else {
				stages = cmp.Or(stages, config.Get("default_stages"))
			}
			args := sliceutil.Map(hook.Get("args").List(), (*document.Value).Str)
			program := matchLintCommand(append(splitWords(commandLine), args...))
			isCommitStage := len(stages.List()) == 0 || slices.ContainsFunc(stages.List(), isCommit)
			if program == "" || !isUnconditional || !isCommitStage {
				continue
			}
			if language := hook.Get("language").Str(); language != "system" && language != "unsupported" {
				program = "pre-commit" // it installs ccfg, so the PATH is irrelevant
			}
			return entryStatus{program: program}
		}
	}
	return entryStatus{}
}

// splitWords returns nil unless commandLine is one simple command.
func splitWords(commandLine string) []string {
	script, err := shell.Parse(commandLine)
	if err != nil || len(script.Commands) != 1 {
		return nil
	}
	return listCommandWords(script.Commands[0])
}
