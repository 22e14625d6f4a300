// Package mapview renders the result of `ccfg map` as text or JSON.
package mapview

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/project"
	"ccfg/internal/engine/rulemap"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
)

const (
	// Without --all, each table is limited to this many of its largest rows.
	maxLaunchRows = 10
	maxGridRows   = 25
	// maxUnfilteredRows is the size up to which the grid is always shown in full.
	maxUnfilteredRows = 10
	// maxGridColumns is the most sources that get a column each. Above it, a row lists only the sources that it loads.
	maxGridColumns = 26
	barWidth       = 20
	maxNameLength  = 58
)

type textView struct {
	*rulemap.Map
	out     *terminal.Printer
	showAll bool
}

// WriteText prints the instructions loaded at launch, the grid of files and instructions, and the unused rules.
func WriteText(out *terminal.Printer, m *rulemap.Map, showAll bool) {
	v := textView{m, out, showAll}
	v.printLaunchLoadSummary()
	if len(m.Sources) == 0 {
		out.PrintLine("\nNo more instructions are loaded on read (%s).", check.FormatCount(len(m.Files), "file"))
	} else {
		v.printFileInstructionMatrix()
	}
	out.PrintSection("Unused rules", "", sliceutil.Map(m.UnusedRules, func(name string) terminal.Row {
		reason := m.ExplainUnusedRule(name, out.FormatFileLine)
		if reason == rulemap.NoMatch {
			reason += ": " + shortenName(strings.Join(m.ListRulePatterns(name), ", "))
		}
		return terminal.Row{terminal.Yellow.Apply(out.FormatPath(name)), {Text: reason}}
	}))
}

func shortenName(name string) string {
	return sanitize.Shorten(sanitize.RedactAndEscapeLine(name), maxNameLength)
}

func newNumberCell(n int) terminal.Styled { return terminal.Plain.Apply(check.FormatNumber(n)) }

func newHeaderRow(title string, columnTitles ...string) terminal.Row {
	return append(terminal.Row{terminal.Bold.Apply(title)}, sliceutil.Map(columnTitles, terminal.Faint.Apply)...)
}

func (v textView) printLaunchLoadSummary() {
	total := project.MeasureInstructions(v.Launch...)
	if total.Files == 0 {
		v.out.PrintLine("%s", terminal.Bold.Apply("No instructions are loaded at launch"))
		return
	}
	v.out.PrintLine("%s %s, about %s, in %s", terminal.Bold.Apply("Every launch loads"),
		check.FormatCount(total.Characters, "character"), check.FormatCount(total.Tokens, "token"),
		check.FormatCount(total.Files, "file"))
	var shares []string
	for _, share := range v.LaunchTokenSharesByKind() {
		if share.Percent > 0 {
			shares = append(shares, check.FormatNumber(share.Percent)+"% from "+share.Label)
		}
	}
	if len(shares) > 1 {
		v.out.PrintLine("  %s", strings.Join(shares, ", "))
	}
	bySize := slices.Clone(v.Launch)
	slices.SortStableFunc(bySize, func(a, b *memory.Instruction) int { return len(b.Text) - len(a.Text) })
	rows := []terminal.Row{{}, newHeaderRow("Loaded at launch", "tokens (est.)")}
	addRow := func(name, note string, instructions ...*memory.Instruction) {
		tokens := project.MeasureInstructions(instructions...).Tokens
		bar := terminal.Cyan.Apply(strings.Repeat("█", (tokens*barWidth+total.Tokens-1)/max(total.Tokens, 1)))
		rows = append(rows, terminal.Row{{Text: "  " + name}, newNumberCell(tokens), bar, terminal.Faint.Apply(note)})
	}
	for i, instruction := range bySize {
		if rest := bySize[i:]; i == maxLaunchRows && len(rest) > 1 && !v.showAll {
			addRow(check.FormatNumber(len(rest))+" more; --all shows them", "", rest...)
			break
		}
		note := ""
		if !instruction.ImportedAt.IsZero() {
			note = "imported by " + v.out.FormatFileLine(instruction.ImportedAt)
		}
		addRow(shortenName(v.out.FormatPath(instruction.Source.Path)), note, instruction)
	}
	v.out.PrintTable(rows, 1)
}

// formatColumnLabel returns the spreadsheet label of a column: A to Z, then AA.
func formatColumnLabel(index int) string {
	if index < 26 {
		return string(rune('A' + index))
	}
	return formatColumnLabel(index/26-1) + formatColumnLabel(index%26)
}

func (v textView) printFileInstructionMatrix() {
	table := []terminal.Row{{}, newHeaderRow("Loaded on read", "files", "tokens (est.)")}
	for i, source := range v.Sources {
		label := "  " + formatColumnLabel(i) + "  " + shortenName(v.out.FormatPath(source.Path))
		tokens := project.MeasureInstructions(source.Instruction).Tokens
		table = append(table, terminal.Row{{Text: label}, newNumberCell(source.Files), newNumberCell(tokens)})
	}
	table = append(table, nil, newHeaderRow("What each file adds", "files", "tokens (est.)", "from"))
	rows := v.GroupFilesByInstructions()
	visibleRows := v.selectVisibleRows(rows)
	for _, row := range visibleRows {
		table = append(table, terminal.Row{
			{Text: "  " + shortenName(v.describeRowFiles(row))}, newNumberCell(len(row.Files)),
			newNumberCell(row.Size.Tokens), terminal.Cyan.Apply(v.formatInstructionColumns(row)),
		})
	}
	if omitted := len(rows) - len(visibleRows); omitted > 0 {
		hint := "  " + check.FormatCount(omitted, "more row") + "; --all shows them"
		table = append(table, terminal.Row{terminal.Faint.Apply(hint)})
	}
	v.out.PrintTable(table, 1, 2)
}

// selectVisibleRows limits a long grid to its largest rows. An instruction file does not load itself and so gets its
// own row; those rows are omitted first.
func (v textView) selectVisibleRows(rows []*rulemap.Row) []*rulemap.Row {
	if v.showAll || len(rows) <= maxUnfilteredRows {
		return rows
	}
	rows = sliceutil.Filter(rows, func(row *rulemap.Row) bool {
		name := v.Repo.Abs(row.Files[0])
		isOwnSource := func(source *rulemap.Source) bool { return source.Path == name }
		return len(row.Files) > 1 || !slices.ContainsFunc(v.Sources, isOwnSource)
	})
	return rows[:min(len(rows), maxGridRows)]
}

func (v textView) formatInstructionColumns(row *rulemap.Row) string {
	var columns []string
	for i, source := range v.Sources {
		if row.Contains(source.Path) {
			columns = append(columns, formatColumnLabel(i))
		} else if len(v.Sources) <= maxGridColumns {
			columns = append(columns, "·")
		}
	}
	return strings.Join(columns, " ")
}

// describeRowFiles labels row with the directory that it almost fills, or else with its largest group.
func (v textView) describeRowFiles(row *rulemap.Row) string {
	formatPath := func(relative string) string { // keeps a trailing slash
		return v.out.FormatPath(v.Repo.Abs(relative)) + relative[len(strings.TrimSuffix(relative, "/")):]
	}
	first, commonDir := formatPath(row.Groups[0].Path), findCommonDir(row)
	switch others := v.listFilesOutsideRow(commonDir, row); {
	case len(row.Files) == len(v.Files):
		return "every file"
	case len(row.Instructions) == 0:
		return "all other files"
	case len(row.Groups) == 1:
		return first
	case len(row.Groups) == 2 && len(first)+len(row.Groups[1].Path) < 50:
		return first + ", " + formatPath(row.Groups[1].Path)
	case len(others) == 1:
		return formatPath(commonDir+"/") + " except " + strings.TrimPrefix(others[0].Path, commonDir+"/")
	case len(others) < len(row.Files):
		return formatPath(commonDir+"/") + " except " + check.FormatCount(len(others), "file")
	case len(first) > 38 && commonDir != ".":
		return strings.TrimSpace("some "+findCommonExtension(row.Files)) + " files in " + formatPath(commonDir+"/")
	}
	return first + " and " + check.FormatCount(len(row.Groups)-1, "other path")
}

// findCommonDir returns the deepest directory that contains every group of row, or "." for the root.
func findCommonDir(row *rulemap.Row) string {
	dir := path.Dir(strings.TrimSuffix(row.Groups[0].Path, "/"))
	for _, group := range row.Groups {
		for dir != "." && !strings.HasPrefix(group.Path, dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// findCommonExtension returns the extension that all paths share, or "".
func findCommonExtension(paths []string) string {
	extension := path.Ext(paths[0])
	if slices.ContainsFunc(paths, func(name string) bool { return path.Ext(name) != extension }) {
		return ""
	}
	return extension
}

// listFilesOutsideRow returns the files under dir that are not in row, and stops once they outnumber row.Files.
// dir must contain all of row.
func (v textView) listFilesOutsideRow(dir string, row *rulemap.Row) (others []rulemap.File) {
	prefix, remaining := strings.TrimPrefix(dir+"/", "./"), row.Files
	start, _ := rulemap.BinarySearchFiles(v.Files, prefix)
	for _, file := range v.Files[start:] {
		switch {
		case !strings.HasPrefix(file.Path, prefix) || len(others) > len(row.Files):
			return others
		case len(remaining) > 0 && remaining[0] == file.Path:
			remaining = remaining[1:]
		default:
			others = append(others, file)
		}
	}
	return others
}
