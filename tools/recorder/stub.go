package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
)

// traceFile is the path of the file in which hooks and the stub record that they ran.
type traceFile string

func (t traceFile) appendLine(words ...string) error {
	return appendToFile(string(t), strings.Join(words, " ")+"\n")
}

func (t traceFile) readLines() (lines []string) {
	text, _ := os.ReadFile(string(t)) // missing if nothing has run
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func appendToFile(name, text string) error {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// rpcRequest is a message to the stub: an MCP server with one tool, ping.
type rpcRequest struct {
	ID     json.RawMessage
	Method string
	Params struct{ ProtocolVersion string }
}

// buildResponse returns nil for a notification.
func (r rpcRequest) buildResponse() object {
	reply := object{"jsonrpc": "2.0", "id": r.ID}
	switch {
	case r.ID == nil:
		return nil
	case r.Method == "initialize":
		reply["result"] = object{
			"protocolVersion": r.Params.ProtocolVersion, "capabilities": object{"tools": object{}},
			"serverInfo": object{"name": "stub", "version": "1"},
		}
	case r.Method == "tools/list":
		ping := object{"name": "ping", "description": "Replies pong.", "inputSchema": object{"type": "object"}}
		reply["result"] = object{"tools": []object{ping}}
	case r.Method == "tools/call":
		reply["result"] = object{"content": []object{{"type": "text", "text": "pong"}}}
	default:
		reply["error"] = object{"code": -32601, "message": "method not found"}
	}
	return reply
}

// serveStdioMCPStub serves the stub over stdio. It traces args, and the variables in environ that start with T_.
func serveStdioMCPStub(args, environ []string, stdin io.Reader, stdout io.Writer, trace traceFile) error {
	variables := object{}
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "T_") {
			variables[name] = value
		}
	}
	err := trace.appendLine("mcp-stdio", formatJSON(append([]string{}, args...), true), formatJSON(variables, true))
	for messages := json.NewDecoder(stdin); err == nil && messages.More(); {
		var message rpcRequest
		if err = messages.Decode(&message); message.buildResponse() != nil {
			err = json.NewEncoder(stdout).Encode(message.buildResponse())
		}
	}
	return err
}

// serveHTTPMCPStub serves the stub over HTTP. It traces the URI, the authorization and the headers that start with x-.
func serveHTTPMCPStub(w http.ResponseWriter, r *http.Request, body []byte, trace traceFile) {
	var message rpcRequest
	_ = json.Unmarshal(body, &message) // an invalid request gets no response
	if message.Method == "initialize" {
		headers := object{}
		for name, values := range r.Header {
			if name = strings.ToLower(name); name == "authorization" || strings.HasPrefix(name, "x-") {
				headers[name] = strings.Join(values, ", ")
			}
		}
		if err := trace.appendLine("mcp-http", r.RequestURI, formatJSON(headers, true)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	if reply := message.buildResponse(); reply != nil {
		_ = json.NewEncoder(w).Encode(reply)
	} else {
		w.WriteHeader(http.StatusAccepted)
	}
}
