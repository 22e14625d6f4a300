package terminal

import (
	"strconv"

	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Paths formats paths for a user whose current directory is Dir.
type Paths struct {
	// Root is the root of the repository that contains Dir, and Home is the home directory. Either may be "".
	Dir, Root, Home string
}

// FormatPath returns name as it is displayed; see vfs.FormatPath.
func (p Paths) FormatPath(name string) string { return vfs.FormatPath(name, p.Dir, p.Root, p.Home) }

// FormatFileLine returns "file:line", or only the file if at refers to the whole file.
func (p Paths) FormatFileLine(at source.Span) string {
	if at.End == 0 {
		return p.FormatPath(at.Path())
	}
	return p.FormatPath(at.Path()) + ":" + strconv.Itoa(at.Line())
}

// FormatFileLineColumn returns "file:line:column", which editors and terminals can open.
func (p Paths) FormatFileLineColumn(at source.Span) string {
	return p.FormatPath(at.Path()) + ":" + strconv.Itoa(at.Line()) + ":" + strconv.Itoa(at.Column())
}

// Location is a span in JSON output.
type Location struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

// NewLocation returns the absolute path and line of at, or nil if at is zero.
func NewLocation(at source.Span) *Location {
	switch {
	case at.IsZero():
		return nil
	case at.End == 0:
		return &Location{Path: FormatAbsolutePath(at.Path())}
	}
	return &Location{FormatAbsolutePath(at.Path()), at.Line()}
}

// FormatAbsolutePath returns the redacted, native form of name for JSON output.
func FormatAbsolutePath(name string) string { return secret.Redact(vfs.ToOS(name)) }
