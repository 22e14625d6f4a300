// Package memory resolves the instruction files that Claude Code loads: CLAUDE.md, AGENTS.md, rules and their imports.
//
// A walker (walker.go, load_*.go) loads files and their imports (import_*.go), and records each file that it skips.
// Resolve walks one launch, a Session adds what a read loads, and Scan walks a repository for the checks (check_*.go).
package memory

import (
	"cmp"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/rules"
	"ccfg/settings"
)

// The kinds of Instruction.
const (
	KindInstructions = "instructions"
	KindRule         = "rule"
	KindImport       = "import"
	KindMemory       = "memory"
)

// Instruction is one file in Claude's context.
type Instruction struct {
	// Path is the path that Claude is shown. It is "" for the claudeMd setting.
	Path  string
	Scope claude.Scope
	Kind  string
	// Text is what Claude receives: Source without frontmatter and block comments.
	Text   string
	Source *source.File
	// Pattern is the pattern that matched, for a conditional rule.
	Pattern *rules.Pattern
	// ImportedAt is the @path of an imported file, and Depth the length of its import chain.
	ImportedAt source.Span
	Depth      int

	isLoadedOnRead bool
}

// FormatContextHeader returns the line that Claude Code puts before Text, separated by a blank line.
func (i *Instruction) FormatContextHeader() string {
	role := " (project instructions, checked into the codebase)"
	switch {
	case i.isLoadedOnRead:
		role = ""
	case i.Kind == KindMemory:
		role = " (user's auto-memory, persists across conversations)"
	case i.Scope == claude.Managed:
		role = " (organization-managed policy instructions)"
	case i.Scope == claude.User:
		role = " (user's private global instructions for all projects)"
	case i.Scope == claude.Local:
		role = " (user's private project instructions, not checked in)"
	}
	return "Contents of " + cmp.Or(vfs.ToOS(i.Path), "<managed-settings>") + role + ":"
}

// Context is what a launch or a read loads, in order, and what it skips.
type Context struct {
	Loaded  []*Instruction
	Skipped []claude.Skipped
}

const (
	// ReasonNoMatch is why a conditional rule is skipped for a read of a file that it does not match.
	ReasonNoMatch = "no pattern matches"
	// ReasonOnDemand is why a conditional rule is skipped at launch.
	ReasonOnDemand = "loads with a matching file"
)

// Session is the instructions of one launch. It is safe for concurrent use.
type Session struct {
	AtLaunch Context

	*resolver
	launchWalker *walker
	// loadedPaths contains the paths of AtLaunch.Loaded.
	loadedPaths map[string]bool
	// ancestorRules caches the result of loadAncestorRules, which most plans can share.
	ancestorRules func() *walker

	directories  parallel.Memo[string, *Directory]
	plans        parallel.Memo[string, *onReadLoadPlan]
	instructions parallel.Memo[instructionKey, *Instruction]
}

// Resolve loads what Claude Code loads at launch.
func Resolve(launch *claude.Launch, layers *settings.Layers) *Session {
	s := &Session{resolver: newResolver(launch, layers), loadedPaths: map[string]bool{}}
	s.launchWalker = s.walkFilesLoadedAtLaunch()
	s.ancestorRules = sync.OnceValue(func() *walker { return s.newWalker().loadAncestorRules() })
	for _, e := range s.launchWalker.loaded {
		switch {
		case s.isDisabled:
			s.skipAtLaunch(e, "disabled by "+disableVariable, s.disabledAt)
		case e.isConditional():
			s.skipAtLaunch(e, ReasonOnDemand, source.Span{})
		case s.agentsMode == modeManagedOnly && e.scope != claude.Managed && e.kind != KindMemory:
			s.skipAtLaunch(e, "disabled by", s.agentsModeAt)
		default:
			s.AtLaunch.Loaded = append(s.AtLaunch.Loaded, e.toInstruction(nil, false))
			s.loadedPaths[e.path] = true
		}
	}
	s.AtLaunch.Skipped = append(s.AtLaunch.Skipped, s.launchWalker.describeSkippedFiles()...)
	return s
}

// skipAtLaunch records that e, which the launch read, is not sent to Claude.
func (s *Session) skipAtLaunch(e *fileEntry, reason string, cause source.Span) {
	skipped := claude.Skipped{Kind: e.kind, Path: e.path, Reason: reason, Cause: cause}
	s.AtLaunch.Skipped = append(s.AtLaunch.Skipped, skipped)
}
