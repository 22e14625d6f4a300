package skills

import (
	"slices"
	"strconv"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
)

var modelAliases = []string{"inherit", "haiku", "sonnet", "opus", "fable"}

// The schemas of frontmatter values. Claude Code converts each scalar to a string first: see isValidValue.
var (
	booleanSchema = newExtensibleEnumSchema(isBooleanText, "true", "false")
	modelSchema   = newExtensibleEnumSchema(isModelName, modelAliases...)
	effortSchema  = newExtensibleEnumSchema(isInteger, "low", "medium", "high", "xhigh", "max")
	shellSchema   = newExtensibleEnumSchema(nil, "bash", "powershell")
	countSchema   = &schema.Schema{Kind: document.String, Description: "a positive integer", Accepts: isPositiveInteger}
)

// skillKeys are the keys of a skill. A command has the same, except for paths and, outside a plugin, name.
var skillKeys = schema.ObjectOf(
	schema.NewField("name", nil, "An alias for the skill, in addition to its directory name"),
	schema.NewField("description", nil, "What the skill does and when to use it; Claude selects by this"),
	schema.NewField("when_to_use", nil, "More detail on when to use it, appended to the description"),
	schema.NewField("argument-hint", nil, "The arguments to show in the / menu"),
	schema.NewField("arguments", nil, "Names for the arguments, as a list or split on spaces, to use as $name"),
	schema.NewField("disable-model-invocation", booleanSchema, "Prevents Claude from invoking the skill automatically"),
	schema.NewField("user-invocable", booleanSchema, "Whether the user can type the skill's name"),
	schema.NewField("allowed-tools", nil, "Permission rules that the skill pre-approves; restricts nothing"),
	schema.NewField("disallowed-tools", nil, "Deny rules that apply while the skill runs"),
	schema.NewField("context", schema.OneOf("fork", "inline"), "fork runs the skill in a subagent"),
	schema.NewField("agent", nil, "The subagent whose prompt and tools a forked skill uses"),
	schema.NewField("background", booleanSchema, "Whether a forked skill runs in the background"),
	schema.NewField("model", modelSchema, "The model to use while the skill runs: an alias or a full id"),
	schema.NewField("effort", effortSchema, "The effort level while the skill runs: a name or an integer"),
	schema.NewField("hooks", nil, "Hooks that are active once the skill is invoked"),
	schema.NewField("paths", nil, "Patterns; the skill is unavailable until a matching file is read"),
	schema.NewField("shell", shellSchema, "The shell that runs !`command` lines"),
	schema.NewField("license", nil, "The skill's license; Claude Code does not use it"),
	schema.NewField("compatibility", nil, "The skill's requirements; Claude Code does not use it"),
	schema.NewField("metadata", nil, "Data for other programs; Claude Code does not use it"),
)

// agentKeys are the keys of a subagent. In a plugin, hooks, mcpServers and permissionMode are ignored.
var agentKeys = schema.ObjectOf(
	schema.NewField("name", nil, "The subagent's name; required, because the file name is ignored"),
	schema.NewField("description", nil, "When Claude should delegate to it; required"),
	schema.NewField("tools", nil, "Its tools, by name; the default is all tools"),
	schema.NewField("disallowedTools", nil, "Tools to remove, by name"),
	schema.NewField("model", modelSchema, "Its model: an alias or a full id"),
	schema.NewField("effort", effortSchema, "Its effort level: a name or an integer"),
	schema.NewField("permissionMode",
		schema.OneOf("default", "manual", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions"),
		"How its tool calls are approved"),
	schema.NewField("skills", nil, "Skills to preload"),
	schema.NewField("mcpServers", nil, "A list of its own MCP servers: names, or `- name: {config}`"),
	schema.NewField("hooks", nil, "Hooks that are active while it runs"),
	schema.NewField("memory", schema.OneOf("user", "project", "local"),
		"Where it stores notes between sessions; adds Write and Edit to its tools"),
	schema.NewField("maxTurns", countSchema, "The maximum number of turns"),
	schema.NewField("isolation", schema.OneOf("worktree", "remote"), "Runs it in a copy of the repository"),
	schema.NewField("background", schema.OneOf("true", "false"), "Whether it always runs in the background"),
	schema.NewField("color", schema.OneOf("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"),
		"Its color in the terminal"),
	schema.NewField("initialPrompt", nil, "The first message, when it runs as the main agent"),
)

// cosmeticKeys do not affect Claude's behavior.
var cosmeticKeys = []string{"color", "license", "compatibility", "metadata"}

// metadataKeys are ignored by Claude Code, as their authors expect.
var metadataKeys = []string{
	"author", "category", "date_added", "dependencies", "homepage", "keywords", "license", "metadata", "repo", "risk",
	"source", "tags", "title", "version",
}

// translateForeignKey returns the equivalent of a key of another kind or program, or "".
func translateForeignKey(definitionKind, key string) string {
	disableKeys := []string{"disableinvocation", "disableautoinvocation", "hidefromslashcommandtool"}
	switch folded := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", "")); {
	case definitionKind == KindAgent && folded == "allowedtools":
		return "tools"
	case definitionKind != KindAgent && folded == "tools":
		return "allowed-tools"
	case definitionKind != KindAgent && slices.Contains(disableKeys, folded):
		return "disable-model-invocation"
	case definitionKind == KindSkill && (folded == "globs" || folded == "applyto"):
		return "paths"
	}
	return ""
}

// manifestKeys maps each frontmatter key that a command can also set in plugin.json to its name there.
var manifestKeys = map[string]string{
	"description": "description", "model": "model", "argument-hint": "argumentHint", "allowed-tools": "allowedTools",
}

func (f definitionFile) keySchema() *schema.Schema {
	if f.kind == KindAgent {
		return agentKeys
	}
	return skillKeys
}

// isValidValue reports whether Claude Code accepts value for key. A key without a schema accepts any value.
func (def *definition) isValidValue(key string, value *document.Value) bool {
	valueSchema := def.keySchema().Lookup(key)
	return valueSchema == nil ||
		valueSchema.AllowsIgnoringChildren(&document.Value{Kind: document.String, Text: scalarText(value)})
}

// newExtensibleEnumSchema returns a case-insensitive schema for values and for any lowercase text that isAlsoValid
// accepts.
func newExtensibleEnumSchema(isAlsoValid func(text string) bool, values ...string) *schema.Schema {
	enum := schema.StringWithCompletions("usually "+check.FormatList(values, "or"), values)
	enum.Accepts = func(value *document.Value) bool {
		text := strings.ToLower(value.Text)
		return slices.Contains(values, text) || isAlsoValid != nil && isAlsoValid(text)
	}
	return enum
}

func isBooleanText(text string) bool {
	return isTruthy(text) || slices.Contains([]string{"no", "off", "0"}, text)
}

func isTruthy(text string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text))
}

func isInteger(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

func isPositiveInteger(value *document.Value) bool {
	count, err := strconv.Atoi(value.Text)
	return err == nil && count > 0
}

// isModelName accepts any text in the format of an Anthropic or cloud provider model id, because models change.
func isModelName(text string) bool {
	text = strings.TrimSuffix(text, "[1m]")
	isID := strings.Contains(text, "claude-") || strings.ContainsAny(text, "/:")
	isAlias := slices.Contains(modelAliases, text) || text == "opusplan" || text == "best"
	return isAlias || isID && !strings.Contains(text, " ")
}
