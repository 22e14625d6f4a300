package explainview

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sanitize"
	"ccfg/core/source"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
)

// printSkippedEntries prints the problems first, and collapses many other entries with the same reason into one row.
func (v *view) printSkippedEntries() {
	var rows []row
	var intentional []*claude.Skipped
	note := ""
	for _, entry := range v.ListSkipped() {
		if entry.IsProblem {
			note = "! marks a problem; run `ccfg lint` for details"
			rows = append(rows, v.newSkippedRow(entry, terminal.Red, "! "))
		} else {
			intentional = append(intentional, entry)
		}
	}
	if omitted := len(rows) - maxLongListRows; omitted > 1 && !v.isExpanded("skipped") {
		label := terminal.Red.Apply("! " + check.FormatNumber(omitted) + " more")
		rows = append(rows[:maxLongListRows], row{label, {Text: "--show skipped"}})
	}
	for _, group := range groupByKindAndReason(intentional) {
		if len(group) > 3 && !v.isExpanded("skipped") {
			rows = append(rows, v.newSkippedGroupRow(group))
			continue
		}
		for _, entry := range group {
			rows = append(rows, v.newSkippedRow(entry, terminal.Plain, ""))
		}
	}
	v.out.PrintSection("Not loaded", note, rows)
}

// groupByKindAndReason returns the groups in order of first occurrence.
func groupByKindAndReason(entries []*claude.Skipped) (groups [][]*claude.Skipped) {
	indexes := map[[2]string]int{}
	for _, entry := range entries {
		key := [2]string{entry.Kind, entry.Reason}
		if _, found := indexes[key]; !found {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], entry)
	}
	return groups
}

func (v *view) newSkippedRow(entry *claude.Skipped, style terminal.Style, prefix string) row {
	name := FormatSkippedName(entry, v.out.FormatPath)
	return row{style.Apply(prefix + name), style.Apply(entry.FormatReason(v.out.FormatFileLine))}
}

// FormatSkippedName returns the sanitized label of an entry in the "Not loaded" list.
func FormatSkippedName(entry *claude.Skipped, formatPath func(string) string) string {
	name := entry.Name
	switch {
	case name == "":
		name = formatPath(entry.Path)
	case entry.Kind == "settings":
		name += " in " + formatPath(entry.Path)
	case entry.Kind != memory.KindImport:
		name = entry.Kind + " " + name + " in " + formatPath(entry.Path)
	}
	return sanitize.Shorten(sanitize.RedactAndEscapeLine(name), 200)
}

func (v *view) newSkippedGroupRow(group []*claude.Skipped) row {
	first := group[0]
	noun, isPlural := strings.CutSuffix(first.Kind, "s")
	if isPlural {
		noun += " file"
	}
	reason := first.FormatReason(v.out.FormatFileLine)
	if slices.ContainsFunc(group, func(entry *claude.Skipped) bool { return entry.Cause != first.Cause }) {
		reason = strings.TrimSuffix(first.FormatReason(func(source.Span) string { return "…" }), " (…)")
	}
	return row{{Text: check.FormatCount(len(group), noun)}, {Text: reason + "; --show skipped"}}
}
