package report

import (
	"cmp"
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

// WriteCheckList prints a line for each check.
func WriteCheckList(out *terminal.Printer, topics []lint.Topic) {
	for _, topic := range topics {
		out.PrintLine("%s", terminal.Bold.Apply(topic.Title))
		var rows []terminal.Row
		for _, c := range topic.Checks {
			fix := ""
			if c.Fix != "" {
				fix = "fix"
			}
			severity := selectSeverityStyle(c.Severity).Apply(c.Severity.String())
			rows = append(rows, terminal.Row{{Text: c.ID}, severity, terminal.Green.Apply(fix), {Text: c.Summary}})
		}
		out.PrintIndentedTable(rows)
		out.PrintLine("")
	}
	out.PrintLine("Run `ccfg checks ID` for details.")
}

// FormatCheckPage returns the documentation of c, as Markdown that is also readable in a terminal.
func FormatCheckPage(c lint.Check) string {
	page := c.Summary + ". Severity: " + c.Severity.String() + ".\n\n" + strings.TrimSpace(c.Doc) + "\n"
	if c.Fix != "" {
		page += "\n`--fix`: " + strings.TrimSuffix(c.Fix, ".") + ".\n"
	}
	return page + "\nReported:\n\n" + formatCheckExample(c.Bad) + "\nNot reported:\n\n" + formatCheckExample(c.Good)
}

func formatCheckExample(files check.Example) string {
	var text strings.Builder
	for _, file := range files {
		note := ""
		switch {
		case file.Link != "":
			note = ", a symlink to " + file.Link
		case file.Executable:
			note = ", executable"
		}
		text.WriteString("    # " + file.Path + note + "\n")
		for line := range strings.Lines(sanitize.Shorten(file.Text, 1000)) {
			text.WriteString(strings.TrimRight("    "+sanitize.EscapeControlRunes(strings.TrimSuffix(line, "\n")),
				" ") + "\n")
		}
	}
	return cmp.Or(text.String(), "    # no such file\n")
}

// FormatChecksReference returns the check reference, docs/checks.md.
func FormatChecksReference(topics []lint.Topic) string {
	var page strings.Builder
	page.WriteString("# Checks\n\n`ccfg checks --format markdown` generates this page from the source code.\n")
	for _, topic := range topics {
		page.WriteString("\n## " + topic.Title + "\n\n| check | severity | finds |\n|---|---|---|\n")
		for _, c := range topic.Checks {
			summary := strings.ReplaceAll(c.Summary, "|", `\|`)
			fmt.Fprintf(&page, "| [%s](#%[1]s) | %s | %s |\n", c.ID, c.Severity, summary)
		}
		for _, c := range topic.Checks {
			page.WriteString("\n### " + c.ID + "\n\n" + FormatCheckPage(c))
		}
	}
	return page.String()
}

// WriteChecksJSON prints the declarations of checks.
func WriteChecksJSON(out *terminal.Printer, topics []lint.Topic) error {
	type row struct {
		ID       string `json:"id"`
		Topic    string `json:"topic"`
		Severity string `json:"severity"`
		Summary  string `json:"summary"`
		Doc      string `json:"doc"`
		Fix      string `json:"fix,omitempty"`
	}
	var rows []row
	for _, topic := range topics {
		for _, c := range topic.Checks {
			rows = append(rows, row{c.ID, topic.Title, c.Severity.String(), c.Summary, FormatCheckPage(c), c.Fix})
		}
	}
	return out.PrintJSON(struct {
		Version int   `json:"version"`
		Checks  []row `json:"checks"`
	}{terminal.FormatVersion, rows})
}
