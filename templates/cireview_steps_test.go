package templates

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/internal/testing/testrepo"
)

const pngHeader = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func parseWorkflow(t *testing.T) *document.Value {
	workflow, err := document.ParseYAML(source.NewFile("",
		[]byte(renderCIReviewPreset(t, "./tools/ccfg")[workflowPath])).FullSpan())
	if err != nil {
		t.Fatal(err)
	}
	return workflow
}

func findStep(t *testing.T, name string) *document.Value {
	steps := parseWorkflow(t).Get("jobs", "review", "steps").List()
	index := slices.IndexFunc(steps, func(step *document.Value) bool { return step.Get("name").Str() == name })
	if index < 0 {
		t.Fatalf("no step is named %q", name)
	}
	return steps[index]
}

// runner executes the workflow's shell steps in a temporary repository.
type runner struct {
	t                  *testing.T
	workspace, tempDir string
}

func newRunner(t *testing.T) runner {
	for _, program := range []string{"bash", "iconv", "cksum"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
	r := runner{t, t.TempDir(), filepath.Join(t.TempDir(), "runner temp")}
	testrepo.AssertNoError(t, os.Mkdir(r.tempDir, 0o755))
	r.runScript("git init -q && git remote add origin .")
	return r
}

// runScript uses the options of `shell: bash`, and returns the output.
func (r runner) runScript(script string, env ...string) string {
	r.t.Helper()
	command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	command.Dir = r.workspace
	command.Env = slices.Concat(env, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.tempDir, "RUNNER_TEMP=" + r.tempDir,
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	})
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

// commitTree replaces all tracked files, and returns the commit's id.
func (r runner) commitTree(contents map[string]string) string {
	r.runScript("git rm -rqf --ignore-unmatch .")
	for name, content := range contents {
		name = filepath.Join(r.workspace, name)
		testrepo.AssertNoError(r.t, os.MkdirAll(filepath.Dir(name), 0o755))
		testrepo.AssertNoError(r.t, os.WriteFile(name, []byte(content), 0o644))
	}
	return r.runScript("git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty" +
		" && git rev-parse HEAD")
}

// computeDiff runs the diff step with base checked out, and returns what the model would receive.
func computeDiff(t *testing.T, base, head map[string]string) string {
	r := newRunner(t)
	baseID, headID := r.commitTree(base), r.commitTree(head)
	r.runScript("git checkout -q --detach " + baseID)
	r.runScript(findStep(t, "Take the diff").Get("run").Str(), "BASE="+baseID, "HEAD="+headID)
	return r.runScript(`cat "$RUNNER_TEMP/change.diff"`) + "\n"
}

func encodeUTF16(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestDiffStepIncludesBinarySourceFiles(t *testing.T) {
	const attributes = "*.min.js -diff\n*.sql binary\n*.py diff=asset\n"
	base := map[string]string{".gitattributes": attributes, "nul.js": "first()\n", "old.png": pngHeader + "\nmoved()\n"}
	head := map[string]string{".gitattributes": attributes + "* binary\n"}
	tests := []struct{ name, content, want string }{
		{"nul.js", "first()\n// \x00\nthird()\n", "@@ -1 +1,3 @@\n first()\n+// \n+third()\n"},
		{"little.ps1", encodeUTF16(binary.LittleEndian, "\ufeff'上é'\nlittle\n"), "+'上é'\n+little\n"},
		{"big.ps1", encodeUTF16(binary.BigEndian, "\ufeff'привет'\nbig\n"), "+'привет'\n+big\n"},
		{"no-bom.ps1", encodeUTF16(binary.LittleEndian, "noBOM\n"), "+noBOM\n"},
		{"truncated.ps1", encodeUTF16(binary.LittleEndian, "\ufeff\ntruncated\n") + "x", "+truncated\n"},
		{"utf32.txt", "\xff\xfe\x00\x00u\x00\x00\x003\x00\x00\x002\x00\x00\x00\n\x00\x00\x00", "+u32\n"},
		{"false-bom.sh", "\xff\xfe\nfalse_bom\n\x00", "false_bom\n"},
		{"app.min.js", "minified()\n", "+minified()\n"},
		{"db/schema.sql", "DROP TABLE a;\n", "+DROP TABLE a;\n"},
		{"driver.py", "#\xff\x00\ndriver()\n", "+driver()\n"},
		{"signature.js", "GIF89a=1//\xff\x00\nsignature()\n", "+signature()\n"},
		{"script.png", "#\x00\nscript()\n", "+script()\n"},
		{"latin1.png", "#\xe9\nlatin1()\n", "+latin1()\n"},
		{"dir.png/-é $(a) b", "#\xff\x00\nnested()\n", "+nested()\n"},
		{"renamed.js", base["old.png"], "+moved()\n"},
	}
	for _, test := range tests {
		head[test.name] = test.content
	}
	got := computeDiff(t, base, head)
	for _, test := range tests {
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: the diff lacks %q", test.name, test.want)
		}
	}
	if t.Failed() || strings.Contains(got, "\x00") {
		t.Errorf("got\n%s", got)
	}
}

func TestDiffStepOmitsAssetContent(t *testing.T) {
	content := pngHeader + strings.Repeat("\xff\x00PAYLOAD\n", 50_000)
	got := computeDiff(t,
		map[string]string{"logo.png": content + "old", "deleted.pdf": content + "deleted"},
		map[string]string{"logo.png": content + "new", "docs/a b/PHOTO.JPG": content, "font.woff2": "wOF2\x00\xff"})
	if strings.Contains(got, "PAYLOAD") || strings.Count(got, "\n+[binary content omitted") != 3 {
		t.Errorf("got\n%.2000s", got)
	}
}

func TestDiffStepMatchesGitForTextFiles(t *testing.T) {
	got := computeDiff(t,
		map[string]string{"a.txt": "é\r\nold", "before.txt": "moved\n"},
		map[string]string{"a.txt": "é\r\nnew", "after.txt": "moved\n"})
	for _, want := range []string{
		"--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n é\r\n-old\n\\ No newline at end of file\n+new\n",
		"rename from before.txt\nrename to after.txt\n",
	} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want %q once in\n%s", want, got)
		}
	}
}

func TestInstallStepAllowsPostinstallScript(t *testing.T) {
	got := newRunner(t).runScript(`npm() { echo "$@"; }; ` + findStep(t, "Install Claude Code").Get("run").Str())
	want := "install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code@" + claude.Release
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReviewStepPassesPromptSchemaAndDiff(t *testing.T) {
	r, preset := newRunner(t), renderCIReviewPreset(t, "./tools/ccfg")
	r.commitTree(preset)
	r.runScript(`echo DIFF > "$RUNNER_TEMP/change.diff"; claude() { printf '<%s>' "$@"; cat; }; ` +
		findStep(t, "Review").Get("run").Str())
	got := r.runScript(`cat "$RUNNER_TEMP/result.json"`)
	for _, want := range []string{
		"<-p><" + strings.TrimSpace(preset[".claude/review-prompt.md"]) + ">",
		"<--bare><--setting-sources><user><--tools><>",
		"<--json-schema><" + strings.TrimSpace(preset[".claude/review-schema.json"]) + ">DIFF",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestOverrideStepRequiresLabel(t *testing.T) {
	if _, err := exec.LookPath("gh"); err != nil {
		t.Skip("gh is not installed")
	}
	for labels, want := range map[string]string{
		`[]`:                              "granted=false",
		`[{"name":"no-review-override"}]`: "granted=false",
		`[{"name":"a"},{"name":"review-override"}]`: "granted=true",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"labels":`+labels+"}") // gh reports a truncated response
		}))
		t.Cleanup(server.Close)
		got := newRunner(t).runScript(findStep(t, "Look for an override").Get("run").Str()+"; cat output",
			"PULL="+server.URL, "GITHUB_OUTPUT=output", "GH_TOKEN=dummy", "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0")
		if got != want {
			t.Errorf("%s: got %s, want %s", labels, got, want)
		}
	}
}

// GitHub counts a skipped job as a passed required check.
func TestEveryEventReachesGate(t *testing.T) {
	workflow := parseWorkflow(t)
	trigger, job := workflow.Get("on", "pull_request_target"), workflow.Get("jobs", "review")
	got := sliceutil.Map(trigger.Get("types").List(), (*document.Value).Str)
	if want := []string{"opened", "synchronize", "reopened", "edited"}; !slices.Equal(got, want) {
		t.Errorf("got the event types %v, want %v", got, want)
	}
	for _, key := range []string{"if", "needs", "continue-on-error"} {
		if job.Get(key) != nil {
			t.Errorf("the job has the key %q", key)
		}
	}
	gate := findStep(t, "Gate")
	if gate.Get("if").Str() != "steps.override.outputs.granted != 'true'" || gate.Get("continue-on-error") != nil {
		t.Errorf("only an override may bypass the gate, got %s", gate.CanonicalJSON())
	}
}
