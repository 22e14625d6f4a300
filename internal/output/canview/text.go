// Package canview renders the result of `ccfg can`.
package canview

import (
	"strings"

	"ccfg/core/claude"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/internal/engine/can"
	"ccfg/internal/output/terminal"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

// WriteText prints the decision, its reason, and the subcommands, hooks and ignored settings that bear on it.
func WriteText(out *terminal.Printer, answer can.Answer) {
	call := answer.Call.Tool
	if subject := answer.Call.PrimaryArgument(); subject != "" {
		call += "(" + can.AbbreviateText(subject) + ")"
	}
	out.PrintLine("%s  %s", styleDecision(answer.Outcome), terminal.Bold.Apply(call))
	out.PrintLine("  %s", FormatReason(answer.Outcome, out.Paths))
	if !answer.ModeAt.IsZero() {
		out.PrintLine("  in %s mode, set at %s", answer.Mode, out.FormatFileLine(answer.ModeAt))
	}
	for _, uncertainty := range answer.Uncertainties {
		out.PrintLine("  depends on %s", can.AbbreviateText(uncertainty))
	}
	var redactor secret.Redactor
	if len(answer.Parts) > 1 {
		var rows []terminal.Row
		commandLine := wrapCommandLineAsSourceFile(answer)
		for _, part := range answer.Parts {
			command := can.AbbreviateText(redactor.Redact(part.Text, commandLine))
			reason := terminal.Faint.Apply(FormatReason(part.Outcome, out.Paths))
			rows = append(rows, terminal.Row{styleDecision(part.Outcome), {Text: command}, reason})
		}
		out.PrintSection("Commands", "", rows)
	}
	out.PrintSection("Hooks", "", sliceutil.Map(answer.Hooks, func(hook *hooks.Hook) terminal.Row {
		command := can.AbbreviateText(redactor.Redact(hook.Command, hook.At.File))
		return terminal.Row{{Text: hook.Event}, {Text: command}, terminal.Faint.Apply(out.FormatFileLine(hook.At))}
	}))
	out.PrintSection("Ignored settings", "", sliceutil.Map(answer.Skipped, func(s claude.Skipped) terminal.Row {
		name := strings.TrimSpace(out.FormatPath(s.Path) + " " + s.Name)
		return terminal.Row{{Text: name}, terminal.Yellow.Apply(redactor.Redact(s.Reason, s.Cause.File))}
	}))
}

func styleDecision(outcome permissions.Outcome) terminal.Styled {
	style := terminal.Yellow
	switch outcome.Effect {
	case permissions.Allow:
		style = terminal.Green
	case permissions.Deny:
		style = terminal.Red
	}
	return style.Apply(can.FormatOutcome(outcome))
}

// FormatReason returns what decides outcome: the rule with its location, or the reason.
func FormatReason(outcome permissions.Outcome, paths terminal.Paths) string {
	if outcome.Rule == nil {
		return can.AbbreviateText(outcome.Reason)
	}
	text := "by " + can.AbbreviateText(outcome.Rule.Text) + " at " + paths.FormatFileLine(outcome.Rule.At)
	if outcome.Reason != "" {
		text += ": " + outcome.Reason
	}
	return text
}

// wrapCommandLineAsSourceFile returns the context for redacting a subcommand. Another subcommand may be what identifies
// a value as a secret, as in `echo … | sudo -S`.
func wrapCommandLineAsSourceFile(answer can.Answer) *source.File {
	return source.NewFile("", []byte(answer.Call.PrimaryArgument()))
}
