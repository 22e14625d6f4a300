package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ccfg/core/vfs"
)

// ListFiles is Client.ListFiles without the user's configuration.
func ListFiles(tree *vfs.Tree, root string) (*vfs.Repo, error) { return Client{}.ListFiles(tree, root) }

// ListFiles lists the files below root, in or outside git. An unreadable directory other than root counts as empty.
// The user's global ignore file is not applied, so that every machine gets the same list.
func (cl Client) ListFiles(tree *vfs.Tree, root string) (*vfs.Repo, error) {
	if root == "" {
		return &vfs.Repo{Tree: tree, Git: cl.Open(tree, root)}, nil
	}
	root = tree.Resolve(root)
	if _, err := tree.ReadDir(root); err != nil {
		return nil, fmt.Errorf("%s: %w", vfs.ToOS(root), err)
	}
	c := cl.newCheckout(tree, root)
	w := &dirWalker{checkout: c, inGit: c.IsRepository(), prefix: strings.TrimSuffix(root, "/") + "/", workerCount: 1}
	rootNode := &dirNode{}
	if w.inGit {
		rootNode.ignores = c.loadInfoExclude()
	}
	w.runWorker(rootNode)
	w.done.Wait()
	slices.Sort(w.unreadable)
	slices.Sort(w.nested)
	paths := rootNode.appendPaths(make([]string, 0, w.pathCount))
	return &vfs.Repo{Tree: tree, Root: root, Git: c, Paths: paths, Unreadable: w.unreadable, Nested: w.nested}, nil
}

// dirNode is a directory to read, and afterwards its listing.
type dirNode struct {
	// path is relative to the root, and ends in a slash unless it is "".
	path    string
	ignores *ignoreRules
	// ignored means that only tracked files are listed.
	ignored bool
	// excluded means that the directory is not read: only the configuration files in the index are listed.
	excluded bool
	// names has the sorted paths of files and subdirectories. children has one node for each subdirectory.
	names    []string
	children []*dirNode
}

func (node *dirNode) appendPaths(paths []string) []string {
	children := node.children
	for _, name := range node.names {
		if strings.HasSuffix(name, "/") {
			paths, children = children[0].appendPaths(paths), children[1:]
		} else {
			paths = append(paths, name)
		}
	}
	return paths
}

// dirWalker reads directories concurrently, with up to GOMAXPROCS workers.
type dirWalker struct {
	*checkout
	inGit  bool
	prefix string

	mutex       sync.Mutex
	pending     []*dirNode
	workerCount int
	pathCount   int
	unreadable  []string
	nested      []string
	done        sync.WaitGroup
}

func (w *dirWalker) runWorker(node *dirNode) {
	for ; node != nil; node = w.enqueueSubdirsAndPopNextDir(node) {
		w.readDir(node)
	}
}

// enqueueSubdirsAndPopNextDir queues the children of finished. It returns the worker's next node, or nil if there is
// none.
func (w *dirWalker) enqueueSubdirsAndPopNextDir(finished *dirNode) *dirNode {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.pathCount += len(finished.names)
	w.pending = append(w.pending, finished.children...)
	for len(w.pending) > 1 && w.workerCount < runtime.GOMAXPROCS(0) {
		w.workerCount++
		node := w.popPending()
		w.done.Go(func() { w.runWorker(node) })
	}
	if len(w.pending) == 0 {
		w.workerCount--
		return nil
	}
	return w.popPending()
}

func (w *dirWalker) popPending() *dirNode {
	last := w.pending[len(w.pending)-1]
	w.pending = w.pending[:len(w.pending)-1]
	return last
}

func (w *dirWalker) readDir(node *dirNode) {
	dir := strings.TrimSuffix(node.path, "/")
	if node.excluded {
		if w.inGit {
			isMissing := func(name string) bool { return !w.tree.Exists(w.prefix + name) }
			node.names = slices.DeleteFunc(w.trackedEntries().listClaudeConfigPaths(dir), isMissing)
		}
		return
	}
	dirEntries, err := w.tree.ReadResolvedDir(cmp.Or(strings.TrimSuffix(w.prefix+node.path, "/"), "/"))
	if errors.Is(err, vfs.ErrPermission) {
		w.mutex.Lock()
		w.unreadable = append(w.unreadable, dir)
		w.mutex.Unlock()
	}
	// As for git, a directory with tracked files is part of this repository even if it contains another.
	if node.path != "" && hasEntry(dirEntries, ".git") && path.Base(node.path) != ".claude" &&
		(!w.inGit || len(w.trackedEntries().listEntriesUnderDir(dir)) == 0) {
		w.mutex.Lock()
		w.nested = append(w.nested, dir)
		w.mutex.Unlock()
		return
	}
	if w.inGit && !node.ignored && hasEntry(dirEntries, ".gitignore") {
		node.ignores = w.loadGitignore(node.ignores, node.path)
	}
	paths := joinEntryPaths(node.path, dirEntries)
	node.names = paths[:0]
	for _, name := range paths {
		if !strings.HasSuffix(name, "/") {
			if !node.ignored || w.trackedEntries().find(name) != nil {
				node.names = append(node.names, name)
			}
		} else if child := w.newChildNode(node, name); child != nil {
			node.names, node.children = append(node.names, name), append(node.children, child)
		}
	}
}

// newChildNode returns the node for the subdirectory name of parent, or nil if none of its files can be listed.
func (w *dirWalker) newChildNode(parent *dirNode, name string) *dirNode {
	dir := strings.TrimSuffix(name, "/")
	if isDependencyOrWorktreesDir(dir) {
		return &dirNode{path: name, excluded: true}
	}
	_, inClaude := cutAfterClaudeDir(name)
	matched, _ := parent.ignores.matchPath(dir, true)
	ignored := !inClaude && (parent.ignored || matched)
	if ignored && len(w.trackedEntries().listEntriesUnderDir(dir)) == 0 {
		return nil
	}
	return &dirNode{path: name, ignores: parent.ignores, ignored: ignored}
}

func hasEntry(dirEntries []vfs.Entry, name string) bool {
	_, ok := vfs.FindEntry(dirEntries, name)
	return ok
}

// joinEntryPaths returns the sorted paths of dirEntries, in one allocation. Those of directories end in a slash.
func joinEntryPaths(dir string, dirEntries []vfs.Entry) []string {
	size := 0
	for _, e := range dirEntries {
		size += len(dir) + len(e.Name) + 1
	}
	var text strings.Builder
	text.Grow(size)
	paths := make([]string, 0, len(dirEntries))
	for _, e := range dirEntries {
		if e.Name == ".git" {
			continue
		}
		start := text.Len()
		text.WriteString(dir)
		text.WriteString(e.Name)
		if e.Type&fs.ModeDir != 0 {
			text.WriteByte('/')
		}
		paths = append(paths, text.String()[start:])
	}
	slices.Sort(paths)
	return paths
}
