package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/secret"
	"ccfg/core/vfs"
)

func newImportChecks() []check.Check[*Inventory] {
	const sqlPaths = "---\npaths: [\"*.sql\"]\n---\n"
	sqlRule := check.NewExample(".claude/rules/sql.md", sqlPaths+"Follow @../../docs/sql.md\n")
	return []check.Check[*Inventory]{{
		ID: "secret-import", Severity: check.Error,
		Summary: "An instruction file imports a secrets file",
		Doc: "An `@` before a path is an import even in the middle of a sentence, so \"never commit @.env\" " +
			"sends the file to the model in every session. An `ask` rule does not prevent that. Write the name in " +
			"backticks, without the `@`.",
		Fix:  "Puts the name in backticks, without the `@`.",
		Bad:  newClaudeMdExample("Never commit @.env or print it.\n"),
		Good: newClaudeMdExample("Never commit `.env` or print it.\n"),
		Run:  checkSecretImports,
	}, {
		ID: "unloadable-import", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "An import names a file that Claude Code does not load",
		Doc: "Only files with certain extensions, or none, can be imported: not `.mdx`, `.mdc`, `.markdown`, " +
			"`.jsonc`, `.prisma`, `.tf` or images. Imports also stop at a depth of four. In both cases, Claude Code " +
			"silently skips the file.",
		Bad:  newClaudeMdExample("@docs/style.mdx\n", "docs/style.mdx", exampleText),
		Good: newClaudeMdExample("@docs/style.md\n", "docs/style.md", exampleText),
		Run:  checkUnloadableImports,
	}, {
		ID: "accidental-import", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A code span or comment in a list item imports a file",
		Doc: "In a list item, an `@path` between spaces is an import even inside backticks or a comment. Quote " +
			"it, or move the command to a code block.",
		Bad:  newClaudeMdExample("- Seed with `curl -d @users.json localhost`\n", "users.json", "[]\n"),
		Good: newClaudeMdExample("- Seed with `curl -d '@users.json' localhost`\n", "users.json", "[]\n"),
		Run:  checkAccidentalImports,
	}, {
		ID: "external-import", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A shared file imports from outside the project",
		Doc: "An import from outside the launch directory loads only for users who have the file and approve it " +
			"in a dialog, so not in CI. From a nested `CLAUDE.md`, it never loads. Put personal imports in " +
			"`CLAUDE.local.md` or `~/.claude/CLAUDE.md`.",
		Bad:  newClaudeMdExample("@../handbook/style.md\n"),
		Good: newClaudeMdExample("@docs/style.md\n", "docs/style.md", exampleText),
		Run:  checkExternalImports,
	}, {
		ID: "unscoped-import", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A rule with paths imports a file that loads unconditionally",
		Doc: "An import does not inherit the `paths` of its rule. A file without its own `paths` loads at " +
			"launch, although the rule does not. Give it the same `paths`, or refer to it without the `@` so that " +
			"Claude reads it on demand.",
		Bad:  sqlRule.WithFiles("docs/sql.md", exampleText, "a.sql", ""),
		Good: sqlRule.WithFiles("docs/sql.md", sqlPaths+exampleText, "a.sql", ""),
		Run:  checkImportsBypassingRulePaths,
	}, {
		ID: "import-cycle", Severity: check.Info,
		Summary: "Files import each other",
		Doc:     "Claude Code loads each file once, so the import that completes a cycle has no effect.",
		Bad:     newClaudeMdExample("@style.md\n", "style.md", "See @CLAUDE.md\n"),
		Good:    newClaudeMdExample("@style.md\n", "style.md", exampleText),
		Run:     checkImportCycles,
	}, {
		ID: "import-lost-in-subfolder", Severity: check.Info,
		Summary: "An import needs approval when Claude Code starts in a subdirectory",
		Doc: "Any file outside the launch directory is external, even within the repository. When started in a " +
			"package of a monorepo, Claude Code loads the root `CLAUDE.md` without its imports until the user " +
			"approves them. A symlink needs no approval.",
		Bad:  newClaudeMdExample("@AGENTS.md\n", "AGENTS.md", exampleText, "api/CLAUDE.md", "Handlers return JSON.\n"),
		Good: newClaudeMdExample(exampleText, "api/CLAUDE.md", "Handlers return JSON.\n"),
		Run:  checkImportsExternalToSubdirs,
	}}
}

func (e *fileEntry) isSecretImport() bool {
	return e.kind == KindImport && secret.IsSecretsFile(e.ref.path)
}

// checkSecretImports also reports a missing file, because it exists on the machines that have the secrets.
func checkSecretImports(s *Inventory, report check.Report) {
	imports := slices.Clone(s.loaded)
	for _, skip := range s.filterSkippedFilesByReason(skipMissing, skipExternal, skipOutsideBoundary, skipEmpty,
		skipAlreadyLoaded) {
		// A missing file such as @credentials is more likely a user handle, or else a package.
		name := skip.ref.path
		isFile := skip.reason != skipMissing || strings.Contains(name, ".") && !isScopedPackage(name)
		if isFile && hasTextExtension(name) {
			imports = append(imports, skip.fileEntry)
		}
	}
	for _, e := range imports {
		resolvesToSecrets := e.kind == KindImport && e.parsedFile != nil && secret.IsSecretsFile(e.file.Path)
		if !e.isSecretImport() && !resolvesToSecrets {
			continue
		}
		message := e.formatFindingSubject() + " is an import, so Claude Code sends that file's secrets to the model"
		codeSpan := "`" + e.ref.path + "`"
		finding := newFinding(e.ref.at, message, "write "+check.Quote(codeSpan)+", without the @")
		if !e.ref.isInMarkup {
			finding.Fix = check.NewReplaceFix("put the name in backticks", e.ref.at, codeSpan)
		}
		report(finding)
	}
}

// isScopedPackage reports whether rawPath has the form of a module, such as acme/config/secrets.json.
func isScopedPackage(rawPath string) bool {
	return isAlphanumeric(rawPath[0]) && strings.Contains(rawPath, "/") && !strings.HasPrefix(path.Base(rawPath), ".")
}

func checkUnloadableImports(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipFileType, skipTooDeep) {
		switch {
		case !skip.isDeliberateImport():
		case skip.reason == skipTooDeep:
			message := skip.formatFindingSubject() + " is the fifth import in a chain, and Claude Code stops after four"
			report(newFinding(skip.ref.at, message, "import it from a file earlier in the chain"))
		default:
			message := skip.formatFindingSubject() + " is not loaded, because Claude Code does not import " +
				path.Ext(skip.path) + " files"
			report(newFinding(skip.ref.at, message, "remove the @ and use backticks, so Claude reads it on demand"))
		}
	}
}

func checkAccidentalImports(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		if e.ref.isInMarkup && !e.isSecretImport() {
			message := e.formatFindingSubject() +
				" is in a list item, where it is an import even inside code or a comment"
			report(newFinding(e.ref.at, message, "quote it, or move it out of the list"))
		}
	}
}

func checkExternalImports(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipExternal, skipOutsideBoundary) {
		rawPath := skip.ref.path
		isFilePath := parseExtension(rawPath) != "" || path.IsAbs(rawPath) || hasDrivePrefix(rawPath)
		if !skip.isDeliberateImport() || skip.isModuleAlias || isPlaceholderPath(rawPath) || !isFilePath ||
			!vfs.IsWithin(s.repo.Root, skip.ref.at.Path()) {
			continue
		}
		problem := " is outside the project, so it loads only for users who have it and approve external imports"
		help := "copy the file into the project, or import it from CLAUDE.local.md"
		switch {
		case isDevicePath(skip.path):
			problem, help = " is a device, not a file, so it imports nothing", "remove the @"
		case skip.allowsExternal == nil:
			problem = " is outside the project, so a nested file cannot import it"
			help = "copy the file into the project"
		case skip.scope == claude.Local || s.repo.Git.IsIgnored(skip.ref.at.Path()):
			continue
		}
		report(newFinding(skip.ref.at, skip.formatFindingSubject()+problem, help))
	}
}

// isDeliberateImport reports whether e is imported from the plain text of a document. It is false for a secrets file,
// which has its own check.
func (e *fileEntry) isDeliberateImport() bool {
	return e.kind == KindImport && !e.ref.isInMarkup && isDocumentPath(e.importer.path) && !e.isSecretImport()
}

func checkImportsBypassingRulePaths(s *Inventory, report check.Report) {
	loadsAnyway := map[string]bool{} // by itself, or through an importer without "paths"
	for _, skip := range s.filterSkippedFilesByReason(skipAlreadyLoaded) {
		if skip.importer == nil || skip.importer.isUnconditional() {
			loadsAnyway[skip.file.Path] = true
		}
	}
	for _, e := range s.loaded {
		dropsCondition := e.importer != nil && e.importer.isConditional() && e.isUnconditional()
		if !dropsCondition || loadsAnyway[e.file.Path] || e.isSecretImport() || e.ref.isInMarkup {
			continue
		}
		when := "at launch"
		if e.isNested {
			when = "with any file below " + s.launch.FormatPath(e.patternBaseDir)
		}
		message := e.formatFindingSubject() + ` does not inherit the "paths" of this file, so it loads ` + when
		report(newFinding(e.ref.at, message, `give that file its own "paths", or refer to it without the @`))
	}
}

func checkImportCycles(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipAlreadyLoaded) {
		for importer := skip.importer; importer != nil; importer = importer.importer {
			if importer.file == skip.file {
				message := skip.formatFindingSubject() + " completes an import cycle, so it has no effect"
				report(newFinding(skip.ref.at, message, "remove the @"))
			}
		}
	}
}

func checkImportsExternalToSubdirs(s *Inventory, report check.Report) {
	hasNestedInstructions := slices.ContainsFunc(s.loaded, func(e *fileEntry) bool {
		return e.isNested && e.kind == KindInstructions && !s.isNonProjectFile(e.path)
	})
	for _, e := range s.loaded {
		if hasNestedInstructions && !e.isNested && e.kind == KindImport && e.scope == claude.Project {
			message := e.formatFindingSubject() +
				" is external when Claude Code starts in a subdirectory, so it then loads only with approval"
			report(newFinding(e.ref.at, message, "start in the root, or approve external imports when prompted"))
			return
		}
	}
}
