package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// sandbox is a scratch repository and an empty home directory.
type sandbox struct{ dir, repo, home string }

func newSandbox(scratchDir, name string) (*sandbox, error) {
	dir, err := os.MkdirTemp(scratchDir, name+"-")
	if err != nil {
		return nil, err
	}
	box := &sandbox{dir, filepath.Join(dir, "repo"), filepath.Join(dir, "home")}
	return box, cmp.Or(os.Mkdir(box.repo, 0o755), os.Mkdir(box.home, 0o755))
}

// newCommand returns a command that inherits only PATH from the user's environment.
func (box *sandbox) newCommand(env []string, args ...string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Dir = box.repo
	command.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + box.home, "USERPROFILE=" + box.home, "NO_UPDATE_NOTIFIER=1",
	}, env...)
	return command
}

func (box *sandbox) runGit(env []string, input string, args ...string) (string, error) {
	const config = "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 -c maintenance.auto=false"
	command := box.newCommand(env, append(strings.Fields("git "+config), args...)...)
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// cloneCheckout clones the commits of checkout, which it does not modify.
func (box *sandbox) cloneCheckout(checkout string) error {
	checkout, err := filepath.Abs(checkout)
	if err == nil {
		_, err = box.runGit(nil, "", "clone", "--quiet", "--shared", checkout, ".")
	}
	return err
}

// commitFiles creates a repository with one commit of files.
func (box *sandbox) commitFiles(files map[string]string) error {
	for name, text := range files {
		if err := writeFile(filepath.Join(box.repo, name), text); err != nil {
			return err
		}
	}
	for _, args := range []string{"init --quiet", "add .", "commit --quiet --message Generate", "repack -adq"} {
		if _, err := box.runGit(nil, "", strings.Fields(args)...); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(name, text string) error {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), mode))
}

// readFileWithExtraLine returns a file of the repository, which need not exist, with one more line.
func (box *sandbox) readFileWithExtraLine(name string) string {
	text, _ := os.ReadFile(filepath.Join(box.repo, name))
	return string(text) + "\nOne more line.\n"
}

// stageEditAndGetIndexEnv stages a change to filePath in a separate index, and returns the environment that
// selects it.
func (box *sandbox) stageEditAndGetIndexEnv(indexName, filePath string) ([]string, error) {
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(box.dir, indexName+".index")}
	blob, err := box.runGit(nil, box.readFileWithExtraLine(filePath), "hash-object", "-w", "--stdin")
	if err != nil {
		return nil, err
	}
	index, err := os.ReadFile(filepath.Join(box.repo, ".git", "index"))
	if err != nil {
		return nil, err
	}
	if err := writeFile(filepath.Join(box.dir, indexName+".index"), string(index)); err != nil {
		return nil, err
	}
	_, err = box.runGit(env, "", "update-index", "--add", "--cacheinfo", "100644", blob, filePath)
	return env, err
}
