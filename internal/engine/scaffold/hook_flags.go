package scaffold

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/frontmatter"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/templates"
)

// parseProtectedPaths turns the values of --paths into patterns relative to the project's root.
func parseProtectedPaths(launch *claude.Launch, hook Hook) (patterns []string, err error) {
	for _, value := range hook.Paths {
		rawPatterns := frontmatter.SplitCommasOutsideBraces(value)
		if len(rawPatterns) == 0 {
			return nil, fmt.Errorf("--paths %s contains no pattern", check.Quote(value))
		}
		for _, raw := range rawPatterns {
			pattern, inProject := anchorPatternToProject(launch, raw, hook.User)
			if !inProject {
				return nil, fmt.Errorf("the hook cannot match the absolute path %s; use paths relative to the "+
					`project's root, with "./" in front to match only there`, check.Quote(raw))
			}
			if !isValidHookPathPattern(pattern) {
				return nil, fmt.Errorf("the hook cannot match %s; use paths within the project, with only *, ** and ?",
					check.Quote(raw))
			}
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

// anchorPatternToProject rewrites an absolute path in the project as a pattern anchored at the root. As in .gitignore,
// such a pattern starts with "/" too, so the file system decides which of the two raw is. A user's hook has no single
// root.
func anchorPatternToProject(launch *claude.Launch, raw string, forUser bool) (pattern string, inProject bool) {
	tree, root := launch.Files, launch.Root()
	if !path.IsAbs(raw) && !filepath.IsAbs(raw) {
		return raw, true
	}
	absolute := vfs.Abs(root, raw)
	for _, prefix := range vfs.ListPathsBetween("/", absolute) {
		// In a project at /app, /app/models is a pattern if /app/app exists.
		if resolved := tree.Resolve(prefix); vfs.IsWithin(root, resolved) && !tree.Exists(path.Join(root, prefix)) {
			relative, _ := vfs.CutDirPrefix(root, path.Join(resolved, vfs.Rel(prefix, absolute)))
			return "/" + relative, !forUser
		}
	}
	top, _, _ := strings.Cut(absolute[1:], "/")
	return raw, tree.Exists(path.Join(root, top)) || !tree.IsDir("/"+top)
}

// isValidHookPathPattern rejects syntax that the script would compare literally, and segments that no normalized path
// has.
func isValidHookPathPattern(pattern string) bool {
	segments := strings.Split(strings.TrimPrefix(strings.TrimSuffix(pattern, "/"), "/"), "/")
	if strings.HasPrefix(pattern, "./") && len(segments) > 1 {
		segments = segments[1:]
	}
	return !strings.ContainsAny(pattern, `{[\`) && !strings.ContainsAny(pattern[:1], "!~$") &&
		!strings.ContainsFunc(pattern, unicode.IsControl) &&
		!slices.Contains(segments, "") && !slices.Contains(segments, ".") && !slices.Contains(segments, "..")
}

// validateHookEventAndMatcher rejects an --event or --matcher under which script never sees its tools' input, or sees
// other input, on which it fails closed.
func validateHookEventAndMatcher(hook Hook, script templates.Hook) error {
	if len(script.Tools) == 0 {
		return nil
	}
	template := check.Quote(hook.Template)
	if hook.Event != "" && script.Event != "" && hook.Event != script.Event {
		return fmt.Errorf("--event %s: the hook template %s works only at %s",
			check.Quote(hook.Event), template, script.Event)
	}
	if hook.Matcher == "" {
		return nil
	}
	// The input of an MCP tool is unknown, so a matcher may name one. The last name detects a matcher for all of them.
	const mcpPrefix = "mcp__"
	known := slices.Concat(claude.HeadlessTools, claude.ConditionalTools, []string{mcpPrefix + "SERVER__TOOL"})
	matches := func(tool string) bool { return hooks.MatchesTool(hook.Matcher, tool) }
	supported := check.FormatList(script.Tools, "or")
	for _, tool := range known {
		if matches(tool) && !slices.Contains(script.Tools, tool) {
			return fmt.Errorf("--matcher %s matches %s, whose input the hook template %s cannot read; match only %s",
				check.Quote(hook.Matcher), tool, template, supported)
		}
	}
	if !strings.Contains(hook.Matcher, mcpPrefix) && !slices.ContainsFunc(script.Tools, matches) {
		return fmt.Errorf("--matcher %s matches no tool that the hook template %s checks; match %s",
			check.Quote(hook.Matcher), template, supported)
	}
	return nil
}
