package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/testrepo"
)

// client is an in-process LSP client.
type client struct {
	t           testing.TB
	dir         string
	in          *io.PipeWriter
	replies     chan reply
	serveResult chan error
	log         bytes.Buffer

	lastID, version int
	// diagnostics is the latest set for each URI, and received is every message from the server.
	diagnostics map[string][]diagnostic
	received    []reply
}

type reply struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *responseError
}

func assertEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if got, want := fmt.Sprintf("%q", any(got)), fmt.Sprintf("%q", any(want)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// writeTempDir writes pairs of path and text to a new temporary directory.
func writeTempDir(t testing.TB, pairs ...string) string {
	dir := testrepo.Files{}.Write(t)
	writeFiles(t, dir, pairs...)
	return dir
}

// writeTempRepo is writeTempDir for a git repository.
func writeTempRepo(t testing.TB, pairs ...string) string {
	return writeTempDir(t, append(pairs, ".git/HEAD", "ref: refs/heads/main\n")...)
}

func writeFiles(t testing.TB, dir string, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		name := vfs.ToOS(path.Join(dir, pair[0]))
		testrepo.AssertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		testrepo.AssertNoError(t, os.WriteFile(name, []byte(pair[1]), 0o755))
	}
}

// startServer starts a server without initializing it. Paths in the client's methods are relative to dir.
func startServer(t testing.TB, dir string, options Options) *client {
	requests, in := io.Pipe()
	out, responses := io.Pipe()
	c := &client{
		t: t, dir: dir, in: in, diagnostics: map[string][]diagnostic{},
		replies: make(chan reply, 1<<12), serveResult: make(chan error, 1),
	}
	if options.Log = &c.log; options.Disk == nil {
		options.Disk = vfs.Disk{}
	}
	go func() {
		c.serveResult <- Serve(requests, responses, options)
		_, _ = requests.Close(), responses.Close()
	}()
	go func() {
		defer close(c.replies)
		for reader := bufio.NewReader(out); ; {
			m, err := readMessage(reader)
			if err != nil {
				return
			}
			r := reply{ID: m.ID, Method: m.Method, Params: m.Params, Result: m.Result}
			_ = json.Unmarshal(m.Error, &r.Error) // most messages have no error
			c.replies <- r
		}
	}()
	t.Cleanup(func() { _ = in.Close() })
	return c
}

const fullCapabilities = `{
	"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]}},
	"textDocument": {"hover": {"contentFormat": ["markdown"]}}}`

// startSession starts a server and initializes it with fullCapabilities and the workspace root dir.
func startSession(t testing.TB, dir string) *client {
	return startServer(t, dir, Options{}).initialize(fullCapabilities, dir)
}

func (c *client) initialize(capabilities string, rootDirs ...string) *client {
	var listed []object
	for _, name := range rootDirs {
		listed = append(listed, object{"uri": pathToURI(name)})
	}
	c.request("initialize", object{"workspaceFolders": listed, "capabilities": json.RawMessage(capabilities)})
	c.notify("initialized", object{})
	return c
}

func (c *client) sendRaw(text string) {
	_, err := io.WriteString(c.in, text)
	testrepo.AssertNoError(c.t, err)
}

func (c *client) notify(method string, params any) {
	testrepo.AssertNoError(c.t, writeMessage(c.in, object{"method": method, "params": params}))
}

func (c *client) readReply() reply {
	r, open := <-c.replies
	if !open {
		c.t.Fatalf("the server has ended: %v\n%s", <-c.serveResult, &c.log)
	}
	c.received = append(c.received, r)
	if r.Method == "textDocument/publishDiagnostics" {
		var params struct {
			URI         string
			Diagnostics []diagnostic
		}
		testrepo.AssertNoError(c.t, json.Unmarshal(r.Params, &params))
		c.diagnostics[params.URI] = params.Diagnostics
	}
	return r
}

func (c *client) request(method string, params any) reply {
	c.lastID++
	testrepo.AssertNoError(c.t, writeMessage(c.in, object{"id": c.lastID, "method": method, "params": params}))
	for {
		if r := c.readReply(); r.Method == "" && string(r.ID) == fmt.Sprint(c.lastID) {
			return r
		}
	}
}

// waitForDiagnostics sends a request, because the server publishes pending diagnostics before any response.
func (c *client) waitForDiagnostics() { c.request("test/wait", nil) }

// listReceivedParams returns the parameters of every message with this method received so far.
func (c *client) listReceivedParams(method string) (all []string) {
	c.waitForDiagnostics()
	for _, r := range c.received {
		if r.Method == method {
			all = append(all, string(r.Params))
		}
	}
	return all
}

func (c *client) formatURI(name string) string { return pathToURI(vfs.Abs(c.dir, name)) }

func (c *client) relativeName(uri string) string {
	return strings.TrimPrefix(uri, pathToURI(c.dir)+"/")
}

func (c *client) openDocument(name, text string) {
	c.version++
	document := object{"uri": c.formatURI(name), "text": text, "version": c.version}
	c.notify("textDocument/didOpen", object{"textDocument": document})
}

func (c *client) changeDocument(name, text string) {
	c.version++
	document := object{"uri": c.formatURI(name), "version": c.version}
	c.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"text": text}}})
}

func (c *client) notifyDocumentEvent(event, name string) {
	c.notify("textDocument/did"+event, object{"textDocument": c.identifyDocument(name)})
}

func (c *client) identifyDocument(name string) object { return object{"uri": c.formatURI(name)} }

func (r textRange) String() string {
	return fmt.Sprintf("%d:%d-%d:%d", r.Start.Line, r.Start.Character, r.End.Line, r.End.Character)
}

// listDiagnostics returns the current diagnostics as "FILE RANGE CHECK".
func (c *client) listDiagnostics() (all []string) {
	c.waitForDiagnostics()
	for _, uri := range slices.Sorted(maps.Keys(c.diagnostics)) {
		for _, d := range c.diagnostics[uri] {
			all = append(all, strings.TrimSpace(fmt.Sprint(c.relativeName(uri), " ", d.Range, " ", d.Code)))
		}
	}
	return all
}

func (c *client) assertDiagnostics(want ...string) {
	c.t.Helper()
	assertEqual(c.t, c.listDiagnostics(), want)
}

// caret marks the cursor in a text.
const caret = "‸"

// requestAtCursor opens marked without its caret, sends method for the caret's position, and decodes the result.
func (c *client) requestAtCursor(method, name, marked string, result any) (text string) {
	c.t.Helper()
	before, after, _ := strings.Cut(marked, caret)
	text = before + after
	c.openDocument(name, text)
	at := newPositionMapper(text, 0, utf16Units).offsetToPosition(len(before))
	params := object{"textDocument": c.identifyDocument(name), "position": at, "range": textRange{at, at}}
	r := c.request("textDocument/"+method, params)
	if r.Error != nil {
		c.t.Fatalf("%v\n%s", r.Error, &c.log)
	}
	testrepo.AssertNoError(c.t, json.Unmarshal(r.Result, result))
	return text
}

// applyTextEdits returns text after edits, which are sorted by position.
func applyTextEdits(text string, edits ...textEdit) string {
	r := newPositionMapper(text, 0, utf16Units)
	for _, e := range slices.Backward(edits) {
		text = text[:r.positionToOffset(e.Range.Start)] + e.NewText + text[r.positionToOffset(e.Range.End):]
	}
	return text
}
