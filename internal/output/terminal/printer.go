// Package terminal prints text and JSON. It escapes control characters in all output, and redacts secrets in lines
// and tables.
package terminal

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"ccfg/core/sanitize"
	"ccfg/core/sliceutil"
)

// FormatVersion is the "version" of all JSON output. It increases when a field is removed or changes meaning.
const FormatVersion = 1

// Printer writes a command's result. Flush returns the first write error.
type Printer struct {
	Paths
	out      *bufio.Writer
	useColor bool
}

// NewPrinter returns a Printer that writes to out.
func NewPrinter(out io.Writer, paths Paths, useColor bool) *Printer {
	return &Printer{paths, bufio.NewWriterSize(out, 32<<10), useColor}
}

// PrintLine prints one line. format is trusted; args of type string, error or Styled are sanitized.
func (p *Printer) PrintLine(format string, args ...any) {
	sanitized := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			sanitized[i] = sanitize.RedactAndEscapeLine(arg)
		case error:
			sanitized[i] = sanitize.RedactAndEscapeLine(arg.Error())
		case Styled:
			sanitized[i] = p.applyColor(sanitize.RedactAndEscapeLine(arg.Text), arg.Style)
		default:
			sanitized[i] = arg
		}
	}
	_, _ = fmt.Fprintf(p.out, format+"\n", sanitized...)
}

// PrintText prints multi-line text that the caller has redacted. Tabs and line endings are preserved.
func (p *Printer) PrintText(text string, style Style) {
	for line := range strings.Lines(text) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\r\n"), "\n")
		columns := sliceutil.Map(strings.Split(content, "\t"), sanitize.EscapeControlRunes)
		_, _ = p.out.WriteString(p.applyColor(strings.Join(columns, "\t"), style) + line[len(content):])
	}
}

// Row is one row of a table.
type Row = []Styled

// PrintHeading prints a blank line, then title followed by note, which may be "".
func (p *Printer) PrintHeading(title, note string) {
	if note != "" {
		note = "  " + note
	}
	p.PrintLine("\n%s%s", Bold.Apply(title), Faint.Apply(note))
}

// PrintSection prints a heading and an indented table. It prints nothing if rows is empty.
func (p *Printer) PrintSection(title, note string, rows []Row) {
	if len(rows) > 0 {
		p.PrintHeading(title, note)
		p.PrintIndentedTable(rows)
	}
}

// PrintIndentedTable is PrintTable with an indent of two spaces. It modifies rows.
func (p *Printer) PrintIndentedTable(rows []Row) {
	for _, row := range rows {
		row[0].Text = "  " + row[0].Text
	}
	p.PrintTable(rows)
}

// PrintTable prints rows in aligned columns. rightAlignedColumns lists the indexes of the right-aligned columns.
func (p *Printer) PrintTable(rows []Row, rightAlignedColumns ...int) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i].Text = sanitize.RedactAndEscapeLine(row[i].Text)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if len(row) > 1 { // a row with one cell is a heading
				widths[i] = max(widths[i], min(DisplayWidth(row[i].Text), maxColumnWidth))
			}
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			text := p.applyColor(cell.Text, cell.Style)
			padding := strings.Repeat(" ", max(widths[i]-DisplayWidth(cell.Text), 0))
			switch {
			case widths[i] == 0 && cell.Text == "":
			case slices.Contains(rightAlignedColumns, i):
				line += "  " + padding + text
			default:
				line += "  " + text + padding
			}
		}
		_, _ = p.out.WriteString(strings.TrimRight(strings.TrimPrefix(line, "  "), " ") + "\n")
	}
}

// maxColumnWidth limits how far one long cell widens its column.
const maxColumnWidth = 64

// Write passes bytes through unchanged, for formats that do their own escaping.
func (p *Printer) Write(data []byte) (int, error) { return p.out.Write(data) }

// Flush writes the buffered output.
func (p *Printer) Flush() error { return p.out.Flush() }

// DisplayWidth returns the number of terminal cells that text occupies. text must already be escaped.
func DisplayWidth(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// PrintDiff prints a unified diff in color.
func (p *Printer) PrintDiff(diff string) {
	for line := range strings.Lines(diff) {
		style := Plain
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			style = Bold
		case line[0] == '+':
			style = Green
		case line[0] == '-':
			style = Red
		case line[0] == '@':
			style = Cyan
		}
		p.PrintText(line, style)
	}
}
