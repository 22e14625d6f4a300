// Package diffview renders the result of `ccfg diff`.
package diffview

import (
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/internal/engine/capability"
	"ccfg/internal/engine/diff"
	"ccfg/internal/output/terminal"
)

const noChangeMessage = "No change in what Claude loads or may do."

var effectTitles = [...]terminal.Styled{
	capability.Widens:  terminal.Red.Apply("Widens what Claude may do"),
	capability.Narrows: terminal.Green.Apply("Narrows what Claude may do"),
	capability.Context: terminal.Bold.Apply("Changes Claude's context"),
	capability.Other:   terminal.Bold.Apply("Other"),
}

// WriteText prints the changes under a heading for each effect.
func WriteText(out *terminal.Printer, changes []diff.Change) {
	var redactor secret.Redactor
	for i, change := range changes {
		if i == 0 || changes[i-1].Effect != change.Effect {
			if i > 0 {
				out.PrintLine("")
			}
			out.PrintLine("%s", effectTitles[change.Effect])
		}
		location := ""
		if change.NeedsLocation {
			location = "  " + out.FormatFileLine(change.At)
		}
		out.PrintLine("  %s%s", change.FormatWithBackticks(&redactor), terminal.Faint.Apply(location))
	}
	if len(changes) == 0 {
		out.PrintLine(noChangeMessage)
	}
}

// WriteMarkdown prints changes for a pull request. Text from the repository is put in code spans, where it is inert.
func WriteMarkdown(out *terminal.Printer, changes []diff.Change) {
	var redactor secret.Redactor
	out.PrintLine("## Claude Code configuration")
	for i, change := range changes {
		if i == 0 || changes[i-1].Effect != change.Effect {
			out.PrintLine("\n### %s\n", effectTitles[change.Effect].Text)
		}
		line := change.Format(&redactor, sanitize.FormatCodeSpan)
		if change.NeedsLocation {
			line += " (" + sanitize.FormatCodeSpan(out.FormatFileLine(change.At)) + ")"
		}
		out.PrintLine("- %s", line)
	}
	if len(changes) == 0 {
		out.PrintLine("\n" + noChangeMessage)
	}
}

// WriteJSON prints changes as JSON.
func WriteJSON(out *terminal.Printer, changes []diff.Change) error {
	type row struct {
		Effect  string `json:"effect"`
		Message string `json:"message"`
		File    string `json:"file"`
		Line    int    `json:"line,omitempty"`
	}
	var redactor secret.Redactor
	rows := make([]row, len(changes))
	for i, change := range changes {
		file := secret.Redact(out.FormatPath(change.At.Path()))
		rows[i] = row{
			change.Effect.String(), change.FormatWithBackticks(&redactor), file, terminal.NewLocation(change.At).Line,
		}
	}
	return out.PrintJSON(struct {
		Version int   `json:"version"`
		Changes []row `json:"changes"`
	}{terminal.FormatVersion, rows})
}
