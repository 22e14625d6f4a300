package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"ccfg/core/source"
	"ccfg/core/syntax/gitignore"
)

// ignoreRules is the patterns of one file. parent has lower precedence. A nil *ignoreRules ignores nothing.
type ignoreRules struct {
	parent *ignoreRules
	// dir is the base directory of the patterns, relative to the root and with a trailing slash, or "".
	dir      string
	patterns gitignore.List
	foldCase bool
}

// matchPath tests name, but not its ancestors. matched is false if no pattern matches.
func (r *ignoreRules) matchPath(name string, isDir bool) (ignored, matched bool) {
	for ; r != nil; r = r.parent {
		if i := r.patterns.LastMatchIndex(mapBytesToRunes(name[len(r.dir):], r.foldCase), isDir); i >= 0 {
			return !r.patterns[i].Negated, true
		}
	}
	return false, false
}

func (c *checkout) loadIgnoreFile(parent *ignoreRules, dir, file string) *ignoreRules {
	text := c.readRawFileText(file)
	if text == "" {
		return parent
	}
	foldCase := c.config().getBool("core.ignorecase", false)
	text = mapBytesToRunes(strings.TrimPrefix(text, source.BOM), foldCase)
	return &ignoreRules{parent, dir, gitignore.Parse(text, gitignore.Git), foldCase}
}

// mapBytesToRunes maps each byte to one rune, because git matches bytes and folds the case of ASCII letters only.
func mapBytesToRunes(text string, foldCase bool) string {
	isFolded := func(r rune) bool { return foldCase && 'A' <= r && r <= 'Z' }
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || isFolded(r) }) {
		return text
	}
	runes := make([]rune, len(text))
	for i := range runes {
		if runes[i] = rune(text[i]); isFolded(runes[i]) {
			runes[i] += 'a' - 'A'
		}
	}
	return string(runes)
}

// loadInfoExclude returns the patterns of .git/info/exclude, which every .gitignore overrides.
func (c *checkout) loadInfoExclude() *ignoreRules {
	return c.loadIgnoreFile(nil, "", c.getCommonGitPath("info/exclude"))
}

// loadGitignore adds the .gitignore of dir to parent. Git does not follow one that is a symlink.
func (c *checkout) loadGitignore(parent *ignoreRules, dir string) *ignoreRules {
	file := path.Join(c.root, dir, ".gitignore")
	if info, err := c.tree.Lstat(file); err != nil || !info.Mode.IsRegular() {
		return parent
	}
	return c.loadIgnoreFile(parent, dir, file)
}

// getIgnoreRules returns the repository's patterns that apply to name.
func (c *checkout) getIgnoreRules(name string) *ignoreRules {
	dir, _ := path.Split(name)
	return c.ignoreRulesByDir.Get(dir, func() *ignoreRules {
		if dir == "" {
			return c.loadGitignore(c.loadInfoExclude(), "")
		}
		return c.loadGitignore(c.getIgnoreRules(strings.TrimSuffix(dir, "/")), dir)
	})
}

// matchesIgnoreRules tests name and its ancestors. A missing name is tested both as a file and as a directory.
func (c *checkout) matchesIgnoreRules(name string) bool {
	isIgnored := func(name string, isDir bool) bool {
		ignored, matched := c.getIgnoreRules(name).matchPath(name, isDir)
		if !matched {
			ignored, _ = c.globalIgnoreRules().matchPath(name, isDir)
		}
		return ignored
	}
	for i := range len(name) {
		if name[i] == '/' && isIgnored(name[:i], true) {
			return true
		}
	}
	info, err := c.tree.Lstat(path.Join(c.root, name))
	return name != "" && (isIgnored(name, info.Mode.IsDir()) || err != nil && isIgnored(name, true))
}

func (c *checkout) loadGlobalIgnoreFile() *ignoreRules {
	if !c.hasUserEnvironment() {
		return nil
	}
	return c.loadIgnoreFile(nil, "", c.config().getPath("core.excludesfile", c.config().getXDGPath("ignore")))
}

func (c *checkout) CheckIgnorable(filePath string) error {
	rootFile := path.Join(c.root, ".gitignore")
	if info, err := c.tree.Lstat(rootFile); err == nil && info.Mode&fs.ModeSymlink != 0 {
		return errors.New(".gitignore is a symlink, which git does not follow; replace it with a regular file")
	}
	switch file, err := c.tree.Read(rootFile); {
	case err == nil && file.Encoding != source.UTF8:
		return errors.New(".gitignore is UTF-16, which git cannot read; save it as UTF-8")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf(".gitignore %w", err)
	}
	relative, ok := c.toRepoPath(filePath)
	if !ok {
		return nil
	}
	for nested := c.getIgnoreRules(relative); nested != nil && nested.dir != ""; nested = nested.parent {
		single := *nested
		single.parent = nil
		if ignored, matched := single.matchPath(relative, false); ignored {
			break
		} else if matched {
			return fmt.Errorf("a negated pattern in %s.gitignore overrides the root .gitignore; remove it", nested.dir)
		}
	}
	return nil
}
