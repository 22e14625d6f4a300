package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
)

func newFilePathChecks() []inventoryCheck {
	validSkill := newValidSkillExample(exampleSkillPath)
	return []inventoryCheck{{
		ID: "misplaced-skill", Severity: check.Error,
		Summary: "A skill, command or subagent has a path that Claude Code does not load",
		Doc: "Claude Code loads `skills/<name>/SKILL.md` (one directory deep, case-sensitive), `commands/**/*.md` " +
			"and `agents/**/*.md`. These directories belong in `.claude`, or in a plugin next to `.claude-plugin`. " +
			"The skill directory names `synced` and `anthropic-skills` are reserved.",
		Fix: "Moves the file to a path that is loaded.",
		Bad: newValidSkillExample(".claude/skills/deploy.md"), Good: validSkill,
		Run: forEachSkipRecord(checkMisplacedFile),
	}, {
		ID: "unreadable-skill", Severity: check.Error,
		Summary: "A skill, command or subagent is too large, a broken symlink, or otherwise unreadable",
		Doc: "Claude Code silently skips a file that it cannot open, a skill over 1,000,000 bytes, and a command or " +
			"subagent over 1 MiB.",
		Bad:  check.Example{{Path: ".claude/skills/deploy", Link: "../../tools/deploy"}},
		Good: newValidSkillExample("tools/deploy/SKILL.md").WithSymlink(".claude/skills/deploy", "../../tools/deploy"),
		Run:  forEachSkipRecord(checkUnreadableFile),
	}, {
		ID: "shadowed-skill", Severity: check.Warning,
		Summary: "Another definition shadows a skill, command or subagent",
		Doc: "A skill takes precedence over a command with the same name, and a user's definition over a project's. " +
			"Of two subagents with the same `name`, only one is loaded. A `SKILL.md` under `commands/` shadows the " +
			"other files in its directory.",
		Bad: slices.Concat(newValidSkillExample(".claude/commands/deploy.md"), validSkill), Good: validSkill,
		Run: forEachSkipRecord(checkShadowedDefinition),
	}, {
		ID: "replaced-built-in", Severity: check.Info,
		Summary: "A skill, command or subagent replaces a built-in one",
		Doc:     "A file named like a built-in command, bundled skill or built-in subagent replaces it for everyone.",
		Bad:     newValidSkillExample(".claude/commands/compact.md"),
		Good:    newValidSkillExample(".claude/commands/minify.md"),
		Run:     forEachDefinition(checkReplacedBuiltIn),
	}, {
		ID: "readme-as-command", Severity: check.Info,
		Summary: "A README is loaded as a command",
		Doc:     "Every `.md` file under `commands/`, even a README, is a command and uses space in the skill listing.",
		Bad:     check.NewExample(".claude/commands/README.md", "# Our commands\n"),
		Good:    check.NewExample(".claude/README.md", "# Our commands\n"),
		Run:     forEachDefinition(checkReadmeAsCommand),
	}, {
		ID: "skill-name-mismatch", Severity: check.Info,
		Summary: "The `name` of a skill or command differs from its effective name",
		Doc: "A skill is named after its directory. A different `name` adds an alias, unless it contains a space or " +
			"a `/`. A command is named after its file, and ignores the key.",
		Bad: newDescribedSkillExample("name: ship"), Good: newDescribedSkillExample("name: deploy"),
		Run: forEachSkill(checkNameMismatch),
	}}
}

func checkReplacedBuiltIn(_ *Inventory, def *definition, report check.Report) {
	name, displayName := def.name, "/"+def.name
	if def.kind == KindAgent {
		name = def.value("name").Str()
		displayName = check.Quote(name)
	}
	// The built-in "review" is only an alias, and projects commonly define their own.
	if def.plugin == nil && !def.isStandalone && name != "review" && IsBuiltIn(def.kind, name) {
		message := "this " + formatDefinitionKind(def.kind) + " replaces the built-in " + displayName
		report(newFinding(def.file.FileLevelSpan(), message, "rename it to keep both"))
	}
}

func (def *definition) isReadme() bool {
	return strings.EqualFold(path.Base(def.path), "README.md") && def.frontmatter.Fields == nil
}

func checkReadmeAsCommand(_ *Inventory, def *definition, report check.Report) {
	if def.isReadme() {
		message := fmt.Sprintf(`this file is loaded as the %s "%s"`, formatDefinitionKind(def.kind), def.name)
		report(newFinding(def.file.FileLevelSpan(), message, "move it out of the "+def.kind+"s directory"))
	}
}

func checkNameMismatch(_ *Inventory, s *Skill, report check.Report) {
	rawName := s.textValue("name")
	if rawName == "" || rawName == s.name || rawName == s.Name || s.isStandalone {
		return
	}
	message := fmt.Sprintf(`the name "%s" does not rename this %s, which is invoked as /%s`, rawName, s.kind, s.Name)
	report(newFinding(s.valueSpan("name"), message, "use the same name in both"))
}
