package scaffold

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/rules"
	"ccfg/skills"
	"ccfg/templates"
)

// The kinds of Definition.
const (
	Command = skills.KindCommand
	Skill   = skills.KindSkill
	Agent   = skills.KindAgent
	Rule    = "rule"
)

// Target is the name of what to create. User selects the user's configuration instead of the project's.
type Target struct {
	Name string
	User bool
}

// Definition is a command, skill, rule or agent to create. Fields that do not apply to Kind are empty.
type Definition struct {
	Target
	Kind, Description, ArgumentHint, Model, Agent string
	Fork, Manual                                  bool
	AllowedTools, DisallowedTools, Tools, Paths   []string
}

// PlanDefinition plans a new command, skill, rule or agent.
func PlanDefinition(launch *claude.Launch, definition Definition) (*Result, error) {
	p, err := newPlanner(launch, definition.User)
	if err != nil {
		return nil, err
	}
	name, err := p.resolveDefinitionPath(definition.Kind, definition.Name)
	if err != nil {
		return nil, err
	}
	definition.Description = strings.TrimSpace(definition.Description)
	if definition.Description == "" && (definition.Kind == Skill || definition.Kind == Agent) && !definition.Manual {
		p.addNote("The description defaults to the name. Edit it to say when Claude should use this.")
	}
	definition.Description = cmp.Or(definition.Description, humanizeName(definition.Name))
	if err := definition.validate(); err != nil {
		return nil, err
	}
	text, err := p.templates.RenderDefinition(definition.Kind, definition.Name, definition.Description,
		definition.buildFrontmatterFields()...)
	if err != nil {
		return nil, err
	}
	note, err := p.describeMatchingFileCount(definition, text)
	if err != nil {
		return nil, err
	}
	if len(definition.AllowedTools) > 0 {
		p.addNote("allowed-tools skips prompts but does not restrict tools. " +
			"To restrict them, use --disallowed-tools or --agent.")
	}
	if err := p.createFile(name, text, note); err != nil {
		return nil, err
	}
	return &p.Result, p.lintPlannedChanges()
}

func (definition Definition) validate() error {
	switch {
	case !utf8.ValidString(definition.Description + definition.ArgumentHint):
		return errors.New("the text is not valid UTF-8")
	case definition.Kind == Agent && strings.Contains(definition.Description, `\n`):
		return errors.New(`in an agent's description, Claude Code turns \n into a line break; reword it`)
	case len(definition.Paths) > 0 && compileGlobs(definition.Paths...) == nil:
		return errors.New("these --paths set no condition; omit the flag for a file that always loads")
	}
	return nil
}

func (definition Definition) buildFrontmatterFields() []templates.Field {
	if definition.Kind == Rule {
		return []templates.Field{templates.NewListField("paths", definition.Paths)}
	}
	name, context, disallowed := definition.Name, "", "disallowed-tools"
	switch definition.Kind {
	case Command:
		name = ""
	case Agent:
		disallowed = "disallowedTools"
	}
	if definition.Fork || definition.Agent != "" {
		context = "fork"
	}
	return []templates.Field{
		templates.NewStringField("name", name),
		templates.NewStringField("description", definition.Description),
		templates.NewStringField("argument-hint", definition.ArgumentHint),
		templates.NewBoolField("disable-model-invocation", definition.Manual),
		templates.NewStringField("context", context),
		templates.NewStringField("agent", definition.Agent),
		templates.NewStringField("model", definition.Model),
		templates.NewStringField("tools", strings.Join(definition.Tools, ", ")),
		templates.NewStringField("allowed-tools", strings.Join(definition.AllowedTools, ", ")),
		templates.NewStringField(disallowed, strings.Join(definition.DisallowedTools, ", ")),
		templates.NewListField("paths", definition.Paths),
	}
}

// describeMatchingFileCount sets p.Matches to the number of files that make the definition load, and returns a note
// about it.
func (p *planner) describeMatchingFileCount(definition Definition, text string) (string, error) {
	paths := rules.ParsePaths(source.NewFile("", []byte(text)))
	if paths == nil && definition.Kind == Rule {
		return "it has no paths, so it loads in every session", nil
	} else if paths == nil || definition.User { // a user's definition applies to other repositories too
		return "", nil
	}
	repo, err := p.repo()
	if err != nil {
		return "", err
	}
	count := 0
	for _, relative := range repo.Paths {
		if paths.FindMatchingPattern(relative) != nil {
			count++
		}
	}
	if p.Matches = &count; count == 0 {
		p.addNote("It will not load until a file matches. Paths are relative to the repository root.")
	}
	return "its paths match " + check.FormatCount(count, "file"), nil
}

// humanizeName converts a name to a description: "fix-issue" becomes "Fix issue".
func humanizeName(name string) string {
	words := []rune(strings.NewReplacer("-", " ", "/", " ", ":", " ").Replace(name))
	return string(unicode.ToUpper(words[0])) + string(words[1:])
}
