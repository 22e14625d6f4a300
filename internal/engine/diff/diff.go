// Package diff compares the resolved configuration of two states of a repository, not their text.
package diff

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/internal/engine/capability"
	"ccfg/internal/engine/project"
)

// repoState is one side of the comparison.
type repoState struct {
	repo    *vfs.Repo
	project *project.Project
	// launches starts with the launch directory, followed by the nested ones.
	launches []capabilitySet
}

// Compare lists the changes for a launch in launchDir, and in each subdirectory that has its own configuration.
func Compare(before, after *vfs.Repo, launchDir string) []Change {
	return compareReposAtLaunch(before, after, launchDir, func(repo *vfs.Repo) *claude.Launch {
		return project.NewCleanCheckoutLaunch(repo.Tree, repo.Git, launchDir)
	})
}

// CompareIncludingLocalFiles is Compare for this checkout, in which untracked local files count too.
func CompareIncludingLocalFiles(before, after *vfs.Repo, launchDir string) []Change {
	return compareReposAtLaunch(before, after, launchDir, func(repo *vfs.Repo) *claude.Launch {
		return claude.NewRepositoryOnlyLaunch(repo.Tree, launchDir)
	})
}

func compareReposAtLaunch(before, after *vfs.Repo, launchDir string,
	newLaunch func(*vfs.Repo) *claude.Launch) []Change {
	nestedDirs := listNestedLaunchDirs(launchDir, before, after)
	states := parallel.Map([]*vfs.Repo{before, after}, func(repo *vfs.Repo) repoState {
		return resolveRepoState(repo, newLaunch(repo), nestedDirs)
	})
	var changes []Change
	for i, older := range states[0].launches {
		changes = append(changes, compareCapabilities(older, states[1].launches[i])...)
	}
	changes = append(mergeChanges(changes, after.Tree), compareInstructions(buildRuleMaps(states))...)
	slices.SortStableFunc(changes, func(a, b Change) int { return int(a.Effect - b.Effect) })
	return changes
}

func resolveRepoState(repo *vfs.Repo, launch *claude.Launch, nestedDirs []string) repoState {
	p := project.Resolve(launch)
	s := repoState{repo, p, []capabilitySet{newCapabilitySet(capability.List(repo, p), p.Settings.Permissions)}}
	for _, nestedDir := range nestedDirs {
		nested := project.ResolveWithoutInherited(launch.WithDir(nestedDir))
		list := filterCapabilitiesByDir(capability.List(repo, nested), nestedDir)
		s.launches = append(s.launches, newCapabilitySet(list, nested.Settings.Permissions))
	}
	return s
}

// filterCapabilitiesByDir deletes from list the capabilities that are declared outside dir.
func filterCapabilitiesByDir(list []capability.Capability, dir string) []capability.Capability {
	return slices.DeleteFunc(list, func(c capability.Capability) bool { return !vfs.IsWithin(dir, c.At.Path()) })
}

// mergeChanges removes the duplicates that several launches or symlinks cause, and joins the items of one list.
func mergeChanges(changes []Change, tree *vfs.Tree) []Change {
	var merged []Change
	seen, indexByKey := map[string]bool{}, map[string]int{}
	for _, change := range changes {
		withoutItems := change
		withoutItems.items = nil
		mergeKey := tree.Resolve(change.At.Path()) + "\x00" + withoutItems.expandTemplate(strconv.Quote)
		fullKey := mergeKey + "\x00" + strings.Join(change.items, "\x00")
		switch i, exists := indexByKey[mergeKey]; {
		case seen[fullKey]:
		case exists:
			merged[i].items = append(merged[i].items, change.items...)
		default:
			indexByKey[mergeKey], merged = len(merged), append(merged, change)
		}
		seen[fullKey] = true
	}
	return merged
}

func listNestedLaunchDirs(dir string, repos ...*vfs.Repo) []string {
	var nestedDirs []string
	for _, repo := range repos {
		servers := repo.SelectPaths(func(relative string) bool { return path.Base(relative) == ".mcp.json" })
		for _, name := range slices.AppendSeq(repo.ClaudeDirs(), servers) {
			if below, _ := vfs.CutDirPrefix(dir, path.Dir(name)); below != "" {
				nestedDirs = append(nestedDirs, path.Dir(name))
			}
		}
	}
	slices.Sort(nestedDirs)
	return slices.Compact(nestedDirs)
}
