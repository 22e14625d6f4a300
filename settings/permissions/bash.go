package permissions

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

// lineEvaluator decides the commands of one Bash line in order.
type lineEvaluator struct {
	*Policy
	*commandLine
	// dir is the shell's current directory after the commands so far.
	dir            string
	dirChangeCount int
	// lineAllowRule allows the whole line: bare Bash, or an exact match. It may be nil.
	lineAllowRule *Rule
}

func (p *Policy) decideBashLine(text string) Decision {
	e := &lineEvaluator{Policy: p, commandLine: parseCommandLine(text), dir: p.launch.Dir}
	e.lineAllowRule = cmp.Or(p.findToolRule(Allow, "Bash"),
		p.findContentRule(Allow, "Bash", e.isWholeLineMatchedByRule))
	var d Decision
	var outcomes []Outcome
	if e.opaqueSyntax != "" || len(e.commands) == 0 {
		outcomes = append(outcomes, e.decideUnanalyzableLine())
	}
	if rule := e.findDenyOrAskRule(e.isWholeLineMatchedByRule); rule != nil && rule.command.form == wildcardForm {
		outcomes = append(outcomes, newRuleOutcome(rule).WithUncertainties(e.describeParsingUncertainty()))
	} else if rule != nil {
		outcomes = append(outcomes, newRuleOutcome(rule))
	}
	for _, command := range e.commands {
		outcome := e.decideCommand(command)
		d.Parts = append(d.Parts, Part{e.getSourceText(command.Range), p.applyPermissionMode(outcome)})
		outcomes = append(outcomes, outcome)
	}
	d.Outcome = p.applyPermissionMode(selectStrictestOutcome(outcomes))
	if d.Rule == nil || d.Rule.Effect == Allow {
		d.Outcome = d.WithUncertainties(e.describeDecisionUncertainty(d.Effect))
	}
	return d
}

// describeDecisionUncertainty returns the line's uncertainty, or "" if effect does not depend on it.
func (e *lineEvaluator) describeDecisionUncertainty(effect Effect) string {
	switch {
	case e.Mode == Auto && e.lineAllowRule != nil:
		return "whether auto mode keeps such a broad allow rule"
	case effect != Allow && e.opaqueSyntax == outputAsWord:
		return ""
	case e.lineAllowRule != nil || e.Mode == Bypass:
		if !slices.ContainsFunc(e.Rules, func(rule *Rule) bool { return rule.Effect != Allow }) {
			return ""
		}
	}
	return e.uncertainty
}

func (e *lineEvaluator) findDenyOrAskRule(matches func(*Rule) bool) *Rule {
	return cmp.Or(e.findContentRule(Deny, "Bash", matches), e.findContentRule(Ask, "Bash", matches))
}

func (e *lineEvaluator) decideUnanalyzableLine() Outcome {
	switch {
	case e.lineAllowRule != nil:
		return newRuleOutcome(e.lineAllowRule)
	case e.opaqueSyntax == "":
		return newOutcome(Allow, "the line has no command")
	}
	return newOutcome(Ask, "the line has "+e.opaqueSyntax+", so no pattern can allow it")
}

func (e *lineEvaluator) decideCommand(c *shell.Command) Outcome {
	in := parseCommandWords(stripAllWrappers(c.Words, pathStage))
	outcome := selectStrictestOutcome(slices.Insert(e.decideFileAccesses(c, in), 0, e.decideProgramAndOptions(c, in)))
	if in.name == "cd" {
		e.applyChangeDir(in)
	}
	if outcome.Rule != nil && outcome.Rule.Tool == "Bash" && outcome.Effect != Allow {
		return outcome
	}
	if outcome.Effect == Deny {
		outcome = outcome.WithUncertainties(e.describeParsingUncertainty())
	}
	if e.dirChangeCount > 0 && in.name != "cd" {
		return outcome.WithUncertainties("how Claude Code tracks the preceding cd")
	}
	return outcome
}

// describeParsingUncertainty returns the uncertainty of a denial that does not match a command's own words.
func (e *lineEvaluator) describeParsingUncertainty() string {
	if e.opaqueSyntax == "" || e.opaqueSyntax == subshell {
		return ""
	}
	return "how Claude Code parses a line with " + e.opaqueSyntax
}

// decideProgramAndOptions decides c without regard to its files.
func (e *lineEvaluator) decideProgramAndOptions(c *shell.Command, in parsedCommand) Outcome {
	setsPath := slices.ContainsFunc(c.Assigns, func(a shell.Assign) bool { return a.Name == "PATH" })
	denyCandidates := e.listTextsForDenyRules(c, true)
	switch rule := e.findDenyOrAskRule(func(rule *Rule) bool { return rule.command.matchesAny(denyCandidates) }); {
	case rule != nil:
		return newRuleOutcome(rule)
	case e.lineAllowRule != nil:
		return newRuleOutcome(e.lineAllowRule)
	case len(c.Words) == 0 && len(c.Redirects) == 0 && !setsPath:
		return newOutcome(Allow, "it only sets a variable").WithUncertainties("how later commands use the variable")
	case e.dirChangeCount > 0 && c.Name() == "git":
		return newOutcome(Ask, "git after a cd could run another repository's hooks")
	case containsWord(launchers, in.name), in.name == "find" && in.hasAnyOption(findActions):
		return newOutcome(Ask, in.name+" can run or change anything here, so only an exact rule allows it")
	}
	candidates, xargsCommand := e.listTextsForAllowRules(c)
	allows := func(rule *Rule) bool {
		return rule.command.matchesAny(candidates) ||
			xargsCommand != "" && rule.command.allowsTrailingArguments() && rule.command.matches(xargsCommand)
	}
	if rule := e.findContentRule(Allow, "Bash", allows); rule != nil {
		if e.Mode == Auto {
			return newRuleOutcome(rule).WithUncertainties("whether auto mode keeps this allow rule")
		}
		return newRuleOutcome(rule)
	}
	return e.decideWithoutRule(c, in)
}

func (e *lineEvaluator) decideWithoutRule(c *shell.Command, in parsedCommand) Outcome {
	harmlessCount := countHarmlessAssignments(c)
	if harmlessCount < len(c.Assigns) && len(c.Words) > 0 && !slices.Contains(declarations, c.Name()) {
		name := c.Assigns[harmlessCount].Name
		outcome := newOutcome(Ask, "no rule allows it with "+name+" set")
		if slices.Contains(promptingVariables, name) {
			return outcome
		}
		return outcome.WithUncertainties("whether Claude Code treats " + name + " as harmless")
	}
	hasReadRestriction := slices.ContainsFunc(e.pathLists, func(l *pathRuleList) bool {
		return l.hasToolAndEffect("Read", Deny) || l.hasToolAndEffect("Read", Ask)
	})
	isTimed := c.Context.Has(shell.Timed)
	readOnly, uncertainty := parseCommandWords(stripAllWrappers(c.Words, readOnlyStage)).isReadOnly(hasReadRestriction)
	if readOnly && !isTimed {
		return newOutcome(Allow, "it is read-only").WithUncertainties(uncertainty)
	}
	inner := parseCommandWords(stripAllWrappers(c.Words, allowStage))
	isBareTouch := c.Name() == "touch" && len(c.Assigns) == 0 && !isTimed
	isEditCommand := containsWord(acceptEditsCommands, inner.name) || inner.isSedSubstitution() || isBareTouch
	if e.Mode == AcceptEdits && isEditCommand {
		return newOutcome(Allow, acceptEditsReason)
	}
	outcome := newOutcome(Ask, "it is not read-only, and "+noAllowRuleReason)
	if in.readOnly && !in.hasAnyOption(in.unsafeOptions) && !strings.HasPrefix(in.name, "git ") {
		return outcome.WithUncertainties("whether Claude Code treats this use of " + in.name + " as read-only")
	}
	return outcome
}
