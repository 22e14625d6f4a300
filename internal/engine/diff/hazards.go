package diff

import (
	"strconv"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/capability"
	"ccfg/internal/engine/project"
	"ccfg/memory"
	"ccfg/settings"
	"ccfg/skills"
)

// UnsafeChange is a change that no automatic fix may make without the user's consent.
// Its Sentence follows "it would".
type UnsafeChange struct {
	Change
	// Paths lists the real paths of the files whose change may be the cause, the most likely first.
	Paths []string
	// Spans lists the rules, keys or imports that are the cause if a fix wrote or removed them.
	Spans []source.Span
}

// Key identifies a hazard across comparisons with one older state.
func (h UnsafeChange) Key() string { return h.Paths[0] + "\x00" + h.expandTemplate(strconv.Quote) }

// Snapshot is the part of a repository's model that FindUnsafeChanges compares. Unlike Compare, it includes
// git-ignored local files, and the skills and subagents that only a nested project or a plugin loads.
type Snapshot struct {
	repo *vfs.Repo
	// launches has the settings of each launch directory, with and without local files.
	launches map[launchKey]launchSettings
	declared capabilitySet
	memory   *memory.Inventory
	// atLaunch is what loads at the root of a clean checkout.
	atLaunch []*memory.Instruction
}

type launchKey struct {
	dir           string
	cleanCheckout bool
}

type launchSettings struct {
	capabilitySet
	isSandboxed bool
}

// NewSnapshot resolves the configuration of repo.
func NewSnapshot(repo *vfs.Repo) *Snapshot {
	s := &Snapshot{repo: repo, launches: map[launchKey]launchSettings{}}
	local := claude.NewRepositoryOnlyLaunch(repo.Tree, repo.Root)
	clean := project.NewCleanCheckoutLaunch(repo.Tree, repo.Git, repo.Root)
	layers := settings.Load(local)
	parallel.Do(
		func() {
			files, definitions := settings.Scan(repo, local).Files, skills.Scan(repo, local, layers)
			s.declared = newCapabilitySet(capability.ListDeclaredInFiles(repo.Tree, files, definitions), nil)
		},
		func() { s.memory = memory.Scan(repo, local, layers) },
		func() { s.atLaunch = memory.Resolve(clean, settings.Load(clean)).AtLaunch.Loaded },
		func() {
			for _, dir := range append(listNestedLaunchDirs(repo.Root, repo), repo.Root) {
				s.launches[launchKey{dir, false}] = loadLaunchSettings(local.WithDir(dir))
				s.launches[launchKey{dir, true}] = loadLaunchSettings(clean.WithDir(dir))
			}
		},
	)
	return s
}

// FindUnsafeChanges lists the safeguards that after disables, its new broad grants, the instructions that it stops
// loading, and its additions to the launch that exceed tokenBudget or duplicate a guide. A negative tokenBudget is no
// limit.
func FindUnsafeChanges(before, after *Snapshot, tokenBudget int) []UnsafeChange {
	var hazards []UnsafeChange
	addHazards := func(oldSet, newSet capabilitySet, isSandboxed bool) {
		for _, change := range compareCapabilities(oldSet, newSet) {
			change.template = hazardTemplates[change.subject.Kind][change.operation]
			if change.template != "" && change.isUnsafe(isSandboxed) {
				paths := []string{after.repo.Resolve(change.At.Path())}
				hazards = append(hazards, UnsafeChange{change, paths, []source.Span{change.At}})
			}
		}
	}
	addHazards(before.declared, after.declared, false)
	for _, dir := range append(listNestedLaunchDirs(after.repo.Root, before.repo, after.repo), after.repo.Root) {
		for _, key := range []launchKey{{dir, false}, {dir, true}} {
			old := before.launches[key]
			addHazards(old.capabilitySet, after.launches[key].capabilitySet, old.isSandboxed)
		}
	}
	hazards = append(hazards, findInstructionsNoLongerLoaded(before, after)...)
	return append(hazards, findUnsafeLaunchAdditions(before, after, tokenBudget)...)
}

// isUnsafe reports whether c disables a safeguard or grants broadly. isSandboxed describes the older state.
func (c Change) isUnsafe(isSandboxed bool) bool {
	keyPath := strings.Split(c.subject.Name, ".")
	switch {
	case c.operation == removed:
		return c.Effect == capability.Widens
	case c.subject.Rule != nil && c.Effect == capability.Other: // another rule covers it
		return false
	case c.subject.IsHighRisk:
		return true
	}
	isSetting := c.subject.Kind == capability.Setting || c.subject.Kind == capability.ListItem
	return isSetting && c.Effect == capability.Widens &&
		(isSandboxed && keyPath[0] == "sandbox" || settings.LookupTraits(keyPath...)&settings.Restricts != 0)
}

// loadLaunchSettings returns the capabilities that the settings in launch.Dir declare, with keys that survive a fix.
func loadLaunchSettings(launch *claude.Launch) launchSettings {
	layers := settings.Load(launch)
	list := capability.ListFromSettings(launch, layers)
	hookCounts := map[string]int{}
	for i, c := range list {
		switch c.Kind {
		case capability.RuleException: // it amends only its own file, so restoring both is no hazard
			list[i].Key += c.At.Path()
		case capability.Hook: // numbered, so that a hook whose matcher or command is fixed does not count as removed
			event, _, _ := strings.Cut(c.Trigger, " ")
			hookCounts[event]++
			list[i].Key, list[i].Trigger = event+strconv.Itoa(hookCounts[event]), event
		}
	}
	set := newCapabilitySet(filterCapabilitiesByDir(list, launch.Dir), layers.Permissions)
	return launchSettings{set, layers.Get("sandbox", "enabled").IsTrue()}
}
