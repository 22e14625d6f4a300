package permissions

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
)

// decideFileAccesses returns an outcome for each file operand and redirect of c that needs a permission.
func (e *lineEvaluator) decideFileAccesses(c *shell.Command, in parsedCommand) []Outcome {
	if !e.areFileAccessesChecked(c) {
		return nil
	}
	var outcomes []Outcome
	add := func(outcome Outcome) { outcomes = append(outcomes, outcome) }
	read, written := in.classifyFileOperands()
	for _, word := range slices.Concat(read, in.inputFiles) {
		add(e.decideReadOperand(word))
		if len(written) > 0 {
			add(e.decideProtectedPath(in, word))
		}
	}
	for _, word := range written {
		add(e.decideWriteOperand(in, word))
	}
	if (in.name == "cp" || in.name == "mv") && len(in.options) > 0 && !e.isBareBashAllowed() {
		add(newOutcome(Ask, in.name+" with options always needs approval"))
	}
	if in.name == "cd" && (len(read) == 0 || e.dirChangeCount > 0) && !e.isBareBashAllowed() {
		add(newOutcome(Ask, "the cd may leave the working directories"))
	}
	for _, redirect := range c.Redirects {
		switch {
		case redirect.Target.Value == "/dev/null":
		case redirect.WritesFile():
			add(e.decideRedirect(redirect.Target))
		case redirect.ReadsFile():
			add(e.decideReadOperand(redirect.Target))
		}
	}
	return slices.DeleteFunc(outcomes, func(outcome Outcome) bool { return outcome.Effect == "" })
}

// areFileAccessesChecked reports whether Claude Code checks the files of c. Most opaque syntax prevents that.
func (e *lineEvaluator) areFileAccessesChecked(c *shell.Command) bool {
	return e.opaqueSyntax == "" || e.exposesFiles && !c.Context.Has(shell.Substitution)
}

// isBareBashAllowed reports whether bare Bash is allowed, which removes the restriction to the working directories.
func (e *lineEvaluator) isBareBashAllowed() bool {
	return e.lineAllowRule != nil && e.lineAllowRule.Content == ""
}

func (e *lineEvaluator) resolveWordPath(word shell.Word) string {
	if rest, found := strings.CutPrefix(word.Value, "$HOME"); found && word.HasPart(shell.Variable) {
		return resolveToolPath(e.launch, e.dir, "~"+rest)
	}
	if word.HasPart(shell.Tilde) {
		return resolveToolPath(e.launch, e.dir, word.Value)
	}
	return vfs.Abs(e.dir, word.Value)
}

func (e *lineEvaluator) applyChangeDir(cd parsedCommand) {
	if len(cd.arguments) > 0 && e.resolveWordPath(cd.arguments[0]) != e.dir {
		e.dir = e.resolveWordPath(cd.arguments[0])
		e.dirChangeCount++
	}
}

// hasInnerParentSegment reports whether filePath has ".." after another segment, which may be a symlink.
func hasInnerParentSegment(filePath string) bool {
	return strings.Contains(strings.TrimLeft(filePath, "./")+"/", "/../")
}

func (e *lineEvaluator) decideReadOperand(word shell.Word) Outcome {
	name := e.resolveWordPath(word)
	switch denyRule := e.findPathRule("Read", Deny, name); {
	case denyRule != nil:
		return newRuleOutcome(denyRule)
	case e.isBareBashAllowed():
	case hasInnerParentSegment(word.Value), e.dirChangeCount > 0 && strings.HasPrefix(word.Value, ".."):
		return newOutcome(Ask, word.Value+" contains a .. that Claude Code does not resolve")
	case !e.isInWorkingDir(name):
		if rule := e.findPathRule("Read", Allow, name); rule != nil {
			return newRuleOutcome(rule)
		}
		return newOutcome(Ask, word.Value+" is outside the working directories")
	}
	return Outcome{}
}

// decideProtectedPath returns Ask for a file that even bare Bash may not change, and otherwise the zero Outcome.
func (e *lineEvaluator) decideProtectedPath(in parsedCommand, word shell.Word) Outcome {
	name := e.resolveWordPath(word)
	isCritical := vfs.IsWithin(name, e.launch.Dir) || name == getHomeDir(e.launch) || path.Dir(name) == "/"
	if isCritical && (in.name == "rm" || in.name == "rmdir") {
		return Outcome{Effect: Ask, Reason: "removing " + word.Value + " always needs approval", alwaysPrompts: true}
	}
	if segment := e.findProtectedWriteSegment(name); segment != "" && e.opaqueSyntax == "" {
		return newProtectedPathOutcome(segment)
	}
	return Outcome{}
}

// decideWriteTarget applies the checks common to written operands and redirects.
// isPathStaticallyKnown is true if Claude Code can determine the file from target.
func (e *lineEvaluator) decideWriteTarget(in parsedCommand, target shell.Word, isPathStaticallyKnown bool) (_ Outcome,
	isDecided bool) {
	if rule := e.findPathRule("Edit", Deny, e.resolveWordPath(target)); rule != nil && !target.HasPart(shell.Glob) {
		return newRuleOutcome(rule), true
	}
	if outcome := e.decideProtectedPath(in, target); outcome.Effect != "" || e.isBareBashAllowed() {
		return outcome, true
	}
	if !isPathStaticallyKnown || hasInnerParentSegment(target.Value) || e.dirChangeCount > 0 {
		return newOutcome(Ask, "Claude Code cannot determine the path of "+target.Value), true
	}
	return Outcome{}, false
}

func (e *lineEvaluator) decideWriteOperand(in parsedCommand, word shell.Word) Outcome {
	outcome, isDecided := e.decideWriteTarget(in, word, !word.HasPart(shell.Glob))
	name := e.resolveWordPath(word)
	if !isDecided && !e.isInWorkingDir(name) && e.findPathRule("Edit", Allow, name) == nil {
		return newOutcome(Ask, word.Value+" is outside the working directories")
	}
	return outcome
}

func (e *lineEvaluator) decideRedirect(target shell.Word) Outcome {
	if outcome, isDecided := e.decideWriteTarget(parsedCommand{}, target, target.Literal); isDecided {
		return outcome
	}
	outcome := e.decideEditPath(e.resolveWordPath(target))
	if outcome.Effect == Ask {
		outcome.Reason = "it writes " + target.Value + ", and no Edit rule allows that"
	}
	return outcome
}
