package skills

import (
	"cmp"
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
)

// listEnabledDefinitionKinds returns the kinds that are loaded, highest precedence first.
func (l *loader) listEnabledDefinitionKinds() []string {
	if l.layers.Get("disableWorkflows").IsTrue() {
		return []string{KindSkill, KindCommand, KindAgent}
	}
	return []string{KindSkill, KindCommand, KindAgent, KindWorkflow}
}

// searchPath is a directory that may contain the directories skills, commands, agents and workflows.
type searchPath struct {
	configDir string
	origin
}

func newProjectSearchPath(dir string) searchPath {
	return searchPath{path.Join(dir, ".claude"), origin{scope: claude.Project, projectDir: dir}}
}

// listSearchPaths returns the search paths for kind of a launch in dir, highest precedence first.
func (l *loader) listSearchPaths(kind, dir string) []searchPath {
	var managed, user []searchPath
	if l.launch.Managed != "" {
		managed = []searchPath{{path.Join(l.launch.Managed, ".claude"), origin{scope: claude.Managed}}}
	}
	if configDir := l.launch.ConfigDir(); configDir != "" {
		user = []searchPath{{configDir, origin{scope: claude.User}}}
	}
	switch kind {
	case KindAgent:
		return slices.Concat(managed, l.listProjectSearchPaths(kind, dir), user)
	case KindWorkflow:
		return slices.Concat(l.listProjectSearchPaths(kind, dir), user)
	}
	return slices.Concat(managed, user, l.listProjectSearchPaths(kind, dir))
}

// listProjectSearchPaths returns those from dir up to the git root, excluding the home directory.
// A linked worktree without a directory for kind uses that of the main checkout.
func (l *loader) listProjectSearchPaths(kind, dir string) (searchPaths []searchPath) {
	for _, ancestor := range slices.Backward(vfs.ListPathsBetween(l.launch.BoundaryDir, dir)) {
		if ancestor == l.launch.Home {
			break
		}
		searchPaths = append(searchPaths, newProjectSearchPath(ancestor))
		if ancestor == l.launch.GitRoot {
			main := cmp.Or(l.launch.MainCheckout, ancestor)
			if main != ancestor && vfs.IsWithin(l.launch.BoundaryDir, main) &&
				!l.tree.Exists(path.Join(ancestor, ".claude", kind+"s")) {
				searchPaths = append(searchPaths, newProjectSearchPath(main))
			}
			break
		}
	}
	return searchPaths
}

// loadDefinitionsOfKind returns the definitions of kind for a launch in dir, highest precedence first.
func (l *loader) loadDefinitionsOfKind(kind, dir string) (sets []*definitionSet) {
	for _, location := range l.listSearchPaths(kind, dir) {
		set := l.loadSearchPath(kind, location)
		if restriction := l.findPluginOnlyRestriction(kind); restriction != nil && location.scope != claude.Managed {
			set = skipAllDefinitions(set, restriction)
		}
		sets = append(sets, set)
	}
	return sets
}

// findPluginOnlyRestriction returns the managed setting that restricts kind to plugins and managed files, or nil.
func (l *loader) findPluginOnlyRestriction(kind string) *document.Value {
	if kind == KindAgent {
		return l.layers.FindPluginOnlyRestriction("agents")
	}
	return l.layers.FindPluginOnlyRestriction("skills")
}

func skipAllDefinitions(set *definitionSet, restriction *document.Value) *definitionSet {
	restricted := &definitionSet{}
	for _, def := range set.definitions {
		restricted.skips = append(restricted.skips, def.newIntentionalSkip(def.name, "blocked by", restriction.Span))
	}
	return restricted
}
