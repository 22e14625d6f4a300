package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func newAgentsMdChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "hidden-agents-md", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "An AGENTS.md is never loaded",
		Doc: "Claude Code reads `AGENTS.md` only if it finds no `CLAUDE.md` or `CLAUDE.local.md` at launch. One " +
			"such file disables every `AGENTS.md`, including nested ones, even if it imports the one next to it. " +
			"Give each `AGENTS.md` a `CLAUDE.md` that contains `@AGENTS.md`. If the two files mention each other or " +
			"mostly match, they are probably separate on purpose, and the finding is `info`.",
		Fix: "Imports the file from the `CLAUDE.md` next to it. In a nested directory, creates that `CLAUDE.md`, as " +
			"a symlink if the others are symlinks.",
		Bad:  newClaudeMdExample("Keep answers short.\n", "AGENTS.md", exampleText),
		Good: newClaudeMdExample("@AGENTS.md\n\nKeep answers short.\n", "AGENTS.md", exampleText),
		Run:  checkShadowedAgentsFiles,
	}}
}

func checkShadowedAgentsFiles(s *Inventory, report check.Report) {
	shadowed := s.filterSkippedFilesByReason(skipShadowed)
	if len(shadowed) == 0 {
		return
	}
	coveredPaths, loadedTexts := s.indexLoadedOrReportedFiles()
	usesSymlinks := s.areClaudeFilesLinksToAgentsMd()
	isRootSeparate := false // if the root's files are separate on purpose, so are the nested ones
	for _, skip := range shadowed {
		target, err := s.resolveRealPath(skip.path, skip.scope)
		if err != nil || coveredPaths[target] || !vfs.IsWithin(s.repo.Root, skip.causeAt.Path()) {
			continue
		}
		// No walker has read the file, and it may have no text of its own.
		isLoadable := s.newWalker().readEntry(skip.fileEntry).reason == skipNone
		if !isLoadable || loadedTexts[trimSpace(skip.text)] || s.resolveSymlinkStoredAsText(skip.fileEntry) != "" {
			continue
		}
		finding := check.Finding{
			At: source.NewPathSpan(skip.path),
			Message: "this file is not loaded, because Claude Code ignores every AGENTS.md when it finds " +
				s.launch.FormatPath(skip.causeAt.Path()),
			Notes: []check.Note{{At: skip.causeAt, Message: "this file disables AGENTS.md"}},
		}
		sibling := s.findSiblingClaudeFile(skip.path)
		finding.Help, finding.Fix = s.suggestAgentsMdImport(skip, sibling, usesSymlinks)
		isSeparate := areFilesIntentionallySeparate(skip.parsedFile, sibling) || isRootSeparate && skip.isNested
		if isSeparate || s.isInTranslationDir(skip.path) {
			isRootSeparate = isRootSeparate || !skip.isNested
			finding.Severity, finding.Fix = check.Info, nil
		}
		report(finding)
	}
}

// isInTranslationDir reports whether filePath is in a directory such as docs/ja-JP, which contains a copy for human
// readers.
func (s *Inventory) isInTranslationDir(filePath string) bool {
	language, _, _ := strings.Cut(strings.ReplaceAll(path.Base(path.Dir(filePath)), "_", "-"), "-")
	return len(language) == 2 && s.hasParentDirNamed(filePath, "doc docs i18n locales translations")
}

// indexLoadedOrReportedFiles returns the real paths that are loaded or that another finding reports, and the loaded
// loadedTexts.
func (s *Inventory) indexLoadedOrReportedFiles() (loadedOrReportedPaths, loadedTexts map[string]bool) {
	loadedOrReportedPaths, loadedTexts = map[string]bool{}, map[string]bool{}
	for _, e := range s.loaded {
		loadedOrReportedPaths[e.file.Path], loadedOrReportedPaths[s.resolveSymlinkStoredAsText(e)],
			loadedTexts[trimSpace(e.text)] = true, true, true
	}
	for _, invalid := range s.invalidImports {
		loadedOrReportedPaths[invalid.intendedPath] = true
	}
	return loadedOrReportedPaths, loadedTexts
}

// findSiblingClaudeFile returns the CLAUDE.md that is loaded for the same directory as agentsPath, or nil.
func (s *Inventory) findSiblingClaudeFile(agentsPath string) *parsedFile {
	for _, name := range listCandidateClaudeMdPaths(findInstructionScopeDir(agentsPath))[:2] {
		if target := s.tree.Resolve(name); s.isLoaded[target] {
			file, _ := s.tree.Read(target) // a walker has already read it
			return parseFileCached(file)
		}
	}
	return nil
}

// areFilesIntentionallySeparate reports whether the authors clearly know of both files: one mentions the other, they
// mostly match, or agentsMd addresses other tools.
func areFilesIntentionallySeparate(agentsMd, claudeMd *parsedFile) bool {
	if strings.Contains(agentsMd.text, claudeFile) {
		return true
	}
	if claudeMd == nil {
		return false
	}
	siblingLines := map[string]bool{}
	for line := range strings.Lines(claudeMd.text) {
		siblingLines[trimSpace(line)] = true
	}
	// A short CLAUDE.md that mentions AGENTS.md is a stub that is intended to import it.
	const maxStubLines = 10
	mentionsAgents := strings.Contains(claudeMd.text, agentsFile) && len(siblingLines) > maxStubLines
	return mentionsAgents || isForOtherTools(agentsMd.text) || hasMostLinesIn(agentsMd.text, siblingLines)
}

func isForOtherTools(text string) bool {
	const headLength = 400
	mentions := func(tool string) bool { return strings.Contains(text[:min(len(text), headLength)], tool) }
	return !mentions("Claude") && slices.ContainsFunc([]string{"Codex", "Gemini", "Copilot", "Cursor"}, mentions)
}

// hasMostLinesIn reports whether more than half of the non-blank lines of text are in lineSet.
func hasMostLinesIn(text string, lineSet map[string]bool) bool {
	lineCount, sharedCount := 0, 0
	for line := range strings.Lines(text) {
		if line = trimSpace(line); line == "" {
			continue
		}
		if lineCount++; lineSet[line] {
			sharedCount++
		}
	}
	return 2*sharedCount > lineCount
}

// areClaudeFilesLinksToAgentsMd reports whether every CLAUDE.md next to an AGENTS.md is a symlink to it, and one
// exists.
func (s *Inventory) areClaudeFilesLinksToAgentsMd() bool {
	found := false
	for _, dir := range append([]string{s.repo.Root}, s.nestedDirs...) {
		claude, agents := path.Join(dir, claudeFile), path.Join(dir, agentsFile)
		if !s.tree.IsFile(claude) || !s.tree.IsFile(agents) {
			continue
		}
		if !s.tree.IsSymlink(claude) || s.tree.Resolve(claude) != s.tree.Resolve(agents) {
			return false
		}
		found = true
	}
	return found
}

func (s *Inventory) suggestAgentsMdImport(skip skippedFile, siblingClaudeMd *parsedFile, usesSymlinks bool) (string,
	*check.Fix) {
	dir := findInstructionScopeDir(skip.path)
	importer := path.Join(dir, claudeFile)
	if siblingClaudeMd != nil {
		importer = siblingClaudeMd.file.Path
	}
	line := "@" + vfs.Rel(path.Dir(importer), skip.path)
	help := "add " + check.Quote(line) + " to " + s.launch.FormatPath(importer)
	isShadowedForEveryone := s.shadowingFile != "" && path.Base(s.shadowingFile) != localFile
	switch {
	case s.repo.Git.IsIgnored(skip.path) && !s.repo.Git.IsIgnored(importer):
		// A shared import of an ignored file is broken in every other clone.
		localImporter := s.launch.FormatPath(path.Join(path.Dir(importer), localFile))
		return "git ignores this file, so add " + check.Quote(line) + " to " + localImporter, nil
	case siblingClaudeMd == nil && skip.isNested && isShadowedForEveryone && !s.tree.Exists(importer):
		if target := line[len("@"):]; usesSymlinks {
			help = "create " + s.launch.FormatPath(importer) + " as a symlink to " + target
			return help, &check.Fix{Label: help, Symlink: &check.Symlink{Path: importer, Target: target}}
		}
		return help, check.NewReplaceFix(help, source.NewPathSpan(importer), line+"\n")
	case siblingClaudeMd == nil, siblingClaudeMd.file.Encoding != source.UTF8,
		path.Base(importer) != claudeFile, findInstructionScopeDir(importer) != dir:
		return help, nil
	}
	top, newline := frontmatter.Read(siblingClaudeMd.file).Body.EmptyAtStart(), siblingClaudeMd.file.LineEnding()
	before := siblingClaudeMd.file.Text[:top.Start]
	if strings.HasSuffix(trimSpace(before), "---") && !strings.HasSuffix(before, "\n") {
		line = newline + line
	}
	return help, check.NewReplaceFix(help, top, line+newline+newline)
}
