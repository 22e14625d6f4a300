package skills

import (
	"fmt"
	"strings"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
	"ccfg/skills/manifest"
)

func listSkillNames(all []*Skill) (list []string) {
	for _, skill := range all {
		list = append(list, skill.Name)
	}
	return list
}

// formatSkipped formats each of skipped as "file" or "file <- cause", and adds its reason to messages.
func formatSkipped(messages *golden.Messages, dir string, skipped []claude.Skipped) (lines []string) {
	formatSpan := func(span source.Span) string { return vfs.Rel(dir, span.Path()) }
	for _, skip := range skipped {
		line := vfs.Rel(dir, skip.Path)
		messages.Add(line, skip.FormatReason(formatSpan))
		if !skip.Cause.IsZero() {
			line += " <- " + formatSpan(skip.Cause)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEffectiveTools(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                 "true [] []",
		"tools: Read, *\n":                 "true [] []",
		"allowed-tools: Read\n":            "true [] []",
		"disallowedTools: Bash(rm *), x\n": "true [] [Bash]",
		"tools:\n":                         "false [] []",
		"tools: Task, read, Bash(ls), Bash, Workflow\n":         "false [Agent Bash] []",
		"tools: [Read, Write]\ndisallowedTools: Write\n":        "false [Read] []",
		"tools: Read\nmemory: project\ndisallowedTools: Edit\n": "false [Read Write] []",
		"tools: Read\nmemory: true\n":                           "false [Read] []",
	} {
		a := resolveDir(fileTree{".claude/agents/a.md": formatAgent(keys)}.Write(t)).Agents[0]
		if got := fmt.Sprint(a.AllTools, a.Tools, a.DisallowedTools); got != want {
			t.Errorf("%q gives %s, want %s", keys, got, want)
		}
	}
}

func TestDescriptions(t *testing.T) {
	padding := strings.Repeat("x", 80)
	for text, want := range map[string]string{
		padding + " ghp_" + strings.Repeat("aB3xY9", 6): padding + " [hidden]...",

		"":                                      "Skill",
		"\n## Rotate the logs\r\nMore.":         "Rotate the logs",
		strings.Repeat("é", 101):                strings.Repeat("é", 97) + "...",
		"---\ndescription: [a]\n---\nBody":      "Body",
		formatSkill("when_to_use: Often\n", ""): "Deploy - Often",
	} {
		if got := resolveDir(fileTree{skillPath: text}.Write(t)).Skills[0].Description; got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSkipReasons(t *testing.T) {
	dir := fileTree{
		".claude/skills/a/SKILL.md": validSkill,
		".claude/skills/b":          "-> a",
		".claude/skills/c/SKILL.md": validSkill,
		".claude/skills/d/SKILL.md": formatSkill("paths: src\n", ""),
		".claude/skills/e.md":       validSkill,
		".claude/commands/a.md":     validSkill,
		".claude/agents/a.md":       "---\nname: a\n---\n",
		".claude/settings.json":     `{"skillOverrides": {"c": "off"}, "enabledPlugins": {"kit@team": true}}`,
	}.Write(t)
	testrepo.AssertLines(t, formatSkipped(golden.NewMessages(t), dir, resolveDir(dir).Skipped),
		".claude/skills/e.md",
		".claude/agents/a.md",
		".claude/skills/b/SKILL.md <- .claude/skills/a/SKILL.md",
		".claude/skills/c/SKILL.md <- .claude/settings.json",
		".claude/commands/a.md <- .claude/skills/a/SKILL.md",
		".claude/settings.json",
		".claude/skills/d/SKILL.md <- .claude/skills/d/SKILL.md")
}

func TestActivateOnRead(t *testing.T) {
	dir := fileTree{
		".claude/skills/test/SKILL.md":          validSkill,
		".claude/skills/ts/SKILL.md":            formatSkill("paths: \"*.ts\"\n", ""),
		"web/.claude/skills/test/SKILL.md":      validSkill,
		"web/.claude/skills/watch/SKILL.md":     formatSkill("paths: nowhere\n", ""),
		"web/lib/.claude/skills/watch/SKILL.md": validSkill,
		"web/.claude/commands/serve.md":         validSkill,
		"vendor/.claude/skills/v/SKILL.md":      validSkill,
	}.Write(t)
	catalog := resolveDir(dir, "vendor")
	testrepo.AssertLines(t, listSkillNames(catalog.Skills), "test")
	for file, want := range map[string][]string{
		"a.go": nil, "../a.ts": nil, "a.ts": {"ts"}, "vendor/a.go": nil,
		"web/a.go": {"web:test", "watch"}, "web/lib/a.ts": {"ts", "web:test", "web:watch", "web/lib:watch"},
	} {
		activated, _ := catalog.ListSkillsActivatedByRead(vfs.Abs(dir, file))
		testrepo.AssertLines(t, listSkillNames(activated), want...)
	}
	_, skipped := catalog.ListSkillsActivatedByRead(dir + "/vendor/a.go")
	testrepo.AssertLines(t, formatSkipped(golden.NewMessages(t), dir, skipped), "vendor/.claude/skills/v/SKILL.md")
}

// The sizes are those of the case listing-fills-greedily.
func TestListingKeepsEachDescriptionThatFits(t *testing.T) {
	files := fileTree{".claude/settings.json": `{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9500"}}`}
	for i, size := range []int{1200, 1200, 1400, 100, 900, 50} {
		file := fmt.Sprintf(".claude/skills/t%d/SKILL.md", i)
		files[file] = "---\ndescription: " + strings.Repeat("w", size) + "\n---\n"
	}
	if got, want := fmt.Sprint(resolveDir(files.Write(t)).Listing), "{4892 6450 9500 [t2 t4]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestValidateName(t *testing.T) {
	for _, test := range []struct {
		kind, name         string
		isValid, isBuiltIn bool
	}{
		{KindSkill, "Db_Reset.v2", true, false},
		{KindSkill, "Synced", false, false},
		{KindSkill, "api docs", false, false},
		{KindSkill, "", false, false},
		{KindCommand, "synced", true, false},
		{KindCommand, "compact", true, true},
		{KindCommand, "SKILL", false, false},
		{KindAgent, "Code Reviewer", true, false},
		{KindAgent, "a:b", false, false},
		{KindAgent, "-a", false, false},
		{KindAgent, "Explore", true, true},
		{KindAgent, strings.Repeat("a", 257), false, false},
	} {
		err := ValidateName(test.kind, test.name)
		if (err == nil) != test.isValid || IsBuiltIn(test.kind, test.name) != test.isBuiltIn {
			t.Errorf("%+v gives %v", test, err)
		}
	}
}

func BenchmarkCollection(b *testing.B) {
	files := fileTree{}
	for i := range 100 {
		plugin := fmt.Sprintf("plugins/p%d/", i)
		files[plugin+manifest.PluginFile] = fmt.Sprintf(`{"name": "p%d", "version": "1.0.0"}`, i)
		body := strings.Repeat("Some prose, and `code` in it.\n", 300)
		for _, name := range []string{"skills/a/SKILL", "skills/b/SKILL", "commands/c", "agents/d", "agents/e"} {
			files[plugin+name+".md"] = formatSkill("model: sonnet\n", body)
		}
	}
	dir := files.Write(b)
	for b.Loop() {
		got, _ := lintDir(b, vfs.Disk{}, dir)
		testrepo.AssertLines(b, got)
	}
}

func TestCompletionSchemaMarksIgnoredName(t *testing.T) {
	dir := fileTree{
		commandPath:                  validSkill,
		agentPath:                    formatAgent(""),
		"kit/" + manifest.PluginFile: `{"name": "kit"}`,
		"kit/commands/c.md":          validSkill,
	}.Write(t)
	repo, launch := testrepo.OpenRepo(t, vfs.Disk{}, dir)
	inv := Scan(repo, launch, settings.Load(launch))
	for name, isIgnored := range map[string]bool{commandPath: true, agentPath: false, "kit/commands/c.md": false} {
		field := inv.CompletionSchema(repo.Abs(name), nil).Fields[0]
		if field.Name != "name" || (field.Traits == schema.Ineffective) != isIgnored {
			t.Errorf("%s has %+v", name, field)
		}
	}
}
