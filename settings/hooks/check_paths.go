package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/schema"
	"ccfg/core/syntax/shell"
)

// reportRelativeOrUnquotedPath reports the first script path that breaks after a cd or in a directory with a space in
// its path.
func reportRelativeOrUnquotedPath(inv *hookInvocation, report check.Report) {
	for _, script := range inv.scripts {
		finding := check.Finding{At: inv.mapRangeToSourceSpan(script.word.Range)}
		switch variable, consequence := findUnquotedRootDirVariable(script.word), inv.describeMissingScript(script); {
		case script.isRelative && script.program != nil && inv.canRunOutsideProjectDir():
			finding.Message = check.Quote(script.word.Value) +
				" is relative to the current directory, so after Claude runs cd " + consequence
			finding.Help = projectDirHelp
		case variable != nil:
			finding.Message = variable.Text + " is not quoted, so if its value contains a space " + consequence
			finding.Help = `write "` + variable.Text + `"`
		default:
			continue
		}
		if !inv.group.event.CanBlock {
			finding.Severity = check.Info
		}
		finding.Fix = inv.newQuotedAbsolutePathsFix()
		report(finding)
		return
	}
}

// canRunOutsideProjectDir reports whether the hook's current directory can differ from the project directory.
func (inv *hookInvocation) canRunOutsideProjectDir() bool {
	keepsDir := inv.set.Env.Get("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR")
	return inv.Event != "Setup" && (keepsDir == nil || keepsDir.Text != "1" && keepsDir.Text != "true")
}

func findUnquotedRootDirVariable(word shell.Word) *shell.Part {
	if len(word.Parts) == 0 || word.Parts[0].Quoting != shell.Unquoted {
		return nil
	}
	if part := &word.Parts[0]; part.Name == projectDirVar || part.Name == pluginRootVar {
		return part
	}
	return nil
}

// newQuotedAbsolutePathsFix returns the fix for all fragile paths of the hook, or nil.
func (inv *hookInvocation) newQuotedAbsolutePathsFix() *check.Fix {
	if inv.hasArgs {
		return nil
	}
	line := inv.Command
	lastFirst := func(a, b *scriptRef) int { return b.word.Start - a.word.Start }
	for _, script := range slices.SortedFunc(slices.Values(inv.scripts), lastFirst) {
		if variable := findUnquotedRootDirVariable(script.word); variable != nil {
			line = line[:variable.Start] + `"` + variable.Text + `"` + line[variable.End:]
		} else if script.isRelative && script.program != nil {
			if script.isGuarded || strings.Contains(inv.Command, "cd ") {
				return nil // the test or the cd would have to change too
			}
			start := script.word.Start
			line = line[:start] + `"$CLAUDE_PROJECT_DIR"/` + strings.TrimPrefix(line[start:], "./")
		}
	}
	return schema.NewReplaceScalarFix(`start the path with a quoted variable`, inv.Value.Get("command"), line)
}
