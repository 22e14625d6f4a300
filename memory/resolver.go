package memory

import (
	"errors"
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

// resolver contains the settings that all walkers of one launch share.
type resolver struct {
	launch *claude.Launch
	tree   *vfs.Tree
	layers *settings.Layers
	// classifyPath takes the explicit paths into account in a scan.
	classifyPath func(filePath string) vfs.PathClass

	excludes     []excludePattern
	agentsMode   string
	agentsModeAt source.Span
	// isDisabled is true if no instruction file loads.
	isDisabled bool
	disabledAt source.Span

	invalidImportCache parallel.Memo[*parsedFile, []invalidImport]
}

func newResolver(launch *claude.Launch, layers *settings.Layers) *resolver {
	r := &resolver{launch: launch, tree: launch.Files, layers: layers}
	r.classifyPath = func(filePath string) vfs.PathClass { return vfs.ClassifyPath(launch.Root(), filePath) }
	for _, pattern := range layers.MergeListItems(excludesKey) {
		r.excludes = append(r.excludes, newExcludePattern(pattern, r.tree))
	}
	r.agentsMode, r.agentsModeAt = resolveAgentsMdLoadMode(layers)
	value, at, _ := layers.LookupEnv(disableVariable)
	r.isDisabled, r.disabledAt = isTruthy(value), at
	return r
}

// areExternalImportsApproved reports whether the user approved imports from outside the launch directory.
func (r *resolver) areExternalImportsApproved() bool {
	return r.launch.ReadUserState().Project.Get("hasClaudeMdExternalIncludesApproved").IsTrue()
}

var errOutsideBoundary = errors.New("path is outside the repository")

// resolveRealPath resolves the symlinks in name. In project and local scope, it fails outside launch.BoundaryDir.
func (r *resolver) resolveRealPath(name string, scope claude.Scope) (string, error) {
	isBounded := r.launch.BoundaryDir != "/" && (scope == claude.Project || scope == claude.Local)
	if isBounded && !vfs.IsWithin(r.launch.BoundaryDir, name) {
		return "", errOutsideBoundary
	}
	target, err := r.tree.RealPath(name)
	if isBounded && target != name && r.hasSymlinkOutsideBoundary(name) {
		return "", errOutsideBoundary
	}
	return target, err
}

// hasSymlinkOutsideBoundary reports whether any step of resolving the symlinks in name leaves launch.BoundaryDir.
func (r *resolver) hasSymlinkOutsideBoundary(name string) bool {
	const maxLinks = 40
	for range maxLinks {
		steps := vfs.ListPathsBetween(r.launch.BoundaryDir, name)
		if steps == nil {
			return true
		}
		first := slices.IndexFunc(steps, r.tree.IsSymlink)
		if first < 0 {
			return false
		}
		target, _ := r.tree.ReadLink(steps[first])
		name = path.Join(vfs.Abs(path.Dir(steps[first]), target), name[len(steps[first]):])
	}
	return false
}
