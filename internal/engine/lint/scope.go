package lint

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/sanitize"
	"ccfg/core/vfs"
)

// Scope is one repository to lint, and the PATH arguments in it, if any.
type Scope struct {
	Root          string
	ExplicitPaths []string
}

// GroupPathsByRepository groups absolutePaths by repository. Without absolutePaths it selects the repository of
// launch.
func GroupPathsByRepository(launch *claude.Launch, absolutePaths []string) ([]Scope, error) {
	if len(absolutePaths) == 0 {
		// A launch directory that `ignore` matches counts as an explicit path.
		if loaded, err := LoadConfig(launch.Files, launch.Root()); err != nil || !loaded.IgnoresPath(launch.Dir+"/") {
			return []Scope{{Root: launch.Root()}}, nil
		}
		absolutePaths = []string{launch.Dir}
	}
	var scopes []Scope
	for _, name := range absolutePaths {
		displayPath := sanitize.EscapeControlRunes(vfs.Rel(launch.Dir, name))
		if _, err := launch.Files.ReadDir(name); errors.Is(err, vfs.ErrPermission) {
			return nil, fmt.Errorf("%s %w", displayPath, err)
		} else if !launch.Files.Exists(name) {
			return nil, fmt.Errorf("%s: no such file or directory", displayPath)
		}
		root, name := findRepositoryRoot(launch, name)
		name = resolveOnDiskCase(launch.Files, root, name)
		i := slices.IndexFunc(scopes, func(scope Scope) bool { return scope.Root == root })
		if i < 0 {
			i, scopes = len(scopes), append(scopes, Scope{Root: root})
		}
		scopes[i].ExplicitPaths = append(scopes[i].ExplicitPaths, name)
	}
	return scopes, nil
}

// resolveOnDiskCase returns name in the letter case of its directory entries, for a case-insensitive file system.
func resolveOnDiskCase(tree *vfs.Tree, root, name string) string {
	if name == root || !vfs.IsWithin(root, name) {
		return name
	}
	dir, base := resolveOnDiskCase(tree, root, path.Dir(name)), path.Base(name)
	entries, _ := tree.ReadDir(dir)
	if _, exact := vfs.FindEntry(entries, base); !exact {
		if i := slices.IndexFunc(entries, func(e vfs.Entry) bool { return strings.EqualFold(e.Name, base) }); i >= 0 {
			base = entries[i].Name
		}
	}
	return path.Join(dir, base)
}

// findRepositoryRoot returns the root for name, and name with the symlinks in its directories resolved.
func findRepositoryRoot(launch *claude.Launch, name string) (root, resolved string) {
	resolved = launch.Files.ResolveParentSymlinks(name)
	dir := path.Dir(resolved)
	if launch.Files.IsDir(name) {
		resolved = launch.Files.Resolve(name)
		dir = resolved
	}
	if root := launch.WithDir(dir).GitRoot; root != "" {
		return root, resolved
	}
	if vfs.IsWithin(launch.Root(), resolved) {
		return launch.Root(), resolved
	}
	root, _, _ = strings.Cut(dir+"/", "/.claude/")
	return path.Join("/", root), resolved
}

// ListFiles returns the files that Run lints. It lists them as a full checkout on a case-sensitive file system has
// them, so that every machine gets the same findings. An explicit path is listed even if ignored or a dependency.
func ListFiles(options Options) (*vfs.Repo, error) {
	if repo := cmp.Or(options.Snapshot, options.Listing); repo != nil {
		return repo, nil
	}
	tree := options.Git.WithSparseOmittedFiles(vfs.NewCaseSensitiveTree(options.Tree, options.Root), options.Root)
	repo, err := options.Git.ListFiles(tree, options.Root)
	if err != nil {
		return nil, err
	}
	repo.ExplicitPaths = options.ExplicitPaths
	var unlisted []string
	for _, name := range options.ExplicitPaths {
		relative := vfs.Rel(options.Root, name)
		_, isListed := slices.BinarySearch(repo.Paths, relative)
		if isListed || len(repo.PathsUnder(name)) > 0 && !git.IsInDependencyOrWorktreesDir(relative) {
			continue
		}
		if tree.IsFile(name) {
			unlisted = append(unlisted, relative)
		} else if inner, err := options.Git.ListFiles(tree, name); err == nil {
			for _, innerPath := range inner.Paths {
				unlisted = append(unlisted, path.Join(relative, innerPath))
			}
		}
	}
	if len(unlisted) > 0 {
		repo.Paths = slices.Compact(slices.Sorted(slices.Values(append(unlisted, repo.Paths...))))
	}
	return repo, nil
}
