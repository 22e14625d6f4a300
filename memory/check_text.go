package memory

import (
	"strings"
	"unicode/utf8"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
	"ccfg/rules"
)

func newInstructionTextChecks() []check.Check[*Inventory] {
	const sqlRule = "---\npaths: [\"*.sql\"]\n---\nName every constraint.\n"
	return []check.Check[*Inventory]{{
		ID: "garbled-instructions", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "An instruction file or import is not UTF-8 text",
		Doc: "Claude Code reads every file as UTF-8. A UTF-16 file, which Windows PowerShell writes by default, " +
			"is sent garbled and imports nothing. A binary file is sent as is, and the accented letters of a legacy " +
			"encoding are lost.",
		Fix: "Saves a UTF-16 file as UTF-8.",
		Bad: newClaudeMdExample("\xff\xfeH\x00i\x00\n\x00"), Good: newClaudeMdExample("Hi\n"),
		Run: checkFileEncodings,
	}, {
		ID: "text-in-frontmatter", Severity: check.Error, InfoIn: nonProjectClasses,
		Summary: "Instructions are stripped as frontmatter",
		Doc: "If a file starts with `---`, everything up to the next `---` is stripped, including imports, " +
			"whether or not it is YAML. A rule's `description` is never sent to Claude, and a rule with no text " +
			"after its frontmatter is not loaded.",
		Bad:  newClaudeMdExample("---\nNever push to main.\n\n---\n" + exampleText),
		Good: newClaudeMdExample("Never push to main.\n\n---\n" + exampleText),
		Run:  checkTextInFrontmatter,
	}, {
		ID: "ignored-paths", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A file has paths in its frontmatter, but loads unconditionally",
		Doc: "`paths` applies only in `.claude/rules`. It is ignored in a `CLAUDE.md` and in any file that one " +
			"imports, even if that file is a rule. Move the text to a rule, and do not import the rule.",
		Bad:  newClaudeMdExample(sqlRule, "a.sql", ""),
		Good: check.NewExample(".claude/rules/sql.md", sqlRule, "a.sql", ""),
		Run:  checkIgnoredPathsFrontmatter,
	}, {
		ID: "unclosed-comment", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "An HTML comment is never closed",
		Doc:     "Claude Code strips only closed comments. An unclosed one is sent, and no import after it is loaded.",
		Bad:     newClaudeMdExample("<!-- to do\n\n" + exampleText),
		Good:    newClaudeMdExample("<!-- to do -->\n\n" + exampleText),
		Run:     checkUnclosedComments,
	}, {
		ID: "sent-comment", Severity: check.Info,
		Summary: "An HTML comment is sent to Claude",
		Doc: "Claude Code strips a comment only if it starts a line outside any list, quote or HTML block. Any " +
			"other comment is sent with the text around it.",
		Bad:  newClaudeMdExample("Use pnpm. <!-- until March -->\n"),
		Good: newClaudeMdExample("<!-- until March -->\nUse pnpm.\n"),
		Run:  checkUnstrippedHTMLComments,
	}, {
		ID: "empty-instructions", Severity: check.Info,
		Summary: "An instruction file, rule or import has no text",
		Doc: "A file that contains only frontmatter, comments and whitespace is not loaded. An empty `CLAUDE.md` " +
			"does not disable `AGENTS.md` either.",
		Bad: newClaudeMdExample("<!-- to be written -->\n"), Good: newClaudeMdExample(exampleText),
		Run: checkEmptyFiles,
	}, {
		ID: "long-instructions", Severity: check.Info,
		Summary: "An instruction file is longer than 200 lines",
		Doc: "Claude Code loads the whole file, but its documentation recommends fewer than 200 lines. Move text " +
			"that applies to only some files to rules with `paths`.",
		Bad:  newClaudeMdExample("First line.\n" + strings.Repeat("\n", recommendedMaxLines) + "Last line.\n"),
		Good: newClaudeMdExample(exampleText),
		Run:  checkLongFiles,
	}, {
		ID: "unchecked-markdown", Severity: check.Warning, InfoIn: nonProjectClasses,
		Summary: "A file exceeds ccfg's limits, so its imports are not fully checked",
		Doc: "ccfg parses lists and quotes up to 64 levels deep, the markup of paragraphs up to 256 KiB, and " +
			"5,000 `@` words in one file. Beyond that, it treats markup as plain text or stops, while Claude Code " +
			"continues. For imported data and source files, the finding is `info`.",
		Bad:  newClaudeMdExample(strings.Repeat(">", 70)+" @style.md\n", "style.md", exampleText),
		Good: newClaudeMdExample("> @style.md\n", "style.md", exampleText),
		Run:  checkParserLimits,
	}}
}

func checkFileEncodings(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		text := e.file.Text
		switch {
		case e.isSecretImport(), e.file.Encoding != source.UTF8 && e.kind == KindRule: // other checks report these
		case e.file.Encoding != source.UTF8:
			const message = "Claude Code reads this UTF-16 file as UTF-8, so it is garbled and imports nothing"
			finding := newFinding(e.file.FileLevelSpan(), message, "save it as UTF-8")
			finding.Fix = &check.Fix{Label: finding.Help, SaveAsUTF8: e.file.Path}
			report(finding)
		case strings.Contains(text, "\x00"):
			message := e.formatFindingSubject() + " contains NUL bytes (binary or UTF-16), which are sent as text"
			const help = "save it as UTF-8 text, or remove it"
			report(newFinding(e.findingSpan(), message, help).WithSeverity(check.Warning))
		case !utf8.ValidString(text):
			offset := strings.IndexByte(strings.ToValidUTF8(text, "\x00"), 0)
			const message = "this file is not valid UTF-8, so Claude receives each invalid byte as U+FFFD"
			at := e.file.Span(offset, offset+1)
			report(newFinding(at, message, "save the file as UTF-8").WithSeverity(check.Warning))
		}
	}
}

func checkTextInFrontmatter(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		if at := findAccidentalFrontmatter(e); !at.IsZero() {
			const message = `this file starts with "---", so the text up to the next "---" is stripped as frontmatter`
			report(newFinding(at, message, `remove the "---" on the first line`).WithSeverity(check.Warning))
		}
	}
	for _, skip := range s.filterSkippedFilesByReason(skipEmpty) {
		if at := findFrontmatterOnlyText(skip.fileEntry); !at.IsZero() {
			const message = "the only text is in the frontmatter, which Claude Code strips, so this file is not loaded"
			report(newFinding(at, message, `put the instructions below the closing "---"`))
		}
	}
}

// findAccidentalFrontmatter returns the first line of text that is stripped as frontmatter but not intended as such.
func findAccidentalFrontmatter(e *fileEntry) source.Span {
	block := frontmatter.Read(e.file)
	if block.Span.IsZero() {
		return source.Span{}
	}
	_, inside, _ := strings.Cut(strings.TrimSuffix(trimSpace(block.Span.Text()), "---"), "\n")
	first, _, _ := strings.Cut(trimSpace(inside), "\n")
	// The frontmatter of a rule has its own checks. Elsewhere, invalid keys are harmless, but a heading implies text.
	hasHeading := strings.HasPrefix(first, "# ")
	isText := block.IntendedFields == nil || block.Fields == nil && e.kind != KindRule && hasHeading
	if len(block.Problems) > 0 && block.Problems[0].Kind == frontmatter.TooLarge { // its keys are unknown, not absent
		isText = hasHeading
	}
	if first == "" || !isText && !containsWord("yaml yml", parseExtension(e.path)) {
		return source.Span{}
	}
	return block.Span.NarrowTo(trimSpace(first))
}

// findFrontmatterOnlyText returns the plain text in the frontmatter of e, which has no body.
func findFrontmatterOnlyText(e *fileEntry) source.Span {
	if description := frontmatter.Read(e.file).IntendedFields.Get("description"); description.Str() != "" {
		return description.Span
	}
	return findAccidentalFrontmatter(e)
}

func checkEmptyFiles(s *Inventory, report check.Report) {
	for _, skip := range s.filterSkippedFilesByReason(skipEmpty) {
		if findFrontmatterOnlyText(skip.fileEntry).IsZero() {
			message := skip.formatFindingSubject() +
				" has no text outside frontmatter and comments, so it is not loaded"
			report(newFinding(skip.findingSpan(), message, "write the instructions, or remove it"))
		}
	}
}

func checkIgnoredPathsFrontmatter(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		paths := rules.ParsePaths(e.file)
		switch isRule := isRuleFile(e.file.Path); {
		case paths == nil, e.patternBaseDir != "", !isDocumentPath(e.path), isRule && e.isNested:
		case isRule && e.kind == KindImport:
			message := e.formatFindingSubject() + ` imports a rule that has "paths", so the rule always loads at launch`
			finding := newFinding(e.ref.at, message, "remove the import, or refer to the rule without the @")
			finding.Notes = []check.Note{{At: paths.At, Message: "the rule's paths"}}
			report(finding)
		default:
			const message = `"paths" applies only in a rule, so this file loads unconditionally`
			report(newFinding(paths.At, message, "move the text to a file in .claude/rules"))
		}
	}
}

func checkUnclosedComments(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		for _, part := range e.parts {
			if isDocumentPath(e.path) && isUnclosedComment(part) {
				const message = "this comment is unclosed, so it is sent to Claude and no import in or after it loads"
				report(newFinding(part.NarrowTo(commentOpen), message, `end it with "-->"`))
			}
		}
	}
}

func checkUnstrippedHTMLComments(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		for _, part := range e.parts {
			isKeptBlock := part.Kind == markdown.HTMLBlock && (part.Nested || !hasCommentPrefix(part))
			isKeptHTML := isKeptBlock || part.Kind == markdown.Tag
			if isKeptHTML && isDocumentPath(e.path) && len(splitAroundComments(part.Span)) > 1 {
				const message = "this comment does not start its own block, so it is sent to Claude"
				const help = "to have it stripped, put it at the start of a line, outside any list, quote or HTML"
				report(newFinding(part.NarrowTo(commentOpen), message, help))
				break
			}
		}
	}
}

func checkLongFiles(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		excessLines := strings.Count(trimSpace(e.text), "\n") + 1 - recommendedMaxLines
		if e.kind == KindInstructions && excessLines > 0 && !s.isNonProjectFile(e.path) {
			report(check.Finding{
				At: e.file.FileLevelSpan(), Extent: check.Extent{Size: excessLines},
				Message: "this file is longer than the 200 lines that Claude Code's documentation recommends",
				Help:    `move text that applies to only some files to rules with "paths"`,
			})
		}
	}
}

func checkParserLimits(s *Inventory, report check.Report) {
	for _, e := range s.loaded {
		if e.limit == nil {
			continue
		}
		message := "this file has " + e.limit.Message +
			", which exceeds ccfg's limit, so its imports and comments are not all checked"
		finding := newFinding(e.limit.At, message, "put such data in a code block, or refer to the file without an @")
		if !isDocumentPath(e.path) {
			finding.Severity = check.Info
		}
		report(finding)
	}
}
