package skills

import (
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/permissions"
)

// nameResolver assigns each name to the first definition that is registered with it.
type nameResolver struct {
	*loader
	// skills has the definition that the user invokes by each name; modelInvocable has the names assigned for Claude.
	skills         map[string]*Skill
	modelInvocable map[string]bool
	agents         map[string]*Agent
	// byRealPath detects a file that is found through two paths, which is loaded once.
	byRealPath map[string]*definition
	skips      []skipRecord
}

func newNameResolver(l *loader) nameResolver {
	return nameResolver{
		loader: l, skills: map[string]*Skill{}, modelInvocable: map[string]bool{},
		agents: map[string]*Agent{}, byRealPath: map[string]*definition{},
	}
}

func (r *nameResolver) recordSkip(def *definition, name, summary string, cause source.Span) {
	r.skips = append(r.skips, def.newIntentionalSkip(name, summary, cause))
}

func (r *nameResolver) isDuplicateFile(def *definition, name string) bool {
	target := r.tree.Resolve(def.path)
	if first := r.byRealPath[target]; first != nil && (first.kind == KindAgent) == (def.kind == KindAgent) {
		r.recordSkip(def, name, "the same file as", source.NewPathSpan(first.path))
		return true
	}
	r.byRealPath[target] = def
	return false
}

// registerSkill returns s after overrides and shadowing, or nil if it cannot be invoked.
func (r *nameResolver) registerSkill(s Skill) *Skill {
	if r.isDuplicateFile(s.definition, s.Name) {
		return nil
	}
	effective := r.skills[s.Name]
	if effective == nil {
		r.skills[s.Name] = &s
	}
	var override *document.Value
	if s.plugin == nil { // skillOverrides does not apply to plugins
		override = r.layers.Get("skillOverrides", s.Name)
	}
	s.UserInvocable = s.UserInvocable && effective == nil
	s.ModelInvocable = s.ModelInvocable && !r.modelInvocable[s.Name] && override.Str() != "user-invocable-only"
	s.isListedByNameOnly = override.Str() == "name-only"
	switch {
	case override.Str() == "off":
		r.recordSkip(s.definition, s.Name, "disabled by", override.Span)
		return nil
	case effective != nil:
		r.recordShadowed(s.definition, effective.definition, s.Name, s.ModelInvocable)
	case !s.UserInvocable && !s.ModelInvocable:
		r.recordSkip(s.definition, s.Name, "neither the user nor Claude can invoke it", source.Span{})
	}
	if !s.UserInvocable && !s.ModelInvocable {
		return nil
	}
	r.modelInvocable[s.Name] = r.modelInvocable[s.Name] || s.ModelInvocable
	return &s
}

// registerAlias clears s.Alias if that name is already assigned.
func (r *nameResolver) registerAlias(s *Skill) {
	if r.skills[s.Alias] != nil || IsBuiltIn(KindSkill, s.Alias) {
		s.Alias = ""
	} else if s.Alias != "" {
		r.skills[s.Alias] = s
	}
}

func (r *nameResolver) tryRegisterAgent(a *Agent) bool {
	if r.isDuplicateFile(a.definition, a.Name) {
		return false
	}
	if effective := r.agents[a.Name]; effective != nil {
		r.recordShadowed(a.definition, effective.definition, a.Name, false)
		return false
	}
	r.agents[a.Name] = a
	for _, rule := range r.layers.Permissions.Rules {
		if rule.Effect == permissions.Deny && claude.CanonicalToolName(rule.Tool) == "Agent" && rule.Content == a.Name {
			r.recordSkip(a.definition, a.Name, "denied by", rule.At)
			return false
		}
	}
	return true
}

// recordShadowed records that name resolves to effective. It is a problem if both definitions have the same origin, or
// if effective is the user's or an ancestor project's. Any other shadowing is an intentional override.
func (r *nameResolver) recordShadowed(shadowed, effective *definition, name string, isModelInvocable bool) {
	skip := shadowed.newIntentionalSkip(name, "shadowed by", source.NewPathSpan(effective.path))
	reason := shadowedName
	if isModelInvocable {
		skip.Reason, reason = "invocable only by Claude; for the user, shadowed by", shadowedForUser
	}
	isInherited := effective.scope == claude.User || vfs.IsWithin(effective.projectDir, shadowed.projectDir)
	isConflict := shadowed.origin == effective.origin || shadowed.scope == claude.Project && isInherited
	// A command with the same name is the usual way to start a workflow.
	if isConflict && shadowed.kind != KindWorkflow {
		skip.reason, skip.IsProblem, skip.shadowed, skip.effective = reason, true, shadowed, effective
	}
	r.skips = append(r.skips, skip)
}
