package fix

import (
	"errors"
	"slices"
	"sort"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
)

// fixRound collects fixes that were computed from the same state of the files. Its maps are keyed by real path.
type fixRound struct {
	tree *vfs.Tree
	plan *changeset.Plan
	// edits are sorted by offset, and are neither overlapping nor adjacent.
	edits map[string][]check.Edit
	// claimed is the set of moved or re-encoded files, which no other fix in the round may change.
	claimed map[string]bool
}

func newRound(tree *vfs.Tree, plan *changeset.Plan) *fixRound {
	return &fixRound{tree, plan, map[string][]check.Edit{}, map[string]bool{}}
}

func (r *fixRound) hasConflict(fix *check.Fix) bool {
	for _, name := range fix.MovedOrReencodedFiles() {
		if name = r.tree.Resolve(name); r.claimed[name] || len(r.edits[name]) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(fix.Edits, func(edit check.Edit) bool {
		name := r.tree.Resolve(edit.At.Path())
		edits := r.edits[name]
		i := findFirstEditEndingAtOrAfter(edits, edit.At.Start)
		return r.claimed[name] || i < len(edits) && edits[i].At.Start <= edit.At.End
	})
}

func findFirstEditEndingAtOrAfter(edits []check.Edit, offset int) int {
	return sort.Search(len(edits), func(i int) bool { return edits[i].At.End >= offset })
}

// checkWritable returns why plan may not change a file of fix, or nil.
func checkWritable(plan *changeset.Plan, fix *check.Fix) error {
	for _, name := range fix.AffectedFiles() {
		if _, err := plan.ResolveWritablePath(name); err != nil {
			return err
		}
	}
	return nil
}

// addFix adds a fix that has passed checkWritable.
func (r *fixRound) addFix(fix *check.Fix) error {
	if err := r.addFileOperation(fix); err != nil {
		return err
	}
	for _, name := range fix.MovedOrReencodedFiles() {
		r.claimed[r.tree.Resolve(name)] = true
	}
	for _, edit := range fix.Edits {
		name := r.tree.Resolve(edit.At.Path())
		r.edits[name] = slices.Insert(r.edits[name], findFirstEditEndingAtOrAfter(r.edits[name], edit.At.Start+1), edit)
	}
	return nil
}

func (r *fixRound) addFileOperation(fix *check.Fix) error {
	switch {
	case fix.MakeExecutable != "":
		return r.plan.MakeExecutable(fix.MakeExecutable)
	case fix.SaveAsUTF8 != "":
		file, err := r.tree.Read(fix.SaveAsUTF8)
		if err != nil {
			return err
		}
		return r.plan.SetContent(fix.SaveAsUTF8, []byte(file.Text))
	case fix.Symlink != nil:
		return r.plan.Symlink(fix.Symlink.Path, fix.Symlink.Target)
	case fix.Move != nil:
		return r.plan.Move(fix.Move.From, fix.Move.To)
	}
	return nil
}

func (r *fixRound) flushEdits() error {
	var errs []error
	for name, edits := range r.edits {
		file := edits[0].At.File
		if saved, err := r.tree.Read(name); err == nil {
			file = saved // an edit at source.NewPathSpan(name) must not truncate an existing file
		}
		errs = append(errs, r.plan.SetContent(name, file.Encoding.Encode(check.ApplyEdits(file, edits))))
	}
	return errors.Join(errs...)
}
