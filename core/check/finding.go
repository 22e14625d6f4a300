package check

import (
	"slices"

	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Finding is one reported problem. Its texts may quote any value in full: renderers redact, escape and truncate.
// They name other files relative to the repository root and contain no line numbers.
type Finding struct {
	// Check is copied from the declaration, and so is Severity unless the check sets a lower one.
	Check    string
	Severity Severity
	At       source.Span
	// Message quotes the value and says what Claude Code does as a result.
	Message string
	// Help says what to write instead.
	Help string
	// Notes point at related locations.
	Notes []Note
	// Extent lets a baseline and `lint --staged` detect that the finding has become worse.
	Extent Extent
	Fix    *Fix
	// InfoIn and WarningIn are the path classes in which lint lowers this finding to info or to a warning.
	InfoIn, WarningIn vfs.PathClass
}

// WithSeverity returns a copy of f with another Severity.
func (f Finding) WithSeverity(severity Severity) Finding {
	f.Severity = severity
	return f
}

// Note is a location that is related to a finding.
type Note struct {
	At      source.Span
	Message string
}

// Fix is an unambiguous correction. Whether it is safe depends on its effect, which lint verifies separately.
type Fix struct {
	// Label is an imperative: "quote the pattern".
	Label string
	// Edits do not overlap. An edit at source.NewPathSpan(path) creates that file.
	Edits []Edit
	// Move renames a file to a path that does not exist yet.
	Move *Move
	// MakeExecutable and SaveAsUTF8 are each the path of a file, or "".
	MakeExecutable, SaveAsUTF8 string
	// Symlink is created at a path that does not exist yet.
	Symlink *Symlink
	// UnsafeReason says why the fix needs --unsafe-fixes. It is set by verification, never by a check.
	UnsafeReason string
}

// IsUnsafe is false for a nil Fix.
func (f *Fix) IsUnsafe() bool { return f != nil && f.UnsafeReason != "" }

// MovedOrReencodedFiles returns the files that the fix moves, re-encodes or creates as a symlink.
func (f *Fix) MovedOrReencodedFiles() (names []string) {
	if f.SaveAsUTF8 != "" {
		names = append(names, f.SaveAsUTF8)
	}
	if f.Symlink != nil {
		names = append(names, f.Symlink.Path)
	}
	if f.Move != nil {
		names = append(names, f.Move.From, f.Move.To)
	}
	return names
}

// AffectedFiles returns all files that the fix changes or creates. It may contain duplicates.
func (f *Fix) AffectedFiles() []string {
	names := f.MovedOrReencodedFiles()
	if f.MakeExecutable != "" {
		names = append(names, f.MakeExecutable)
	}
	for _, edit := range f.Edits {
		names = append(names, edit.At.Path())
	}
	return names
}

// Edit replaces a span.
type Edit struct {
	At   source.Span
	Text string
}

// Move renames a file. Both paths are absolute.
type Move struct{ From, To string }

// Symlink has an absolute Path, and a Target that is relative to the directory of Path.
type Symlink struct{ Path, Target string }

// NewReplaceFix returns a fix that replaces the span at with replacement.
func NewReplaceFix(label string, at source.Span, replacement string) *Fix {
	return &Fix{Label: label, Edits: []Edit{{at, replacement}}}
}

// SortEdits returns a copy of edits that is sorted by start offset. The sort is stable.
func SortEdits(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return a.At.Start - b.At.Start })
}

// ApplyEdits returns the text of file after edits. Edits with the same start offset apply in the given order.
func ApplyEdits(file *source.File, edits []Edit) string {
	var text []byte
	offset := 0
	for _, edit := range SortEdits(edits) {
		text = append(append(text, file.Text[offset:edit.At.Start]...), edit.Text...)
		offset = edit.At.End
	}
	return string(text) + file.Text[offset:]
}
