package hooks

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/syntax/shell"
)

// Consequences that several findings share.
const (
	neverRuns  = "this hook never runs"
	alwaysRuns = "this hook runs every time"
	notBlocked = "the call is not blocked"
)

func (s *Inventory) quotePath(filePath string) string {
	return check.Quote(s.Launch.FormatPath(filePath))
}

// newProblem returns a Problem without a position. The caller sets it.
func newProblem(message, help string) *check.Problem {
	return &check.Problem{Message: message, Help: help}
}

// describeStartFailureEffect returns the consequence of a hook that cannot start.
func (inv *hookInvocation) describeStartFailureEffect() string {
	switch inv.Event {
	case "PreToolUse":
		return "the hook fails and the call runs unchecked"
	case "":
		return "the command fails"
	}
	return "the hook fails"
}

// describeMissingScript is describeStartFailureEffect for a script that is not found. Some interpreters then exit with
// status 2.
func (inv *hookInvocation) describeMissingScript(script *scriptRef) string {
	switch {
	case inv.Event != "PreToolUse" || script.command.Context.Has(shell.Tested|shell.PipesOut):
	case strings.HasPrefix(script.interpreter, "python") || script.interpreter == "uv" || script.interpreter == "perl":
		return "the hook exits with status 2 and every matching call is blocked"
	case script.interpreter == "sh":
		return "the call runs unchecked or, where sh is dash, is always blocked"
	}
	return inv.describeStartFailureEffect()
}

// newProgramFinding reports problem, a predicate about prog, at the hook. For a script it adds a note at the range.
func (inv *hookInvocation) newProgramFinding(prog *program, at shell.Range, problem, help string) check.Finding {
	finding := check.Finding{At: inv.At, Message: "this hook " + problem, Help: help}
	if prog.file != nil {
		finding.Message = inv.quotePath(prog.file.Path) + " " + problem
		finding.Notes = []check.Note{{At: prog.file.Span(at.Start, at.End), Message: "the cause is on this line"}}
	} else if prog == inv.line {
		finding.At = inv.mapRangeToSourceSpan(at)
	}
	return finding
}
