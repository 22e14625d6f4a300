// Package explainview renders the result of `ccfg explain`.
package explainview

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/frontmatter"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/explain"
	"ccfg/internal/engine/project"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
	"ccfg/settings/permissions"
)

// Sections lists the sections of the text view that are collapsed when they are long.
var Sections = []string{"instructions", "skipped", "skills", "agents", "mcp", "settings"}

// The lengths above which a list is collapsed, unless its section is expanded.
const (
	maxShortListRows = 5
	maxLongListRows  = 12
)

type row = terminal.Row

var ignoredFrontmatterCell = terminal.Styled{Text: "! frontmatter is ignored", Style: terminal.Red}

type view struct {
	*explain.Explanation
	out              *terminal.Printer
	expandedSections []string
	redactor         secret.Redactor
}

// WriteText prints e as text. expandedSections lists the Sections to print in full.
func WriteText(out *terminal.Printer, e *explain.Explanation, expandedSections []string) {
	v := &view{Explanation: e, out: out, expandedSections: expandedSections}
	v.printInstructions()
	v.printSkippedEntries()
	v.printSkills()
	v.printSection("agents", "Subagents", "", sliceutil.Map(e.Skills.Agents, v.newAgentRow))
	v.printSection("mcp", "MCP servers", "", sliceutil.Map(e.Servers.Active, newServerRow))
	settingsRows := sliceutil.Map(e.Settings.Files, v.newSettingsRow)
	v.printSection("settings", "Settings", "highest precedence first", settingsRows)
	for _, target := range e.Targets {
		v.printReadAndEditPermissions(target)
	}
}

func (v *view) isExpanded(section string) bool { return slices.Contains(v.expandedSections, section) }

// redactValues redacts values from file, including secrets that only the rest of file identifies.
func (v *view) redactValues(file *source.File, values []string) []string {
	return sliceutil.Map(values, func(value string) string { return v.redactor.Redact(value, file) })
}

func (v *view) redactRules(rules []*permissions.Rule) []string {
	return sliceutil.Map(rules, func(r *permissions.Rule) string { return v.redactor.Redact(r.Text, r.At.File) })
}

// printInstructions prints the launch and the targets as one table, so that their columns are aligned.
func (v *view) printInstructions() {
	launch := v.Memory.AtLaunch.Loaded
	lines, tokens := terminal.Faint.Apply("lines"), terminal.Faint.Apply("tokens (est.)")
	rows := []row{{terminal.Bold.Apply("At launch"), {}, {}, lines, tokens}}
	collapse := len(launch) > maxLongListRows && !v.isExpanded("instructions")
	rows = append(rows, v.newInstructionRows(launch, collapse, "nothing")...)
	for _, target := range v.Targets {
		title, emptyText := "With "+v.out.FormatPath(target.Path), "nothing more"
		switch {
		case target.IsDir:
			title = "With any file in " + v.out.FormatPath(target.Path) + "/"
		case !target.Exists:
			title += " (new file)"
		}
		if !vfs.IsWithin(v.Launch.Dir, target.Path) {
			emptyText = "nothing more: it is outside the launch directory"
		}
		rows = append(rows, row{terminal.Bold.Apply(title)})
		rows = append(rows, v.newInstructionRows(target.Instructions, false, emptyText)...)
	}
	all := slices.Concat(launch, v.ReadInstructions)
	totalRow := row{terminal.Bold.Apply("Total"), {}, {Text: check.FormatCount(len(all), "file")}}
	v.out.PrintTable(append(rows, appendLineAndTokenCounts(totalRow, all)), 3, 4)
}

func appendLineAndTokenCounts(cells row, instructions []*memory.Instruction) row {
	size := project.MeasureInstructions(instructions...)
	return append(cells, row{{Text: check.FormatNumber(size.Lines)}, {Text: check.FormatNumber(size.Tokens)}}...)
}

// newInstructionRows returns a row for each instruction. With collapse, a long run of rules from one directory
// becomes one row.
func (v *view) newInstructionRows(instructions []*memory.Instruction, collapse bool, emptyText string) []row {
	if len(instructions) == 0 {
		return []row{{terminal.Faint.Apply("  " + emptyText)}}
	}
	var rows []row
	for len(instructions) > 0 {
		first, count, dir := instructions[0], 1, ""
		if collapse {
			dir = findRulesDir(first)
		}
		for dir != "" && count < len(instructions) && findRulesDir(instructions[count]) == dir {
			count++
		}
		name, reason := FormatInstructionName(first, v.out.FormatPath), DescribeLoadReason(first, v.out.FormatFileLine)
		if count > maxShortListRows {
			name = v.out.FormatPath(dir) + "/"
			reason = terminal.Plain.Apply(check.FormatCount(count, "rule") + "; --show instructions")
		} else {
			count = 1
		}
		cells := row{{Text: strings.Repeat("  ", 1+first.Depth) + name}, newScopeCell(first.Scope), reason}
		rows = append(rows, appendLineAndTokenCounts(cells, instructions[:count]))
		instructions = instructions[count:]
	}
	return rows
}

func newScopeCell(scope claude.Scope) terminal.Styled { return terminal.Cyan.Apply(string(scope)) }

func hasIgnoredFrontmatter(file *source.File) bool {
	return frontmatter.Read(file).FindProblemThatDiscardsKeys() != nil
}

// findRulesDir returns the directory under which instruction can be collapsed, or "".
// A symlinked rule or a user's rule may be outside any .claude directory.
func findRulesDir(instruction *memory.Instruction) string {
	if instruction.Kind != memory.KindRule || hasIgnoredFrontmatter(instruction.Source) {
		return ""
	}
	for _, dir := range []string{"/.claude/rules", "/rules"} {
		if start := strings.LastIndex(instruction.Path, dir+"/"); start >= 0 {
			return instruction.Path[:start+len(dir)]
		}
	}
	return ""
}

// FormatInstructionName returns the label of instruction in a list.
func FormatInstructionName(instruction *memory.Instruction, formatPath func(string) string) string {
	if instruction.Path == "" {
		return "the claudeMd setting"
	}
	return formatPath(instruction.Path)
}

// DescribeLoadReason returns why instruction is loaded, or empty text if its file name is the reason.
func DescribeLoadReason(instruction *memory.Instruction, formatLocation func(source.Span) string) terminal.Styled {
	reason := ""
	switch {
	case instruction.Pattern != nil:
		reason = "matches " + instruction.Pattern.Text
	case !instruction.ImportedAt.IsZero():
		reason = "imported by " + formatLocation(instruction.ImportedAt)
	case instruction.Kind == memory.KindRule && hasIgnoredFrontmatter(instruction.Source):
		return ignoredFrontmatterCell
	case instruction.Kind == memory.KindRule:
		reason = "rule without paths"
	case instruction.Kind == memory.KindMemory:
		reason = "auto memory"
	}
	return terminal.Plain.Apply(reason)
}
