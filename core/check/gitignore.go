package check

import (
	"strings"

	"ccfg/core/source"
	"ccfg/core/vfs"
)

// NewGitignoreFix returns a fix that makes git ignore the file at target by appending pattern to the root .gitignore.
// If git would not apply that pattern, the error names the cause.
func NewGitignoreFix(repo *vfs.Repo, target, pattern string) (*Fix, error) {
	if err := repo.Git.CheckIgnorable(target); err != nil {
		return nil, err
	}
	name, label := repo.Abs(".gitignore"), "add "+pattern+" to .gitignore"
	if !repo.Exists(name) {
		return NewReplaceFix(label, source.NewPathSpan(name), pattern+"\n"), nil
	}
	file, err := repo.Read(name)
	if err != nil {
		return nil, err
	}
	line := pattern + file.LineEnding()
	if file.Text != "" && !strings.HasSuffix(file.Text, "\n") {
		line = file.LineEnding() + line
	}
	return NewReplaceFix(label, file.FullSpan().EmptyAtEnd(), line), nil
}
