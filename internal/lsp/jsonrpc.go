package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"ccfg/core/vfs"
)

// The JSON-RPC error codes, and the one that LSP adds.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	internalError  = -32603
	notInitialized = -32002
)

type responseError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// message is a client's request, notification (without ID) or response (without Method).
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`

	// decodeErr is set if the input was not a valid message.
	decodeErr *responseError
}

// object is an outgoing JSON object.
type object = map[string]any

// maxMessageSize allows for the largest file that ccfg reads, after JSON escaping.
const maxMessageSize = 2 * vfs.MaxSize

const lengthHeader = "content-length:"

// readMessage returns an error only if reading from in fails. Malformed input sets message.decodeErr.
func readMessage(in *bufio.Reader) (message, error) {
	length, err := readContentLengthHeader(in)
	if err != nil {
		return message{}, err
	}
	if length < 0 || length > maxMessageSize {
		return message{decodeErr: &responseError{parseError, "Content-Length is invalid or exceeds 128 MiB"}}, nil
	}
	var body bytes.Buffer
	if _, err := io.CopyN(&body, in, int64(length)); err != nil {
		return message{}, err
	}
	return decodeMessage(body.Bytes()), nil
}

// readContentLengthHeader returns the body length, or -1. It skips any text before Content-Length, even on the same
// line, so that the unread body of a message with an invalid header does not corrupt the next message.
func readContentLengthHeader(in *bufio.Reader) (int, error) {
	length, started := -1, false
	for {
		line, err := readLineTail(in)
		if err != nil {
			return 0, err
		}
		if len(line) == 0 && started {
			return length, nil
		}
		started = started || len(line) > 0
		line = bytes.ToLower(line)
		if i := bytes.LastIndex(line, []byte(lengthHeader)); i >= 0 {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(line[i+len(lengthHeader):]))); err != nil {
				length = -1
			}
		}
	}
}

// readLineTail returns the end of the next line, which is enough for a header and bounds memory use.
func readLineTail(in *bufio.Reader) (line []byte, err error) {
	const maxLength = 256
	for {
		part, err := in.ReadSlice('\n')
		line = append(line[max(0, len(line)-maxLength):], part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

// decodeMessage never quotes body in an error, because body may contain the text of a file.
func decodeMessage(body []byte) (m message) {
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(body, &m); {
	case errors.As(err, &syntax):
		m.decodeErr = &responseError{parseError, "the message is not valid JSON"}
	case err != nil, m.Method == "" && m.Result == nil && m.Error == nil:
		m.decodeErr = &responseError{invalidRequest, "the message is not a request, notification or response"}
	}
	return m
}

func writeMessage(out io.Writer, m object) error {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	if err == nil {
		_, err = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}
