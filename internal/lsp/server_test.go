package lsp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/testrepo"
)

func frameMessage(body string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func TestServerSurvivesMalformedMessage(t *testing.T) {
	for _, test := range []struct {
		name, sent string
		code       int
	}{
		{"bad JSON", frameMessage(`{"id": 90,`), parseError},
		{"empty body", frameMessage(``), parseError},
		{"deep JSON", frameMessage(strings.Repeat("[", 100_000)), parseError},
		{"batch", frameMessage(`[1]`), invalidRequest},
		{"null", frameMessage(`null`), invalidRequest},
		{"numeric method", frameMessage(`{"id": 90, "method": 7}`), invalidRequest},
		{"no length", "Content-Type: x\r\n\r\n{}", parseError},
		{"bad length", "Content-Length: many\r\n\r\n" + strings.Repeat("x", 10_000), parseError},
		{"negative length", "Content-Length: -5\r\n\r\n", parseError},
		{"huge length", "Content-Length: 99999999999\r\n\r\n", parseError},
		{"short length", "Content-Length: 3\r\n\r\n" + `{"id": 90}`, parseError},
		{"unknown method", frameMessage(`{"id": "a", "method": "workspace/symbol"}`), methodNotFound},
		{"second initialize", frameMessage(`{"id": 90, "method": "initialize", "params": {}}`), invalidRequest},
		{"no params", frameMessage(`{"id": 90, "method": "textDocument/hover"}`), invalidParams},
		{"wrong params",
			frameMessage(`{"id": 90, "method": "textDocument/hover", "params": {"position": "top"}}`), invalidParams},
		{"wrong params of a notification", frameMessage(`{"method": "textDocument/didOpen", "params": 7}`), 0},
		{"change of a closed file", frameMessage(`{"method": "textDocument/didChange", "params": {}}`), 0},
		{"other scheme",
			frameMessage(`{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:1"}}}`), 0},
		{"unsolicited response", frameMessage(`{"id": 3, "result": null}`), 0},
		{"unknown notification, bare line ends", "content-length:16\n\n" + `{"method":"$/x"}`, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := startSession(t, writeTempRepo(t))
			c.sendRaw(test.sent)
			c.openDocument("CLAUDE.md", brokenImport)
			c.assertDiagnostics(brokenImportDiagnostic)
			code := 0
			for _, r := range c.received[:len(c.received)-1] {
				if r.Error != nil {
					code = r.Error.Code
				}
			}
			if code != test.code {
				t.Errorf("got the code %d, want %d", code, test.code)
			}
		})
	}
}

func TestPositionsOutOfRange(t *testing.T) {
	c := startSession(t, writeTempRepo(t))
	for name, text := range map[string]string{"CLAUDE.md": "@", settingsFile: "", ruleFile: "---"} {
		c.openDocument(name, text)
		for _, method := range []string{"hover", "completion", "definition", "codeAction"} {
			for _, at := range []position{{-1, -1}, {0, 1 << 30}, {1 << 30, 0}} {
				params := object{"textDocument": c.identifyDocument(name), "position": at, "range": textRange{End: at}}
				r := c.request("textDocument/"+method, params)
				if r.Error != nil {
					t.Errorf("%s at %v of %s: %v\n%s", method, at, name, r.Error, &c.log)
				}
			}
		}
	}
}

// spyDisk calls onRead before it reads a file or directory.
type spyDisk struct {
	vfs.Disk
	onRead func(name string)
}

func (d spyDisk) ReadFile(name string) ([]byte, error) { d.onRead(name); return d.Disk.ReadFile(name) }

func (d spyDisk) ReadDir(name string) ([]vfs.Entry, error) {
	d.onRead(name)
	return d.Disk.ReadDir(name)
}

func TestServerRecoversFromPanic(t *testing.T) {
	dir := writeTempRepo(t, "CLAUDE.md", brokenImport, ruleFile, "Text.\n")
	var isFixed atomic.Bool
	c := startServer(t, dir, Options{Disk: spyDisk{onRead: func(name string) {
		if strings.HasSuffix(name, ruleFile) && !isFixed.Load() {
			panic("a bug")
		}
	}}}).initialize(fullCapabilities, dir)
	r := c.request("textDocument/hover", object{"textDocument": object{"uri": c.formatURI("CLAUDE.md")}})
	shownErrors, hasTrace := c.listReceivedParams("window/showMessage"), strings.Contains(c.log.String(), "ccfg: panic")
	if r.Error == nil || r.Error.Code != internalError || len(shownErrors) != 1 || !hasTrace {
		t.Errorf("got %+v, and logged %s", r, &c.log)
	}
	isFixed.Store(true)
	c.notifyDocumentEvent("Save", "CLAUDE.md")
	c.assertDiagnostics(brokenImportDiagnostic)
}

func TestEditCausesNoDiskRead(t *testing.T) {
	dir := writeTempRepo(t, "CLAUDE.md", "Fine.\n", ruleFile, "---\npaths: src/**\n---\nText.\n",
		"src/a.go", "", settingsFile, "{}")
	var reads atomic.Int32
	disk := spyDisk{onRead: func(string) { reads.Add(1) }}
	c := startServer(t, dir, Options{Disk: disk}).initialize(fullCapabilities, dir)
	c.openDocument("CLAUDE.md", "Fine.\n")
	c.waitForDiagnostics()
	reads.Store(0)
	c.changeDocument("CLAUDE.md", "Still fine.\n")
	if c.assertDiagnostics(); reads.Load() != 0 {
		t.Errorf("an edit took %d reads", reads.Load())
	}
}

func TestQueuedEditsAreLintedOnce(t *testing.T) {
	dir := writeTempRepo(t)
	busy, release := make(chan bool), make(chan bool)
	blockOnce := sync.OnceFunc(func() { busy <- true; <-release })
	disk := spyDisk{onRead: func(string) { blockOnce() }}
	c := startServer(t, dir, Options{Disk: disk}).initialize(fullCapabilities, dir)
	<-busy
	c.openDocument("CLAUDE.md", "")
	for end := range len(brokenImport) {
		c.changeDocument("CLAUDE.md", brokenImport[:end+1])
	}
	c.sendRaw("\r\n") // when this write returns, every earlier message is queued
	close(release)
	published := c.listReceivedParams("textDocument/publishDiagnostics")
	if len(published) != 1 || !strings.Contains(published[0], fmt.Sprintf(`"version":%d`, c.version)) {
		t.Errorf("published %q, want the last version alone", published)
	}
}

func TestLifecycle(t *testing.T) {
	c := startServer(t, "/", Options{})
	if got := c.request("shutdown", nil).Error.Code; got != notInitialized {
		t.Errorf("before initialize: got code %d, want %d", got, notInitialized)
	}
	c.initialize(fullCapabilities)
	assertEqual(t, string(c.request("shutdown", nil).Result), "null")
	if got := c.request("textDocument/hover", nil).Error.Code; got != invalidRequest {
		t.Errorf("after shutdown: got code %d, want %d", got, invalidRequest)
	}
	c.notify("exit", nil)
	testrepo.AssertNoError(t, <-c.serveResult)

	c = startServer(t, "/", Options{}).initialize(fullCapabilities)
	c.notify("exit", nil)
	if err := <-c.serveResult; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("an exit without shutdown gave %v", err)
	}
}

func TestURIs(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///a%20b/caf%C3%A9/%23%3F%25.md": "/a b/café/#?%.md",
		"file:///c%3A/Src/CLAUDE.md":           "/C:/Src/CLAUDE.md",
		"file:///C:/Src/":                      "/C:/Src",
		"file://localhost/a":                   "/a",
		"file:/a b/é":                          "/a b/é",
		"file:///":                             "/",
		"file://server/share":                  "",
		"file:a":                               "",
		"untitled:Untitled-1":                  "",
		"%":                                    "",
	} {
		got, ok := uriToPath(uri)
		if back, _ := uriToPath(pathToURI(got)); got != want || ok != (want != "") || back != got {
			t.Errorf("%s gives %q and then %q, want %q", uri, got, back, want)
		}
	}
}

func FuzzServe(f *testing.F) {
	invalid := "Content-Length: x\r\n\r\n{}"
	f.Add([]byte(frameMessage(`{"id":1,"method":"shutdown"}`) + invalid + frameMessage(`{"method":"exit"}`)))
	f.Fuzz(func(t *testing.T, input []byte) {
		var log bytes.Buffer
		err := Serve(bytes.NewReader(input), io.Discard, Options{Disk: vfs.Disk{}, Log: &log})
		if log.Len() > 0 || err != nil && !errors.Is(err, ErrNoShutdown) {
			t.Errorf("%v\n%s", err, &log)
		}
	})
}
