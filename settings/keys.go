package settings

import (
	"fmt"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
)

// FileSchema returns the schema of a settings file. Its Fields are the top-level keys, with traits and a summary.
func FileSchema() *schema.Schema { return fileSchema() }

var fileSchema = sync.OnceValue(func() *schema.Schema {
	boolean, text, texts, oneOf := schema.Bool, schema.String, schema.Strings, schema.OneOf
	timeout := oneOf("60s", "5m", "10m", "never")
	isServerName := func(v *document.Value) bool { return v.Text != "" && claude.NormalizeServerName(v.Text) == v.Text }
	serverName := &schema.Schema{Kind: document.String, Description: "a single server name", Accepts: isServerName}
	servers := &schema.Schema{Kind: document.List, Item: text, Or: serverName}
	return schema.ObjectOf(
		newKey("$schema", text, Resolved, "The JSON Schema that editors check the file against"),
		newKey("advisorModel", text, strict, "The model that Claude consults as an advisor"),
		newKey("agent", text, Widens, "The subagent that runs the main conversation"),
		newKey("agentPushNotifEnabled", boolean, strict, "Let Claude send push notifications"),
		newKey("allowAllClaudeAiMcps", boolean, managedOnly, "Load claude.ai connectors with managed MCP servers"),
		newKey("allowManagedHooksOnly", boolean, managedOnly, "Discard the hooks of all other layers"),
		newKey("allowManagedMcpServersOnly", boolean, managedOnly, "Use only the managed MCP server allowlist"),
		newKey("allowManagedPermissionRulesOnly", boolean, managedOnly, "Ignore the permission rules of other layers"),
		newKey("allowedChannelPlugins", newObjectListSchema("marketplace", "plugin"), managedOnly,
			"The channel plugins that may push messages"),
		newKey("allowedHttpHookUrls", texts, Allowlist, "URL patterns that HTTP hooks may call"),
		newKey("allowedMcpServers", nil, lenient|Allowlist, "The only MCP servers that may be used"),
		newKey("alwaysThinkingEnabled", boolean, strict, "Start sessions with extended thinking on"),
		newKey("apiKeyHelper", text, RunsCommand, "A command that prints the API key"),
		newKey("askUserQuestionTimeout", timeout, lenient|notInRepo, "The timeout of a question"),
		newKey("attribution", newAttributionSchema(), strict, "The credit added to commits and pull requests"),
		newKey("autoCompactEnabled", boolean, strict, "Compact the conversation when the context fills"),
		newKey("autoCompactWindow", newRangeSchema(100_000, 1_000_000), lenient,
			"The number of tokens at which to compact"),
		newKey("autoConnectIde", nil, stateOnly, "Connect to a running IDE at launch"),
		newKey("autoInstallIdeExtension", nil, stateOnly, "Install the IDE extension automatically"),
		newKey("autoMemoryDirectory", text, Widens, "Where auto memory is kept"),
		newKey("autoMemoryEnabled", boolean, strict, "Let Claude keep and load its own notes"),
		newKey("autoMode", newAutoModeSchema(), notInRepo, "Guidance for the classifier of auto mode"),
		newKey("autoScrollEnabled", boolean, strict, "Follow new output in the fullscreen view"),
		newKey("autoUpdatesChannel", oneOf("latest", "stable", "rc"), strict, "The releases that updates follow"),
		newKey("availableModels", texts, managedReplaces, "The only models that can be picked"),
		newKey("awaySummaryEnabled", boolean, strict, "Show a recap when the user comes back"),
		newKey("awsAuthRefresh", text, RunsCommand, "A command that renews AWS credentials"),
		newKey("awsCredentialExport", text, RunsCommand, "A command that prints AWS credentials"),
		newKey("axScreenReader", boolean, strict, "Draw plain output for screen readers"),
		newKey("blockedMarketplaces", newObjectListSchema("source"), managedOnly, "Blocked plugin marketplaces"),
		newKey("browserExternalPageTools", nil, lenient|managedOnly, "Disable browser tools on external pages"),
		newKey("channelsEnabled", boolean, managedOnly, "Allow channels in the organization"),
		newKey("claudeMd", text, managedOnly, "Instructions for everyone in the organization"),
		newKey("claudeMdExcludes", texts, Resolved, "Patterns of instruction files to exclude"),
		newKey("cleanupPeriodDays", schema.PositiveInteger, strict, "Days for which transcripts are kept"),
		newKey("companyAnnouncements", texts, strict, "Messages shown at launch"),
		newKey("crossSessionInbound", nil, lenient, "What happens to messages from other sessions"),
		newKey("defaultShell", oneOf("bash", "powershell"), strict, "The shell for commands typed after !"),
		newKey("deniedMcpServers", nil, lenient|Restricts, "MCP servers that may not be used"),
		newKey("dialogExpiry", timeout, lenient|notInRepo, "The timeout of a forwarded dialog"),
		newKey("diffTool", nil, stateOnly, "Where proposed changes are shown"),
		newKey("disableAgentView", boolean, strict, "Disable background agents and their view"),
		newKey("disableAllHooks", boolean, HighRisk, "Disable hooks and the status line"),
		newKey("disableArtifact", boolean, strict, "Disable the Artifact tool"),
		newKey("disableAutoMode", oneOf("disable"), Restricts, "Disable auto mode"),
		newKey("disableBrowserExternalNavigation", nil, lenient|managedOnly, "Keep the desktop browser on local pages"),
		newKey("disableBundledSkills", boolean, strict, "Exclude the skills that ship with Claude Code"),
		newKey("disableClaudeAiConnectors", boolean, Restricts, "Exclude MCP connectors from claude.ai"),
		newKey("disableCommandPluginSources", boolean, managedOnly, "Reject plugins that install by running a command"),
		newKey("disableDeepLinkRegistration", oneOf("disable"), strict, "Do not register the link handler"),
		newKey("disableMobileSimulatorTools", nil, lenient|managedOnly, "Disable the desktop app's simulator tools"),
		newKey("disableRemoteControl", boolean, Restricts, "Disable Remote Control"),
		newKey("disableSideloadFlags", boolean, managedOnly, "Reject flags that bring in plugins, agents or servers"),
		newKey("disableSkillShellExecution", boolean, Restricts, "Do not run the shell commands written in skills"),
		newKey("disableWorkflows", boolean, Restricts, "Disable workflows"),
		newKey("disabledMcpjsonServers", servers, Resolved, "Servers of .mcp.json to reject"),
		newKey("editorMode", oneOf("normal", "vim"), lenient, "The key bindings of the prompt"),
		newKey("effortLevel", oneOf("low", "medium", "high", "xhigh"), lenient, "The model's reasoning effort"),
		newKey("emojiCompletionEnabled", boolean, strict, "Complete emoji codes in the prompt"),
		newKey("enableAllProjectMcpServers", boolean, Widens|HighRisk, "Approve every server of .mcp.json"),
		newKey("enableArtifact", boolean, notInRepo, "Turn the Artifact tool on or off"),
		newKey("enableWorkflows", boolean, strict, "Turn workflows on or off"),
		newKey("enabledMcpjsonServers", servers, Widens, "Servers of .mcp.json to approve"),
		newKey("enabledPlugins", schema.MapOf(&schema.Schema{Kind: document.Bool, Or: texts}), Widens,
			"Plugins to turn on or off, as name@marketplace"),
		newKey("enforceAvailableModels", boolean, strict, "Apply availableModels to the default model too"),
		newKey("env", schema.Object, strict, "Environment variables, taken literally"),
		newKey("externalEditorContext", nil, stateOnly, "Show the last reply in the external editor"),
		newKey("extraKnownMarketplaces", schema.Object, lenient|Widens, "Plugin marketplaces to offer"),
		newKey("fallbackModel", texts, Ordered, "Models to try when the main one is unavailable"),
		newKey("fastMode", boolean, strict, "Use fast mode"),
		newKey("fastModePerSessionOptIn", boolean, strict, "Start every session with fast mode off"),
		newKey("feedbackSurveyRate", newRangeSchema(0, 1), strict, "The chance that the survey appears"),
		newKey("fileCheckpointingEnabled", boolean, strict, "Keep copies of edited files for /rewind"),
		newKey("fileSuggestion", newCommandSchema(), strict, "A command that completes @ paths"),
		newKey("footerLinksRegexes", schema.List, lenient|notInRepo, "Patterns that become links in the footer"),
		newKey("forceLoginGatewayUrl", text, lenient|managedOnly, "The gateway to log in through"),
		newKey("forceLoginMethod", text, lenient, "The only way to log in"),
		newKey("forceLoginOrgUUID", &schema.Schema{Kind: document.String, Or: texts}, strict,
			"The organizations that a login must belong to"),
		newKey("forceRemoteSettingsRefresh", boolean, managedOnly, "Do not start until remote settings are fetched"),
		newKey("gcpAuthRefresh", text, RunsCommand, "A command that renews Google Cloud credentials"),
		newKey("hooks", nil, Resolved, "What to run at each event"),
		newKey("httpHookAllowedEnvVars", texts, Allowlist, "Variables that HTTP hooks may put in headers"),
		newKey("includeCoAuthoredBy", boolean, strict, "Credit Claude in commits; attribution replaces it"),
		newKey("includeGitInstructions", boolean, strict, "Give Claude the built-in guidance on git"),
		newKey("inputNeededNotifEnabled", boolean, strict, "Push a notification when Claude waits for input"),
		newKey("isolatePeerMachines", boolean, Restricts, "Ask before messaging a session on another machine"),
		newKey("keybindingFlavor", text, lenient, "The conventions of the editing keys"),
		newKey("language", text, strict, "The language that Claude answers in"),
		newKey("minimumVersion", text, strict, "The oldest release that an update may install"),
		newKey("model", text, strict, "The model that sessions start with"),
		newKey("modelOverrides", schema.StringMap, strict, "A provider's own IDs for models"),
		newKey("otelHeadersHelper", text, RunsCommand, "A command that prints telemetry headers"),
		newKey("outputStyle", text, strict, "The output style to use"),
		newKey("parentSettingsBehavior", oneOf("first-wins", "merge"), managedOnly, "How a host's policy is merged"),
		newKey("permissionExplainerEnabled", nil, stateOnly, "Offer to explain a command at its prompt"),
		newKey("permissions", newPermissionsSchema(), strict, "Which tool calls are allowed, asked about or denied"),
		newKey("plansDirectory", text, strict, "Where plans are saved"),
		newKey("pluginConfigs",
			schema.MapOf(schema.ObjectOf(newKey("options", schema.Object, strict, "The values of its options"))),
			notInRepo, "The options of each plugin"),
		newKey("pluginSuggestionMarketplaces", texts, managedOnly, "Marketplaces whose plugins may be suggested"),
		newKey("pluginTrustMessage", text, managedOnly, "Text added to the warning before a plugin installs"),
		newKey("policyHelper", nil, lenient|managedOnly, "A program that computes the managed settings"),
		newKey("prUrlTemplate", text, strict, "The form of links to pull requests"),
		newKey("preferredNotifChannel", text, lenient, "How notifications are delivered"),
		newKey("prefersReducedMotion", boolean, strict, "Reduce animation"),
		newKey("processWrapper", text, notInRepo, "A launcher for background processes"),
		newKey("promptSuggestionEnabled", boolean, strict, "Suggest the next prompt"),
		newKey("remote", newRemoteSchema(), strict, "Defaults for cloud sessions"),
		newKey("remoteControlAtStartup", boolean, Widens, "Connect Remote Control at launch"),
		newKey("requiredMaximumVersion", text, managedOnly, "The newest release that may start"),
		newKey("requiredMinimumVersion", text, managedOnly, "The oldest release that may start"),
		newKey("respectGitignore", boolean, strict, "Exclude ignored files from @ completion"),
		newKey("respondToBashCommands", boolean, strict, "Have Claude reply after a ! command"),
		newKey("sandbox", newSandboxSchema(), Widens, "How shell commands are sandboxed"),
		newKey("showClearContextOnPlanAccept", boolean, strict, "Offer to clear the context when a plan is accepted"),
		newKey("showThinkingSummaries", boolean, strict, "Show summaries of the model's thinking"),
		newKey("showTurnDuration", boolean, strict, "Show how long each turn took"),
		newKey("skillListingBudgetFraction", newFractionSchema(), strict, "The context share of the skill listing"),
		newKey("skillListingMaxDescChars", schema.PositiveInteger, strict, "The maximum length of a skill description"),
		newKey("skillOverrides", schema.MapOf(oneOf("on", "name-only", "user-invocable-only", "off")), Resolved,
			"How visible each skill is"),
		newKey("skipAutoPermissionPrompt", boolean, notInRepo, "Skip the notice about auto mode"),
		newKey("skipDangerousModePermissionPrompt", boolean, notInProject|HighRisk,
			"Skip the bypassPermissions warning"),
		newKey("skipWebFetchPreflight", boolean, Widens, "Skip the check of a host before WebFetch"),
		newKey("spellcheck", schema.Object, lenient|notInRepo, "Check spelling in the prompt"),
		newKey("spinnerTipsEnabled", boolean, strict, "Show tips beside the spinner"),
		newKey("spinnerTipsOverride", schema.Object, lenient, "Your own tips for the spinner"),
		newKey("spinnerVerbs", newSpinnerVerbsSchema(), strict, "Your own words for the spinner"),
		newKey("sshConfigs", newObjectListSchema("id", "name", "sshHost"), notInRepo, "SSH hosts of the desktop app"),
		newKey("sshHostAllowlist", nil, lenient|managedOnly, "The hosts that the desktop app may reach over SSH"),
		newKey("statusLine", newStatusLineSchema(), strict, "A command that draws the status line"),
		newKey("strictKnownMarketplaces", newObjectListSchema("source"), managedOnly, "The marketplace allowlist"),
		newKey("strictPluginOnlyCustomization", nil, lenient|managedOnly,
			"Allow skills, agents, hooks or servers only from plugins"),
		newKey("subagentStatusLine", newCommandSchema(), lenient, "A command that draws each subagent's row"),
		newKey("switchModelsOnFlag", boolean, strict, "Change model when a safety classifier flags a request"),
		newKey("syncClaudeAiSkills", boolean, notInProject, "Download the skills of the claude.ai account"),
		newKey("syntaxHighlightingDisabled", boolean, strict, "Show code without colors"),
		newKey("teammateDefaultModel", nil, stateOnly, "The model for members of an agent team"),
		newKey("teammateMode", oneOf("auto", "in-process", "tmux", "iterm2"), lenient,
			"Where agent team members are shown"),
		newKey("terminalProgressBarEnabled", boolean, strict, "Show the terminal's progress bar"),
		newKey("terminalTitleFromRename", boolean, strict, "Put the session's name in the terminal's title"),
		newKey("theme", text, lenient, "The color theme"),
		newKey("tui", oneOf("default", "fullscreen"), strict, "The terminal renderer"),
		newKey("ultracode", boolean, lenient, "Plan a workflow for every large task"),
		newKey("useAutoModeDuringPlan", boolean, notInProject, "Let the classifier evaluate commands in plan mode"),
		newKey("verbose", boolean, strict, "Show tool output in full"),
		newKey("viewMode", oneOf("default", "verbose", "focus"), lenient, "The view that sessions start in"),
		newKey("vimInsertModeRemaps", schema.Object, lenient|notInRepo, "Key pairs that leave insert mode"),
		newKey("voice", newVoiceSchema(), strict, "Dictation"),
		newKey("voiceEnabled", boolean, strict, "Turn dictation on; voice replaces it"),
		newKey("wheelScrollAccelerationEnabled", boolean, strict, "Speed up fast scrolling"),
		newKey("workflowKeywordTriggerEnabled", boolean, strict, "Let a keyword in the prompt start a workflow"),
		newKey("workflowSizeGuideline", oneOf("unrestricted", "small", "medium", "large"), strict,
			"Agents per workflow"),
		newKey("worktree", newWorktreeSchema(), strict, "How worktrees are made"),
		newKey("wslInheritsWindowsSettings", boolean, managedOnly, "Apply the Windows policy inside WSL"),
	)
})

func newKey(name string, valueSchema *schema.Schema, traits schema.Traits, summary string) schema.Field {
	return schema.Field{Name: name, Schema: valueSchema, Traits: traits, Summary: summary}
}

func newNumberSchema(description string, isValid func(float64) bool) *schema.Schema {
	return &schema.Schema{Kind: document.Number, Description: description, Accepts: func(value *document.Value) bool {
		n, ok := value.Float()
		return ok && isValid(n)
	}}
}

func newRangeSchema(minimum, maximum float64) *schema.Schema {
	description := fmt.Sprintf("a number from %.0f to %.0f", minimum, maximum)
	return newNumberSchema(description, func(n float64) bool { return minimum <= n && n <= maximum })
}

func newFractionSchema() *schema.Schema {
	return newNumberSchema("a number above 0 and at most 1", func(n float64) bool { return 0 < n && n <= 1 })
}
