package capability

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
	"ccfg/settings"
	"ccfg/settings/permissions"
)

// maxKeyDepth is the depth at which an object counts as one value.
const maxKeyDepth = 3

// sensitiveVariableSuffixes identify the variables that select which code runs, or where requests go.
var sensitiveVariableSuffixes = []string{
	"_BASE_URL", "_PROXY", "PATH", "_CA_CERTS", "NODE_OPTIONS", "BASH_ENV", "LD_PRELOAD", "_INSERT_LIBRARIES",
	"SHELL", "SHELL_PREFIX", "SSH_COMMAND",
}

var decisionLabels = map[permissions.Effect]string{
	permissions.Allow: "allowed", permissions.Ask: "subject to approval", permissions.Deny: "denied",
}

// addPermissions adds the dropped files and the effective permission rules.
func (b *capabilityCollector) addPermissions(launch *claude.Launch, layers *settings.Layers) {
	for _, file := range layers.Dropped {
		b.add(Capability{Kind: DroppedFile, Name: vfs.Rel(launch.Root(), file.Source.Path), At: file.Problems[0].At,
			Direction: Other, Label: file.DescribeDroppedRulesAndHooks(), IsHighRisk: true})
	}
	policy := layers.Permissions
	for _, rule := range policy.Rules {
		isIgnoredAllow := rule.Effect == permissions.Allow &&
			(rule.IsNegatedPathRule() || IsOverriddenByDenyOrAsk(policy, rule))
		if isIgnoredAllow || rule.IsUnmatchable() || policy.IsIneffectiveNegation(rule) {
			continue
		}
		c := newRuleCapability(rule)
		if rule.IsNegatedPathRule() {
			c = newRuleExceptionCapability(rule)
		}
		c.Rule = rule
		b.add(c)
	}
}

// IsOverriddenByDenyOrAsk reports whether a deny or ask rule of policy covers allowRule.
func IsOverriddenByDenyOrAsk(policy *permissions.Policy, allowRule *permissions.Rule) bool {
	return policy.CoversRule(permissions.Deny, allowRule) || policy.CoversRule(permissions.Ask, allowRule)
}

func newRuleCapability(rule *permissions.Rule) Capability {
	c := Capability{Kind: Rule, Key: string(rule.Effect) + " " + rule.NormalizedText(), Name: rule.Text, At: rule.At,
		Direction: Narrows, Label: decisionLabels[rule.Effect]}
	if rule.Effect == permissions.Allow {
		c.Direction, c.IsHighRisk = Widens, rule.IsBroad()
	}
	return c
}

func newRuleExceptionCapability(rule *permissions.Rule) Capability {
	c := newRuleCapability(rule)
	c.Kind, c.Direction, c.IsHighRisk = RuleException, Widens, true
	return c
}

// comparePermissionModeToDefault compares a permission mode with the default one.
func comparePermissionModeToDefault(mode string) Direction {
	switch permissions.Mode(mode) {
	case permissions.AcceptEdits, permissions.Auto, permissions.Bypass:
		return Widens
	case permissions.Plan, permissions.DontAsk:
		return Narrows
	}
	return Other
}

// addSettings adds the permission mode, the working directories and the keys that no resolver models.
func (b *capabilityCollector) addSettings(layers *settings.Layers) {
	if mode, at := layers.InitialPermissionMode(); mode != "default" {
		direction := comparePermissionModeToDefault(mode)
		b.add(Capability{Kind: Mode, Name: mode, At: at, Direction: direction, IsHighRisk: direction == Widens})
	}
	for _, dir := range layers.MergeListItems("permissions", "additionalDirectories") {
		containsProject := strings.Trim(dir.Text, "./~") == "" && path.Clean(dir.Text) != "."
		b.add(Capability{Kind: Directory, Key: path.Clean(dir.Text), Name: dir.Text, At: dir.Span,
			Direction: Widens, IsHighRisk: containsProject})
	}
	b.addSettingsUnderKey(layers, nil)
}

// addSettingsUnderKey adds each value and list item below parentPath.
func (b *capabilityCollector) addSettingsUnderKey(layers *settings.Layers, parentPath []string) {
	parentName := strings.Join(parentPath, ".")
	for _, member := range layers.MergeObjectMembers(parentPath...) {
		keyPath := append(slices.Clip(parentPath), member.Key)
		c, traits := newSettingCapability(keyPath, member), settings.LookupTraits(keyPath...)
		switch {
		case traits&settings.Resolved != 0, c.Name == "mcpServers": // Claude Code ignores servers in settings
		case parentName == "env":
			isSuffix := func(suffix string) bool { return strings.HasSuffix(strings.ToUpper(member.Key), suffix) }
			c.Kind, c.Value, c.IsDefault = EnvVariable, member.Value.Text, false
			if slices.ContainsFunc(sensitiveVariableSuffixes, isSuffix) {
				c.Direction = Widens
			}
			b.add(c)
		case member.Value.Is(document.Object) && len(keyPath) < maxKeyDepth && parentName != "extraKnownMarketplaces":
			b.addSettingsUnderKey(layers, keyPath)
		case member.Value.Is(document.List) && traits&settings.Ordered == 0:
			list := Capability{Name: c.Name}
			if traits&settings.Allowlist != 0 {
				list = b.add(Capability{Kind: Allowlist, Name: c.Name, At: c.At, Direction: Narrows})
			}
			for _, item := range layers.MergeListItems(keyPath...) {
				value := item.CanonicalJSON()
				b.addChild(list, Capability{Kind: ListItem, Key: c.Name + "\x00" + value, Value: value, At: item.Span,
					Direction: c.Direction})
			}
		default:
			c.Value = member.Value.CanonicalJSON()
			b.add(c)
		}
	}
}

// newSettingCapability returns the Setting for member, which is at keyPath, without its Value.
func newSettingCapability(keyPath []string, member document.Member) Capability {
	traits, value := settings.LookupTraits(keyPath...), member.Value
	c := Capability{Kind: Setting, Name: strings.Join(keyPath, "."), At: member.KeySpan, Direction: Other,
		IsHighRisk: traits&settings.HighRisk != 0 && value.IsTrue(),
		IsDefault:  value.Is(document.Bool) && value.IsTrue() == (traits&settings.DefaultOn != 0)}
	switch {
	case traits&settings.Restricts != 0:
		c.Direction = Narrows
	case traits&settings.RunsCommand != 0:
		c.Direction, c.Command = Widens, value.Str()
	case traits&(settings.Widens|settings.Allowlist) != 0:
		c.Direction = Widens
	}
	if value.IsFalse() {
		c.Direction = c.Direction.Reverse()
	}
	return c
}
