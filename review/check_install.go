package review

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/syntax/shell"
)

const allowScriptsFlag = "--allow-scripts=" + npmPackage

func reportSkippedInstallScripts(s *Inventory, report check.Report) {
	for _, p := range s.pipelines {
		isWorkflow := len(p.steps) > 0 && p.steps[0].isInWorkflow()
		if !isWorkflow || enablesInstallScript(p.steps[0].embedding.host.File.Text) {
			continue
		}
		for _, current := range p.steps {
			for _, command := range current.Commands {
				if word, found := findGlobalClaudeInstallArg(command); found {
					cause := "npm 12 skips the postinstall script of " + check.Quote(word.Value)
					current.embedding.wrapReportWithFileSpans(report)(check.Finding{
						At:      current.mapRangeToSourceSpan(word.Range),
						Message: cause + ", so claude cannot start",
						Help:    "add " + allowScriptsFlag + ", which older npm versions accept too",
					})
				}
			}
		}
	}
}

// enablesInstallScript searches the whole workflow, because a flag, an environment variable, `npm config set`
// or a direct run of install.cjs can each be in any step.
func enablesInstallScript(workflow string) bool {
	normalized := strings.ReplaceAll(strings.ToLower(workflow), "_", "-")
	return slices.ContainsFunc([]string{"allow-scripts", "allow-all-scripts", "install.cjs"}, func(name string) bool {
		return strings.Contains(normalized, name)
	})
}

// findGlobalClaudeInstallArg returns the argument of `npm install -g` that names a release with a postinstall script.
// A local install is configured in package.json instead.
func findGlobalClaudeInstallArg(command *shell.Command) (shell.Word, bool) {
	isNPM := command.Name() == "npm" ||
		slices.Contains(wrapperCommands, command.Name()) && containsAnyWord(command.Words, "npm")
	if !isNPM || !isInstallCommand(command) || !containsAnyWord(command.Words, "-g", "--global", "--location=global") {
		return shell.Word{}, false
	}
	for _, word := range command.Words {
		if version, isPackage := parseClaudePackageVersion(word.Value); isPackage && hasPostinstallScript(version) {
			return word, true
		}
	}
	return shell.Word{}, false
}

// hasPostinstallScript is false for an exact version before 2.1.113, which is plain JavaScript.
func hasPostinstallScript(version string) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	return err != nil || slices.Compare([]int{major, minor, patch}, []int{2, 1, 113}) >= 0
}
