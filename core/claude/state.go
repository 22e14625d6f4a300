package claude

import (
	"path"
	"path/filepath"

	"ccfg/core/document"
	"ccfg/core/vfs"
)

// State is the content of ~/.claude.json that applies to one launch. Either field may be nil.
type State struct {
	// Servers is the user's mcpServers.
	Servers *document.Value
	// Project is the entry of projects for the launch's ProjectKeyDir.
	Project *document.Value
}

// UserStatePath returns the path of ~/.claude.json, or "" if there is no user.
func (l *Launch) UserStatePath() string {
	dir := l.Home
	if l.Env["CLAUDE_CONFIG_DIR"] != "" {
		dir = l.ConfigDir()
	}
	if dir == "" {
		return ""
	}
	return path.Join(dir, ".claude.json")
}

// ReadUserState reads ~/.claude.json. A missing or invalid file yields an empty State.
func (l *Launch) ReadUserState() *State {
	return l.states.Get(l.ProjectKeyDir(), func() *State {
		if l.UserStatePath() == "" {
			return &State{}
		}
		file, err := l.Files.Read(l.UserStatePath())
		if err != nil {
			return &State{}
		}
		lookUp := document.ParseJSONLazily(file.FullSpan())
		return &State{lookUp("mcpServers"), lookUp("projects", filepath.ToSlash(vfs.ToOS(l.ProjectKeyDir())))}
	})
}

// IsTrusted reports whether the user accepted the trust dialog for the project. Without a user, it is true.
func (l *Launch) IsTrusted() bool {
	return l.ConfigDir() == "" || l.ReadUserState().Project.Get("hasTrustDialogAccepted").IsTrue()
}
