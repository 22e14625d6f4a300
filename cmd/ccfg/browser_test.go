package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ccfg/internal/testing/golden"
)

// browser drives one tab of headless Chromium over the DevTools pipe, with the events of a real mouse and keyboard.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	tab      string
	lastID   int
	loaded   bool
	// messages records the wording of the panels.
	messages *golden.Messages
}

func startBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs chromium on PATH, and pipes that a child inherits")
	}
	chromium := exec.Command(program, "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir="+createTempDir(t))
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // required when running as root
	}
	childInput, commands, err := os.Pipe()
	assertNoError(t, err)
	replies, childOutput, err := os.Pipe()
	assertNoError(t, err)
	assertNoError(t, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))
	chromium.ExtraFiles = []*os.File{childInput, childOutput}
	assertNoError(t, chromium.Start())
	_, _ = childInput.Close(), childOutput.Close()
	t.Cleanup(func() { _, _, _ = commands.Close(), replies.Close(), chromium.Wait() }) // it exits when the pipe closes

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies), messages: golden.NewMessages(t)}
	target := b.callMethod("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.tab = b.callMethod("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.callMethod(domain+".enable", nil)
	}
	b.callMethod("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return b
}

type object = map[string]any

type devToolsMessage struct {
	ID     int    `json:"id"`
	Tab    string `json:"sessionId,omitempty"`
	Method string `json:"method"`
	Params object `json:"params,omitempty"`
	Result object `json:"result,omitempty"`
	Error  object `json:"error,omitempty"`
}

func (b *browser) callMethod(method string, params object) object {
	b.t.Helper()
	b.lastID++
	text, err := json.Marshal(devToolsMessage{ID: b.lastID, Tab: b.tab, Method: method, Params: params})
	assertNoError(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	assertNoError(b.t, err)
	for {
		if reply := b.receiveMessage(); reply.Error != nil || reply.Result["exceptionDetails"] != nil {
			b.t.Fatalf("%s %v: %v %v", method, params, reply.Error, reply.Result)
		} else if reply.ID == b.lastID {
			return reply.Result
		}
	}
}

// receiveMessage fails the test on a script error or a Content-Security-Policy violation.
func (b *browser) receiveMessage() (received devToolsMessage) {
	text, err := b.replies.ReadBytes(0)
	assertNoError(b.t, err)
	assertNoError(b.t, json.Unmarshal(text[:len(text)-1], &received))
	switch entry, _ := received.Params["entry"].(object); {
	case received.Method == "Page.loadEventFired":
		b.loaded = true
	case received.Method == "Runtime.exceptionThrown", received.Method == "Page.javascriptDialogOpening",
		entry["level"] == "error":
		b.t.Fatalf("%s", text)
	}
	return received
}

func (b *browser) openPage(page string, width int) {
	name := filepath.Join(createTempDir(b.t), "map.html")
	assertNoError(b.t, os.WriteFile(name, []byte(page), 0o644))
	b.callMethod("Emulation.setDeviceMetricsOverride",
		object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.setColorScheme("light")
	b.loaded = false
	b.callMethod("Page.navigate", object{"url": "file://" + name})
	for !b.loaded {
		b.receiveMessage()
	}
	b.waitForRender()
}

func (b *browser) setColorScheme(theme string) {
	b.callMethod("Emulation.setEmulatedMedia",
		object{"features": []object{{"name": "prefers-color-scheme", "value": theme}}})
	b.waitForRender()
}

func (b *browser) waitForRender() {
	b.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
}

func (b *browser) eval(expression string) any {
	b.t.Helper()
	params := object{"expression": expression, "returnByValue": true, "awaitPromise": true}
	return b.callMethod("Runtime.evaluate", params)["result"].(object)["value"]
}

func (b *browser) expectValue(expression string, want any) {
	b.t.Helper()
	if got := b.eval(expression); fmt.Sprint(got) != fmt.Sprint(want) {
		b.t.Errorf("%s:\n got %v\nwant %v", expression, got, want)
	}
}

// expectText checks that the visible text of the element at selector contains parts, in order.
func (b *browser) expectText(selector string, parts ...string) {
	b.t.Helper()
	expression := fmt.Sprintf("document.querySelector(%q).innerText.replaceAll('/\\n', '/')", selector)
	text := strings.Join(strings.Fields(b.eval(expression).(string)), " ")
	if selector == "#details" || selector == "#sources" || selector == "#headline" || selector == "#tip" {
		b.messages.Add(b.t.Name(), selector+": "+text)
	}
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			b.t.Errorf("%s does not contain %q in order:\n%s", selector, part, text)
			return
		}
	}
}

// clickAt clicks the window coordinates that expression evaluates to.
func (b *browser) clickAt(expression string) {
	b.t.Helper()
	at := b.eval(expression).([]any)
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		b.callMethod("Input.dispatchMouseEvent",
			object{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1})
	}
}

// click clicks the first element that matches selector and contains text.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	b.clickAt(fmt.Sprintf(`{
		const element = [...document.querySelectorAll(%q)].find((each) => each.textContent.includes(%q));
		element.scrollIntoView({block: 'nearest'});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2] }`, selector, text))
}

// pressKeys presses keys, each a key name or one character.
func (b *browser) pressKeys(keys ...string) {
	for _, key := range keys {
		keyCode := map[string]int{"Tab": 9, "Enter": 13}[key]
		event := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCode}
		if len(key) == 1 {
			event["text"] = key
		} else if key == "Enter" {
			event["text"] = "\r"
		}
		b.callMethod("Input.dispatchKeyEvent", event)
		b.callMethod("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
	}
}
