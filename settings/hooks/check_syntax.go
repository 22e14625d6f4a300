package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/syntax/shell"
)

func reportSyntaxError(inv *hookInvocation, report check.Report) {
	if inv.hasArgs {
		if program, _, hasSpace := strings.Cut(inv.Command, " "); hasSpace && isInterpreter(program) {
			message := `with "args", all of ` + check.Quote(inv.Command) + " is the program name"
			help := "keep only " + check.Quote(program) + ` here and move the rest into "args"`
			report(check.NewProblem(inv.At, message, help).ToFinding(inv.describeStartFailureEffect()))
		}
		return
	}
	err := inv.parseError
	// Claude Code substitutes plugin options itself. They are not shell syntax.
	if err == nil || strings.Contains(inv.Command, "${user_config.") {
		return
	}
	finding := check.Finding{
		At:      inv.mapRangeToSourceSpan(shell.Range{Start: min(err.Offset, len(inv.Command)), End: err.Offset + 1}),
		Message: "this command has a syntax error (" + err.Message + "), so the shell exits with status 2",
		Help:    "fix the command, or move it into a script",
	}
	if inv.Event == "PreToolUse" {
		finding.Message += " and every matching call is blocked"
	}
	if err.ExceedsLimit {
		finding.At, finding.Help = inv.At.EmptyAtStart(), "move it into a script"
		finding.Message = "this command is not checked: " + err.Message
	}
	if !err.IsUnterminated() {
		finding.Severity = check.Warning // shells differ in which other errors they accept
	}
	report(finding)
}

func reportBashOnlySyntax(inv *hookInvocation, report check.Report) {
	if inv.hasArgs || inv.parseError != nil {
		return
	}
	found := slices.Clone(inv.line.script.BashOnly)
	for _, command := range inv.line.listShellCommands() {
		if command.Name() == "source" {
			found = append(found, shell.Construct{Range: command.Words[0].Range, Name: "source"})
		}
	}
	if len(found) > 0 {
		message := check.Quote(found[0].Name) + " requires bash, but hooks run in /bin/sh"
		const help = "use POSIX shell syntax, or move the command into a script that starts with #!/usr/bin/env bash"
		problem := check.NewProblem(inv.mapRangeToSourceSpan(found[0].Range), message, help)
		report(problem.ToFinding("this hook does not work as written on Debian and Ubuntu"))
	}
}
