package lsp

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// workspace is the files as the editor sees them: the disk, overlaid with the text of the open buffers.
type workspace struct {
	Options
	// rootDirs has the client's paths of its workspace roots. buffers is ordered by the time of the last edit.
	rootDirs []string
	buffers  []*buffer

	// The remaining fields are a cache. It survives edits, and is cleared when the disk may have changed.
	tree         *vfs.Tree
	overlay      vfs.Overlay
	repositories []*repository
	// clientPaths maps real directory paths to the client's paths for them, which may contain symlinks.
	clientPaths map[string]string
}

// buffer is a file that is open in the editor.
type buffer struct {
	uri, name, text string
	version         int
	// isPublished is true if diagnostics were published for the current text.
	isPublished bool

	// target is the real path, and saved is the file on disk there, or nil.
	target string
	saved  *source.File
}

func (w *workspace) clearCache() { w.tree, w.repositories = nil, nil }

// setBufferText replaces the text of b, and keeps the cached content of all other files.
func (w *workspace) setBufferText(b *buffer, text string) {
	b.text, b.isPublished = text, false
	w.buffers = append(slices.DeleteFunc(w.buffers, func(other *buffer) bool { return other == b }), b)
	if w.tree == nil || path.Base(b.target) == ".gitignore" { // .gitignore changes the file listing
		w.clearCache()
		return
	}
	w.overlay.Files[b.target].Data = b.encodeText()
	w.tree.InvalidateFile(b.target)
	affected := w.findRepositories(b.name)
	for _, r := range w.repositories {
		r.stale = r.stale || slices.Contains(affected, r)
		if r.Listing != nil && r.Listing.Tree != w.tree { // sparse checkout or case-insensitive file system
			r.Listing.InvalidateFile(b.target)
		}
	}
}

// encodeText returns the bytes that saving b would write. Editors preserve encoding and BOM, but do not send them.
func (b *buffer) encodeText() []byte {
	switch {
	case b.saved == nil:
		return []byte(b.text)
	case measureBOMLength(b.saved.Text) > measureBOMLength(b.text):
		return []byte(source.BOM + b.text)
	}
	return b.saved.Encoding.Encode(b.text)
}

// loadOverlayAndRepositories overlays the disk with the buffers, and finds the repositories of w.rootDirs and
// w.buffers.
func (w *workspace) loadOverlayAndRepositories() {
	disk := vfs.NewTree(w.Disk)
	w.overlay = vfs.Overlay{FS: w.Disk, Files: map[string]*vfs.Content{}}
	for _, b := range w.buffers {
		b.target = disk.Resolve(b.name)
		b.saved, _ = disk.Read(b.target)
		content := &vfs.Content{Data: b.encodeText(), Mode: 0o644}
		if info, err := disk.Stat(b.target); err == nil {
			content.Mode = info.Mode.Perm()
		}
		w.overlay.Files[b.target] = content
	}
	w.tree, w.clientPaths = vfs.NewTree(w.overlay), map[string]string{}
	for _, dir := range w.rootDirs {
		if w.tree.IsDir(dir) {
			w.clientPaths[w.tree.Resolve(dir)] = dir
			w.addRepository(claude.NewRepositoryOnlyLaunch(w.tree, dir).Root(), dir)
		}
	}
	// Shallow files come first, so that outside git their directory becomes the root for deeper ones.
	byDepth := func(a, b *buffer) int { return strings.Count(a.target, "/") - strings.Count(b.target, "/") }
	for _, b := range slices.SortedFunc(slices.Values(w.buffers), byDepth) {
		w.addRepository(w.findRepositoryRoot(b.target), b.name)
	}
}

// findRepositoryRoot returns the root that `ccfg lint TARGET` would select when started in the workspace.
func (w *workspace) findRepositoryRoot(target string) string {
	start, _, _ := strings.Cut(path.Dir(target)+"/", "/.claude/")
	if enclosing := w.findRepositories(target); len(enclosing) > 0 {
		start = enclosing[0].Root
	}
	scopes, err := lint.GroupPathsByRepository(claude.NewRepositoryOnlyLaunch(w.tree, path.Join("/", start)),
		[]string{target})
	if err != nil {
		return "/"
	}
	return scopes[0].Root
}

// addRepository registers the repository at root. clientPath is the client's path of a file or directory in it.
func (w *workspace) addRepository(root, clientPath string) {
	// Opening a file outside any repository must not list the whole home directory or disk.
	containsHome := root == "/" || vfs.IsWithin(root, w.tree.Resolve(path.Join("/", w.Git.Home)))
	if containsHome && !w.Git.Open(w.tree, root).IsRepository() {
		return
	}
	if !slices.ContainsFunc(w.repositories, func(r *repository) bool { return r.Root == root }) {
		options := lint.Options{Root: root, Git: w.Git, Tree: w.tree, AllowInvalidConfig: true}
		w.repositories = append(w.repositories, &repository{Options: options, stale: true})
	}
	for _, dir := range vfs.ListPathsBetween("/", clientPath) {
		if w.clientPaths[root] == "" && w.tree.Resolve(dir) == root {
			w.clientPaths[root] = dir
		}
	}
}

// findRepositories returns the repositories that the path name leads into or through, innermost first.
// A file in a submodule or behind a symlink can be configuration of the enclosing repository.
func (w *workspace) findRepositories(name string) []*repository {
	found := sliceutil.Filter(w.repositories, func(r *repository) bool {
		isInside := func(ancestor string) bool { return vfs.IsWithin(r.Root, w.tree.Resolve(ancestor)) }
		return slices.ContainsFunc(vfs.ListPathsBetween("/", name), isInside)
	})
	slices.SortStableFunc(found, func(a, b *repository) int { return len(b.Root) - len(a.Root) })
	return found
}

func (w *workspace) findBufferByURI(uri string) *buffer {
	name, _ := uriToPath(uri)
	if i := slices.IndexFunc(w.buffers, func(b *buffer) bool { return b.name == name }); i >= 0 {
		return w.buffers[i]
	}
	return nil
}

// findBuffersByPath returns the buffers with the same real path as name. The text of the last one is in effect.
func (w *workspace) findBuffersByPath(name string) []*buffer {
	target := w.tree.Resolve(name)
	return sliceutil.Filter(w.buffers, func(b *buffer) bool { return b.target == target })
}

// formatClientURI returns the URI that the client uses for the path name.
func (w *workspace) formatClientURI(name string) string {
	if open := w.findBuffersByPath(name); len(open) > 0 {
		return open[len(open)-1].uri
	}
	for _, dir := range slices.Backward(vfs.ListPathsBetween("/", name)) {
		if clientPath, known := w.clientPaths[dir]; known {
			return pathToURI(path.Join(clientPath, vfs.Rel(dir, name)))
		}
	}
	return pathToURI(name)
}
