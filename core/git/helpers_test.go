package git

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ccfg/core/vfs"
)

type fatalReporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// sandbox is a temporary repository directory and a Client with its own home directory.
type sandbox struct {
	t    fatalReporter
	root string
	Client
}

func newSandbox(t fatalReporter, dir string) *sandbox {
	top := newDiskTree().Resolve(vfs.FromOS(dir))
	s := &sandbox{t, top + "/repo", Client{Home: top + "/home", Env: map[string]string{
		"PATH": os.Getenv("PATH"), "HOME": vfs.ToOS(top + "/home"), "GIT_CONFIG_NOSYSTEM": "1",
	}}}
	s.writeFile("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	s.assertNoError(os.Mkdir(s.osPath(""), 0o755))
	return s
}

func newRepo(t *testing.T, initArgs ...string) *sandbox {
	s := newSandbox(t, t.TempDir())
	s.runGit(append([]string{"init"}, initArgs...)...)
	return s
}

func newDiskTree() *vfs.Tree { return vfs.NewTree(vfs.Disk{}) }

func (s *sandbox) abs(name string) string    { return path.Join(s.root, name) }
func (s *sandbox) osPath(name string) string { return vfs.ToOS(s.abs(name)) }

func (s *sandbox) assertNoError(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *sandbox) writeFile(name, text string) {
	s.t.Helper()
	s.assertNoError(os.MkdirAll(filepath.Dir(s.osPath(name)), 0o755))
	s.assertNoError(os.WriteFile(s.osPath(name), []byte(text), 0o644))
}

// createFiles writes files whose content is their name.
func (s *sandbox) createFiles(names ...string) {
	for _, name := range names {
		s.writeFile(name, name+"\n")
	}
}

func (s *sandbox) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = s.osPath("")
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *sandbox) runGit(args ...string) string {
	s.t.Helper()
	out, err := s.tryGit(args...)
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

func (s *sandbox) commitAll() {
	s.t.Helper()
	s.runGit("add", "-A")
	s.runGit("commit", "-m", "step")
}

func (s *sandbox) listFiles() *vfs.Repo {
	s.t.Helper()
	repo, err := s.ListFiles(newDiskTree(), s.root)
	s.assertNoError(err)
	return repo
}

func (s *sandbox) assertPaths(repo *vfs.Repo, want string) {
	s.t.Helper()
	assertEqual(s.t, "paths", strings.Join(repo.Paths, " "), strings.Join(strings.Fields(want), " "))
}

func assertEqual[T any](t fatalReporter, label string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", label, got, want)
	}
}
