package explainview

import (
	"ccfg/core/claude"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/explain"
	"ccfg/internal/engine/project"
	"ccfg/internal/output/canview"
	"ccfg/internal/output/terminal"
	"ccfg/mcpconfig"
	"ccfg/memory"
	"ccfg/settings"
	"ccfg/skills"
)

// The values of the "when" field.
const (
	atLaunch = "launch"
	onRead   = "read"
)

type jsonExplanation struct {
	Version      int                     `json:"version"`
	LaunchDir    string                  `json:"start_folder"`
	Files        []jsonTarget            `json:"files"`
	Instructions []jsonInstruction       `json:"instructions"`
	Totals       map[string]project.Size `json:"totals"`
	Skills       []jsonSkill             `json:"skills"`
	Listing      jsonListing             `json:"skill_listing"`
	Agents       []jsonAgent             `json:"agents"`
	Servers      []jsonServer            `json:"mcp_servers"`
	Settings     []jsonSettings          `json:"settings"`
	Skipped      []jsonSkipped           `json:"skipped"`
}

type jsonTarget struct {
	Path         string   `json:"path"`
	Exists       bool     `json:"exists"`
	Instructions []string `json:"instructions"`
	Read         any      `json:"read"`
	Edit         any      `json:"edit"`
}

type jsonInstruction struct {
	Path       string             `json:"path"`
	When       string             `json:"when"`
	Scope      claude.Scope       `json:"scope"`
	Kind       string             `json:"kind"`
	Pattern    string             `json:"pattern,omitempty"`
	ImportedBy *terminal.Location `json:"imported_by,omitempty"`
	Text       string             `json:"text,omitempty"`
	project.Size
}

type jsonSkill struct {
	Name           string       `json:"name"`
	Kind           string       `json:"kind"`
	Path           string       `json:"path"`
	Scope          claude.Scope `json:"scope"`
	When           string       `json:"when"`
	UserInvocable  bool         `json:"user_invocable"`
	ModelInvocable bool         `json:"model_invocable"`
	Forked         bool         `json:"forked"`
	Agent          string       `json:"agent,omitempty"`
	Allowed        []string     `json:"allowed_tools"`
	Disallowed     []string     `json:"disallowed_tools"`
}

type jsonListing struct {
	Characters int      `json:"characters"`
	Bundled    int      `json:"bundled_characters"`
	Budget     int      `json:"budget"`
	NameOnly   []string `json:"name_only,omitempty"`
}

type jsonAgent struct {
	Name            string       `json:"name"`
	Path            string       `json:"path"`
	Scope           claude.Scope `json:"scope"`
	AllTools        bool         `json:"all_tools"`
	Tools           []string     `json:"tools"`
	DisallowedTools []string     `json:"without_tools,omitempty"`
}

type jsonServer struct {
	Name      string             `json:"name"`
	Scope     claude.Scope       `json:"scope"`
	Transport string             `json:"transport"`
	DefinedAt *terminal.Location `json:"defined_at"`
	Variables []jsonVariable     `json:"variables"`
}

type jsonVariable struct {
	Name       string `json:"name"`
	Set        bool   `json:"set"`
	HasDefault bool   `json:"has_default"`
}

type jsonSettings struct {
	Path  string       `json:"path"`
	Scope claude.Scope `json:"scope"`
}

type jsonSkipped struct {
	Kind      string             `json:"kind"`
	Path      string             `json:"path,omitempty"`
	Name      string             `json:"name,omitempty"`
	Reason    string             `json:"reason"`
	Cause     *terminal.Location `json:"cause,omitempty"`
	IsProblem bool               `json:"fault"`
}

// WriteJSON prints all of e. With includeText, it includes the text of each instruction.
func WriteJSON(out *terminal.Printer, e *explain.Explanation, includeText bool) error {
	v := &view{Explanation: e}
	launch, read, listing := e.Memory.AtLaunch.Loaded, e.ReadInstructions, e.Skills.Listing
	nameOnly := sliceutil.Map(listing.NameOnly, secret.Redact)
	return out.PrintJSON(jsonExplanation{
		Version:   terminal.FormatVersion,
		LaunchDir: terminal.FormatAbsolutePath(e.Launch.Dir),
		Files:     sliceutil.Map(e.Targets, newJSONTarget),
		Instructions: append(v.newJSONInstructions(launch, atLaunch, includeText),
			v.newJSONInstructions(read, onRead, includeText)...),
		Totals: map[string]project.Size{
			atLaunch: project.MeasureInstructions(launch...), onRead: project.MeasureInstructions(read...),
		},
		Skills:   append(v.newJSONSkills(e.Skills.Skills, atLaunch), v.newJSONSkills(e.ReadSkills, onRead)...),
		Listing:  jsonListing{listing.ConfiguredSize, listing.BundledSize, listing.Budget, nameOnly},
		Agents:   sliceutil.Map(e.Skills.Agents, v.newJSONAgent),
		Servers:  sliceutil.Map(e.Servers.Active, newJSONServer),
		Settings: sliceutil.Map(e.Settings.Files, newJSONSettings),
		Skipped:  sliceutil.Map(e.ListSkipped(), newJSONSkippedEntry),
	})
}

func newJSONTarget(target explain.Target) jsonTarget {
	formatPath := func(i *memory.Instruction) string { return terminal.FormatAbsolutePath(i.Path) }
	return jsonTarget{
		terminal.FormatAbsolutePath(target.Path), target.Exists, sliceutil.Map(target.Instructions, formatPath),
		canview.NewJSONAnswer(target.Read), canview.NewJSONAnswer(target.Edit),
	}
}

// newJSONInstructions omits the claudeMd setting, which is not a file. The totals include it.
func (v *view) newJSONInstructions(loaded []*memory.Instruction, loadTrigger string,
	includeText bool) []jsonInstruction {
	loaded = sliceutil.Filter(loaded, func(i *memory.Instruction) bool { return i.Path != "" })
	return sliceutil.Map(loaded, func(i *memory.Instruction) jsonInstruction {
		result := jsonInstruction{
			Path: terminal.FormatAbsolutePath(i.Path), When: loadTrigger, Scope: i.Scope, Kind: i.Kind,
			ImportedBy: terminal.NewLocation(i.ImportedAt), Size: project.MeasureInstructions(i),
		}
		if i.Pattern != nil {
			result.Pattern = secret.Redact(i.Pattern.Text)
		}
		if includeText {
			result.Text = v.redactInstruction(i)
		}
		return result
	})
}

func (v *view) newJSONSkills(loaded []*skills.Skill, loadTrigger string) []jsonSkill {
	return sliceutil.Map(loaded, func(s *skills.Skill) jsonSkill {
		return jsonSkill{
			Name: secret.Redact(s.Name), Kind: s.Kind, Path: terminal.FormatAbsolutePath(s.Source.Path),
			Scope: s.Scope, When: loadTrigger, UserInvocable: s.UserInvocable, ModelInvocable: s.ModelInvocable,
			Forked: s.Forked, Agent: secret.Redact(s.Agent),
			Allowed: v.redactRules(s.AllowRules), Disallowed: v.redactRules(s.DenyRules),
		}
	})
}

func (v *view) newJSONAgent(agent *skills.Agent) jsonAgent {
	return jsonAgent{
		secret.Redact(agent.Name), terminal.FormatAbsolutePath(agent.Source.Path), agent.Scope, agent.AllTools,
		v.redactValues(agent.Source, agent.Tools), v.redactValues(agent.Source, agent.DisallowedTools),
	}
}

func newJSONServer(s *mcpconfig.Server) jsonServer {
	variables := sliceutil.Map(s.Variables, func(v mcpconfig.Variable) jsonVariable {
		return jsonVariable{v.Name, v.Set, v.HasDefault}
	})
	return jsonServer{secret.Redact(s.Name), s.Scope, s.Transport, terminal.NewLocation(s.At), variables}
}

func newJSONSettings(file *settings.File) jsonSettings {
	return jsonSettings{terminal.FormatAbsolutePath(file.Source.Path), file.Scope}
}

func newJSONSkippedEntry(entry *claude.Skipped) jsonSkipped {
	return jsonSkipped{
		entry.Kind, terminal.FormatAbsolutePath(entry.Path), secret.Redact(entry.Name),
		secret.Redact(entry.Reason), terminal.NewLocation(entry.Cause), entry.IsProblem,
	}
}
