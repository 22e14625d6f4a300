package terminal

import (
	"encoding/json"
	"strings"
	"testing"
)

func captureOutput(useColor bool, write func(*Printer)) string {
	var text strings.Builder
	p := NewPrinter(&text, Paths{}, useColor)
	write(p)
	_ = p.Flush()
	return text.String()
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const input = "a\x1b[2J\u009b\x7f\u202e\r\xff%s\tb\n"
	const escaped = `a\x1b[2J\u009b\x7f\u202e\r` + "\ufffd%s"
	const escapedJSON = `"a\u001b[2J\u009b\u007f\u202e\r` + "\\ufffd" + `%s\tb\n"`
	for want, write := range map[string]func(*Printer){
		escaped + `\tb\n` + "\n": func(p *Printer) { p.PrintLine("%s", input) },
		escaped + "\tb\n":        func(p *Printer) { p.PrintText(input, Red) },
		escapedJSON + "\n":       func(p *Printer) { _ = p.PrintJSON(input) },
		"日本   1\nx\\n   22\n": func(p *Printer) {
			p.PrintTable([][]Styled{{{Text: "日本"}, {Text: "1"}}, {{Text: "x\n"}, {Text: "22"}}}, 1)
		},
	} {
		if got := captureOutput(false, write); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got := captureOutput(true, func(p *Printer) { p.PrintLine("%s", Red.Apply("\x1b")) })
	if got != "\x1b[31m\\x1b\x1b[0m\n" {
		t.Errorf("with color: got %q", got)
	}
}

func TestPrintJSONListMatchesMarshalIndent(t *testing.T) {
	for _, items := range [][]any{{}, {1}, {map[string]int{"a": 1}, listMarker, []int{2}}} {
		wrapList := func(list any) any { return []any{listMarker, map[string]any{"list": list, "next": "}"}} }
		want, _ := json.MarshalIndent(wrapList(items), "", "  ")
		got := captureOutput(false, func(p *Printer) {
			_ = p.PrintJSONWithStreamedList(wrapList(StreamedList{}), len(items), func(i int) any { return items[i] })
		})
		if got != string(want)+"\n" {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}
