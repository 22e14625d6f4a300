package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccfg/internal/testing/cases"
)

// transcript is everything observed in one launch. Only this file depends on the wording of Claude Code's output.
type transcript struct {
	Exit                  int
	Stdout, Stderr, Debug string
	Trace                 []string
	Requests              []request
}

// request is one API request, with the number of tool calls and the trace before it.
type request struct {
	CallCount int
	Trace     []string
	Body      json.RawMessage
}

// event is one line that Claude Code prints.
type event struct {
	Type, Subtype string
	// Fields of the init event.
	Tools, Agents []string
	Slash         []string                                `json:"slash_commands"`
	Servers       []struct{ Name, Status, Source string } `json:"mcp_servers"`
	// Fields of a tool result.
	Message struct{ Content []block }
	Meta    []callMeta `json:"tool_result_meta"`
}

type block struct {
	Type, Text string
	CallID     string `json:"tool_use_id"`
	Content    json.RawMessage
}

type callMeta struct {
	Permission struct{ Decision string } `json:"permission_decision"`
	Ended      string                    `json:"call_ended"`
	RefusedBy  string                    `json:"refused_by"`
	NotRun     string                    `json:"non_execution_kind"`
}

func (t *transcript) findEvent(matches func(event) bool) (event, bool) {
	for line := range strings.Lines(t.Stdout) {
		var e event
		_ = json.Unmarshal([]byte(line), &e) // other events use these keys for other types
		if matches(e) {
			return e, true
		}
	}
	return event{}, false
}

func (t *transcript) initEvent() event {
	found, _ := t.findEvent(func(e event) bool { return e.Subtype == "init" })
	return found
}

// firstRequest returns the first request, or an empty one if there is none.
func (t *transcript) firstRequest() request {
	if len(t.Requests) == 0 {
		return request{Trace: t.Trace}
	}
	return t.Requests[0]
}

// promptText returns the text of the request's messages, excluding tool results.
func (r request) promptText() string {
	var body struct {
		Messages []struct{ Content json.RawMessage }
	}
	_ = json.Unmarshal(r.Body, &body)
	var parts []string
	for _, message := range body.Messages {
		blocks := []block{{Type: "text"}}
		if json.Unmarshal(message.Content, &blocks[0].Text) != nil {
			_ = json.Unmarshal(message.Content, &blocks)
		}
		for _, b := range blocks {
			if b.Type == "text" {
				parts = append(parts, b.Text)
			}
		}
	}
	return strings.Join(parts, "\n")
}

var (
	contentsLine  = regexp.MustCompile(`(?m)(?:^|additional context: )Contents of (/.+?)(?: \([^/\n]*\))?:$`)
	startOfSkills = regexp.MustCompile(`(?s)` + skillsHeading + `.*?:\n+- `)
)

const skillsHeading = "The following skills are available"

// listInstructionFiles returns the instruction files in the request, with paths as a case writes them.
func (r request) listInstructionFiles() []string {
	names := []string{}
	for _, found := range contentsLine.FindAllStringSubmatch(r.promptText(), -1) {
		if rest, managed := strings.CutPrefix(found[1], cases.Managed+"/"); managed {
			found[1] = "managed/" + rest
		}
		names = append(names, strings.TrimPrefix(found[1], cases.Root+"/"))
	}
	return names
}

// availableNames is what the user and the model can invoke in a launch.
type availableNames struct{ Tools, Slash, Skills, Agents, Servers []string }

func (t *transcript) listAvailableComponents() availableNames {
	initial, text := t.initEvent(), t.firstRequest().promptText()
	found := availableNames{Tools: initial.Tools, Slash: initial.Slash}
	for _, server := range initial.Servers {
		found.Servers = append(found.Servers, fmt.Sprintf("%s: %s (%s)", server.Name, server.Status, server.Source))
	}
	if at := startOfSkills.FindStringIndex(text); at != nil {
		// The listing continues after a blank line only if another row follows.
		for paragraph := range strings.SplitSeq("- "+text[at[1]:], "\n\n") {
			if !strings.HasPrefix(paragraph, "- ") {
				break
			}
			found.Skills = append(found.Skills, parseListItems(paragraph)...)
		}
	}
	_, agents, _ := strings.Cut(text, "Available agent types")
	agents, _, _ = strings.Cut(agents, skillsHeading)
	// A description can contain a list of its own.
	found.Agents = slices.DeleteFunc(parseListItems(agents), func(row string) bool {
		return !slices.ContainsFunc(initial.Agents, func(name string) bool { return strings.HasPrefix(row, name+": ") })
	})
	return found
}

func parseListItems(list string) (found []string) {
	for line := range strings.Lines(list) {
		if row, ok := strings.CutPrefix(line, "- "); ok {
			found = append(found, strings.TrimRight(row, "\r\n"))
		}
	}
	return found
}

// findCallResult returns the result of the script's nth call.
func (t *transcript) findCallResult(callIndex int) cases.CallResult {
	reply, answered := t.findEvent(func(e event) bool {
		isReply := func(b block) bool { return b.CallID == formatCallID(callIndex) }
		return e.Type == "user" && slices.ContainsFunc(e.Message.Content, isReply)
	})
	start := slices.IndexFunc(t.Requests, func(r request) bool { return r.CallCount == callIndex })
	if !answered || start < 1 {
		return cases.CallResult{Decision: "none"}
	}
	end := start
	for end+1 < len(t.Requests) && t.Requests[end+1].CallCount == callIndex {
		end++
	}
	var result string
	if content := reply.Message.Content[0].Content; json.Unmarshal(content, &result) != nil {
		result = formatJSON(content, true)
	}
	before, trace := t.Requests[start-1], t.Requests[start].Trace
	loaded := excludeNames(t.Requests[end].listInstructionFiles(), before.listInstructionFiles())
	return cases.CallResult{
		Decision: append(reply.Meta, callMeta{})[0].classifyPermissionDecision(result),
		Result:   truncateText(result, 160),
		Trace:    sortedCopy(trace[min(len(before.Trace), len(trace)):]), Loaded: cases.NormalizeLoadOrder(loaded),
	}
}

// classifyPermissionDecision returns "ask" for a call that needed approval, which is impossible under -p.
func (m callMeta) classifyPermissionDecision(toolResultText string) string {
	switch {
	case m.Permission.Decision == "accept":
		return "allow"
	case m.RefusedBy == "rule", m.NotRun == "permission-rule",
		m.Ended == "target_unavailable" && strings.Contains(toolResultText, "is disabled"):
		return "deny"
	case m.NotRun == "user-rejected":
		return "ask"
	}
	return "error"
}

func truncateText(text string, maxCharacters int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), maxCharacters)])
}

func sortedCopy(items []string) []string { return slices.Sorted(slices.Values(items)) }
