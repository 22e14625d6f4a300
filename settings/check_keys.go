package settings

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
	"ccfg/settings/hooks"
)

func checkOutOfScopeKeys(file *File, report check.Report) {
	for _, member := range file.outOfScopeKeys {
		// The checks of instruction files report these two keys.
		if member.Key == "claudeMd" ||
			member.Key == "pluginConfigs" && strings.Contains(member.Value.Span.Text(), "instructionFiles") {
			continue
		}
		finding := check.Finding{At: member.KeySpan}
		finding.Message = fmt.Sprintf("%q is ignored in %s settings", member.Key, file.Scope)
		switch field := FileSchema().Field(member.Key); {
		case field == nil:
			finding.At, finding.Help = member.Value.Span, "set it in ~/.claude/settings.json, or pass --permission-mode"
			finding.Message = fmt.Sprintf("the mode %q is ignored in %s settings", member.Value.Text, file.Scope)
		case field.Traits&schema.NotInManaged != 0:
			finding.Help = "set it in ~/.claude.json, or with /config"
		case field.Traits&schema.NotInUser != 0:
			finding.Help = "only managed settings can set it"
		default:
			finding.Help = "set it in ~/.claude/settings.json"
		}
		report(finding)
	}
}

// unknownKey is a key that is not a setting. help is "" unless it is a known error or a likely typo.
type unknownKey struct {
	document.Member
	help string
}

func (f *File) findUnknownKeys() (found []unknownKey) {
	names := map[*schema.Schema][]string{}
	for member, parent := range FileSchema().UnknownMembersWithParentSchema(f.Value) {
		if schema.IsCommentKey(member.Key) || isMCPServerKey(member.Key) ||
			hooks.CheckKeyForMisplacedHooks(member) != nil {
			continue
		}
		if names[parent] == nil {
			names[parent] = parent.FieldNames()
		}
		help := suggestForMisplacedOrRenamedKey(member.Key, parent)
		if help == "" && !slices.Contains(nonTypoKeys, member.Key) {
			help = suggest.FormatSuggestionOr(member.Key, names[parent], "")
		}
		found = append(found, unknownKey{member, help})
	}
	return found
}

func (k unknownKey) isLikelyError() bool { return k.help != "" && !hasNoScalars(k.Value) }

func checkMisplacedKeys(file *File, report check.Report) {
	for _, key := range file.unknownKeys() {
		if !key.isLikelyError() {
			continue
		}
		severity, message := check.Warning, " is not a setting at this level, so it and its value are ignored"
		if hooks.LookupEvent(key.Key) != nil && key.Value.Is(document.List) {
			severity, message = check.Error, ` is outside "hooks", so its hooks never run`
		}
		message = check.Quote(key.Key) + message
		report(check.Finding{At: key.KeySpan, Severity: severity, Message: message, Help: key.help})
	}
}

func checkUnknownKeys(file *File, report check.Report) {
	for _, key := range file.unknownKeys() {
		if !key.isLikelyError() {
			message := check.Quote(key.Key) + " is not a known setting in Claude Code " + claude.Release
			report(check.Finding{At: key.KeySpan, Message: message, Help: key.help})
		}
	}
}

// isMCPServerKey reports whether the MCP server checks report key.
func isMCPServerKey(key string) bool { return key == "mcpServers" || key == "disabledMcpServers" }

// suggestForMisplacedOrRenamedKey returns help for a key that is at the wrong level or has another name, and otherwise
// "".
func suggestForMisplacedOrRenamedKey(key string, parent *schema.Schema) string {
	switch permissionKeys := FileSchema().Lookup("permissions"); {
	case parent != FileSchema() && parent != permissionKeys:
		return ""
	case hooks.LookupEvent(key) != nil:
		return `move it into the top-level "hooks"`
	case permissionKeys.Field(key) != nil:
		return `move it into "permissions"`
	case parent == permissionKeys && FileSchema().Field(key) != nil:
		return "move it to the top level"
	}
	return suggestReplacementKey(key)
}

// nonTypoKeys are similar to a setting but are not typos for it.
var nonTypoKeys = []string{"agents", "models", "mode", "teammates"}

// suggestReplacementKey returns help for an obsolete key, a flag name or a commonly invented key, and otherwise "".
func suggestReplacementKey(key string) string {
	switch strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", "")) {
	case "allowedtools", "allowtools", "allowed", "allowlist", "allowedcommands", "autoapprove":
		return `write rules in "permissions": {"allow": [...]}`
	case "disallowedtools", "deniedtools", "blockedtools", "denied", "denylist", "blockedcommands", "deniedcommands":
		return `write rules in "permissions": {"deny": [...]}`
	case "ignorepatterns", "ignore", "ignorefiles", "excludepatterns":
		return `write Read(pattern) rules in "permissions": {"deny": [...]}`
	case "permissionmode":
		return `write "permissions": {"defaultMode": ...}`
	case "dangerouslyskippermissions", "bypasspermissions":
		return "pass --permission-mode: a repository cannot disable permissions"
	case "custominstructions", "systemprompt", "appendsystemprompt":
		return "write instructions in CLAUDE.md"
	case "environment", "envvars", "environmentvariables":
		return `write variables in "env"`
	case "defaultmodel":
		return `write "model"`
	}
	return ""
}
