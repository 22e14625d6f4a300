package rules

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func newRuleFileChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "misplaced-rule", Severity: check.Error,
		Summary: "A rule has the wrong extension or directory and is not loaded",
		Doc: "Claude Code loads only files with the lowercase extension `.md` under `.claude/rules`. It ignores " +
			"Cursor's `.mdc`, `.markdown`, `.txt` and `.MD`, and also `.claude/rule` and `.claude/rules.md`. A file " +
			"is not reported if an instruction file names it, or if a `.md` file with the same name exists.",
		Fix:  "Renames the file if the new name is unused and Claude Code can read its frontmatter.",
		Bad:  check.NewExample(".claude/rules/api.mdc", exampleBody),
		Good: check.NewExample(".claude/rules/api.md", exampleBody),
		Run:  reportMisplacedFiles,
	}, {
		ID: "readme-as-rule", Severity: check.Info,
		Summary: "A README in the rules directory is loaded as a rule",
		Doc:     "Every `.md` file under `.claude/rules` is a rule, so a README uses context in every session.",
		Bad:     check.NewExample(".claude/rules/README.md", "Each file here is one rule.\n"),
		Good:    check.NewExample(".claude/README.md", "Each file in rules is one rule.\n"),
		Run:     reportReadmes,
	}, {
		ID: "numbered-rules", Severity: check.Info,
		Summary: "Number prefixes do not determine the order of rules",
		Doc: "Claude Code loads the rules of a directory in the order that the file system lists them, which differs " +
			"between machines. Keep text whose order matters in one file.",
		Bad:  check.NewExample(".claude/rules/01-api.md", exampleBody, ".claude/rules/02-tests.md", exampleBody),
		Good: check.NewExample(".claude/rules/api.md", exampleBody, ".claude/rules/tests.md", exampleBody),
		Run:  reportNumberPrefixedRuleFiles,
	}}
}

func reportMisplacedFiles(inv *Inventory, report check.Report) {
	var instructions parallel.Memo[string, string]
	for _, m := range inv.misplaced {
		file, err := inv.repo.Read(m.path)
		realPath := inv.repo.Resolve(m.path)
		if err != nil || isReadme(m.path) || inv.FindRuleByPath(realPath) != nil || inv.repo.Exists(m.expectedPath) {
			continue
		}
		text := instructions.Get(m.claudeDir, func() string { return inv.concatInstructionFileTexts(m.claudeDir) })
		if strings.Contains(text, path.Base(m.path)) {
			continue
		}
		finding := check.Finding{
			At:      file.FileLevelSpan(),
			Message: m.describeCause() + ", so " + check.Quote(path.Base(m.path)) + " is not loaded",
			Help:    "rename it to " + vfs.Rel(path.Dir(m.claudeDir), m.expectedPath),
		}
		// The others may be intended: a .txt file can be data, and "Rules" works on a case-insensitive file system.
		isCertain := m.reason == markdownExtension || m.reason == singularDir
		if !isCertain {
			finding.Severity = check.Warning
		}
		if member, found := findMisnamedPathsKey(frontmatter.Read(file).IntendedFields); found {
			finding.Help += `, and use "paths" instead of ` + check.Quote(member.Key)
		} else if isCertain && isValidRule(file) && realPath == m.path {
			finding.Fix = &check.Fix{Label: "rename the file", Move: &check.Move{From: m.path, To: m.expectedPath}}
		}
		report(finding)
	}
}

func (m misplacedFile) describeCause() string {
	switch m.reason {
	case markdownExtension, textExtension:
		return `only files that end in ".md" are rules`
	case fileInsteadOfDir:
		return "rules are loaded only from the directory .claude/rules"
	}
	dirName, _, _ := strings.Cut(vfs.Rel(m.claudeDir, m.path), "/")
	return "the directory is named " + check.Quote(dirName) + `, not "rules"`
}

// concatInstructionFileTexts joins the instruction files and rules that may import or mention a file in claudeDir.
func (inv *Inventory) concatInstructionFileTexts(claudeDir string) string {
	var texts strings.Builder
	for _, name := range []string{"CLAUDE.md", "../CLAUDE.md", "../CLAUDE.local.md", "../AGENTS.md"} {
		if file, err := inv.repo.Read(path.Join(claudeDir, name)); err == nil {
			texts.WriteString(file.Text)
		}
	}
	for _, rule := range inv.Rules {
		if vfs.IsWithin(claudeDir, rule.Source.Path) {
			texts.WriteString(rule.Source.Text)
		}
	}
	return texts.String()
}

func isValidRule(file *source.File) bool {
	return frontmatter.Read(file).FindProblemThatDiscardsKeys() == nil && len(ParsePaths(file).Problems()) == 0
}

// reportReadmes skips a README outside the rules directory, which was symlinked as a rule on purpose.
func reportReadmes(inv *Inventory, report check.Report) {
	for _, rule := range inv.Rules {
		name := rule.Source.Path
		if isReadme(name) && rule.Paths == nil && strings.Contains("/"+vfs.Rel(inv.repo.Root, name), "/rules/") {
			const help = "move it out of the rules directory"
			problem := check.NewProblem(rule.Source.FileLevelSpan(), "this README is a rule", help)
			report(problem.ToFinding("it loads in every session"))
		}
	}
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(name)), "readme.")
}

// reportNumberPrefixedRuleFiles reports one finding for each directory with at least two numbered rules.
func reportNumberPrefixedRuleFiles(inv *Inventory, report check.Report) {
	counts := map[string]int{}
	for _, rule := range inv.Rules {
		if hasNumberPrefix(rule) {
			counts[path.Dir(rule.Source.Path)]++
		}
	}
	for _, rule := range inv.Rules {
		if dir := path.Dir(rule.Source.Path); hasNumberPrefix(rule) && counts[dir] > 1 {
			counts[dir] = 0
			const help = "keep text whose order matters in one file"
			problem := check.NewProblem(rule.Source.FileLevelSpan(), "rules load in file system order", help)
			report(problem.ToFinding("the numbers in these names have no effect"))
		}
	}
}

func hasNumberPrefix(rule *Rule) bool {
	name := path.Base(rule.Source.Path)
	rest := strings.TrimLeft(name, "0123456789")
	return rest != name && len(name)-len(rest) <= 3 && strings.IndexAny(rest, "-_") == 0
}
