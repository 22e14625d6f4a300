package check

import "ccfg/core/source"

// Extent measures a finding that can become worse while its span stays the same. It is zero for any other finding.
// Baselines store it, so a check must keep its unit.
type Extent struct {
	// Size is how far a limit is exceeded, or how many entries Claude Code drops.
	Size int
	// Guards is the number of deny rules, ask rules and hooks among the dropped entries.
	Guards int
}

// Exceeds reports whether e is larger than limit in either measure.
func (e Extent) Exceeds(limit Extent) bool { return e.Size > limit.Size || e.Guards > limit.Guards }

// WithExtent returns a Report that sets the Extent of each finding.
func (r Report) WithExtent(extent Extent) Report {
	return func(finding Finding) {
		finding.Extent = extent
		r(finding)
	}
}

// CountJSONEntries counts the members and list items of a JSON text, even one that does not parse.
// Layout and the content of strings do not change the count.
func CountJSONEntries(text string) (count int) {
	inEntry, inString, escaped := false, false, false
	for _, r := range text {
		switch {
		case inString:
			inString, escaped = r != '\n' && (escaped || r != '"'), !escaped && r == '\\'
		case r == ',' || r == '[' || r == ']' || r == '{' || r == '}':
			inEntry = false
		case !source.IsSpace(r):
			if !inEntry {
				count++
			}
			inEntry, inString = true, r == '"'
		}
	}
	return count
}
