// Package lsp shows lint's findings and the project model in an editor, over the Language Server Protocol.
//
// Start at Serve. dispatch.go routes each message, a workspace stores the files as the editor sees them,
// a converter turns findings into diagnostics, and a query answers a request about one position in a file.
package lsp

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"ccfg/core/git"
	"ccfg/core/secret"
	"ccfg/core/vfs"
)

// Options contains the server's external dependencies.
type Options struct {
	Disk    vfs.FS
	Git     git.Client
	Version string
	// Log receives the stack traces of panics.
	Log io.Writer
}

// server handles one message at a time, so that every response reflects one state of the files.
type server struct {
	workspace
	out      io.Writer
	writeErr error

	client                                 clientCapabilities
	encoding                               positionEncoding
	initialized, isShuttingDown, hasExited bool

	// publishTimer is nil while the published diagnostics are up to date.
	publishTimer <-chan time.Time
	published    map[string][]diagnostic
	shownErrors  []string
}

// The debounce delays before diagnostics are published.
const editDelay, diskChangeDelay = 0, 150 * time.Millisecond

// messageBufferSize is how many messages are read ahead while the server is busy.
const messageBufferSize = 256

// Serve handles one client until it sends exit or in ends. It returns ErrNoShutdown or a write error.
func Serve(in io.Reader, out io.Writer, options Options) error {
	s := &server{workspace: workspace{Options: options}, out: out}
	messages, done := make(chan message, messageBufferSize), make(chan struct{})
	defer close(done)
	go readMessages(bufio.NewReader(in), messages, done)
	for !s.hasExited && s.writeErr == nil {
		timer := s.publishTimer
		if len(messages) > 0 {
			timer = nil // queued edits would make the diagnostics stale immediately
		}
		select {
		case <-timer:
			s.publishPendingDiagnostics()
		case m, open := <-messages:
			if !open {
				s.publishPendingDiagnostics()
				return s.writeErr
			}
			s.handleMessage(m)
		}
	}
	if s.writeErr == nil && !s.isShuttingDown {
		return ErrNoShutdown
	}
	return s.writeErr
}

// ErrNoShutdown is an exit notification without a shutdown request, for which the protocol requires exit status 1.
var ErrNoShutdown = errors.New("the client sent exit without shutdown")

func readMessages(in *bufio.Reader, messages chan<- message, done <-chan struct{}) {
	defer close(messages)
	for {
		m, err := readMessage(in)
		if err != nil {
			return
		}
		select {
		case messages <- m:
		case <-done:
			return
		}
	}
}

func (s *server) handleMessage(m message) {
	switch {
	case m.decodeErr != nil:
		s.send(object{"id": m.ID, "error": m.decodeErr})
	case m.Method == "": // the response to registerFileWatcher, which is not needed
	case m.ID == nil:
		if rpcErr := s.recoverPanic(func() *responseError { return s.dispatchNotification(m) }); rpcErr != nil {
			s.notify("window/logMessage", object{"type": messageTypeError, "message": rpcErr.Message})
		}
	default:
		s.publishPendingDiagnostics()
		var result any
		dispatch := func() (rpcErr *responseError) { result, rpcErr = s.dispatchRequest(m); return rpcErr }
		if rpcErr := s.recoverPanic(dispatch); rpcErr != nil {
			s.send(object{"id": m.ID, "error": rpcErr})
		} else {
			s.send(object{"id": m.ID, "result": result})
		}
	}
}

// recoverPanic runs work, and converts a panic in it to an error.
func (s *server) recoverPanic(work func() *responseError) (rpcErr *responseError) {
	defer func() {
		if cause := recover(); cause != nil {
			s.clearCache() // the cache may be partly filled
			_, _ = io.WriteString(s.Log, secret.Redact(fmt.Sprintf("ccfg: panic: %v\n%s", cause, debug.Stack())))
			rpcErr = &responseError{internalError, "internal error in ccfg; see the server's stderr for details"}
		}
	}()
	return work()
}

// scheduleDiagnosticsPublish publishes diagnostics after delay. It never extends a running timer.
func (s *server) scheduleDiagnosticsPublish(delay time.Duration) {
	if s.publishTimer == nil || delay == 0 {
		s.publishTimer = time.After(delay)
	}
}

func (s *server) publishPendingDiagnostics() {
	if s.publishTimer == nil {
		return
	}
	s.publishTimer = nil
	if rpcErr := s.recoverPanic(func() *responseError { s.publishDiagnostics(); return nil }); rpcErr != nil {
		s.showErrors([]string{rpcErr.Message})
	}
}

func (s *server) send(m object) { s.writeErr = cmp.Or(s.writeErr, writeMessage(s.out, m)) }

func (s *server) notify(method string, params object) {
	s.send(object{"method": method, "params": params})
}
