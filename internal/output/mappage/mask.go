package mappage

import (
	"path"
	"path/filepath"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/output/terminal"
)

// pathMasker formats paths without revealing this machine's directory layout, because the page is shared.
type pathMasker struct{ paths terminal.Paths }

func (m pathMasker) formatPath(name string) string {
	return redactAbsolutePath(m.paths.FormatPath(name))
}

func (m pathMasker) formatLocation(at source.Span) string {
	return m.formatPath(at.Path()) + strings.TrimPrefix(m.paths.FormatFileLine(at), m.paths.FormatPath(at.Path()))
}

// redactAbsolutePath reduces a displayed path or @import to its base name if it reveals an absolute path.
func redactAbsolutePath(displayed string) string {
	name := strings.TrimPrefix(displayed, "@")
	// The directory names under ~/.claude/projects encode the absolute path of their project.
	isProjectState := strings.HasPrefix(name, "~/") && strings.Contains(name, "/projects/")
	if isProjectState || path.IsAbs(name) || filepath.IsAbs(name) {
		return "…/" + filepath.Base(name)
	}
	return displayed
}

// redactPatternDirPrefix removes the launch directory, repository root or home directory from the start of an absolute
// pattern.
func (m pathMasker) redactPatternDirPrefix(pattern string) string {
	for _, dir := range []string{m.paths.Dir, m.paths.Root, m.paths.Home} {
		if rest, ok := vfs.CutDirPrefix(dir, pattern); ok {
			return "/…/" + rest
		}
	}
	return pattern
}

// redactQuotedPatternDirs applies redactPatternDirPrefix to each quoted value in reason.
func (m pathMasker) redactQuotedPatternDirs(reason string) string {
	return strings.Join(sliceutil.Map(strings.Split(reason, `"`), m.redactPatternDirPrefix), `"`)
}
