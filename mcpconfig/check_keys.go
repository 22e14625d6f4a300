package mcpconfig

import (
	"fmt"
	"math"
	"path"
	"slices"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
)

func checkIgnoredKeys(_ *Inventory, e *serverEntry, report check.Report) {
	for member := range e.value.EffectiveMembers() {
		finding := newFinding(member.KeySpan, "Claude Code ignores "+check.Quote(member.Key)+" on "+e.String(), "")
		millis, _ := member.Value.Float()
		if member.Key == "timeout" && 0 < millis && millis < 1000 && millis == math.Trunc(millis) {
			finding.At = member.Value.Span
			finding.Message += ": " + member.Value.Text + " is below 1000 milliseconds"
			finding.Help = fmt.Sprintf("for %g seconds, write %g", millis, millis*1000)
			report(finding)
		} else if e.isIgnoredKey(member) {
			finding.Severity, finding.Help, finding.Fix = e.diagnoseIgnoredKey(member)
			report(finding)
		}
	}
}

// isIgnoredKey reports whether member has a non-empty value that has no effect, and no other finding reports it.
func (e *serverEntry) isIgnoredKey(member document.Member) bool {
	key, value := member.Key, member.Value
	if e.schema().Field(key) != nil || isCommentKey(key) || key == "disabled" || key == "enabled" {
		return false
	}
	if intended := e.suggestKey(key); len(e.problems) > 0 && intended != "" && intended != "env" {
		return false
	}
	return value.Text != "" && !value.Is(document.Null) || len(value.Items)+len(value.Members) > 0
}

// suggestKey returns the valid key, absent from e, that unknownKey is intended to be, or "".
func (e *serverEntry) suggestKey(unknownKey string) string {
	intended, isClose := suggest.FindClosest(unknownKey, e.schema().FieldNames())
	if !isClose {
		intended = translateOtherClientKey(unknownKey)
	}
	if unknownKey == "arg" {
		intended = "args"
	}
	if e.schema().Field(intended) == nil || e.value.Get(intended) != nil {
		return ""
	}
	return intended
}

func (e *serverEntry) diagnoseIgnoredKey(member document.Member) (_ check.Severity, help string, _ *check.Fix) {
	switch key, intended := member.Key, e.suggestKey(member.Key); {
	case key == "environment" && intended == "env" && len(schema.StringMap.Validate(member.Value)) == 0:
		return check.Warning, `rename it to "env"`, newRenameKeyFix(member, "env")
	case intended != "" && intended != "type":
		return check.Warning, suggest.DidYouMean(intended), nil
	case key == "cwd" && e.transport == stdio && !slices.Contains(launchDirPaths, path.Clean(member.Value.Str())):
		return check.Warning, "the server starts in the launch directory: use absolute paths, " +
			`or run it through sh -c "cd DIR && exec ..."`, nil
	case key == "envFile", key == "environment":
		return check.Warning, `list each variable in "env" as "${NAME}", and export it before Claude Code starts`, nil
	case key == "env":
		return check.Warning, `a remote server receives no environment: send the values in "headers"`, nil
	case key == "headers":
		return check.Warning, `a local server receives no headers: pass the values in "env" or "args"`, nil
	case key == "autoApprove", key == "alwaysAllow":
		return check.Info, "use allow rules such as mcp__" + claude.NormalizeServerName(e.name) + "__TOOL", nil
	}
	return check.Info, "remove it, unless another client reads it", nil
}

// launchDirPaths are the values of "cwd" that are intended to name the launch directory.
var launchDirPaths = []string{
	".", "${workspaceFolder}", "${workspaceRoot}", "${PWD}", "${CLAUDE_PROJECT_DIR}", "${CLAUDE_PROJECT_DIR:-.}",
}
