package hooks

import (
	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Script is a file that a command hook starts.
type Script struct {
	// At is the word in the command that names the script. Path is absolute.
	At   source.Span
	Path string
}

// ListScripts returns the scripts of all hooks whose paths can be determined statically. They may not exist.
func (s *Inventory) ListScripts() (scripts []Script) {
	for _, inv := range s.listInvocations() {
		for _, script := range inv.scripts {
			if script.path == "" {
				continue
			}
			scripts = append(scripts, Script{inv.mapRangeToSourceSpan(script.word.Range), script.path})
			for _, argument := range inv.Value.Get("args").List() {
				if argument.Text == script.word.Value {
					scripts = append(scripts, Script{argument.Span, script.path})
				}
			}
		}
	}
	return scripts
}

// InvokedScript is a script that a hook starts. Direct means that it has no interpreter and must be executable.
type InvokedScript struct {
	Path   string
	Direct bool
}

// ListInvokedScripts returns the scripts of h whose paths can be determined statically. They may not exist.
func (h *Hook) ListInvokedScripts(repo *vfs.Repo, launch *claude.Launch) (scripts []InvokedScript) {
	if h.Type != "command" {
		return nil
	}
	for _, script := range (&Inventory{Repo: repo, Launch: launch}).analyzeCommand(h).scripts {
		if script.path != "" {
			scripts = append(scripts, InvokedScript{script.path, script.interpreter == ""})
		}
	}
	return scripts
}
