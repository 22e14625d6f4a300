package skills

import (
	"fmt"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/skills/manifest"
)

func newPluginChecks() []inventoryCheck {
	newPlugin := func(text string) check.Example {
		return newValidSkillExample("kit/commands/deploy.md").WithFiles("kit/"+manifest.PluginFile, text+"\n")
	}
	validPlugin := newPlugin(`{"name": "kit"}`)
	newMarketplace := func(source string) check.Example {
		return validPlugin.WithFiles(manifest.MarketplaceFile, `{
  "name": "team",
  "owner": {"name": "Platform"},
  "plugins": [{"name": "kit", "source": "`+source+"\"}]\n}\n")
	}
	return []inventoryCheck{{
		ID: "rejected-plugin", Severity: check.Error,
		Summary: "An error prevents a whole plugin from loading",
		Doc: "Claude Code rejects a plugin if its `plugin.json` is not strict JSON, has no `name`, has a space, " +
			"`:` or `/` in the name, has a `version` that is not a string, a path without `./`, or an `agents` " +
			"entry that is not a `.md` file. A malformed blocking hook also rejects the plugin.",
		Fix:  "Adds the `./`, quotes the version, or removes comments and trailing commas.",
		Bad:  newPlugin(`{"name": "kit", "commands": "commands"}`),
		Good: newPlugin(`{"name": "kit", "commands": "./commands"}`),
		Run:  forEachSkipRecord(checkRejectedPlugin),
	}, {
		ID: "lost-plugin-part", Severity: check.Error,
		Summary: "A plugin is loaded without some of its commands, subagents, skills or hooks",
		Doc: "Paths in `plugin.json` are relative to the plugin root and must stay inside it. `commands` and " +
			"`agents` replace the default directories. Hooks belong in `hooks/hooks.json`, under the root key `hooks`.",
		Fix:  "Removes comments and trailing commas.",
		Bad:  validPlugin.WithFiles("kit/hooks/hooks.json", "{\"hooks\": {},}\n"),
		Good: validPlugin.WithFiles("kit/hooks/hooks.json", "{\"hooks\": {}}\n"),
		Run:  forEachSkipRecord(checkSkippedPluginComponent),
	}, {
		ID: "ignored-plugin-field", Severity: check.Warning,
		Summary: "Claude Code ignores a field of plugin.json",
		Doc: "A misspelled key is ignored. So is a metadata field of the wrong type, such as an `author` that is a " +
			"string: the plugin is loaded, but `claude plugin validate` fails.",
		Fix:  "Converts an author's name to an object.",
		Bad:  newPlugin(`{"name": "kit", "author": "Platform"}`),
		Good: newPlugin(`{"name": "kit", "author": {"name": "Platform"}}`),
		Run:  forEachSkipRecord(checkIgnoredManifestKey),
	}, {
		ID: "broken-marketplace", Severity: check.Error,
		Summary: "A marketplace, or a plugin that it lists, cannot be installed",
		Doc: "`marketplace.json` requires `name`, `owner` and `plugins`. Each entry requires a unique name and a " +
			"`source`. A source path starts with `./` and is relative to the parent of `.claude-plugin`. Unlike in " +
			"`plugin.json`, any field of the wrong type invalidates the entry.",
		Fix: "Adds the `./`, corrects the type of the author or version, or removes comments and trailing commas.",
		Bad: newMarketplace("kit"), Good: newMarketplace("./kit"),
		Run: checkMarketplaces,
	}}
}

func checkRejectedPlugin(_ *Inventory, skip skipRecord, report check.Report) {
	if skip.reason == rejectedPlugin {
		report(skip.problem.ToFinding("the plugin is not loaded"))
	}
}

func checkSkippedPluginComponent(inv *Inventory, skip skipRecord, report check.Report) {
	switch skip.reason {
	case invalidComponentPath:
		report(skip.problem.ToFinding("nothing is loaded from it"))
	case skillPathIsFile:
		report(skip.problem.ToFinding("this entry is ignored").WithSeverity(check.Warning))
	case invalidHooksFile:
		report(skip.problem.ToFinding("the hooks in this file never run"))
	case hooksInManifestDir:
		const message = "Claude Code does not read hooks from .claude-plugin, so these hooks never run"
		report(newFinding(source.NewPathSpan(skip.Path), message, "move it to "+inv.launch.FormatPath(skip.target)))
	case replacedDefaultDir:
		const format = `"%s" replaces the default directory, so the plugin does not load %s`
		message := fmt.Sprintf(format, skip.manifestKey.Key, formatShortList(skip.omittedFiles))
		report(newWarning(skip.manifestKey.KeySpan, message, "list these files too, or remove the key"))
	}
}

func checkIgnoredManifestKey(_ *Inventory, skip skipRecord, report check.Report) {
	switch skip.reason {
	case unknownManifestKey:
		report(skip.problem.ToFinding("it is ignored"))
	case invalidManifestMetadata:
		report(skip.problem.ToFinding("it is ignored and `claude plugin validate` fails"))
	}
}

func checkMarketplaces(inv *Inventory, report check.Report) {
	for _, err := range inv.marketplaceErrors {
		finding := err.ToFinding("no plugin can be installed from it")
		switch err.Kind {
		case manifest.InvalidPlugin, manifest.InvalidMetadata:
			finding = err.ToFinding("this plugin cannot be installed")
		case manifest.UnknownKey:
			finding = err.ToFinding("it is ignored").WithSeverity(check.Warning)
		case manifest.DuplicateEntry:
			finding = err.ToFinding("this entry is ignored")
			finding.Notes = []check.Note{{At: err.FirstEntry, Message: "this entry takes effect"}}
		case manifest.MissingPluginList:
			finding.Severity = check.Warning
		case manifest.OtherFormat:
			finding.Severity = check.Info
		}
		report.WithExtent(err.Extent)(finding)
	}
}
