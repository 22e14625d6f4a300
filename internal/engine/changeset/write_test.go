//go:build unix

package changeset

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeTempDir writes texts to a new temporary directory. A text that starts with "-> " is a symlink.
func writeTempDir(t *testing.T, texts map[string]string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	assertNoError(t, err)
	for name, text := range texts {
		name = filepath.Join(root, name)
		assertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			assertNoError(t, os.Symlink(target, name))
		} else {
			assertNoError(t, os.WriteFile(name, []byte(text), 0o644))
		}
	}
	return root
}

func assertDirContents(t *testing.T, root string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	assertNoError(t, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if target, notLink := os.Readlink(name); notLink == nil {
			got[vfs.Rel(root, name)] = "-> " + target
		} else if data, notFile := os.ReadFile(name); notFile == nil {
			got[vfs.Rel(root, name)] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the directory contains %.40q, want %.40q", got, want)
	}
}

func newDiskPlan(root string) *Plan { return NewPlan(vfs.NewTree(vfs.Disk{}), root) }

// assertError fails the test if err is nil, and otherwise records its message under label.
func assertError(t *testing.T, messages *golden.Messages, label string, err error) {
	t.Helper()
	if err == nil {
		t.Fatalf("%s: got no error", label)
	}
	messages.Add(label, err.Error())
}

func TestPlanPreservesSymlinksAndModes(t *testing.T) {
	root := writeTempDir(t, map[string]string{
		"real": "old", "link": "-> real", "claude.md": "text", ".ccfg-draft-x.tmp": "left by a killed process",
	})
	assertNoError(t, os.Chmod(root+"/real", 0o640))
	assertNoError(t, os.Link(root+"/real", root+"/hardlink"))
	plan := newDiskPlan(root)
	assertNoError(t, plan.SetContent(root+"/link", []byte("new")))
	assertNoError(t, plan.MakeExecutable(root+"/real"))
	assertNoError(t, plan.Move(root+"/claude.md", root+"/CLAUDE.md"))
	assertNoError(t, plan.SetContent(root+"/CLAUDE.md", []byte("edited")))
	assertNoError(t, plan.SetContent(root+"/sub/private", []byte("mine")))
	assertNoError(t, plan.MakePrivate(root+"/sub/private"))
	assertNoError(t, plan.Apply())
	assertDirContents(t, root, map[string]string{
		"real": "new", "link": "-> real", "hardlink": "old", "CLAUDE.md": "edited", "sub/private": "mine",
	})
	for name, want := range map[string]fs.FileMode{"real": 0o750, "hardlink": 0o640, "sub/private": 0o600} {
		if info, _ := os.Stat(root + "/" + name); info.Mode() != want {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestPlanRejectsUnwritablePaths(t *testing.T) {
	messages := golden.NewMessages(t)
	root := writeTempDir(t, map[string]string{
		"out": "-> " + writeTempDir(t, nil), "config": "-> .git/config", ".git/config": "", "dangling": "-> nowhere",
		"locked": "", "a": "", "b": "", "moved": "", "truncated": "\xff\xfea\x00\x00\xd8",
	})
	assertNoError(t, os.Chmod(root+"/locked", 0o444))
	plan := newDiskPlan(root)
	assertNoError(t, plan.Move(root+"/moved", root+"/destination"))
	for _, name := range []string{"out/x", "config", "sub/.GIT/x", "dangling", "a/x", "locked", "moved", "truncated"} {
		assertError(t, messages, "SetContent "+name, plan.SetContent(root+"/"+name, nil))
	}
	assertError(t, messages, "Move onto a file", plan.Move(root+"/a", root+"/b"))
	assertError(t, messages, "Move onto a pending file", plan.Move(root+"/a", root+"/destination"))
	assertError(t, messages, "Move a symlink", plan.Move(root+"/config", root+"/c"))
}

func TestModeChangeRejectsMissingFile(t *testing.T) {
	root := writeTempDir(t, nil)
	plan := newDiskPlan(root)
	messages := golden.NewMessages(t)
	assertError(t, messages, "MakeExecutable", plan.MakeExecutable(root+"/hook.sh"))
	assertError(t, messages, "MakePrivate", plan.MakePrivate(root+"/state.json"))
	assertNoError(t, plan.Apply())
	assertDirContents(t, root, nil)
}

func TestPlanRejectsOmittedPaths(t *testing.T) {
	root := writeTempDir(t, map[string]string{
		"repo/file": "", "repo/directory/file": "", "repo/symlink": "-> directory", "repo/present": "",
	})
	const omit = "update-index --skip-worktree file directory/file symlink present"
	for _, args := range []string{"init", "add -A", omit} {
		assertNoError(t, exec.Command("git", append([]string{"-C", root + "/repo"}, strings.Fields(args)...)...).Run())
	}
	for _, name := range []string{"file", "directory", "symlink"} {
		assertNoError(t, os.RemoveAll(root+"/repo/"+name))
	}
	plan := newDiskPlan(root) // the checkout is nested, like a submodule
	for name, want := range map[string]error{
		"file": ErrOmitted, "directory": ErrOmitted, "directory/file": ErrOmitted, "symlink/new": ErrOmitted,
		"present": nil, "directory/new": nil,
	} {
		if err := plan.SetContent(root+"/repo/"+name, nil); !errors.Is(err, want) {
			t.Errorf("SetContent(%s) = %v, want %v", name, err, want)
		}
	}
	if err := plan.Move(root+"/repo/present", root+"/repo/file"); !errors.Is(err, ErrOmitted) {
		t.Errorf("Move = %v, want %v", err, ErrOmitted)
	}
}

func TestApplyPreservesConcurrentWrites(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, name := range []string{"edited", "created", "renamed"} {
		root := writeTempDir(t, map[string]string{"edited": "old", "moving": "old"})
		plan := newDiskPlan(root)
		assertNoError(t, plan.SetContent(root+"/edited", []byte("ours")))
		if name != "edited" {
			assertNoError(t, plan.SetContent(root+"/created", []byte("ours")))
		}
		assertNoError(t, plan.Move(root+"/moving", root+"/renamed"))
		assertNoError(t, os.WriteFile(root+"/"+name, []byte("theirs"), 0o644))
		assertError(t, messages, name, plan.Apply())
		if data, _ := os.ReadFile(root + "/" + name); string(data) != "theirs" {
			t.Errorf("%s now contains %q", name, data)
		}
	}
}

func TestKillLeavesNoTempFile(t *testing.T) {
	if root := os.Getenv("CCFG_TEST_KILL_DIR"); root != "" {
		tempFile, _, err := openTempFile(root+"/"+tempPrefix+"x"+tempSuffix, 0o644)
		assertNoError(t, err)
		_, err = tempFile.WriteString("half of the new")
		assertNoError(t, err)
		assertNoError(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		select {}
	}
	root := writeTempDir(t, map[string]string{"file": "old"})
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "CCFG_TEST_KILL_DIR="+root)
	if err := child.Run(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("got %v, want SIGKILL", err)
	}
	if runtime.GOOS != "linux" { // on other systems the next run removes the temporary file
		newDiskPlan(root).removeTempFiles(root)
	}
	assertDirContents(t, root, map[string]string{"file": "old"})
}

func TestDiffRedactsSecrets(t *testing.T) {
	value := "q7Lm2Xv9" + "Rk4Tz8Wb3Nd6"
	root := writeTempDir(t, map[string]string{"a.json": `{"API_KEY": "` + value + `"}`, ".env": "COLOUR=mauve\n"})
	plan := newDiskPlan(root)
	assertNoError(t, plan.SetContent(root+"/a.json", []byte(`{"other": "`+value+`"}`)))
	assertNoError(t, plan.SetContent(root+"/.env", []byte("COLOUR=mauve\nX=1\n")))
	diff := plan.Diff()
	if strings.Contains(diff, value) || strings.Contains(diff, "mauve") ||
		!strings.Contains(diff, `+{"other": "[hidden]"}`) {
		t.Error(diff)
	}
}
