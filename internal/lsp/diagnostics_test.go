package lsp

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
)

const (
	brokenImport           = "See @docs/api.md\n"
	brokenImportDiagnostic = "CLAUDE.md 0:4-0:16 broken-import"
	settingsFile           = ".claude/settings.json"
	ruleFile               = ".claude/rules/api.md"
)

func TestUnsavedTextIsLinted(t *testing.T) {
	c := startSession(t, writeTempRepo(t, "CLAUDE.md", "Fine.\n"))
	c.openDocument("CLAUDE.md", "Fine.\n")
	c.assertDiagnostics()
	c.changeDocument("CLAUDE.md", brokenImport)
	c.assertDiagnostics(brokenImportDiagnostic)
	d := c.diagnostics[c.formatURI("CLAUDE.md")][0]
	message, _, hasHelp := strings.Cut(d.Message, "\nhelp: ")
	if d.Severity != 1 || d.Source != "ccfg" || !strings.Contains(message, "docs/api.md") || !hasHelp {
		t.Errorf("got %+v", d)
	}
	c.notifyDocumentEvent("Close", "CLAUDE.md")
	c.assertDiagnostics()
}

func TestRangedChanges(t *testing.T) {
	c := startSession(t, writeTempRepo(t))
	c.openDocument("CLAUDE.md", "😀 docs/api.md\n")
	at := position{0, 3}
	changes := []object{{"range": textRange{at, at}, "text": "@"}, {"range": textRange{}, "text": "\n"}}
	params := object{"textDocument": c.identifyDocument("CLAUDE.md"), "contentChanges": changes}
	c.notify("textDocument/didChange", params)
	c.assertDiagnostics("CLAUDE.md 1:3-1:15 broken-import")
}

func TestEditFixesFindingInOtherFile(t *testing.T) {
	c := startSession(t, writeTempRepo(t, "CLAUDE.md", brokenImport))
	c.assertDiagnostics(brokenImportDiagnostic)
	c.openDocument("docs/api.md", "The API.\n")
	c.assertDiagnostics()
	c.changeDocument("docs/api.md", "See @gone/more.md\n")
	c.assertDiagnostics("docs/api.md 0:4-0:17 broken-import")
	c.notifyDocumentEvent("Close", "docs/api.md")
	c.assertDiagnostics(brokenImportDiagnostic)
}

func TestDiskChangeUpdatesDiagnostics(t *testing.T) {
	for name, report := range map[string]func(*client){
		"save":  func(c *client) { c.notifyDocumentEvent("Save", "README.md") },
		"watch": func(c *client) { c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}}) },
	} {
		t.Run(name, func(t *testing.T) {
			c := startSession(t, writeTempRepo(t, "CLAUDE.md", brokenImport))
			c.assertDiagnostics(brokenImportDiagnostic)
			writeFiles(t, c.dir, "docs/api.md", "The API.\n")
			report(c)
			for len(c.diagnostics[c.formatURI("CLAUDE.md")]) > 0 { // the server publishes without a request
				c.readReply()
			}
			testrepo.AssertNoError(t, os.Remove(path.Join(c.dir, "docs/api.md")))
			report(c)
			c.assertDiagnostics(brokenImportDiagnostic)
		})
	}
}

func TestFileWatcherNeedsClientCapability(t *testing.T) {
	dir := writeTempRepo(t)
	assertEqual(t, startSession(t, dir).listReceivedParams("client/registerCapability"), nil)
	const capabilities = `{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`
	c := startServer(t, dir, Options{}).initialize(capabilities, dir)
	assertEqual(t, c.listReceivedParams("client/registerCapability"), []string{
		`{"registrations":[{"id":"files","method":"workspace/didChangeWatchedFiles",` +
			`"registerOptions":{"watchers":[{"globPattern":"**/*"}]}}]}`})
}

func TestUnsavedGitignoreChangesListing(t *testing.T) {
	c := startSession(t, writeTempRepo(t, "out/CLAUDE.md", brokenImport))
	c.openDocument(".gitignore", "out/\n")
	c.assertDiagnostics()
	c.changeDocument(".gitignore", "")
	c.assertDiagnostics("out/" + brokenImportDiagnostic)
}

func TestConfigAndSuppressionsApply(t *testing.T) {
	c := startSession(t, writeTempRepo(t, "CLAUDE.md", brokenImport))
	c.openDocument(".ccfg.yaml", "checks:\n  broken-import: off\n")
	c.assertDiagnostics()
	c.changeDocument(".ccfg.yaml", "checks:\n  broken-imprt: off\n")
	c.assertDiagnostics(".ccfg.yaml 1:2-1:14", brokenImportDiagnostic)
	golden.NewMessages(t).Add("misspelled check ID", c.diagnostics[c.formatURI(".ccfg.yaml")][0].Message)
	c.changeDocument(".ccfg.yaml", "checks:\n  broken-import: info\n")
	c.assertDiagnostics()
	c.openDocument("CLAUDE.md", brokenImport)
	c.assertDiagnostics(brokenImportDiagnostic)
	c.changeDocument("CLAUDE.md", "<!-- ccfg-ignore broken-import -->\n"+brokenImport)
	c.assertDiagnostics()
}

func lintDirectory(t testing.TB, dir string) []check.Finding {
	result, err := lint.Run(lint.Options{Root: dir, Tree: vfs.NewTree(vfs.Disk{})})
	testrepo.AssertNoError(t, err)
	return result.Findings
}

func TestBaselineApplies(t *testing.T) {
	dir := writeTempRepo(t, "CLAUDE.md", brokenImport)
	baseline, _, err := lint.RecordBaseline(lint.Options{Root: dir, Tree: vfs.NewTree(vfs.Disk{})})
	testrepo.AssertNoError(t, err)
	writeFiles(t, dir, lint.BaselineName, baseline.Text)
	c := startSession(t, dir)
	c.openDocument("CLAUDE.md", "See @docs/new.md\n"+brokenImport)
	c.assertDiagnostics(brokenImportDiagnostic)
	c.openDocument(lint.BaselineName, "<<<<<<< HEAD\n")
	c.waitForDiagnostics()
	c.changeDocument("CLAUDE.md", brokenImport)
	messages := c.listReceivedParams("window/showMessage")
	if len(messages) != 1 || !strings.Contains(messages[0], ".ccfg-baseline:1: ") {
		t.Errorf("got %q, want the baseline error once", messages)
	}
}

func TestSparseCheckout(t *testing.T) {
	dir := writeTempDir(t, "CLAUDE.md", brokenImport, "docs/api.md", "Use REST.\n", settingsFile, "{,}")
	user := git.Client{Env: map[string]string{"PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}}
	for _, args := range [][]string{
		{"init"},
		{"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "first"},
		{"sparse-checkout", "set", "src"},
	} {
		_, err := user.Run(dir, args...)
		testrepo.AssertNoError(t, err)
	}
	c := startServer(t, dir, Options{Git: user}).initialize(fullCapabilities, dir)
	c.openDocument("CLAUDE.md", brokenImport)
	c.assertDiagnostics()
	c.changeDocument("CLAUDE.md", "See @docs/new.md\n")
	c.assertDiagnostics(brokenImportDiagnostic)
	c.changeDocument("CLAUDE.md", brokenImport)
	c.assertDiagnostics()
}

func TestPositions(t *testing.T) {
	const text = "é😀 @docs/api.md\n"
	for _, test := range []struct{ name, saved, open, encodings, want string }{
		{"emoji", "", text, ``, "0:4-0:16"},
		{"UTF-8", "", text, `"utf-8", "utf-16"`, "0:7-0:19"},
		{"UTF-32", "", text, `"other", "utf-32"`, "0:3-0:15"},
		{"CRLF", "", "a\r\n\r\n" + text, ``, "2:4-2:16"},
		{"lone CR", "", "a\r\n\nb\r" + text, ``, "3:4-3:16"},
		{"BOM in a closed file", source.BOM + text, "", ``, "0:4-0:16"},
		{"BOM that the editor hides", source.BOM + "a", text, ``, "0:4-0:16"},
		{"BOM that the editor sends", source.BOM + "a", source.BOM + text, ``, "0:5-0:17"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := writeTempRepo(t, "CLAUDE.md", test.saved)
			capabilities := `{"general": {"positionEncodings": [` + test.encodings + `]}}`
			c := startServer(t, dir, Options{}).initialize(capabilities, dir)
			if test.open != "" {
				c.openDocument("CLAUDE.md", test.open)
			}
			c.assertDiagnostics("CLAUDE.md " + test.want + " broken-import")
		})
	}
}

func TestOpenPreservesEncoding(t *testing.T) {
	c := startSession(t, writeTempRepo(t, "CLAUDE.md", string(source.UTF16LE.Encode("Run the tests.\n"))))
	closed := c.listDiagnostics()
	c.openDocument("CLAUDE.md", "Run the tests.\n")
	if c.assertDiagnostics(closed...); len(closed) != 1 {
		t.Errorf("got %q for UTF-16, want one finding", closed)
	}
}

func TestOpenPreservesExecutableBit(t *testing.T) {
	settings := formatHookSettings(`\"$CLAUDE_PROJECT_DIR\"/stop.sh`)
	c := startSession(t, writeTempRepo(t, "stop.sh", "#!/bin/sh\n", settingsFile, settings))
	c.openDocument("stop.sh", "#!/bin/sh\n")
	c.assertDiagnostics()
}

func formatHookSettings(command string) string {
	return `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}}`
}

func TestURIsUseClientPaths(t *testing.T) {
	dir := writeTempDir(t, "real/.git/HEAD", "", "real/CLAUDE.md", brokenImport, "real/my café/CLAUDE.md", brokenImport)
	testrepo.AssertNoError(t, os.Symlink("real", path.Join(dir, "a link")))
	want := []string{"a%20link/" + brokenImportDiagnostic, "a%20link/my%20caf%C3%A9/" + brokenImportDiagnostic}
	startServer(t, dir, Options{}).initialize(fullCapabilities, dir+"/a link").assertDiagnostics(want...)

	c := startServer(t, dir, Options{}).initialize(fullCapabilities)
	c.assertDiagnostics()
	c.openDocument("a link/CLAUDE.md", brokenImport)
	c.assertDiagnostics(want...)

	odd := pathToURI(dir) + "/a%20link/my%20caf%c3%a9/CLAUDE.md"
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": odd, "text": brokenImport}})
	c.assertDiagnostics(want[0], c.relativeName(odd)+" 0:4-0:16 broken-import")
}

func TestEditThroughSymlink(t *testing.T) {
	dir := writeTempRepo(t, "AGENTS.md", "Fine.\n")
	testrepo.AssertNoError(t, os.Symlink("AGENTS.md", path.Join(dir, "CLAUDE.md")))
	c := startSession(t, dir)
	c.openDocument("CLAUDE.md", "Fine.\n")
	c.assertDiagnostics()
	c.changeDocument("CLAUDE.md", brokenImport)
	c.assertDiagnostics(brokenImportDiagnostic)
}

func TestMultipleWorkspaceRoots(t *testing.T) {
	dir := writeTempDir(t, "a/CLAUDE.md", brokenImport, "a/in/CLAUDE.md", brokenImport,
		"b/.git/HEAD", "", "b/CLAUDE.md", brokenImport)
	c := startServer(t, dir, Options{}).initialize(fullCapabilities, dir+"/a", dir+"/a/in", dir+"/gone")
	c.assertDiagnostics("a/"+brokenImportDiagnostic, "a/in/"+brokenImportDiagnostic)
	c.notify("workspace/didChangeWorkspaceFolders", object{"event": object{
		"added":   []object{{"uri": c.formatURI("b")}},
		"removed": []object{{"uri": c.formatURI("a")}, {"uri": c.formatURI("a/in")}},
	}})
	c.assertDiagnostics("b/" + brokenImportDiagnostic)
}

func TestSubmoduleFileIsLintedForSuperproject(t *testing.T) {
	dir := writeTempRepo(t, "CLAUDE.md", "@shared/style.md\n", "shared/.git/HEAD", "", "shared/style.md", "Fine.\n")
	c := startSession(t, dir)
	c.openDocument("shared/style.md", "Fine.\n")
	c.assertDiagnostics()
	c.changeDocument("shared/style.md", brokenImport)
	c.assertDiagnostics("shared/style.md 0:4-0:16 broken-import")
}

func TestHomeDirectoryIsNotListed(t *testing.T) {
	home := writeTempDir(t, "project/CLAUDE.md", brokenImport)
	c := startServer(t, home, Options{Git: git.Client{Home: home}}).initialize(fullCapabilities)
	c.openDocument("notes.md", "")
	c.assertDiagnostics()
	c.openDocument("project/CLAUDE.md", brokenImport)
	c.assertDiagnostics("project/" + brokenImportDiagnostic)
}

func TestNoSecretIsSent(t *testing.T) {
	token := "ghp_" + "Z3kq8Vd1Lm7Xc4Rb9Tn2" + "Hw6Js5Fy0Pg8Ku3D"
	c := startSession(t, writeTempRepo(t, "docs/"+token+".md", "Text.\n"))
	var result any
	c.requestAtCursor("codeAction", settingsFile, `{"permissions": {"deny": ["bash(curl -H `+token+`)‸"]}}`, &result)
	c.requestAtCursor("hover", ruleFile, "---\npaths: ['docs/‸"+token+".md']\n---\nText.\n", &result)
	c.requestAtCursor("hover", "CLAUDE.md", "@docs/‸"+token+".md @gone/"+token+".md\n", &result)
	c.requestAtCursor("completion", "CLAUDE.md", "@docs/‸\n", &result)
	all, _ := json.Marshal(c.received)
	// newText is not displayed, and must contain the text that the edit writes.
	all = regexp.MustCompile(`"newText":"(\\.|[^"])*"`).ReplaceAll(all, nil)
	if strings.Contains(string(all), token[4:]) || !strings.Contains(string(all), "[hidden]") {
		t.Errorf("sent %s", all)
	}
}

// TestIncrementalLintMatchesFullLint edits the bad example of each check, to detect stale cache entries.
func TestIncrementalLintMatchesFullLint(t *testing.T) {
	for _, entry := range lint.Checks() {
		t.Run(entry.ID, func(t *testing.T) {
			dir := writeTempRepo(t)
			for _, file := range entry.Bad {
				if file.Link == "" {
					writeFiles(t, dir, file.Path, file.Text)
				}
			}
			c := startSession(t, dir)
			corruptDocument := func(name, _ string) { c.changeDocument(name, "{") }
			for _, step := range []func(name, text string){c.openDocument, corruptDocument, c.changeDocument} {
				for _, file := range entry.Bad {
					if saved, err := vfs.NewTree(vfs.Disk{}).Read(path.Join(dir, file.Path)); err == nil {
						step(file.Path, saved.Text)
						c.waitForDiagnostics()
					}
				}
			}
			var want []string
			for _, finding := range lintDirectory(t, dir) {
				if finding.Severity > check.Info || vfs.NewTree(vfs.Disk{}).IsFile(finding.At.Path()) {
					at := newPositionMapper(finding.At.File.Text, 0, utf16Units).spanToRange(finding.At)
					name := c.relativeName(pathToURI(finding.At.Path()))
					want = append(want, fmt.Sprint(name, " ", at, " ", finding.Check))
				}
			}
			c.assertDiagnostics(want...)
		})
	}
}
