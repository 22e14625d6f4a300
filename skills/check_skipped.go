package skills

import (
	"fmt"
	"path"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/source"
)

func checkMisplacedFile(inv *Inventory, skip skipRecord, report check.Report) {
	if !skip.isMisplaced() {
		return
	}
	cause, help := describeMisplacedFile(inv.launch, skip)
	finding := newFinding(source.NewPathSpan(skip.Path),
		"this "+formatDefinitionKind(skip.Kind)+" is not loaded: "+cause, help)
	if file, err := inv.tree.Read(inv.reportedPath(skip.Path)); err == nil {
		finding.At = file.FileLevelSpan()
	}
	switch {
	case !skip.IsProblem:
		finding.Severity = check.Info
	case skip.reason == symlinkAsText, skip.reason == markdownOutsideDirectory, skip.reason == wrongFormat:
		finding.Severity = check.Warning
	case skip.target != "" && !inv.tree.Exists(skip.target) && inv.tree.Resolve(skip.Path) == skip.Path:
		label := "move it to " + inv.launch.FormatPath(skip.target)
		finding.Fix = &check.Fix{Label: label, Move: &check.Move{From: skip.Path, To: skip.target}}
	}
	report(finding)
}

func describeMisplacedFile(launch *claude.Launch, skip skipRecord) (cause, help string) {
	switch skip.reason {
	case wrongDirectory:
		cause = "Claude Code does not search " + launch.FormatPath(skip.actualDir)
		return cause, "move it to " + launch.FormatPath(skip.expectedDir)
	case reservedDirectory:
		return check.Quote(path.Base(path.Dir(skip.Path))) + " is a reserved directory name", "rename the directory"
	case nestedTooDeep:
		help = "move its directory to " + launch.FormatPath(skip.expectedDir)
		return "Claude Code searches only one directory deep for SKILL.md", help
	case misnamedSkillFile:
		return fmt.Sprintf(`its file is named "%s", not "SKILL.md"`, path.Base(skip.Path)), "rename it to SKILL.md"
	case symlinkAsText:
		help = "enable git's core.symlinks and check it out again, or copy the directory here"
		return "it is a symlink that was checked out as a text file", help
	case wrongExtension:
		return `its file name does not end in ".md"`, "rename it to " + path.Base(skip.target)
	case wrongFormat:
		return "it is not a Markdown file", "convert it to Markdown with frontmatter, in " + path.Base(skip.target)
	}
	cause = "a skill is a directory with a SKILL.md, but this file is directly in the skills directory"
	switch {
	case skip.target == "":
		return cause, "move it into a directory named after the skill"
	case skip.reason == markdownOutsideDirectory:
		return cause, "if it is a skill, move it to " + launch.FormatPath(skip.target)
	}
	return cause, "move it to " + launch.FormatPath(skip.target)
}

func checkUnreadableFile(_ *Inventory, skip skipRecord, report check.Report) {
	at := source.NewPathSpan(skip.Path)
	const format = `"%s" %s, so no %s is loaded from it`
	switch message := fmt.Sprintf(format, path.Base(skip.Path), skip.Reason,
		formatDefinitionKind(skip.Kind)); skip.reason {
	case unreadableFile:
		report(newWarning(at, message, "make it readable, or remove it"))
	case oversizedFile:
		report(newFinding(at, message, "move most of the content to other files, and link to them"))
	}
}

func checkShadowedDefinition(inv *Inventory, skip skipRecord, report check.Report) {
	effectivePath := inv.launch.FormatPath(skip.Cause.Path())
	switch skip.reason {
	case shadowedBySkillFile:
		message := "this command is not loaded: " + path.Base(effectivePath) + " makes its directory a single command"
		help := "move it out of the directory, or rename " + effectivePath
		report(newFinding(source.NewPathSpan(skip.Path), message, help))
	case shadowedName, shadowedForUser:
		consequence := "this " + formatDefinitionKind(skip.Kind) + " never runs"
		if skip.reason == shadowedForUser {
			consequence = "only Claude can invoke this " + skip.Kind
		}
		report(check.Finding{
			At:      skip.shadowed.valueSpan("name"),
			Message: fmt.Sprintf(`the name "%s" resolves to %s, so %s`, skip.Name, effectivePath, consequence),
			Help:    "rename or remove one of them",
			Notes:   []check.Note{{At: skip.effective.valueSpan("name"), Message: "this definition takes precedence"}},
		})
	}
}

func checkSkippedAgent(_ *Inventory, skip skipRecord, report check.Report) {
	switch skip.reason {
	case invalidAgent:
		report(skip.problem.ToFinding("this subagent is not loaded"))
	case agentWithoutFrontmatter:
		const help = `start it with a "name" and a "description" between two "---" lines`
		finding := newWarning(skip.problem.At, "this file has no frontmatter, so it is not loaded as a subagent", help)
		if !skip.IsProblem {
			finding.Severity = check.Info
		}
		report(finding)
	}
}
