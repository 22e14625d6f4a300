package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

var errMissingCommit = errors.New("is a submodule whose commit is not in git's object store")

// readFailure is a file or submodule whose content was requested and could not be read.
type readFailure struct {
	entry
	cause error
}

// readFailures collects the failures of a snapshot, because resolvers continue past a file that they cannot read.
type readFailures struct {
	mutex  sync.Mutex
	byPath map[string]readFailure
}

func (f *readFailures) record(e entry, cause error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.byPath == nil {
		f.byPath = map[string]readFailure{}
	}
	f.byPath[e.path] = readFailure{e, cause}
}

// listSkippablePathsOrFail returns the paths of the failures that isSkippable accepts, or an error if there is any
// other.
func (f *readFailures) listSkippablePathsOrFail(snapshotName string,
	isSkippable func(readFailure) bool) (skippedPaths []string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var fatal []readFailure
	for _, name := range slices.Sorted(maps.Keys(f.byPath)) {
		if failure := f.byPath[name]; isSkippable(failure) {
			skippedPaths = append(skippedPaths, name)
		} else {
			fatal = append(fatal, failure)
		}
	}
	if len(fatal) == 0 {
		return skippedPaths, nil
	}
	return nil, joinReadFailures(snapshotName, fatal)
}

// maxFailuresShown bounds the length of the error message.
const maxFailuresShown = 10

func joinReadFailures(snapshotName string, failures []readFailure) error {
	var lines []error
	for _, failure := range failures[:min(len(failures), maxFailuresShown)] {
		name, id := check.Quote(failure.path), hex.EncodeToString([]byte(failure.id))
		switch {
		case errors.Is(failure.cause, errMissingCommit):
			lines = append(lines, fmt.Errorf("cannot read submodule %s in %s: commit %s is missing; run "+
				"`git submodule update --init --recursive`, or fetch that commit in the submodule",
				name, snapshotName, id))
		case errors.Is(failure.cause, errMissingObject):
			lines = append(lines, fmt.Errorf("cannot read %s in %s: its blob is missing, and ccfg does not fetch; "+
				"in a partial clone, `git cat-file -e %s` fetches it", name, snapshotName, id))
		default:
			lines = append(lines, fmt.Errorf("%s in %s %w", name, snapshotName, failure.cause))
		}
	}
	if omitted := len(failures) - len(lines); omitted > 0 {
		lines = append(lines, fmt.Errorf("%s more cannot be read", check.FormatNumber(omitted)))
	}
	return errors.Join(lines...)
}

// CheckFileReadFailures is called after s has been compared with comparedWith. It returns an error if the comparison
// needed content that s could not read. skippedPaths lists the exceptions: sparse or oversized files with the same blob
// on both sides.
func (s *Snapshot) CheckFileReadFailures(comparedWith *Snapshot) (skippedPaths []string, err error) {
	return s.view.failures.listSkippablePathsOrFail(s.name, func(f readFailure) bool {
		if comparedWith.name == workingTreeName && comparedWith.view.objects.tree.Exists(s.Abs(f.path)) {
			return false // the file on disk may differ from the index
		}
		counterpart := comparedWith.checkout.trackedEntries().find(f.path)
		return (f.skipWorktree || errors.Is(f.cause, vfs.ErrTooLarge)) && counterpart != nil && counterpart.id == f.id
	})
}

// CheckFileReadFailures is the Snapshot method for a commit that has been linted. The exceptions are unchanged sparse
// files, and submodules outside .claude, which checks also probe for paths that are only mentioned.
func (c *Commit) CheckFileReadFailures() (skippedPaths []string, err error) {
	return c.view.failures.listSkippablePathsOrFail(c.name, func(f readFailure) bool {
		if f.mode == modeSubmodule {
			_, inClaude := cutAfterClaudeDir(f.path + "/")
			return !inClaude
		}
		return f.skipWorktree && !c.view.isChanged(f.path)
	})
}
