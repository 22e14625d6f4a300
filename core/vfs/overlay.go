package vfs

import (
	"io/fs"
	"slices"
	"strings"
)

// Overlay is an FS with unsaved changes: an editor's buffers, or pending fixes.
type Overlay struct {
	FS
	// Files maps real paths to their new content. A nil Content is a deleted file.
	Files map[string]*Content
}

// Content is a regular file of an Overlay, or a symlink whose target is Data.
type Content struct {
	Data []byte
	Mode fs.FileMode
}

// IsSymlink is false for a nil Content.
func (c *Content) IsSymlink() bool { return c != nil && c.Mode&fs.ModeSymlink != 0 }

// Lstat implements FS.
func (o Overlay) Lstat(name string) (Info, error) {
	if content, changed := o.Files[name]; changed {
		if content == nil {
			return Info{}, fs.ErrNotExist
		}
		return Info{Mode: content.Mode, Size: int64(len(content.Data))}, nil
	}
	info, err := o.FS.Lstat(name)
	if err != nil && len(o.mergeEntries(name, nil)) > 0 {
		return Info{Mode: fs.ModeDir | 0o755}, nil
	}
	return info, err
}

// ReadLink implements FS.
func (o Overlay) ReadLink(name string) (string, error) {
	if content := o.Files[name]; content.IsSymlink() {
		return string(content.Data), nil
	}
	return o.FS.ReadLink(name)
}

// ReadFile implements FS.
func (o Overlay) ReadFile(name string) ([]byte, error) {
	if content := o.Files[name]; content == nil {
		return o.FS.ReadFile(name)
	} else if len(content.Data) <= MaxSize {
		return content.Data, nil
	}
	return nil, ErrTooLarge
}

// ReadDir implements FS.
func (o Overlay) ReadDir(name string) ([]Entry, error) {
	saved, err := o.FS.ReadDir(name)
	if entries := o.mergeEntries(name, saved); err == nil || len(entries) > 0 {
		return entries, nil
	}
	return nil, err
}

// mergeEntries applies the changes below dir to underlyingEntries, its entries in the underlying FS.
func (o Overlay) mergeEntries(dir string, underlyingEntries []Entry) []Entry {
	changes := map[string]*Entry{}
	for name, content := range o.Files {
		rest, below := CutDirPrefix(dir, name)
		first, _, nested := strings.Cut(rest, "/")
		switch {
		case !below || rest == "":
		case content == nil && !nested:
			changes[first] = nil
		case content != nil && nested:
			changes[first] = &Entry{Name: first, Type: fs.ModeDir}
		case content != nil:
			changes[first] = &Entry{Name: first, Type: content.Mode.Type()}
		}
	}
	if len(changes) == 0 {
		return underlyingEntries
	}
	entries := slices.DeleteFunc(slices.Clone(underlyingEntries), func(entry Entry) bool {
		_, changed := changes[entry.Name]
		return changed
	})
	for _, entry := range changes {
		if entry != nil {
			entries = append(entries, *entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// WithOverlay returns the tree with changes applied, as for Overlay.Files. It reuses t's directory listings and
// parse results, and its cost is not proportional to directories times changes.
func (t *Tree) WithOverlay(changes map[string]*Content) *Tree {
	changesByAncestor := map[string]map[string]*Content{}
	for name, content := range changes {
		for _, ancestor := range ListPathsBetween("/", name) {
			if changesByAncestor[ancestor] == nil {
				changesByAncestor[ancestor] = map[string]*Content{}
			}
			changesByAncestor[ancestor][name] = content
		}
	}
	return t.WithSharedCache(indexedOverlay{cachedListingFS{t.fs, t}, changesByAncestor})
}

// indexedOverlay delegates each call to an Overlay of only the changes at or below the requested name.
type indexedOverlay struct {
	FS
	changesByAncestor map[string]map[string]*Content
}

func (o indexedOverlay) selectChangesUnder(name string) Overlay {
	return Overlay{o.FS, o.changesByAncestor[name]}
}

func (o indexedOverlay) Lstat(name string) (Info, error) {
	return o.selectChangesUnder(name).Lstat(name)
}
func (o indexedOverlay) ReadLink(name string) (string, error) {
	return o.selectChangesUnder(name).ReadLink(name)
}
func (o indexedOverlay) ReadDir(name string) ([]Entry, error) {
	return o.selectChangesUnder(name).ReadDir(name)
}
func (o indexedOverlay) ReadFile(name string) ([]byte, error) {
	return o.selectChangesUnder(name).ReadFile(name)
}

// cachedListingFS reuses the directory listings of tree.
type cachedListingFS struct {
	FS
	tree *Tree
}

func (l cachedListingFS) ReadDir(name string) ([]Entry, error) { return l.tree.ReadResolvedDir(name) }
