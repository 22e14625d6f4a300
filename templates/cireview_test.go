package templates

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"ccfg/core/claude"
	"ccfg/internal/testing/golden"
)

const workflowPath = ".github/workflows/review.yml"

var installLines = map[string]string{
	"https://git.invalid/tools/ccfg.git#v1.2.0":  `fetch -q --depth 1 'https://git.invalid/tools/ccfg.git' 'v1.2.0'`,
	"git@git.invalid:tools/ccfg.git@4b825dc":     `fetch -q --depth 1 'git@git.invalid:tools/ccfg.git' '4b825dc'`,
	"file:///srv/ccfg#v1":                        `fetch -q --depth 1 'file:///srv/ccfg' 'v1'`,
	"git.invalid/tools/ccfg/cmd/ccfg@v1.2.0":     `go install 'git.invalid/tools/ccfg/cmd/ccfg@v1.2.0'`,
	"https://git.invalid/v1.2.0/ccfg_1.2.tar.gz": `curl -fsSL 'https://git.invalid/v1.2.0/ccfg_1.2.tar.gz' | tar`,
	"./tools/ccfg": `go build -C './tools/ccfg'`,
}

func renderCIReviewPreset(t *testing.T, install string) map[string]string {
	preset, err := Set{}.LoadPreset(CIReviewPreset)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range preset {
		files[".claude/"+file.Path] = file.Text
	}
	if files[workflowPath], err = (Set{}).RenderCIReviewWorkflow(install); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestCIReviewInstallsFromEachForm(t *testing.T) {
	for install, line := range installLines {
		workflow := renderCIReviewPreset(t, install)[workflowPath]
		if !strings.Contains(workflow, line) || !strings.Contains(workflow, "claude-code@"+claude.Release+"\n") {
			t.Errorf("%s: want %s and Claude Code %s in\n%s", install, line, claude.Release, workflow)
		}
	}
}

func TestCIReviewRejectsInvalidInstallSources(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, install := range []string{
		"", "https://git.invalid/ccfg.git", "http://git.invalid/ccfg.tar.gz", "https://user:word@git.invalid/a#v1",
		"https://git.invalid/ccfg.git#main", "git.invalid/ccfg/cmd/ccfg@latest", "./it's", "./${{ github.head_ref }}",
		"https://git.invalid/ccfg.git#v1\nid",
	} {
		_, err := Set{}.RenderCIReviewWorkflow(install)
		if err == nil {
			t.Fatalf("%q is accepted", install)
		}
		messages.Add(strconv.Quote(install), err.Error())
	}
}

func TestCIReviewPassesActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	for install := range installLines {
		command := exec.Command("actionlint", "-")
		command.Stdin = strings.NewReader(renderCIReviewPreset(t, install)[workflowPath])
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", install, err, output)
		}
	}
}

func TestCIReviewExampleIsThePreset(t *testing.T) {
	for name, want := range renderCIReviewPreset(t, "./tools/ccfg") {
		if got, err := os.ReadFile("../examples/ci-review/" + name); err != nil || string(got) != want {
			t.Errorf("examples/ci-review/%s is not what the preset writes (%v)", name, err)
		}
	}
}

func TestRecordedSchemaIsThePreset(t *testing.T) {
	recorded, err := os.ReadFile("../testdata/cases/review/preset-schema-is-accepted.txtar")
	if err != nil ||
		!strings.Contains(string(recorded), renderCIReviewPreset(t, "./tools/ccfg")[".claude/review-schema.json"]) {
		t.Errorf("the case does not contain the preset's schema (%v)", err)
	}
}
