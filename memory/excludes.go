package memory

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/syntax/glob"
	"ccfg/core/vfs"
)

// excludePattern is one pattern of claudeMdExcludes.
type excludePattern struct {
	at        source.Span
	isNegated bool
	// globs contains the pattern, and a variant with the symlinks in its leading directories resolved.
	globs []*glob.Extglob
}

func newExcludePattern(value *document.Value, tree *vfs.Tree) excludePattern {
	pattern, isNegated := normalizeGlob(value.Str())
	e := excludePattern{value.Span, isNegated, []*glob.Extglob{glob.CompileExtglob(pattern)}}
	if literalDir := path.Dir(cutBeforeAny(pattern, glob.Metacharacters)); path.IsAbs(literalDir) && !isNegated {
		if target := tree.Resolve(literalDir); target != literalDir {
			e.globs = append(e.globs, glob.CompileExtglob(target+strings.TrimPrefix(pattern, literalDir)))
		}
	}
	return e
}

// normalizeGlob returns rawPattern with forward slashes, and without a leading "!" or "./".
func normalizeGlob(rawPattern string) (pattern string, isNegated bool) {
	pattern = strings.ReplaceAll(rawPattern, `\`, "/")
	for strings.HasPrefix(pattern, "!") && !strings.HasPrefix(pattern, "!(") {
		pattern, isNegated = pattern[1:], !isNegated
	}
	return strings.TrimPrefix(pattern, "./"), isNegated
}

func (e excludePattern) matchesPath(name string) bool {
	name = filepath.ToSlash(vfs.ToOS(name))
	return slices.ContainsFunc(e.globs, func(g *glob.Extglob) bool { return g.Match(name) != e.isNegated })
}
