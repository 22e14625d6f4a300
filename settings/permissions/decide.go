package permissions

import (
	"cmp"
	"slices"

	"ccfg/core/claude"
)

// Decide evaluates call against the rules and the mode. It does not consider hooks.
func (p *Policy) Decide(call Call) Decision {
	call.Tool = claude.CanonicalToolName(call.Tool)
	if rule := p.findDenyRuleAppliedBeforeHooks(call); rule != nil {
		return Decision{Outcome: newRuleOutcome(rule), BeforeHooks: true}
	}
	var decision Decision
	if call.Tool == "Bash" {
		decision = p.decideBashLine(call.PrimaryArgument())
	} else {
		decision.Outcome = p.applyPermissionMode(p.decideToolCall(call))
	}
	matchesInput := func(r *Rule) bool { return r.matchesParameter(call) }
	isDenied := decision.Effect == Deny && (decision.Rule != nil || p.Mode != DontAsk)
	if rule := p.findRule(Deny, matchesInput); rule != nil {
		decision.Outcome = newRuleOutcome(rule)
	} else if rule := cmp.Or(p.findToolRule(Ask, call.Tool), p.findRule(Ask, matchesInput)); rule != nil && !isDenied {
		decision.Outcome = p.applyPermissionMode(newRuleOutcome(rule))
	}
	return decision
}

// findDenyRuleAppliedBeforeHooks returns the deny rule that removes the tool or denies a file tool's path, or nil.
func (p *Policy) findDenyRuleAppliedBeforeHooks(call Call) *Rule {
	if rule := p.findToolRule(Deny, call.Tool); rule != nil || getPathInputField(call.Tool) == "" {
		return rule
	}
	name := resolveToolPath(p.launch, p.launch.Dir, call.PrimaryArgument())
	switch {
	case call.Tool == "NotebookEdit":
		return p.findPathRule("Edit", Deny, name)
	case isWritingTool(call.Tool):
		return cmp.Or(p.findPathRule("Edit", Deny, name), p.FindReadDenyRule(name))
	}
	return p.findPathRule("Read", Deny, name)
}

// applyPermissionMode changes an Ask outcome as the permission mode requires.
func (p *Policy) applyPermissionMode(outcome Outcome) Outcome {
	switch {
	case outcome.Effect != Ask:
		return outcome
	case p.Mode == DontAsk:
		outcome.Effect = Deny
		outcome.Reason = cmp.Or(outcome.Reason, "an ask rule matches") + ", and dontAsk mode denies instead of asking"
	case outcome.alwaysPrompts:
	case p.Mode == Bypass:
		return newOutcome(Allow, "bypassPermissions mode skips the prompt")
	case p.Mode == Auto || p.Mode == Plan:
		return outcome.WithUncertainties("the classifier that answers prompts in " + string(p.Mode) + " mode")
	}
	return outcome
}

func (p *Policy) decideToolCall(call Call) Outcome {
	subject := call.PrimaryArgument()
	switch {
	case isWritingTool(call.Tool):
		return p.decideWrite(call.Tool, resolveToolPath(p.launch, p.launch.Dir, subject))
	case getPathInputField(call.Tool) != "":
		return p.decideRead(call.Tool, resolveToolPath(p.launch, p.launch.Dir, subject))
	case call.Tool == "WebFetch":
		return p.decideByContentRules(call, func(r *Rule) bool { return r.matchesURLHost(subject) }, Deny, Ask, Allow)
	case call.Tool == "Skill":
		return p.decideByContentRules(call, func(r *Rule) bool { return r.matchesSkill(subject) }, Deny, Allow)
	case call.Tool == "Agent":
		agentName := cmp.Or(subject, "general-purpose")
		return p.decideByContentRules(call, func(r *Rule) bool { return r.Content == agentName }, Deny)
	case PrimaryArgumentField(call.Tool) == "command":
		matches := func(r *Rule) bool { return r.command.matches(subject) }
		uncertainty := "how " + call.Tool + " parses the command, which ccfg does not model"
		return p.decideByContentRules(call, matches, Deny, Ask, Allow).WithUncertainties(uncertainty)
	}
	return p.decideByContentRules(call, nil)
}

// decideByContentRules tries the Tool(content) rules of effects in order, then falls back to the tool's default.
func (p *Policy) decideByContentRules(call Call, matches func(*Rule) bool, effects ...Effect) Outcome {
	for _, effect := range effects {
		if rule := p.findContentRule(effect, call.Tool, matches); rule != nil {
			return newRuleOutcome(rule)
		}
	}
	ask := newOutcome(Ask, noAllowRuleReason)
	switch rule := p.findToolRule(Allow, call.Tool); {
	case rule != nil:
		return newRuleOutcome(rule)
	case call.SkillNeedsApproval:
		return newOutcome(Ask, "the skill has allowed-tools or hooks, and no rule allows it")
	case call.Tool == "WebFetch":
		return ask.WithUncertainties("whether the host is a documentation site that Claude Code pre-approves")
	case isMCPTool(call.Tool) || slices.Contains(promptingTools, call.Tool):
		return ask
	case !slices.Contains(claude.HeadlessTools, call.Tool) && !slices.Contains(claude.ConditionalTools, call.Tool):
		return ask.WithUncertainties("whether the unknown tool " + call.Tool + " needs permission")
	}
	return newOutcome(Allow, call.Tool+" needs no permission")
}

const noAllowRuleReason = "no rule allows it"

func (p *Policy) decideRead(tool, filePath string) Outcome {
	if rule := p.findPathRule("Read", Ask, filePath); rule != nil {
		return newRuleOutcome(rule)
	}
	if p.isInWorkingDir(filePath) {
		return newOutcome(Allow, "it is in a working directory")
	}
	byPath := cmp.Or(p.findPathRule("Read", Allow, filePath), p.findPathRule("Edit", Allow, filePath))
	if rule := cmp.Or(p.findToolRule(Allow, tool), byPath); rule != nil {
		return newRuleOutcome(rule)
	}
	return newOutcome(Ask, "it is outside the working directories, and "+noAllowRuleReason)
}

func (p *Policy) decideWrite(tool, filePath string) Outcome {
	if _, err := p.launch.Files.ReadLink(filePath); err == nil && (tool == "Write" || tool == "Edit") {
		return newOutcome(Deny, "it is a symlink, which "+tool+" rejects in every mode")
	}
	if rule := p.findPathRule("Edit", Ask, filePath); rule != nil {
		return newRuleOutcome(rule)
	}
	if p.Mode == Plan {
		return Outcome{Effect: Ask, Reason: "plan mode does not allow file changes", alwaysPrompts: true}
	}
	if rule := p.findToolRule(Allow, tool); rule != nil && p.findProtectedWriteSegment(filePath) == "" {
		return newRuleOutcome(rule)
	}
	return p.decideEditPath(filePath)
}

// decideEditPath decides a write to filePath by the mode and the Edit(path) allow rules.
func (p *Policy) decideEditPath(filePath string) Outcome {
	if segment := p.findProtectedWriteSegment(filePath); segment != "" {
		return newProtectedPathOutcome(segment)
	}
	if rule := p.findPathRule("Edit", Allow, filePath); rule != nil {
		return newRuleOutcome(rule)
	}
	if p.Mode == AcceptEdits && p.isInWorkingDir(filePath) {
		return newOutcome(Allow, acceptEditsReason)
	}
	return newOutcome(Ask, noAllowRuleReason)
}

func newProtectedPathOutcome(segment string) Outcome {
	return newOutcome(Ask, segment+" is protected, regardless of allow rules")
}

const acceptEditsReason = "acceptEdits mode allows changes in the working directories"

// MayRunWithoutPrompt reports whether commandLine can be read-only or allowed, as a skill's !`line` must be.
// It is true if the decision is uncertain.
func (p *Policy) MayRunWithoutPrompt(commandLine string) bool {
	decision := p.Decide(NewCall("Bash", commandLine))
	return decision.Effect == Allow || len(decision.Uncertainties) > 0
}
