package check

import "slices"

// Example is a small repository.
type Example []File

// File is one file of an Example.
type File struct {
	Path, Text string
	// Link, if set, makes the file a symlink to this target.
	Link       string
	Executable bool
	// Untracked omits the file from the git index.
	Untracked bool
}

// NewExample returns an Example from pairs of a path and a text.
func NewExample(pathTextPairs ...string) Example { return Example{}.WithFiles(pathTextPairs...) }

// WithFiles returns a copy of e with more files, given as pairs of a path and a text.
func (e Example) WithFiles(pathTextPairs ...string) Example {
	e = slices.Clip(e)
	for pair := range slices.Chunk(pathTextPairs, 2) {
		e = append(e, File{Path: pair[0], Text: pair[1]})
	}
	return e
}

// WithSymlink returns a copy of e with a symlink from name to target.
func (e Example) WithSymlink(name, target string) Example {
	return append(slices.Clip(e), File{Path: name, Link: target})
}
