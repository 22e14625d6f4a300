package permissions

import (
	"cmp"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
)

// Mode is a permission mode. The empty Mode, "default" and "manual" are equivalent.
type Mode string

// The modes that change a decision.
const (
	AcceptEdits Mode = "acceptEdits"
	Plan        Mode = "plan"
	DontAsk     Mode = "dontAsk"
	Auto        Mode = "auto"
	Bypass      Mode = "bypassPermissions"
)

// Policy is the merged rules of one launch. It is safe for concurrent use.
type Policy struct {
	Rules []*Rule
	Mode  Mode
	// WorkingDirs are the additional working directories, as absolute paths.
	WorkingDirs []string

	launch    *claude.Launch
	pathLists []*pathRuleList
}

// NewPolicy returns the policy of rules, which must be in source order.
func NewPolicy(launch *claude.Launch, rules []*Rule) *Policy {
	return &Policy{Rules: rules, launch: launch, pathLists: groupPathRules(launch, rules)}
}

// WithRules returns the policy in effect while a skill runs. rules are its allowed and disallowed tools.
func (p *Policy) WithRules(rules []*Rule) *Policy {
	if slices.ContainsFunc(rules, (*Rule).invalidatesAllowedTools) {
		rules = sliceutil.Filter(rules, func(r *Rule) bool { return r.Effect != Allow })
	}
	extended := *p
	extended.Rules = slices.Concat(p.Rules, rules)
	extended.pathLists = slices.Concat(p.pathLists, groupPathRules(p.launch, rules))
	return &extended
}

// invalidatesAllowedTools reports whether r is a "*" in allowed-tools, which disables the other entries.
func (r *Rule) invalidatesAllowedTools() bool {
	return r.Key != "" && r.Effect == Allow && r.Text == "*"
}

// FindReadDenyRule returns the deny rule that prevents reading filePath, or nil.
func (p *Policy) FindReadDenyRule(filePath string) *Rule {
	return cmp.Or(p.findPathRule("Read", Deny, filePath), p.findToolRule(Deny, "Read"))
}

// findRule returns the first well-formed rule with effect that matches, or nil.
func (p *Policy) findRule(effect Effect, matches func(*Rule) bool) *Rule {
	for _, rule := range p.Rules {
		if rule.Effect == effect && !rule.IsMalformed() && matches(rule) {
			return rule
		}
	}
	return nil
}

// findToolRule returns a rule that matches every call of tool, or nil.
func (p *Policy) findToolRule(effect Effect, tool string) *Rule {
	return p.findRule(effect, func(r *Rule) bool { return r.matchesEveryCallOfTool(tool) })
}

// findContentRule returns a matching rule of the form Tool(content), or nil.
func (p *Policy) findContentRule(effect Effect, tool string, matches func(*Rule) bool) *Rule {
	return p.findRule(effect, func(r *Rule) bool { return r.Tool == tool && r.Content != "" && matches(r) })
}

// findPathRule returns the Read(path) or Edit(path) rule for filePath, or nil.
// An allow rule must match both a symlink and its target; a deny or ask rule may match either.
func (p *Policy) findPathRule(tool string, effect Effect, filePath string) *Rule {
	if len(p.pathLists) == 0 {
		return nil
	}
	target := resolveWriteTarget(p.launch.Files, filePath)
	byName, byTarget := p.findLexicalPathRule(tool, effect, filePath), p.findLexicalPathRule(tool, effect, target)
	switch {
	case effect != Allow:
		matchSymlink := func(list *pathRuleList) *Rule { return list.symlinkTargets().findMatchingRule(target) }
		return cmp.Or(byName, byTarget, p.findRuleInPathLists(tool, effect, matchSymlink))
	case byTarget != nil:
		return byName
	}
	return nil
}

// findLexicalPathRule is findPathRule without symlink resolution.
func (p *Policy) findLexicalPathRule(tool string, effect Effect, filePath string) *Rule {
	return p.findRuleInPathLists(tool, effect, func(list *pathRuleList) *Rule {
		return list.findMatchingRule(filePath)
	})
}

func (p *Policy) findRuleInPathLists(tool string, effect Effect, match func(*pathRuleList) *Rule) *Rule {
	for _, list := range p.pathLists {
		if !list.hasToolAndEffect(tool, effect) {
			continue
		}
		if rule := match(list); rule != nil {
			return rule
		}
	}
	return nil
}

// isInWorkingDir reports whether filePath resolves into the launch directory or an additional working directory.
func (p *Policy) isInWorkingDir(filePath string) bool {
	filePath = resolveWriteTarget(p.launch.Files, filePath)
	containsName := func(dir string) bool { return vfs.IsWithin(p.launch.Files.Resolve(dir), filePath) }
	return vfs.IsWithin(p.launch.Dir, filePath) || slices.ContainsFunc(p.WorkingDirs, containsName)
}

func (p *Policy) findProtectedWriteSegment(filePath string) string {
	return cmp.Or(findProtectedSegment(filePath), findProtectedSegment(resolveWriteTarget(p.launch.Files, filePath)))
}
