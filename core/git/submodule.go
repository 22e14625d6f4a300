package git

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

// openSubmodule returns the files of the commit that gitlink records, or nil if that commit cannot be read.
func (v *snapshotFS) openSubmodule(gitlink *entry) *snapshotFS {
	return v.submodules.Get(gitlink.path, func() *snapshotFS {
		v.opened.Store(gitlink.path, true)
		gitDirs := v.findSubmoduleGitDirs(gitlink.path)
		// Git runs in the superproject, because the submodule may have no working tree.
		client := v.objects.Client
		client.alternates = gitDirs
		store := &objectStore{checkout: client.newCheckout(v.objects.tree, v.objects.root)}
		all, err := store.listSubmoduleEntries(gitlink)
		if err != nil {
			v.failures.record(*gitlink, errMissingCommit)
			return nil
		}
		v.objects.addSubmoduleStore(store)
		return &snapshotFS{objects: store, disk: v.disk, entries: all, base: gitlink.path, gitDirs: gitDirs,
			committedOnly: true, failures: v.failures}
	})
}

// findSubmoduleGitDirs returns the git directories that may have the objects of the submodule at relative:
// that of its checkout, and the one under modules/ that remains after the submodule is removed or deinitialised.
func (v *snapshotFS) findSubmoduleGitDirs(relative string) []string {
	tree := v.objects.tree
	_, checkedOut := claude.FindGitDirs(tree, path.Join(v.objects.root, relative))
	gitDirs, parents := []string{checkedOut}, v.gitDirs
	if v.base == "" {
		parents = []string{v.objects.getWorktreeGitPath(""), v.objects.getCommonGitPath("")}
	}
	names := []string{strings.TrimPrefix(relative[len(v.base):], "/")} // the default name is the path
	if gitmodules := v.entries.find(path.Join(v.base, ".gitmodules")); gitmodules != nil {
		for _, assignment := range parseConfig(string(v.objects.readBlob(gitmodules).data)) {
			name, isPath := strings.CutSuffix(strings.TrimPrefix(assignment.key, "submodule."), ".path")
			if isPath && path.Join(v.base, assignment.value) == relative && fs.ValidPath(name) {
				names = append(names, name)
			}
		}
	}
	for _, parent := range parents {
		for _, name := range names {
			gitDirs = append(gitDirs, path.Join(parent, "modules", name))
		}
	}
	return gitDirs
}

// listSubmoduleEntries returns the files of a gitlink's commit, with paths relative to the superproject's root.
func (o *objectStore) listSubmoduleEntries(gitlink *entry) (all entryList, err error) {
	output, err := o.Run(o.root, "ls-tree", "-r", "-z", "--full-tree", hex.EncodeToString([]byte(gitlink.id)))
	// Each record is "MODE TYPE ID\tPATH\0".
	for record := range strings.SplitSeq(output, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			all = append(all, newEntry(gitlink.path+"/"+name, fields[0], fields[2]))
		}
	}
	return all, err
}

// listSubmodulePaths returns the files of the submodules named .claude, the only ones that ListFiles descends into.
func (v *snapshotFS) listSubmodulePaths() (paths []string) {
	for i := range v.entries {
		e := &v.entries[i]
		isClaudeSubmodule := e.mode == modeSubmodule && path.Base(e.path) == ".claude"
		if !isClaudeSubmodule || IsInDependencyOrWorktreesDir(e.path) || !v.isSubmoduleReadFromCommit(e) {
			continue
		}
		if submodule := v.openSubmodule(e); submodule != nil {
			paths = append(paths, submodule.entries.listPaths()...)
		}
	}
	return paths
}

// formatAlternateObjectDirs returns the value of GIT_ALTERNATE_OBJECT_DIRECTORIES for the objects of gitDirs.
func formatAlternateObjectDirs(gitDirs []string) string {
	quoted, escaper := make([]string, len(gitDirs)), strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for i, dir := range gitDirs {
		quoted[i] = `"` + escaper.Replace(vfs.ToOS(path.Join(dir, "objects"))) + `"`
	}
	return strings.Join(quoted, string(os.PathListSeparator))
}
