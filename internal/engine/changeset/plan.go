package changeset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// ErrOmitted is the error for a path that a sparse checkout omits. A write there would replace the tracked content.
var ErrOmitted = errors.New("is tracked but not checked out")

// Plan collects changes below one directory, so that they can be verified and previewed before any is written.
type Plan struct {
	saved   *vfs.Tree
	root    string
	pending map[string]*vfs.Content
	// origins maps the new path of a moved file to its path on disk.
	origins   map[string]string
	omissions git.Omissions
}

// NewPlan returns a plan without changes to the files below root.
func NewPlan(savedTree *vfs.Tree, root string) *Plan {
	return &Plan{
		saved: savedTree, root: savedTree.Resolve(root), omissions: git.Omissions{Tree: savedTree},
		pending: map[string]*vfs.Content{}, origins: map[string]string{},
	}
}

// TreeWithChanges returns the files with the pending changes applied.
func (p *Plan) TreeWithChanges() *vfs.Tree { return p.saved.WithOverlay(p.pending) }

// ResolveWritablePath returns the real file that a write to name would change, or why the plan may not write there.
func (p *Plan) ResolveWritablePath(name string) (string, error) {
	target := p.saved.Resolve(name)
	relative, inside := vfs.CutDirPrefix(p.root, target)
	if !inside || strings.Contains("/"+strings.ToLower(relative)+"/", "/.git/") {
		return "", fmt.Errorf("%s resolves to a path outside the working tree", vfs.Rel(p.root, name))
	}
	if omitted := p.omissions.FindConflictingOmittedPath(target); omitted != "" {
		return "", fmt.Errorf("%s %w; add it to the sparse checkout first", vfs.Rel(p.root, omitted), ErrOmitted)
	}
	for _, ancestor := range vfs.ListPathsBetween(p.root, target) {
		switch info, err := p.saved.Lstat(ancestor); {
		case err != nil, ancestor != target && info.Mode.IsDir():
		case ancestor != target:
			return "", fmt.Errorf("%s is not a directory, so %s cannot be written", vfs.Rel(p.root, ancestor), relative)
		case !info.Mode.IsRegular():
			return "", fmt.Errorf("%s is not a regular file", relative)
		case info.Mode&0o222 == 0:
			return "", fmt.Errorf("%s is read-only", relative)
		}
	}
	if content, changed := p.pending[target]; changed && content == nil {
		return "", fmt.Errorf("%s is being renamed", relative)
	}
	if file, err := p.saved.Read(target); err == nil && source.ComputeOnce(file, detectLossyDecoding).lossy {
		return "", fmt.Errorf("%s is not valid UTF-16, so rewriting it would lose data", relative)
	}
	return target, nil
}

type decoding struct{ lossy bool }

func detectLossyDecoding(file *source.File) *decoding {
	return &decoding{file.Encoding != source.UTF8 && strings.ContainsRune(file.Text, utf8.RuneError)}
}

// editContent applies edit to the content of the file name, which is empty if the file does not exist.
func (p *Plan) editContent(name string, edit func(*vfs.Content)) error {
	target, err := p.ResolveWritablePath(name)
	if err != nil {
		return err
	}
	content, changed := p.pending[target]
	if !changed {
		if content, err = p.readSavedContent(target); err != nil {
			return fmt.Errorf("%s: %w", vfs.Rel(p.root, name), err)
		}
	}
	edited := vfs.Content{Mode: 0o666}
	if content != nil {
		edited = *content
	}
	edit(&edited)
	p.pending[target] = &edited
	return nil
}

func (p *Plan) readSavedContent(target string) (*vfs.Content, error) {
	file, err := p.saved.Read(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	info, err := p.saved.Stat(target)
	return &vfs.Content{Data: file.Encoding.Encode(file.Text), Mode: info.Mode.Perm()}, err
}

// SetContent replaces the content of the file name. It follows symlinks, but never out of the root.
func (p *Plan) SetContent(name string, data []byte) error {
	return p.editContent(name, func(content *vfs.Content) { content.Data = data })
}

// MakeExecutable grants execute permission wherever the file name has read permission.
func (p *Plan) MakeExecutable(name string) error {
	return p.changeMode(name, func(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 })
}

// MakePrivate removes the group and other permissions of the file name.
func (p *Plan) MakePrivate(name string) error {
	return p.changeMode(name, func(mode fs.FileMode) fs.FileMode { return mode &^ 0o077 })
}

// changeMode rejects a missing file, which editContent would create empty.
func (p *Plan) changeMode(name string, edit func(fs.FileMode) fs.FileMode) error {
	if target, err := p.ResolveWritablePath(name); err == nil && p.pending[target] == nil && !p.saved.Exists(target) {
		return fmt.Errorf("%s does not exist", vfs.Rel(p.root, name))
	}
	return p.editContent(name, func(content *vfs.Content) { content.Mode = edit(content.Mode) })
}

// Symlink creates a symlink at name, which must not exist. target is relative to the directory of name.
func (p *Plan) Symlink(name, target string) error {
	resolved, err := p.ResolveWritablePath(name)
	if err != nil {
		return err
	}
	if p.pending[resolved] != nil || p.saved.Exists(name) {
		return fmt.Errorf("%s already exists", vfs.Rel(p.root, name))
	}
	p.pending[resolved] = &vfs.Content{Data: []byte(target), Mode: fs.ModeSymlink | 0o777}
	return nil
}

// Move renames the regular file from. The path to must not exist.
func (p *Plan) Move(from, to string) error {
	if info, err := p.saved.Lstat(from); err == nil && !info.Mode.IsRegular() {
		return fmt.Errorf("%s is a symlink or a directory; rename it manually", vfs.Rel(p.root, from))
	}
	target, err := p.ResolveWritablePath(to)
	if err != nil {
		return err
	}
	if p.pending[target] != nil || p.existsWithExactCase(target) {
		return fmt.Errorf("%s already exists", vfs.Rel(p.root, to))
	}
	if err := p.editContent(from, func(*vfs.Content) {}); err != nil {
		return err
	}
	from = p.saved.Resolve(from)
	p.pending[target], p.pending[from] = p.pending[from], nil
	p.origins[target] = cmp.Or(p.origins[from], from)
	return nil
}

// existsWithExactCase reads the directory, so that claude.md does not match CLAUDE.md on a case-insensitive file
// system.
func (p *Plan) existsWithExactCase(name string) bool {
	entries, _ := p.saved.ReadDir(path.Dir(name))
	return slices.ContainsFunc(entries, func(entry vfs.Entry) bool { return entry.Name == path.Base(name) })
}

// Change is the planned change to one file.
type Change struct {
	// From is the path on disk, which differs from Path after a move.
	Path, From string
	// Before is nil for a new file.
	Before, After *vfs.Content
}

// Changes returns the effective changes, sorted by path.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(p.pending)) {
		change := Change{Path: name, From: cmp.Or(p.origins[name], name), After: p.pending[name]}
		if change.After == nil { // the old path of a moved file
			continue
		}
		change.Before, _ = p.readSavedContent(change.From) // editContent has already checked the error
		if change.hasNewContent() || change.From != name || change.Before.Mode != change.After.Mode {
			changes = append(changes, change)
		}
	}
	return changes
}

func (c Change) hasNewContent() bool {
	return c.Before == nil || !bytes.Equal(c.Before.Data, c.After.Data)
}
