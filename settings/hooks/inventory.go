package hooks

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

// Inventory contains every Set in a repository.
type Inventory struct {
	Repo   *vfs.Repo
	Launch *claude.Launch
	Sets   []*Set
	Names  claude.DefinedNames

	setsOnce        sync.Once
	invocationsOnce sync.Once
	invocations     []*hookInvocation
	// runsChmod contains the sets in which a hook may make a script executable.
	runsChmod   map[*Set]bool
	scriptCache parallel.Memo[string, *program]
	indexOnce   sync.Once
	// pathByBaseName is keyed by lowercase base name. It is built only when a script is missing.
	pathByBaseName map[string]string
}

func (s *Inventory) listHookSets() []*Set {
	s.setsOnce.Do(func() {
		s.Sets = slices.DeleteFunc(s.Sets, func(set *Set) bool { return set == nil })
		slowMatchTime := new(atomic.Int64)
		for _, set := range s.Sets {
			set.slowMatchTime = slowMatchTime
		}
	})
	return s.Sets
}

func (s *Inventory) listMatcherGroups() (groups []*matcherGroup) {
	for _, set := range s.listHookSets() {
		groups = append(groups, set.groups...)
	}
	return groups
}

func (s *Inventory) listHooks() (hooks []*Hook) {
	for _, g := range s.listMatcherGroups() {
		hooks = append(hooks, g.hooks...)
	}
	return hooks
}

// listInvocations returns the invocation of each command hook.
func (s *Inventory) listInvocations() []*hookInvocation {
	s.invocationsOnce.Do(func() {
		for _, hook := range s.listHooks() {
			if hook.Type == "command" && hook.Value.Get("shell").Str() != "powershell" {
				s.invocations = append(s.invocations, s.analyzeCommand(hook))
			}
		}
		s.markDuplicateScriptsAndChmodUse()
	})
	return s.invocations
}

// markDuplicateScriptsAndChmodUse fills in scriptRef.isDuplicate and s.runsChmod.
func (s *Inventory) markDuplicateScriptsAndChmodUse() {
	type scriptKey struct {
		set               *Set
		path, interpreter string
	}
	seen := map[scriptKey]bool{}
	s.runsChmod = map[*Set]bool{}
	for _, inv := range s.invocations {
		if strings.HasPrefix(inv.Command, "chmod ") || strings.Contains(inv.Command, " chmod ") {
			s.runsChmod[inv.set] = true
		}
		for _, script := range inv.scripts {
			key := scriptKey{inv.set, script.path, script.interpreter}
			script.isDuplicate, seen[key] = seen[key], true
		}
	}
}

// listHelperCommandInvocations returns an invocation for each of Set.Helpers, as a hook without an event.
func (s *Inventory) listHelperCommandInvocations() (invocations []*hookInvocation) {
	s.listInvocations() // fills in runsChmod
	for _, set := range s.listHookSets() {
		for _, command := range set.Helpers {
			handler := newObject(document.Member{Key: "command", Value: command})
			hook := &Hook{Command: command.Text, Scope: set.Scope, At: command.Span, Value: handler, set: set}
			invocations = append(invocations, s.analyzeCommand(hook))
		}
	}
	return invocations
}

func newObject(members ...document.Member) *document.Value {
	return &document.Value{Kind: document.Object, Members: members}
}
