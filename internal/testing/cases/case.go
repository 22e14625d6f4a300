// Package cases reads the recorded cases in testdata/cases: file trees, each with Claude Code's observed behavior.
package cases

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// The two sections of a case that are not files of its tree.
const (
	SpecSection   = "case.json"
	RecordSection = "observed.json"
)

// Case is one txtar file.
type Case struct {
	Path    string
	Archive *txtar.Archive
	Spec    Spec
	Record  Record
}

// Spec describes the setup of a case and what to observe. docs/recording.md documents the keys.
type Spec struct {
	Cwd          string            `json:"cwd"`
	Read         []string          `json:"read"`
	Calls        []Call            `json:"calls"`
	Decide       bool              `json:"decide"`
	Env          map[string]string `json:"env"`
	Args         []string          `json:"args"`
	Prompt       *string           `json:"prompt"`
	LookFor      []string          `json:"look_for"`
	Raw          map[string]string `json:"raw"`
	UTF16        map[string]string `json:"utf16"`
	Symlinks     map[string]string `json:"symlinks"`
	Executable   []string          `json:"executable"`
	Git          []string          `json:"git"`
	Trusted      bool              `json:"trusted"`
	Setup        string            `json:"setup"`
	InvalidFiles []string          `json:"faulty"`
	ValidFiles   []string          `json:"sound"`
	AnyOrder     bool              `json:"any_order"`
	EvidenceOnly bool              `json:"evidence_only"`
}

// Call is a tool call that the scripted model makes.
type Call struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
}

// Record is the observed behavior of Claude Code.
type Record struct {
	Version string   `json:"version"`
	Launch  []string `json:"launch"`
	// Read maps each file to the instruction files that reading it loaded, or to the decision that rejected the read.
	Read   map[string]any  `json:"read,omitempty"`
	Slash  []string        `json:"slash,omitempty"`
	Skills []string        `json:"skills,omitempty"`
	Agents []string        `json:"agents,omitempty"`
	MCP    []string        `json:"mcp,omitempty"`
	Trace  []string        `json:"trace,omitempty"`
	Calls  []CallResult    `json:"calls,omitempty"`
	Sent   map[string]bool `json:"sent,omitempty"`
	Exit   int             `json:"exit,omitempty"`
	Stderr string          `json:"stderr,omitempty"`
}

// CallResult is the outcome of one Call.
type CallResult struct {
	Decision string   `json:"decision"`
	Result   string   `json:"result,omitempty"`
	Trace    []string `json:"trace,omitempty"`
	Loaded   []string `json:"loaded,omitempty"`
}

// LoadAll reads the case file at fileOrDirPath or, if fileOrDirPath is a directory, every case below it.
func LoadAll(fileOrDirPath string) ([]*Case, error) {
	var all []*Case
	err := filepath.WalkDir(fileOrDirPath, func(fileOrDirPath string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(fileOrDirPath) != ".txtar" {
			return err
		}
		archive, err := txtar.ParseFile(fileOrDirPath)
		if err != nil {
			return err
		}
		c, err := parseCase(fileOrDirPath, archive)
		all = append(all, c)
		return err
	})
	return all, err
}

func parseCase(name string, archive *txtar.Archive) (*Case, error) {
	c := &Case{Path: name, Archive: archive, Spec: Spec{Cwd: "repo", Git: []string{"repo"}, Trusted: true}}
	for _, section := range archive.Files {
		var err error
		switch section.Name {
		case SpecSection:
			err = json.Unmarshal(section.Data, &c.Spec)
		case RecordSection:
			err = json.Unmarshal(section.Data, &c.Record)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, section.Name, err)
		}
	}
	return c, nil
}

// Name returns the case's topic and file name, such as "memory/launch-order".
func (c *Case) Name() string {
	return filepath.Base(filepath.Dir(c.Path)) + "/" + strings.TrimSuffix(filepath.Base(c.Path), ".txtar")
}

// NormalizeLoadOrder sorts consecutive paths of one rules directory, which Claude Code loads in file system order.
func NormalizeLoadOrder(paths []string) []string {
	projectDir := func(name string) string {
		if head, _, found := strings.Cut(name, ".claude/rules/"); found {
			return head + "/"
		}
		return ""
	}
	sorted := slices.Clone(paths)
	for start, end := 0, 0; start < len(sorted); start = end {
		end++
		dir := projectDir(sorted[start])
		for end < len(sorted) && dir != "" && projectDir(sorted[end]) == dir {
			end++
		}
		slices.Sort(sorted[start:end])
	}
	return sorted
}
