package terminal

import "github.com/fatih/color"

// Styled is text with a Style, for use as an argument of PrintLine or as a table cell.
type Styled struct {
	Text  string
	Style Style
}

// Style is a color or font weight.
type Style color.Attribute

// The styles. Plain is the zero value and has no effect.
const (
	Plain  = Style(color.Reset)
	Bold   = Style(color.Bold)
	Faint  = Style(color.Faint)
	Red    = Style(color.FgRed)
	Green  = Style(color.FgGreen)
	Yellow = Style(color.FgYellow)
	Cyan   = Style(color.FgCyan)
)

// Apply returns text in that style.
func (s Style) Apply(text string) Styled { return Styled{text, s} }

func (p *Printer) applyColor(text string, style Style) string {
	if !p.useColor || style == Plain || text == "" {
		return text
	}
	c := color.New(color.Attribute(style))
	c.EnableColor()
	return c.Sprint(text)
}
