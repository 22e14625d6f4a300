package fix

import (
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// prepareInMemory fixes an in-memory file with content data. findFixes receives /first or, after a move, /second.
func prepareInMemory(t *testing.T, data []byte, findFixes func(file *source.File) []*check.Fix) *Result {
	root := vfs.NewTree(vfs.Disk{}).Resolve(vfs.FromOS(t.TempDir()))
	files := map[string]*vfs.Content{root + "/first": {Data: data, Mode: 0o644}}
	tree := vfs.NewTree(vfs.Overlay{FS: vfs.Disk{}, Files: files})
	fixer := NewFixer(lint.Options{Root: root, Tree: tree}, true)
	fixer.Lint = func(options lint.Options) (*lint.Result, error) {
		var findings []check.Finding
		file, err := options.Tree.Read(root + "/first")
		if err != nil {
			file, err = options.Tree.Read(root + "/second")
		}
		for _, fix := range findFixes(file) {
			findings = append(findings, check.Finding{At: file.FileLevelSpan(), Fix: fix})
		}
		return &lint.Result{Findings: findings}, err
	}
	result, err := fixer.ComputeFixesInMemory(false)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// newReplaceFix returns a fix for pairs of old and new text, or nil if file lacks one of the old texts.
func newReplaceFix(file *source.File, pairs ...string) *check.Fix {
	fix := &check.Fix{}
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(file.Text, pairs[i]) {
			return nil
		}
		fix.Edits = append(fix.Edits, check.Edit{At: file.FullSpan().NarrowTo(pairs[i]), Text: pairs[i+1]})
	}
	return fix
}

func TestPrepare(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		fixed         int
		find          func(*source.File) []*check.Fix
	}{
		"several edits, in any order": {"a b c", "1 2 3", 2, func(f *source.File) []*check.Fix {
			return []*check.Fix{newReplaceFix(f, "c", "3", "a", "1"), newReplaceFix(f, "b", "2")}
		}},
		"overlapping fix is deferred": {"abc", "1c", 1, func(f *source.File) []*check.Fix {
			return []*check.Fix{newReplaceFix(f, "ab", "1"), newReplaceFix(f, "bc", "2")}
		}},
		"chained fixes": {"a", "c", 2, func(f *source.File) []*check.Fix {
			return []*check.Fix{newReplaceFix(f, "b", "c"), newReplaceFix(f, "a", "b")}
		}},
		"UTF-16 stays UTF-16": {"\xfe\xff\x00a", "\xfe\xff\x00\xe9", 1, func(f *source.File) []*check.Fix {
			return []*check.Fix{newReplaceFix(f, "a", "é")}
		}},
		"move and edit": {"a", "b", 2, func(f *source.File) []*check.Fix {
			if dir, first := strings.CutSuffix(f.Path, "/first"); first {
				return []*check.Fix{{Move: &check.Move{From: f.Path, To: dir + "/second"}}, newReplaceFix(f, "a", "b")}
			}
			return []*check.Fix{newReplaceFix(f, "a", "b")}
		}},
		"no convergence": {"a", "a" + strings.Repeat("!", maxRounds), maxRounds, func(f *source.File) []*check.Fix {
			return []*check.Fix{newReplaceFix(f, "a", "a!")}
		}},
	} {
		result := prepareInMemory(t, []byte(c.before), c.find)
		changes := result.Plan.Changes()
		if len(changes) != 1 || string(changes[0].After.Data) != c.after || len(result.Fixed) != c.fixed {
			t.Errorf("%s: %d fixed, want %d:\n%s", name, len(result.Fixed), c.fixed, result.Plan.Diff())
		}
	}
}

func TestFixIsAtomic(t *testing.T) {
	result := prepareInMemory(t, []byte("a"), func(f *source.File) []*check.Fix {
		outside := check.Edit{At: source.NewPathSpan("/elsewhere"), Text: "c"}
		return []*check.Fix{{Edits: []check.Edit{{At: f.FullSpan(), Text: "b"}, outside}}}
	})
	if len(result.Rejected) != 1 || len(result.Plan.Changes()) != 0 {
		t.Errorf("rejected %v, and planned:\n%s", result.Rejected, result.Plan.Diff())
	}
}

func TestNoOpFixIsNotCounted(t *testing.T) {
	findFixes := func(f *source.File) []*check.Fix { return []*check.Fix{newReplaceFix(f, "a", "a")} }
	if result := prepareInMemory(t, []byte("a"), findFixes); len(result.Fixed) > 0 {
		t.Errorf("%d findings count as fixed", len(result.Fixed))
	}
}
