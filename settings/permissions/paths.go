package permissions

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
)

// pathAnchor is the prefix of a path rule, which selects the directory that it is relative to.
type pathAnchor string

const (
	launchDirAnchor pathAnchor = ""
	rootAnchor      pathAnchor = "//"
	homeAnchor      pathAnchor = "~/"
	baseDirAnchor   pathAnchor = "/"
)

// parsePathPattern returns the anchor of a path rule, and the gitignore pattern relative to it.
func (r *Rule) parsePathPattern() (pathAnchor, string) {
	anchor, line := launchDirAnchor, strings.TrimPrefix(r.Content, "./")
	for _, prefix := range []pathAnchor{rootAnchor, homeAnchor, baseDirAnchor} {
		if rest, found := strings.CutPrefix(r.Content, string(prefix)); found {
			anchor, line = prefix, "/"+rest
			break
		}
	}
	// name/** is read as name, which in a deny or ask rule then matches at any depth.
	if dir, found := strings.CutSuffix(line, "/**"); found && dir != "" {
		line = dir
		if r.Effect != Deny && r.Effect != Ask && !strings.Contains(line, "/") && line[0] != '!' {
			line = "/" + line
		}
	}
	if strings.HasPrefix(line, "#") {
		line = `\` + line
	}
	return anchor, line
}

// pathRuleList is a group of rules matched as one gitignore file, so that "!name" can negate an earlier rule.
type pathRuleList struct {
	baseDir  string
	rules    []*Rule
	patterns gitignore.List
	// symlinkTargets memoizes resolveSymlinks, which accesses the file system.
	symlinkTargets func() *pathRuleList
}

// pathListKey is what the rules of one pathRuleList share.
type pathListKey struct {
	Origin
	file, tool string
	anchor     pathAnchor
}

func (r *Rule) isPathRule() bool {
	return !r.IsMalformed() && r.Content != "" && (r.Tool == "Read" || r.Tool == "Edit")
}

func groupPathRules(launch *claude.Launch, rules []*Rule) []*pathRuleList {
	var lists []*pathRuleList
	byKey := map[pathListKey]*pathRuleList{}
	for _, rule := range rules {
		if !rule.isPathRule() {
			continue
		}
		anchor, _ := rule.parsePathPattern()
		key := pathListKey{rule.Origin, rule.At.Path(), rule.Tool, anchor}
		if list := byKey[key]; list != nil {
			list.addRule(rule)
			continue
		}
		byKey[key] = newPathRuleList(launch, rule)
		lists = append(lists, byKey[key])
	}
	return lists
}

// resolvePatternBaseDir returns the directory that the pattern of a path rule is relative to.
func (r *Rule) resolvePatternBaseDir(launch *claude.Launch) string {
	switch anchor, _ := r.parsePathPattern(); anchor {
	case rootAnchor:
		return "/"
	case homeAnchor:
		return getHomeDir(launch)
	case baseDirAnchor:
		return cmp.Or(r.Base, launch.Dir)
	}
	return launch.Dir
}

func newPathRuleList(launch *claude.Launch, firstRule *Rule) *pathRuleList {
	list := &pathRuleList{baseDir: firstRule.resolvePatternBaseDir(launch)}
	list.addRule(firstRule)
	list.symlinkTargets = sync.OnceValue(func() *pathRuleList { return list.resolveSymlinks(launch) })
	return list
}

func (l *pathRuleList) addRule(rule *Rule) {
	_, line := rule.parsePathPattern()
	l.rules, l.patterns = append(l.rules, rule), append(l.patterns, gitignore.Compile(line, gitignore.Claude))
}

func (l *pathRuleList) hasToolAndEffect(tool string, effect Effect) bool {
	return l.rules[0].Tool == tool && l.rules[0].Effect == effect
}

func (l *pathRuleList) findMatchingRule(filePath string) *Rule {
	if relative, inside := vfs.CutDirPrefix(l.baseDir, filePath); inside && relative != "" {
		if i := l.patterns.MatchingPatternIndex(relative); i >= 0 {
			return l.rules[i]
		}
	}
	return nil
}

// getHomeDir returns a placeholder if launch has no user, so that ~/x in a rule still matches ~/x in a call.
func getHomeDir(launch *claude.Launch) string { return cmp.Or(launch.Home, "/~") }

// resolveToolPath makes rawPath absolute, relative to dir or to "~".
func resolveToolPath(launch *claude.Launch, dir, rawPath string) string {
	if rawPath == "~" || strings.HasPrefix(rawPath, "~/") {
		return path.Join(getHomeDir(launch), rawPath[1:])
	}
	return vfs.Abs(dir, rawPath)
}

// findProtectedSegment returns the segment that makes filePath protected, or "".
func findProtectedSegment(filePath string) string {
	segments := strings.Split(strings.ToLower(filePath), "/")
	for i, segment := range segments {
		isLast := i == len(segments)-1
		switch {
		case segment == ".claude" && !isLast && segments[i+1] == "worktrees":
		case segment == ".config" && !isLast && segments[i+1] == "git":
			return ".config/git"
		case slices.Contains(protectedDirs, segment), isLast && slices.Contains(protectedFiles, segment):
			return segment
		}
	}
	return ""
}
