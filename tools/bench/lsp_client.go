package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path"
	"time"

	"ccfg/core/vfs"
)

// lspClient is a minimal language server client. It does nothing after its first error.
type lspClient struct {
	writer io.Writer
	reader *bufio.Reader
	err    error
}

type object = map[string]any

// timeLSPEdit starts server, opens filePath, and returns the time from an edit to its diagnostics.
func (box *sandbox) timeLSPEdit(server *exec.Cmd, filePath string) (time.Duration, error) {
	stdin, stdinErr := server.StdinPipe()
	stdout, stdoutErr := server.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr, server.Start()); err != nil {
		return 0, err
	}
	root := url.URL{Scheme: "file", Path: vfs.FromOS(box.repo)}
	file := url.URL{Scheme: "file", Path: path.Join(root.Path, filePath)}
	c, text := &lspClient{writer: stdin, reader: bufio.NewReader(stdout)}, box.readFileWithExtraLine(filePath)
	c.sendMessage(object{"id": 1, "method": "initialize",
		"params": object{"rootUri": root.String(), "capabilities": object{}}})
	c.sendMessage(object{"method": "initialized", "params": object{}})
	c.sendMessage(object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": file.String(), "languageId": "markdown", "version": 1, "text": text},
	}})
	c.waitForDiagnostics(1)
	start := time.Now()
	c.sendMessage(object{"method": "textDocument/didChange", "params": object{
		"textDocument":   object{"uri": file.String(), "version": 2},
		"contentChanges": []object{{"text": text + "\n@docs/missing.md\n"}},
	}})
	c.waitForDiagnostics(2)
	elapsed := time.Since(start)
	_ = stdin.Close() // end of input stops the server
	_, _ = io.Copy(io.Discard, stdout)
	return elapsed, cmp.Or(server.Wait(), c.err)
}

func (c *lspClient) sendMessage(message object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message) // strings and numbers always encode
	if c.err == nil {
		_, c.err = fmt.Fprintf(c.writer, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
}

func (c *lspClient) waitForDiagnostics(version int) {
	var message struct{ Params struct{ Version int } }
	for c.err == nil && message.Params.Version != version {
		var length int64
		if _, c.err = fmt.Fscanf(c.reader, "Content-Length: %d\r\n\r\n", &length); c.err == nil {
			body, err := io.ReadAll(io.LimitReader(c.reader, length))
			c.err = cmp.Or(err, json.Unmarshal(body, &message))
		}
	}
}
