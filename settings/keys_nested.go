package settings

import (
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
)

// Modes lists the values of permissions.defaultMode.
var Modes = []string{"default", "manual", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions"}

func newPermissionsSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("allow", schema.List, Resolved|requiresTrust, "Rules for calls that run without approval"),
		newSchemaField("ask", schema.List, Resolved, "Rules for calls that always ask; they override allow"),
		newSchemaField("deny", schema.List, Resolved, "Rules for calls that are denied; they override ask and allow"),
		newSchemaField("additionalDirectories", schema.Strings, Resolved|requiresTrust,
			"Additional working directories"),
		newSchemaField("defaultMode", schema.OneOf(Modes...), Resolved, "The permission mode that sessions start in"),
		newSchemaField("disableBypassPermissionsMode", schema.OneOf("disable"), Restricts,
			"Disable bypassPermissions mode"),
		newSchemaField("disableAutoMode", schema.OneOf("disable"), Restricts, "Disable auto mode"),
	)
}

func newAttributionSchema() *schema.Schema {
	object := schema.ObjectOf(
		newSchemaField("commit", schema.String, strict, "The text added to commits"),
		newSchemaField("pr", schema.String, strict, "The text added to pull requests"),
		newSchemaField("sessionUrl", schema.Bool, strict, "Add a link to the session"),
	)
	object.Or = schema.Bool
	return object
}

func newAutoModeSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("environment", schema.Strings, strict, "What the classifier should trust"),
		newSchemaField("allow", schema.Strings, strict, "What it should allow"),
		newSchemaField("soft_deny", schema.Strings, strict, "What it should deny unless the user asked for it"),
		newSchemaField("hard_deny", schema.Strings, strict, "What it should always deny"),
		newSchemaField("classifyAllShell", schema.Bool, strict, "Classify allowed shell commands too"),
	)
}

func newCommandSchema(extraFields ...schema.Field) *schema.Schema {
	return schema.ObjectOf(append(extraFields,
		newSchemaField("type", schema.OneOf("command"), required|Resolved, `Always "command"`),
		newSchemaField("command", schema.String, required|RunsCommand, "The shell line to run"),
	)...)
}

func newStatusLineSchema() *schema.Schema {
	return newCommandSchema(
		newSchemaField("padding", schema.Number, strict, "Columns of space around the line"),
		newSchemaField("refreshInterval", schema.Number, lenient, "Seconds between runs"),
		newSchemaField("hideVimModeIndicator", schema.Bool, strict, "Hide the built-in vim mode indicator"),
	)
}

func newRemoteSchema() *schema.Schema {
	return schema.ObjectOf(newSchemaField("defaultEnvironmentId", schema.String, strict,
		"The cloud environment to use"))
}

func newSpinnerVerbsSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("mode", schema.OneOf("append", "replace"), required, "Whether the built-in words stay"),
		newSchemaField("verbs", schema.Strings, required, "The words"),
	)
}

func newVoiceSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("enabled", schema.Bool, strict, "Turn dictation on"),
		newSchemaField("mode", schema.OneOf("hold", "tap"), strict, "How the key starts a recording"),
		newSchemaField("autoSubmit", schema.Bool, strict, "Send the prompt when the key is released"),
	)
}

func newWorktreeSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("baseRef", schema.OneOf("fresh", "head"), strict, "What new worktrees branch from"),
		newSchemaField("symlinkDirectories", schema.Strings, strict, "Directories to symlink from the main checkout"),
		newSchemaField("sparsePaths", schema.Strings, strict, "The only directories to check out"),
		newSchemaField("bgIsolation", schema.OneOf("worktree", "none"), lenient,
			"Whether background sessions get a worktree"),
	)
}

func newSandboxSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("enabled", schema.Bool, Restricts, "Run shell commands in the sandbox"),
		newSchemaField("failIfUnavailable", schema.Bool, Restricts, "Do not start if the sandbox cannot"),
		newSchemaField("autoAllowBashIfSandboxed", schema.Bool, DefaultOn, "Run sandboxed commands without approval"),
		newSchemaField("excludedCommands", schema.Strings, strict, "Commands that run outside the sandbox"),
		newSchemaField("allowUnsandboxedCommands", schema.Bool, DefaultOn,
			"Let Claude retry a command outside the sandbox"),
		newSchemaField("enableWeakerNestedSandbox", schema.Bool, strict, "Work inside an unprivileged container"),
		newSchemaField("enableWeakerNetworkIsolation", schema.Bool, strict,
			"Allow access to the macOS TLS trust service"),
		newSchemaField("allowAppleEvents", schema.Bool, strict, "Let commands send Apple events"),
		newSchemaField("bwrapPath", schema.String, lenient, "The path of bubblewrap"),
		newSchemaField("socatPath", schema.String, lenient, "The path of socat"),
		newSchemaField("ignoreViolations", schema.MapOf(schema.Strings), strict,
			"Violations not to report, by command"),
		newSchemaField("ripgrep", schema.ObjectOf(
			newSchemaField("command", schema.String, required, "The program"),
			newSchemaField("args", schema.Strings, Ordered, "Its first arguments"),
		), strict, "The ripgrep that the sandbox uses"),
		newSchemaField("filesystem", newSandboxFilesystemSchema(), strict, "What commands may read and write"),
		newSchemaField("network", newSandboxNetworkSchema(), strict, "What commands may connect to"),
		newSchemaField("credentials", newSandboxCredentialsSchema(), strict, "Secrets to hide from commands"),
	)
}

func newSandboxFilesystemSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("allowWrite", schema.Strings, strict, "More paths that may be written"),
		newSchemaField("denyWrite", schema.Strings, Restricts, "Paths that may not be written"),
		newSchemaField("denyRead", schema.Strings, Restricts, "Paths that may not be read"),
		newSchemaField("allowRead", schema.Strings, strict, "Exceptions to denyRead"),
		newSchemaField("allowManagedReadPathsOnly", schema.Bool, strict, "Use only the managed allowRead"),
		newSchemaField("disabled", schema.Bool, strict, "Sandbox only network access"),
	)
}

func newSandboxNetworkSchema() *schema.Schema {
	return schema.ObjectOf(
		newSchemaField("allowedDomains", schema.Strings, strict, "Hosts that may be reached"),
		newSchemaField("deniedDomains", schema.Strings, Restricts, "Hosts that may not be reached"),
		newSchemaField("strictAllowlist", schema.Bool, Restricts, "Reject other hosts without asking"),
		newSchemaField("allowManagedDomainsOnly", schema.Bool, strict, "Use only the managed allowedDomains"),
		newSchemaField("allowUnixSockets", schema.Strings, strict, "Sockets that may be reached"),
		newSchemaField("allowAllUnixSockets", schema.Bool, strict, "Let every socket be reached"),
		newSchemaField("allowLocalBinding", schema.Bool, strict, "Let commands listen on local ports"),
		newSchemaField("allowMachLookup", schema.Strings, strict, "Services of macOS that may be looked up"),
		newSchemaField("httpProxyPort", schema.Number, strict, "The port of your own HTTP proxy"),
		newSchemaField("socksProxyPort", schema.Number, strict, "The port of your own SOCKS proxy"),
		newSchemaField("tlsTerminate", schema.Object, strict, "Let the proxy look inside HTTPS"),
	)
}

func newSandboxCredentialsSchema() *schema.Schema {
	mode := newSchemaField("mode", schema.OneOf("deny", "mask"), required,
		"Whether commands see nothing or a placeholder")
	return schema.ObjectOf(
		newSchemaField("files",
			schema.ListOf(schema.ObjectOf(newSchemaField("path", schema.String, required, "The file"), mode)),
			Restricts, "Files to hide"),
		newSchemaField("envVars",
			schema.ListOf(schema.ObjectOf(newSchemaField("name", schema.String, required, "The variable"), mode)),
			Restricts, "Variables to hide"),
		newSchemaField("allowPlaintextInject", schema.Bool, strict, "Put real values into plain HTTP too"),
		newSchemaField("awsPairs", newObjectListSchema("accessKeyIdVar", "secretAccessKeyVar"), strict,
			"Variables that make up one AWS key"),
		newSchemaField("sigv4", schema.Object, strict, "What happens to AWS requests that cannot be signed again"),
	)
}

// newObjectListSchema returns the schema of a list of objects with a string for each of requiredKeys.
func newObjectListSchema(requiredKeys ...string) *schema.Schema {
	newField := func(name string) schema.Field { return newSchemaField(name, schema.String, required, "") }
	return schema.ListOf(schema.ObjectOf(sliceutil.Map(requiredKeys, newField)...))
}
