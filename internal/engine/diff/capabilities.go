package diff

import (
	"slices"
	"strings"

	"ccfg/internal/engine/capability"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// capabilitySet is the capabilities of one launch.
type capabilitySet struct {
	// list has the first capability with each key.
	list  []*capability.Capability
	byKey map[string]*capability.Capability
	// policy may be nil.
	policy *permissions.Policy
}

func newCapabilitySet(list []capability.Capability, policy *permissions.Policy) capabilitySet {
	set := capabilitySet{byKey: make(map[string]*capability.Capability, len(list)), policy: policy}
	for i := range list {
		if c := &list[i]; set.byKey[c.Key] == nil {
			set.list, set.byKey[c.Key] = append(set.list, c), c
		}
	}
	return set
}

// hasParent reports whether the set contains the parent of c, or c has none.
func (s capabilitySet) hasParent(c *capability.Capability) bool {
	return c.ParentKey == "" || s.byKey[c.ParentKey] != nil
}

// compareCapabilities lists the capabilities that after adds, modifies and removes.
func compareCapabilities(before, after capabilitySet) []Change {
	var changes []Change
	replacements := pairReplacedHooks(before, after)
	dropIndexByPath := map[string]int{}
	for _, c := range after.list {
		switch old := before.byKey[c.Key]; {
		case old == nil &&
			(before.hasParent(c) || c.Direction == capability.Widens && !isDescribedByParentChange(c.Kind)):
			if c.Kind == capability.DroppedFile {
				dropIndexByPath[c.At.Path()] = len(changes)
			}
			changes = append(changes, describeAddition(c, replacements[c]).neutralizeIfRuleIsRedundant(before.policy))
		case old == nil, old.Value == c.Value, isSkillOrAgent(c.Kind) && isEqualIgnoringWhitespace(old.Value, c.Value):
		default:
			changes = append(changes, describeModification(old, c))
		}
	}
	for _, c := range before.list {
		if after.byKey[c.Key] != nil || replacements[c] != nil || !after.hasParent(c) {
			continue
		}
		change := newChange(removed, c, classifyRemoval(c)).neutralizeIfRuleIsRedundant(after.policy)
		// The change for a dropped file counts its rules and hooks, and replaces all removals that do not widen.
		if dropIndex, isDropped := dropIndexByPath[c.At.Path()]; isDropped {
			if change.template == "" || change.Effect != capability.Widens {
				continue
			}
			if changes[dropIndex].Effect = capability.Widens; c.Rule != nil || c.Kind == capability.Hook {
				continue
			}
		}
		changes = append(changes, change)
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return change.template == "" })
}

func newChange(op operation, subject *capability.Capability, effect capability.Direction) Change {
	change := Change{Effect: effect, At: subject.At, NeedsLocation: true, subject: subject, operation: op}
	if change.template = changeTemplates[subject.Kind][op]; strings.Contains(change.template, "$items") {
		change.items = []string{subject.Value}
	}
	return change
}

// describeAddition returns the change that adds c. replaced is the hook that c replaces, or nil.
func describeAddition(c, replaced *capability.Capability) Change {
	change := newChange(added, c, c.Direction)
	switch {
	case c.IsDefault:
		change.Effect = capability.Other
	case replaced != nil:
		change.template, change.replacedCommand = change.template+", instead of $replaced", replaced.Command
	case c.Kind == capability.DroppedFile && c.Label != "":
		change.template += ", including $label"
	case c.Kind == capability.Skill && c.Direction == capability.Widens:
		change.template += ", which the model can invoke"
	}
	return change
}

func classifyRemoval(c *capability.Capability) capability.Direction {
	switch {
	case c.CanBlock:
		return capability.Widens
	case isSkillOrAgent(c.Kind):
		return capability.Context
	case c.IsDefault, c.Kind == capability.EnvVariable, c.Kind == capability.Hook,
		c.Kind == capability.ScriptContent, c.Kind == capability.ScriptExecutable:
		return capability.Other
	}
	return c.Direction.Reverse()
}

func describeModification(before, after *capability.Capability) Change {
	change := newChange(modified, after, after.Direction)
	switch {
	case isSkillOrAgent(after.Kind):
		change.Effect = capability.Context
		change.template += ": " + describeFrontmatterOrBodyChange(before.Value, after.Value)
	case after.Kind == capability.Hook && !after.SendsRequest: // the options of an HTTP hook select what is sent
		change.Effect = classifyRemoval(after)
	case after.Kind == capability.AgentTools && !hasMoreTools(before.Agent, after.Agent):
		change.Effect = capability.Narrows
	}
	return change
}

// describeFrontmatterOrBodyChange compares two differing values of a skill or subagent.
func describeFrontmatterOrBodyChange(oldValue, newValue string) string {
	oldFrontmatter, oldBody, _ := strings.Cut(oldValue, capability.BodySeparator)
	newFrontmatter, newBody, _ := strings.Cut(newValue, capability.BodySeparator)
	switch {
	case isEqualIgnoringWhitespace(oldFrontmatter, newFrontmatter):
		return "body"
	case isEqualIgnoringWhitespace(oldBody, newBody):
		return "frontmatter"
	}
	return "frontmatter, body"
}

// isSkillOrAgent reports whether the Value of kind is text for the model.
func isSkillOrAgent(kind capability.Kind) bool {
	return kind == capability.Skill || kind == capability.Agent
}

// isDescribedByParentChange reports whether the message for a new parent already describes its children of kind.
func isDescribedByParentChange(kind capability.Kind) bool {
	return kind == capability.ListItem || kind == capability.SkillModelInvocation ||
		kind == capability.ScriptContent || kind == capability.ScriptExecutable
}

// hasMoreTools reports whether after has a tool that before lacks.
func hasMoreTools(before, after *skills.Agent) bool {
	if after.AllTools {
		isAllowedAfter := func(tool string) bool { return !slices.Contains(after.DisallowedTools, tool) }
		return !before.AllTools || slices.ContainsFunc(before.DisallowedTools, isAllowedAfter)
	}
	return slices.ContainsFunc(after.Tools, func(tool string) bool {
		return slices.Contains(before.DisallowedTools, tool) || !before.AllTools && !slices.Contains(before.Tools, tool)
	})
}

// pairReplacedHooks maps removed hooks to added ones and back, for each trigger that has equally many of both.
func pairReplacedHooks(before, after capabilitySet) map[*capability.Capability]*capability.Capability {
	groupMissingHooks := func(set, missingFrom capabilitySet) map[string][]*capability.Capability {
		groups := map[string][]*capability.Capability{}
		for _, c := range set.list {
			if c.Kind == capability.Hook && missingFrom.byKey[c.Key] == nil {
				groups[c.ParentKey+c.Trigger] = append(groups[c.ParentKey+c.Trigger], c)
			}
		}
		return groups
	}
	pairs, addedHooks := map[*capability.Capability]*capability.Capability{}, groupMissingHooks(after, before)
	for trigger, removedHooks := range groupMissingHooks(before, after) {
		if len(removedHooks) == len(addedHooks[trigger]) {
			for i, hook := range addedHooks[trigger] {
				pairs[hook], pairs[removedHooks[i]] = removedHooks[i], hook
			}
		}
	}
	return pairs
}

// neutralizeIfRuleIsRedundant sets the effect of an added or removed rule to Other if a rule of otherPolicy covers it.
func (c Change) neutralizeIfRuleIsRedundant(otherPolicy *permissions.Policy) Change {
	rule := c.subject.Rule
	if rule == nil || otherPolicy == nil || !otherPolicy.CoversRule(rule.Effect, rule) ||
		rule.Effect == permissions.Allow && capability.IsOverriddenByDenyOrAsk(otherPolicy, rule) {
		return c
	}
	c.Effect = capability.Other
	suffixes := templates{" (another rule already covered it)", " by its own rule (another still covers it)"}
	c.template += suffixes[c.operation]
	return c
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }

func isEqualIgnoringWhitespace(a, b string) bool {
	return a == b || collapseWhitespace(a) == collapseWhitespace(b)
}
