package permissions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/syntax/gitignore"
)

const (
	// systemDirs are common at the file system root and rare in a project. likelySystemDirs are common in both.
	systemDirs       = "home Users etc root usr proc sys Volumes"
	likelySystemDirs = "tmp var opt mnt dev private workspace workspaces"
)

func (r *Rule) diagnosePathPattern(launch *claude.Launch) *ruleProblem {
	if r.isParameterRule() && len(r.parseInputFieldName()) > 1 { // one letter is a drive
		return nil
	}
	_, content := r.splitRawText()
	p := cmp.Or(r.diagnosePathRuleOnWrongTool(), r.diagnoseShellExpansion(content),
		r.diagnoseAbsolutePath(launch, content),
		r.diagnosePathSyntax(content), r.diagnoseDecomposedUnicode(launch))
	if p != nil && strings.HasPrefix(content, "!") { // fixing an exception grants access
		p.isUnambiguous = false
	}
	return p
}

func (r *Rule) diagnosePathRuleOnWrongTool() *ruleProblem {
	switch {
	case r.Tool == "Read" || r.Tool == "Edit":
		return nil
	case isWritingTool(r.Tool):
		return newProblemWithReplacements("is ignored (only Edit(path) rules apply to writes)",
			r.formatRulesWithTool("Edit"),
			true)
	}
	return newProblemWithReplacements("is ignored (only Read(path) rules apply to reads)",
		r.formatRulesWithTool("Read"), false)
}

// diagnoseShellExpansion detects a leading variable or a brace expansion in content.
func (r *Rule) diagnoseShellExpansion(content string) *ruleProblem {
	if rest, found := strings.CutPrefix(content, "$"); found && (r.Key == "" || !strings.HasPrefix(rest, "{CLAUDE_")) {
		variable, subpath, _ := strings.Cut(rest, "/")
		switch variable = strings.Trim(variable, "{}"); {
		case variable == "HOME":
			return newProblemWithReplacements(variableMessage, r.formatRulesWithContents("~/"+cmp.Or(subpath, "**")),
				true)
		case variable == "CLAUDE_PROJECT_DIR" && r.Scope != claude.User:
			return newProblemWithReplacements(variableMessage, r.formatRulesWithContents("/"+cmp.Or(subpath, "**")),
				true)
		case variable != strings.ToUpper(variable):
			return nil
		}
		return newProblem(variableMessage, "start the path with ~/, with // for the root, or with / for the project")
	}
	end := max(strings.IndexByte(content, '}'), 0)
	start := strings.LastIndexByte(content[:end], '{')
	if start < 0 || !strings.Contains(content[start:end], ",") {
		return nil
	}
	var expansions []string
	for item := range strings.SplitSeq(content[start+1:end], ",") {
		expansions = append(expansions, content[:start]+strings.TrimSpace(item)+content[end+1:])
		if len(expansions) > maxReplacementCount {
			break
		}
	}
	isNested := strings.Count(content[:start], "{") > strings.Count(content[:start], "}")
	p := newProblem("contains braces, which are not expanded", "write one rule for each item")
	return p.withReplacements(r.formatRulesWithContents(expansions...), !isNested)
}

// diagnoseAbsolutePath detects a system directory after a single slash, unless the project has such a directory.
func (r *Rule) diagnoseAbsolutePath(launch *claude.Launch, content string) *ruleProblem {
	if anchor, _ := r.parsePathPattern(); anchor != baseDirAnchor || launch.Files == nil {
		return nil
	}
	topDir, _, _ := strings.Cut(content[1:], "/")
	isSystem := containsWord(systemDirs, topDir)
	mayBeSystem := isSystem || containsWord(likelySystemDirs, topDir)
	if !mayBeSystem || launch.Files.Exists(path.Join(r.resolvePatternBaseDir(launch), topDir)) {
		return nil
	}
	base := "the project"
	if r.Scope == claude.User {
		base = "~/.claude"
	}
	p := newProblemWithReplacements("is relative to "+base+", not the file system root",
		r.formatRulesWithContents("/"+content),
		isSystem)
	if !isSystem {
		p.maxSeverity = check.Warning
	}
	return p
}

func (r *Rule) diagnosePathSyntax(content string) *ruleProblem {
	_, line := r.parsePathPattern()
	segments := strings.Split(strings.TrimPrefix(line, "!"), "/")
	switch {
	case strings.HasPrefix(content, " ") && strings.TrimSpace(content) != "":
		return newProblemWithReplacements(extraSpaceMessage, r.formatRulesWithContents(strings.TrimSpace(content)),
			true)
	case slices.Contains([]string{".", "./", "/", "~"}, content):
		return newProblemWithReplacements("matches no file",
			r.formatRulesWithContents(strings.TrimSuffix(content, "/")+"/**"),
			false)
	case slices.Contains(segments, ".."):
		return newProblem(`contains "..", which is not resolved`, "start the path with ~/, or with // for the root")
	case slices.Contains(segments, "."):
		replacements := r.formatRulesWithContents(strings.NewReplacer("!./", "!", "/./", "/").Replace(content))
		return newProblemWithReplacements(`contains a literal "./"`, replacements, false).withMaxSeverity(check.Warning)
	case hasWindowsSeparator(r.Content):
		return newProblem("uses a backslash as a path separator", `use "/" as the separator, and //c/ for drive C:`)
	case strings.Contains(content, ", "):
		rules := r.formatRulesWithContents(strings.Split(content, ", ")...)
		return newProblemWithReplacements("lists several paths but is parsed as one", rules,
			false).withMaxSeverity(check.Warning)
	case strings.Contains(content, "|"):
		return newProblem(`contains a literal "|"`, "write one rule for each path").withMaxSeverity(check.Warning)
	case strings.HasPrefix(content, "%") && strings.Count(segments[0], "%") == 2:
		return newProblem(variableMessage, "start the path with ~/, or with //c/ for drive C:")
	case r.parseInputFieldName() == getPathInputField(r.Tool):
		message := "uses the field " + check.Quote(r.parseInputFieldName()) + ", which rules do not support"
		return newProblem(message, "write only the path")
	case gitignore.Compile(line, gitignore.Claude).Error != gitignore.Valid:
		const help = `close each "[", and remove empty path segments`
		return newProblem("is not a valid gitignore pattern", help).withMaxSeverity(check.Warning)
	}
	return nil
}

// diagnoseDecomposedUnicode detects a combining mark, unless the file name on disk is decomposed too.
func (r *Rule) diagnoseDecomposedUnicode(launch *claude.Launch) *ruleProblem {
	isMark := func(c rune) bool { return '\u0300' <= c && c <= '\u036f' || c == '\u3099' || c == '\u309a' }
	if !strings.ContainsFunc(r.Content, isMark) || launch.Files == nil {
		return nil
	}
	_, line := r.parsePathPattern()
	literalPrefix, rest := cutAtWildcard(strings.TrimPrefix(line, "!"))
	if !strings.ContainsFunc(rest, isMark) &&
		launch.Files.Exists(path.Join(r.resolvePatternBaseDir(launch), literalPrefix)) {
		return nil
	}
	const message = "has an accent in decomposed Unicode (NFD), which does not match a composed one"
	return newProblem(message, "retype the name, or save the file as NFC").withMaxSeverity(check.Warning)
}

// hasWindowsSeparator reports whether pattern has a backslash that escapes no special character.
func hasWindowsSeparator(pattern string) bool {
	return slices.ContainsFunc(strings.Split(pattern, `\`)[1:], func(rest string) bool {
		return rest != "" && rest[0] != '-' && isIdentifier(rest[:1]) || strings.HasPrefix(rest, "**")
	})
}
