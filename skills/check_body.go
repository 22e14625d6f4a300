package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
)

func newBodyChecks() []inventoryCheck {
	newCommand := func(body string) check.Example {
		return newFileExample(".claude/commands/fix.md", "description: Fix an issue\nargument-hint: <issue>", body)
	}
	const shellBody = "Version: !`make version`"
	skillWithLink := newFileExample(exampleSkillPath, exampleDescription, "Follow [the steps](steps.md).")
	return []inventoryCheck{{
		ID: "unapproved-skill-shell", Severity: check.Error,
		Summary: "A shell command in a skill or command needs approval, which aborts the invocation",
		Doc: "`` !`command` `` and a fence opened with ` ```! ` run before Claude sees the body, even inside a code " +
			"block. Claude Code does not prompt: unless each subcommand is read-only, or allowed by settings or " +
			"`allowed-tools`, the invocation fails. After 1,000 shell commands in a file, ccfg stops with a warning.",
		Bad:  newFileExample(exampleSkillPath, exampleDescription, shellBody),
		Good: newFileExample(exampleSkillPath, exampleDescription+"\nallowed-tools: Bash(make version)", shellBody),
		Run:  forEachSkill(checkUnapprovedShellCommands),
	}, {
		ID: "argument-off-by-one", Severity: check.Warning,
		Summary: "A skill or command uses $1 for its first argument",
		Doc:     "Arguments are indexed from 0, so `$1` is the second. With a single argument, it is not substituted.",
		Bad:     newCommand("Fix issue $1."), Good: newCommand("Fix issue $0."),
		Run: forEachSkill(checkOneBasedArgumentIndex),
	}, {
		ID: "unfilled-skill-variable", Severity: check.Warning,
		Summary: "A variable in a skill or command is never substituted",
		Doc: "`${CLAUDE_SKILL_DIR}` is substituted only in a `SKILL.md`, and only with braces. " +
			"`$ARGUMENTS` is substituted only without braces.",
		Fix: "Adds or removes the braces.",
		Bad: newCommand("Fix issue ${ARGUMENTS}."), Good: newCommand("Fix issue $ARGUMENTS."),
		Run: forEachSkill(checkUnsubstitutedVariables),
	}, {
		ID: "missing-skill-file", Severity: check.Warning,
		Summary: "A skill links to a supporting file that does not exist",
		Doc:     "Claude reads a skill's supporting files by following its links. A broken link provides no content.",
		Bad:     skillWithLink, Good: skillWithLink.WithFiles(".claude/skills/deploy/steps.md", "Tag, then publish.\n"),
		Run: checkMissingLinkTargets,
	}}
}

func checkUnapprovedShellCommands(inv *Inventory, s *Skill, report check.Report) {
	commands := findShellCommands(s.frontmatter.Body)
	// Malformed hooks disable "allowed-tools", and have their own finding.
	if commands == nil || len(s.hooks.FatalProblems) > 0 || strings.EqualFold(s.enumValue("shell"), "powershell") ||
		inv.layers.Get("disableSkillShellExecution").IsTrue() {
		return
	}
	isApproved := inv.newShellApprovalPredicate(s)
	var unapproved []shellCommand
	for i, command := range commands {
		if i == maxShellCommands && unapproved == nil {
			limit := check.FormatNumber(maxShellCommands)
			message := fmt.Sprintf("this %s has over %s shell commands, so ccfg does not check the rest", s.kind, limit)
			report(newWarning(command.at, message, "move the commands into a script"))
		}
		if i == maxShellCommands || len(unapproved) > maxNotes {
			break
		}
		if !isApproved(command.text) {
			unapproved = append(unapproved, command)
		}
	}
	if unapproved == nil {
		return
	}
	firstLine, _, _ := strings.Cut(unapproved[0].text, "\n")
	const format = `"%s" is neither read-only nor allowed, so /%s aborts before Claude sees it`
	const help = `allow each subcommand in "allowed-tools"; if it is only an example, put a space after the "!"`
	finding := newFinding(unapproved[0].at, fmt.Sprintf(format, firstLine, s.Name), help)
	for _, command := range unapproved[1:] {
		finding.Notes = append(finding.Notes, check.Note{At: command.at, Message: "this command also needs approval"})
	}
	report(finding)
}

const (
	maxShellCommands = 1000
	maxNotes         = 5
)

func checkOneBasedArgumentIndex(_ *Inventory, s *Skill, report check.Report) {
	body := s.frontmatter.Body
	if !strings.Contains(body.Text(), "$") || s.value("arguments") != nil ||
		findArgumentPlaceholders(body, "0") != nil || strings.Contains(body.Text(), "$ARGUMENTS[0]") {
		return
	}
	if use := findSecondArgumentPlaceholder(s); !use.IsZero() {
		const format = `arguments are indexed from 0, so "%s" is the second argument and the first is never used`
		const help = `write "$0" for the first argument and "$1" for the second, or "$ARGUMENTS" for all`
		report(newFinding(use, fmt.Sprintf(format, use.Text()), help))
	}
}

// findSecondArgumentPlaceholder returns only an unambiguous use, because "$1" also occurs in scripts, SQL and prices.
func findSecondArgumentPlaceholder(s *Skill) source.Span {
	const indexed = "$ARGUMENTS[1]"
	body := s.frontmatter.Body
	text := body.Text()
	if strings.Contains(text, indexed) {
		return body.NarrowTo(indexed)
	}
	uses, hasArgumentHint := findArgumentPlaceholders(body, "1"), s.value("argument-hint") != nil
	if uses == nil || strings.Contains(text, "$ARGUMENTS[") || !hasArgumentHint && containsDollarAmounts(text) {
		return source.Span{}
	}
	includesCode := hasArgumentHint && !strings.Contains(text, "$ARGUMENTS")
	blocks, spans := markdown.Parse(body, "$1"), codeSpanScanner{text: body.File.Text, offset: body.Start}
	for _, use := range uses {
		isInCode := blocks.IsInCodeBlock(use.Start) || s.kind == KindSkill && spans.isInCodeSpan(use.Start)
		if (!isInCode || includesCode && !isSQLOrShellFunctionParameter(use)) && !isDollarAmount(use) {
			return use
		}
	}
	return source.Span{}
}

func isSQLOrShellFunctionParameter(placeholder source.Span) bool {
	before := sliceLineBefore(placeholder.File.Text, placeholder.Start)
	isAfter := func(operator string) bool { return strings.HasSuffix(before, operator) }
	return strings.Contains(before, "local ") || isAfter("= ") || isAfter("> ") || isAfter("< ") || isAfter("(")
}

func isDollarAmount(placeholder source.Span) bool {
	units := []string{" per ", " each", " a ", " million", " billion", "/mo", "/day", "/user", "+", "-"}
	after := placeholder.File.Text[placeholder.End:]
	return slices.ContainsFunc(units, func(unit string) bool { return strings.HasPrefix(after, unit) })
}

// containsDollarAmounts reports whether text contains an amount that cannot be an argument, such as $20 or $1.50.
func containsDollarAmounts(text string) bool {
	for start := range findOccurrences(text, "$") {
		if rest := text[start+1:]; rest != "" && '0' <= rest[0] && rest[0] <= '9' && continuesNumberOrWord(rest[1:]) {
			return true
		}
	}
	return false
}

func checkUnsubstitutedVariables(_ *Inventory, s *Skill, report check.Report) {
	const skillDir = "${CLAUDE_SKILL_DIR}"
	body := s.frontmatter.Body
	checkVariableBraces(body, "${ARGUMENTS}", "$ARGUMENTS", report)
	if isSkillFileName(path.Base(s.path)) {
		checkVariableBraces(body, "$CLAUDE_SKILL_DIR", skillDir, report)
	} else if at := body.NarrowTo(skillDir); at.Text() == skillDir {
		const help = "convert this to a skill, or use ${CLAUDE_PROJECT_DIR} or, in a plugin, ${CLAUDE_PLUGIN_ROOT}"
		report(newFinding(at, `"${CLAUDE_SKILL_DIR}" is substituted only in skills, so here it is literal text`, help))
	}
}

// checkVariableBraces reports uses of wrongForm instead of correctForm, unless a script in body sets the variable.
func checkVariableBraces(body source.Span, wrongForm, correctForm string, report check.Report) {
	var edits []check.Edit
	for start := range findOccurrences(body.Text(), wrongForm) {
		end := start + len(wrongForm)
		if after := body.Text()[end:]; after == "" || !isWordRune(rune(after[0])) {
			edits = append(edits, check.Edit{At: body.Sub(start, end), Text: correctForm})
		}
	}
	if edits != nil && !strings.Contains(body.Text(), strings.Trim(wrongForm, "${}")+"=") {
		report(check.Finding{
			At: edits[0].At, Message: check.Quote(wrongForm) + " is never substituted",
			Help: "write " + check.Quote(correctForm), Fix: &check.Fix{Label: "write " + correctForm, Edits: edits},
		})
	}
}
