package memory

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/syntax/glob"
	"ccfg/core/vfs"
)

func newSettingsChecks() []check.Check[*Inventory] {
	settings := func(text string) check.Example { return check.NewExample(".claude/settings.json", text+"\n") }
	return []check.Check[*Inventory]{{
		ID: "negated-exclude", Severity: check.Error,
		Summary: "A claudeMdExcludes pattern starts with !",
		Doc: "Each pattern is matched independently, so `!p` is not an exception to the others. It excludes " +
			"every instruction file that `p` does not match.",
		Bad:  settings(`{"claudeMdExcludes": ["**/packages/**", "!**/packages/core/**"]}`),
		Good: settings(`{"claudeMdExcludes": ["**/packages/{legacy,tools}/**"]}`),
		Run:  checkNegatedExcludes,
	}, {
		ID: "ineffective-exclude", Severity: check.Warning,
		Summary: "A claudeMdExcludes pattern cannot match any file",
		Doc: "A pattern must match the whole absolute path of a file. It is not relative to the project, `~` is " +
			"not expanded, and a directory name does not match the directory's contents. Start the pattern with " +
			"`**/`, and end a directory with `/**`. A pattern longer than 4,096 bytes is also reported, because ccfg " +
			"cannot evaluate it.",
		Fix:  "Adds the missing `**/` or `/**`.",
		Bad:  settings(`{"claudeMdExcludes": ["legacy/CLAUDE.md"]}`),
		Good: settings(`{"claudeMdExcludes": ["**/legacy/CLAUDE.md"]}`),
		Run:  checkIneffectiveExcludes,
	}, {
		ID: "instructions-disabled", Severity: check.Error,
		Summary: "Shared settings disable all instructions",
		Doc: "With `CLAUDE_CODE_DISABLE_CLAUDE_MDS` in the project's `env`, no `CLAUDE.md`, rule or memory loads " +
			"for anyone, including user and managed ones.",
		Bad:  settings(`{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}}`),
		Good: settings(`{"claudeMdExcludes": ["**/legacy/**"]}`),
		Run:  checkDisabledInstructions,
	}, {
		ID: "ignored-instruction-setting", Severity: check.Warning,
		Summary: "An instruction setting is in a file where it has no effect",
		Doc:     "`claudeMd` applies only in managed settings, and the `instructionFiles` option also in user ones.",
		Bad:     settings(`{"claudeMd": "Use pnpm."}`), Good: newClaudeMdExample("Use pnpm.\n"),
		Run: checkIgnoredSettings,
	}}
}

func (s *Inventory) listExcludePatterns() (patterns []*document.Value) {
	for _, file := range s.Settings {
		patterns = append(patterns, file.Value.Get(excludesKey).List()...)
	}
	return patterns
}

func checkNegatedExcludes(s *Inventory, report check.Report) {
	for _, value := range s.listExcludePatterns() {
		if _, isNegated := normalizeGlob(value.Str()); isNegated {
			message := check.Quote(value.Text) +
				" is not an exception: it excludes every instruction file that the rest of the pattern does not match"
			report(newFinding(value.Span, message, "remove it, and narrow the other patterns"))
		}
	}
}

func checkIneffectiveExcludes(s *Inventory, report check.Report) {
	for _, value := range s.listExcludePatterns() {
		pattern, isNegated := normalizeGlob(value.Str())
		if isNegated || pattern == "" {
			continue
		}
		if len(pattern) > glob.MaxExtglobLength && strings.ContainsAny(pattern, glob.Metacharacters) {
			message := "this pattern is longer than " + check.FormatCount(glob.MaxExtglobLength, "byte") +
				", so ccfg treats its wildcards as literal text and may show files that Claude Code excludes"
			report(newFinding(value.Span, message, "split it into shorter patterns"))
			continue
		}
		problem, suggestion, isSafe := s.diagnoseExcludePattern(pattern)
		if problem == "" {
			continue
		}
		message := check.Quote(value.Text) + " " + problem + ", so it excludes nothing"
		finding := newFinding(value.Span, message, "write "+check.Quote(suggestion))
		if isSafe && value.Span.Text() == `"`+value.Text+`"` {
			finding.Fix = check.NewReplaceFix(finding.Help, value.Span, `"`+suggestion+`"`)
		}
		report(finding)
	}
}

// diagnoseExcludePattern returns why pattern cannot match, or "", and a pattern that can. isSafe is false if
// suggestion may exclude more than intended.
func (s *Inventory) diagnoseExcludePattern(pattern string) (problem, suggestion string, isSafe bool) {
	suggestion, isSafe = pattern, true
	last := path.Base(pattern)
	isBareName := parseExtension(last) == "" && !strings.ContainsAny(last, glob.Metacharacters)
	if isBareName && !s.isKnownExtensionlessFileName(last) || strings.HasSuffix(pattern, "/") {
		problem, suggestion = "matches a directory, not the files in it", strings.TrimSuffix(pattern, "/")+"/**"
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(suggestion, "/"), "/")
	switch {
	case first == "~":
		return `starts with "~", which is not expanded`, "**/" + rest, false
	case path.IsAbs(pattern):
		onMachine := isTopLevelSystemDirName(first) || vfs.IsWithin("/"+first, s.repo.Root)
		if first != "" && s.tree.Exists(s.repo.Abs(first)) && !onMachine {
			problem, suggestion = "starts at the file system root, not the project root", "**"+suggestion
		}
	case strings.HasPrefix(first, "**"), strings.HasSuffix(first, ":"):
	case strings.ContainsAny(first, "{(") && !hasBalancedBracesAndParens(first): // the group may contain absolute paths
	default:
		problem, suggestion = "is matched against absolute paths", "**/"+suggestion
		isSafe = rest != "" && first != ".." && first != dotClaude && !strings.ContainsAny(first, glob.Metacharacters)
	}
	return problem, suggestion, isSafe
}

func hasBalancedBracesAndParens(segment string) bool {
	openCount := strings.Count(segment, "{") + strings.Count(segment, "(")
	return openCount == strings.Count(segment, "}")+strings.Count(segment, ")")
}

// isKnownExtensionlessFileName reports whether base, which has no extension, names a file, such as an imported
// Makefile.
func (s *Inventory) isKnownExtensionlessFileName(base string) bool {
	_, found := s.uniquePathByBaseName()[base]
	return found || strings.HasPrefix(base, ".env")
}

func checkDisabledInstructions(s *Inventory, report check.Report) {
	for _, file := range s.Settings {
		value := file.Value.Get("env", disableVariable)
		if file.Scope == claude.Project && value != nil && isTruthy(value.Text) {
			const message = disableVariable + " is set for the whole team, so no CLAUDE.md, rule or memory is loaded"
			report(newFinding(value.Span, message, "remove it, and list the files to exclude in claudeMdExcludes"))
		}
	}
}

func checkIgnoredSettings(s *Inventory, report check.Report) {
	for _, file := range s.Settings {
		if member, found := file.Value.Member(inlineKey); found && file.Scope != claude.Managed {
			const message = `"claudeMd" applies only in managed settings, so Claude never receives this text`
			report(newFinding(member.KeySpan, message, "move the text to CLAUDE.md"))
		}
		for _, plugin := range agentsPluginIDs {
			member, found := file.Value.Get("pluginConfigs", plugin, "options").Member(modeKey)
			if found && (file.Scope == claude.Project || file.Scope == claude.Local) {
				const message = `"instructionFiles" applies only in user and managed settings, so it has no effect here`
				const help = `move it to ~/.claude/settings.json, or write "@AGENTS.md" in CLAUDE.md`
				report(newFinding(member.KeySpan, message, help))
			}
		}
	}
}
