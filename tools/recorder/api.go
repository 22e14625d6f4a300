package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"ccfg/internal/testing/cases"
)

type object = map[string]any

// mockAPI is a model that makes one call of script in each turn, and then replies "done". It serves the stub at /mcp.
type mockAPI struct {
	script []cases.Call
	trace  traceFile

	mutex     sync.Mutex
	callCount int
	requests  []request
}

func (m *mockAPI) listRequests() []request {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	body, err := io.ReadAll(r.Body)
	switch {
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case err != nil || !json.Valid(body):
		w.WriteHeader(http.StatusBadRequest)
	case strings.HasPrefix(r.URL.Path, "/mcp"):
		serveHTTPMCPStub(w, r, body, m.trace)
	case strings.HasSuffix(r.URL.Path, "count_tokens"):
		_, _ = io.WriteString(w, `{"input_tokens": 1}`)
	default:
		m.writeNextModelTurn(w, body)
	}
}

// writeNextModelTurn streams the model's reply. A request without tools is auxiliary: it is not recorded and gets no
// call.
func (m *mockAPI) writeNextModelTurn(w http.ResponseWriter, body []byte) {
	var params struct {
		Model string
		Tools []json.RawMessage
	}
	_ = json.Unmarshal(body, &params) // missing fields stay empty
	m.mutex.Lock()
	defer m.mutex.Unlock()
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if len(params.Tools) > 0 {
		m.requests = append(m.requests, request{CallCount: m.callCount, Trace: m.trace.readLines(), Body: body})
		if m.callCount < len(m.script) {
			call := m.script[m.callCount]
			m.callCount++
			block = object{"type": "tool_use", "id": formatCallID(m.callCount), "name": call.Tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": string(call.Input)}, "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, formatJSON(event, false))
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", len(m.requests)), "type": "message", "role": "assistant", "model": params.Model,
		"content": []any{}, "usage": object{"input_tokens": 1, "output_tokens": 1},
	}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}})
	send("message_stop", object{})
}

// formatCallID returns the ID of the script's nth call, counted from 1.
func formatCallID(callIndex int) string { return fmt.Sprint("toolu_", callIndex) }
