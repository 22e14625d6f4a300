package memory

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func newInvalidImportChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "broken-import", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "An import does not name a file",
		Doc: "The path of an `@import` is relative to the file that contains it, never to the project root. It " +
			"must name exactly one file: Claude Code silently ignores a directory, a glob, a URL, a path in the " +
			"wrong case and one without its extension. User handles, packages and aliases such as `@/lib` are not " +
			"reported, nor is a missing file that git ignores.",
		Fix:  "Rewrites a path that is only in the wrong case, relative to the wrong directory or missing `.md`.",
		Bad:  check.NewExample(".claude/CLAUDE.md", "@docs/style.md\n", "docs/style.md", exampleText),
		Good: check.NewExample(".claude/CLAUDE.md", "@../docs/style.md\n", "docs/style.md", exampleText),
		Run:  checkBrokenImports,
	}, {
		ID: "malformed-import", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "An @path names a file, but is not valid import syntax",
		Doc: "The `@` must follow a space or start a run of text, outside any HTML block. The path extends to the " +
			"next space: trailing punctuation is dropped only after `.md`. Write a space as `\\ `, use forward " +
			"slashes, and put `./` before a name unless it starts with an ASCII letter, a digit, `.`, `_` or `-`.",
		Fix:  "Adds the missing space, blank line, `\\ `, `/` or `./`, or removes the path's keyword or quotes.",
		Bad:  newClaudeMdExample("Follow the guide (@style.md).\n", "style.md", exampleText),
		Good: newClaudeMdExample("Follow the guide (see @style.md).\n", "style.md", exampleText),
		Run:  checkMalformedImports,
	}}
}

func checkBrokenImports(s *Inventory, report check.Report) {
	isSecret := map[source.Span]bool{} // secret-import reports these
	checkSecretImports(s, func(finding check.Finding) { isSecret[finding.At] = true })
	for _, invalid := range s.invalidImports {
		isExempt := invalid.kind <= importMissingFileOrPackage &&
			(s.canExistInOtherCheckouts(invalid.intendedPath) || isSecret[invalid.at])
		if invalid.isMalformed() || isExempt {
			continue
		}
		finding := check.Finding{At: invalid.at}
		problem := "does not exist"
		switch invalid.kind {
		case importMissingFile:
			finding.Help = s.formatSimilarFileHelp(invalid)
		case importMissingFileOrPackage:
			finding.Severity, finding.Help = check.Warning, s.formatSimilarFileHelp(invalid)
		case importDirectory:
			if !s.containsMarkdownFiles(invalid.intendedPath) { // it may only refer Claude to some code
				finding.Severity = check.Warning
			}
			problem, finding.Help = "is a directory", "import each file, or refer to the directory without the @"
		case importURL:
			problem, finding.Severity = "is a URL, which Claude Code does not fetch", check.Warning
			finding.Help = "copy the document into the project, or write the URL without the @"
		case importWindowsPath:
			problem, finding.Severity = "is a Windows path, which ends at its first backslash", check.Warning
			finding.Help = "copy the file into the project, and write its path with forward slashes"
		case importGlob:
			problem = "is a glob, which Claude Code does not expand"
			finding.Help = "import each file, or move them to .claude/rules"
		default:
			problem = s.describePathError(invalid)
			finding.Help, finding.Fix = s.suggestImportFix(invalid)
		}
		switch target := s.tree.Resolve(invalid.intendedPath); {
		case !s.isLoaded[target]:
		case isRuleFile(target): // a rule loads without an import, so this is only a reference
			finding.Severity, finding.Help, finding.Fix = check.Info, "refer to the rule without the @", nil
		default:
			finding.Severity = check.Warning
		}
		finding.Message = check.Quote(invalid.at.Text()) + " " + problem + ", so it imports nothing"
		report(finding)
	}
}

func (s *Inventory) describePathError(invalid invalidImport) string {
	switch {
	case invalid.kind == importWrongCase:
		return "differs in case from " + s.launch.FormatPath(invalid.intendedPath)
	case invalid.kind == importMissingExtension:
		return "omits the extension of " + s.launch.FormatPath(invalid.intendedPath)
	case strings.HasPrefix(invalid.at.Text(), "@/"):
		return "starts at the file system root, not the project root"
	}
	return "does not exist relative to this file"
}

// canExistInOtherCheckouts reports whether missingPath is personal, generated, or in an absent submodule.
func (s *Inventory) canExistInOtherCheckouts(missingPath string) bool {
	isPersonal := strings.Contains(path.Base(missingPath), ".local.")
	if s.repo.Git.IsIgnored(missingPath) || isPersonal || s.hasParentDirNamed(missingPath, "node_modules") {
		return true
	}
	modules, err := s.tree.Read(path.Join(s.repo.Root, ".gitmodules"))
	if err != nil {
		return false
	}
	for line := range strings.Lines(modules.Text) {
		key, value, _ := strings.Cut(line, "=")
		module := s.repo.Abs(trimSpace(value))
		if trimSpace(key) == "path" && vfs.IsWithin(module, missingPath) && !s.tree.Exists(path.Join(module, ".git")) {
			return true
		}
	}
	return false
}

var malformedImportProblems = [...]string{
	importNoSpaceBefore:         "has no space before the @",
	importTrailingPunctuation:   "is directly followed by characters that become part of the path",
	importInHTMLBlock:           "is inside an HTML block",
	importInLinkTarget:          "is the target of a link",
	importUnsupportedSyntax:     "does not have an unquoted path directly after the @",
	importUnescapedSpace:        "ends at its first space",
	importBackslash:             "ends at its first backslash",
	importInvalidFirstCharacter: "starts with a character that cannot start an import",
	importSplitByMarkup:         "is split by Markdown emphasis or escapes",
}

func checkMalformedImports(s *Inventory, report check.Report) {
	const consequence = ", so it imports nothing"
	for _, invalid := range s.invalidImports {
		if !invalid.isMalformed() {
			continue
		}
		finding := check.Finding{At: invalid.at}
		finding.Message = check.Quote(invalid.at.Text()) + " " + malformedImportProblems[invalid.kind] + consequence
		switch invalid.kind {
		case importInHTMLBlock:
			finding.Help, finding.Fix = "put a blank line between the tag and the import",
				s.buildEndHTMLBlockFix(invalid)
		case importInLinkTarget:
			finding.Help = "write " + check.Quote(formatCorrectedImport(invalid)) + " in the text"
		case importSplitByMarkup:
			finding.Help = "put it in backticks, without the @, or import a symlink to it"
		default:
			finding.Help, finding.Fix = s.suggestImportFix(invalid)
		}
		report(finding)
	}
}
