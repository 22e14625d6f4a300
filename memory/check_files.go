package memory

import (
	"errors"
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func newInstructionFileChecks() []check.Check[*Inventory] {
	denySecrets := check.NewExample(".claude/settings.json", `{"permissions": {"deny": ["Read(**/*secret*)"]}}`)
	dependency := check.NewExample("third_party/engine/CLAUDE.md", exampleText)
	return []check.Check[*Inventory]{{
		ID: "misnamed-instructions", Severity: check.Error,
		Summary: "An instruction file has a name or location that Claude Code ignores",
		Doc: "Claude Code reads `CLAUDE.md`, `.claude/CLAUDE.md`, `CLAUDE.local.md` and `AGENTS.md` by their " +
			"exact names. A name in another case loads only on a case-insensitive file system, so not on Linux or in " +
			"most CI. `CLAUDE.local.md` belongs next to `.claude`, not in it.",
		Fix: "Renames the file, unless the correct name already exists.",
		Bad: check.NewExample("claude.md", exampleText), Good: newClaudeMdExample(exampleText),
		Run: checkMisnamedFiles,
	}, {
		ID: "unreadable-instructions", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "An instruction file, rule or import cannot be read",
		Doc: "Claude Code silently skips a broken symlink, a symlink loop, a directory, pipe or device in place " +
			"of a file, a file or directory without read permission, and any file over 4 MiB. A symlink's target is " +
			"relative to the directory of the symlink.",
		Bad:  check.NewExample("AGENTS.md", exampleText).WithSymlink(".claude/CLAUDE.md", "AGENTS.md"),
		Good: check.NewExample("AGENTS.md", exampleText).WithSymlink(".claude/CLAUDE.md", "../AGENTS.md"),
		Run:  checkUnreadableFiles,
	}, {
		ID: "link-as-text", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "An instruction file contains only the name of another file",
		Doc: "Where git cannot create symlinks, as on Windows by default, it checks out a symlink as a text file " +
			"that contains the target. Claude then receives that name and no instructions. An import is portable.",
		Bad:  newClaudeMdExample("AGENTS.md", "AGENTS.md", exampleText),
		Good: newClaudeMdExample("@AGENTS.md\n", "AGENTS.md", exampleText),
		Run:  checkSymlinksStoredAsText,
	}, {
		ID: "unloadable-rule-link", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "A rule is a symlink that Claude Code does not follow",
		Doc: "The target of a symlinked rule decides whether it loads. A target that ends in `.mdc`, `.mdx` or " +
			"`.markdown` is skipped. So is one outside the launch directory, until each user approves external " +
			"imports; a rule with `paths` is skipped even then.",
		Bad: check.NewExample(".cursor/rules/style.mdc", exampleText).
			WithSymlink(".claude/rules/style.md", "../../.cursor/rules/style.mdc"),
		Good: check.NewExample(".claude/rules/style.md", exampleText).
			WithSymlink(".cursor/rules/style.mdc", "../../.claude/rules/style.md"),
		Run: checkRuleSymlinks,
	}, {
		ID: "denied-instructions", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A deny rule prevents instructions from loading",
		Doc: "A `Read` deny rule also applies to the project's instruction files, rules and imports. Narrow the " +
			"rule or rename the file. To exclude instructions on purpose, use `claudeMdExcludes`.",
		Bad:  denySecrets.WithFiles(".claude/rules/secrets.md", "Never log a token.\n"),
		Good: denySecrets.WithFiles(".claude/rules/tokens.md", "Never log a token.\n"),
		Run:  checkDeniedFiles,
	}, {
		ID: "shared-local-instructions", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "Git does not ignore a CLAUDE.local.md",
		Doc:     "`CLAUDE.local.md` contains one person's notes. Once it is committed, it loads for the whole team.",
		Fix:     "Adds the name to `.gitignore`, if the file is untracked.",
		Bad:     check.Example{{Path: "CLAUDE.local.md", Text: "My database is on port 5433.\n", Untracked: true}},
		Good: check.NewExample("CLAUDE.local.md", "My database is on port 5433.\n").
			WithFiles(".gitignore", "CLAUDE.local.md\n"),
		Run: checkLocalFilesNotGitIgnored,
	}, {
		ID: "dependency-instructions", Severity: check.Info,
		Summary: "A dependency contains its own instructions",
		Doc: "When Claude reads a file of a vendored dependency, that dependency's `CLAUDE.md` loads as project " +
			"instructions. Add it to `claudeMdExcludes` to prevent that. In package manager directories such as " +
			"`node_modules` and `vendor`, lint finds only files that git tracks: pass the path of a file there to " +
			"`ccfg lint` or `ccfg explain` to check it.",
		Bad:  dependency,
		Good: dependency.WithFiles(".claude/settings.json", `{"claudeMdExcludes": ["**/third_party/**"]}`),
		Run:  checkInstructionsInDependencies,
	}}
}

func checkMisnamedFiles(s *Inventory, report check.Report) {
	isRenameTarget := map[string]bool{}
	for _, name := range s.misnamedPaths {
		base, correctPath := path.Base(name), suggestPathForMisnamedFile(name)
		isAgents := path.Base(correctPath) == agentsFile
		switch {
		case s.isLoaded[s.tree.Resolve(name)], !s.tree.IsFile(name), !s.isIntendedAsInstructions(name):
			continue
		case isAgents && s.shadowingFile != "": // it would not load under the correct name either
			continue
		case (isAgents || hasWrongExtension(base)) && s.tree.Exists(correctPath): // a copy, or for another tool
			continue
		}
		message := check.Quote(s.launch.FormatPath(name)) + " is not a name that Claude Code reads, so it is not loaded"
		if strings.EqualFold(name, correctPath) {
			message = check.Quote(base) + " differs in case from " + path.Base(correctPath) +
				", so it is not loaded on case-sensitive file systems, as on Linux"
		}
		finding := newFinding(source.NewPathSpan(name), message, "rename it to "+s.launch.FormatPath(correctPath))
		isAtRoot := findInstructionScopeDir(name) == s.launch.Root()
		if isAgents || base == "CLAUDE.txt" || !strings.HasPrefix(base, "CLAUDE") && !isAtRoot {
			finding.Severity = check.Warning
		}
		switch {
		case s.tree.Exists(correctPath) || isRenameTarget[correctPath]:
			finding.Help = "move its text to " + s.launch.FormatPath(correctPath)
		case path.Base(correctPath) != localFile || s.repo.Git.IsIgnored(correctPath) || !s.repo.Git.IsRepository():
			finding.Fix = &check.Fix{Label: finding.Help, Move: &check.Move{From: name, To: correctPath}}
			isRenameTarget[correctPath] = true
		}
		report(finding)
	}
}

func newUnreadableDirFinding(dir string, err error) check.Finding {
	message := "this directory " + err.Error() + ", so Claude Code skips its contents"
	return newFinding(source.NewPathSpan(dir), message, "make the directory readable")
}

func checkUnreadableFiles(s *Inventory, report check.Report) {
	for _, relative := range s.repo.Unreadable {
		if isRuleFile("/" + relative) {
			report(newUnreadableDirFinding(s.repo.Abs(relative), vfs.ErrPermission))
		}
	}
	for _, skip := range s.filterSkippedFilesByReason(skipUnreadable, skipTooLarge) {
		finding := check.Finding{At: skip.findingSpan(), Help: "replace it with a readable text file"}
		var problem string
		switch target, err := s.tree.ReadLink(skip.rawPath); {
		case skip.isDirectoryImport():
			continue
		case skip.kind == KindRule && s.tree.IsDir(skip.rawPath):
			report(newUnreadableDirFinding(skip.rawPath, skip.err))
			continue
		case skip.reason == skipTooLarge:
			problem = "is larger than 4 MiB"
			finding.Help = "keep only what Claude always needs, and refer to the rest without an @"
		case err == nil && errors.Is(skip.err, vfs.ErrBrokenSymlink):
			problem = "is a broken symlink to " + check.Quote(trimSpace(target))
			finding.Help = "correct the target, which is relative to the directory of the symlink"
			if trimSpace(target) != target {
				problem += " with extra whitespace in the target"
				finding.Help = "recreate the symlink"
			}
			if s.isLoaded[vfs.Abs(path.Dir(skip.rawPath), trimSpace(target))] {
				finding.Severity = check.Warning
			}
		default:
			problem = skip.err.Error()
		}
		finding.Message = skip.formatFindingSubject() + " " + problem + ", so Claude Code skips it"
		report(finding)
	}
}

// resolveSymlinkStoredAsText returns the real path of the file whose name is the entire text of e, or "".
func (s *Inventory) resolveSymlinkStoredAsText(e *fileEntry) string {
	rawPath := trimSpace(e.file.Text)
	if e.kind == KindImport || parseExtension(rawPath) != "md" || strings.ContainsAny(rawPath, "@\n") {
		return ""
	}
	target, err := s.resolveRealPath(vfs.Abs(path.Dir(e.file.Path), rawPath), e.scope)
	if err != nil || target == e.file.Path {
		return ""
	}
	return target
}

func checkSymlinksStoredAsText(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		if rawPath := trimSpace(e.file.Text); s.resolveSymlinkStoredAsText(e) != "" {
			message := "this file contains only " + check.Quote(rawPath) +
				", like a symlink that git checked out as text, so Claude receives that name and no instructions"
			help := "commit a regular file that contains " + check.Quote("@"+rawPath) +
				", or set core.symlinks to true in git and check it out again"
			report(newFinding(e.file.FullSpan().NarrowTo(rawPath), message, help))
		}
	}
}

func checkRuleSymlinks(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipFileType, skipExternal, skipOutsideBoundary) {
		switch {
		case skip.kind != KindRule:
		case skip.reason == skipFileType:
			message := "this rule is a symlink to " + check.Quote(s.launch.FormatPath(skip.path)) +
				", and Claude Code skips a target that ends in " + path.Ext(skip.path)
			const help = "keep the text in the .md file, and make the other file the symlink"
			report(newFinding(skip.findingSpan(), message, help))
		default:
			const message = "this symlink points outside the project, so its rules load only for users who approve " +
				`external imports, and never if they have "paths"`
			const help = "copy the rules into the project, or symlink them from ~/.claude/rules"
			report(newFinding(skip.findingSpan(), message, help).WithSeverity(check.Warning))
		}
	}
}

func checkDeniedFiles(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipDenied) {
		if skip.isSecretImport() || !s.tree.IsFile(skip.path) || s.isNestedFileDirReadDenied(skip) {
			continue
		}
		message := skip.formatFindingSubject() + " matches the deny rule " + skip.causeAt.Text() +
			", so it is not loaded"
		finding := newFinding(skip.findingSpan(), message, "narrow the deny rule, or rename the file")
		finding.Notes = []check.Note{{At: skip.causeAt, Message: "the deny rule"}}
		report(finding)
	}
}

// isNestedFileDirReadDenied reports whether a deny rule covers the whole directory that the nested file skip applies
// to.
func (s *Inventory) isNestedFileDirReadDenied(skip skippedFile) bool {
	return skip.isNested && skip.kind != KindImport &&
		s.layers.Permissions.FindReadDenyRule(path.Join(findRuleOrInstructionScopeDir(skip.rawPath), "any file")) != nil
}

func checkLocalFilesNotGitIgnored(s *Inventory, report check.Report) {
	git := s.repo.Git
	for _, e := range s.loaded {
		isLocalFile := e.scope != claude.User && path.Base(e.path) == localFile
		if !isLocalFile || !git.IsRepository() || !vfs.IsWithin(s.repo.Root, e.path) || git.IsIgnored(e.path) {
			continue
		}
		const message = "git does not ignore this CLAUDE.local.md, so a commit can share personal notes with the team"
		finding := newFinding(source.NewPathSpan(e.path), message, "add CLAUDE.local.md to .gitignore")
		if git.IsTracked(e.path) {
			finding.Message = "git tracks this CLAUDE.local.md, so personal notes load for the whole team"
			finding.Help = `move shared text to CLAUDE.md, run "git rm --cached" on the file, and add it to .gitignore`
		} else if fix, err := check.NewGitignoreFix(s.repo, e.path, localFile); err != nil {
			finding.Help = err.Error() + ", then " + finding.Help
		} else {
			finding.Fix = fix
		}
		report(finding)
	}
}

func checkInstructionsInDependencies(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		// An explicit path does not lift the class here: passing one is how to check a file in node_modules.
		if e.kind == KindInstructions && e.isNested && vfs.ClassifyPath(s.repo.Root, e.path).HasAny(vfs.Dependency) {
			const message = "this file is in a dependency, but loads as project instructions when Claude reads there"
			pattern := check.Quote("**/" + s.launch.FormatPath(path.Dir(e.path)) + "/**")
			report(newFinding(source.NewPathSpan(e.path), message, "add "+pattern+" to claudeMdExcludes"))
		}
	}
}
