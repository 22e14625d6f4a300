package changeset

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Diff returns the plan as a git diff, with secrets redacted.
func (p *Plan) Diff() string {
	var diff strings.Builder
	for _, change := range p.Changes() {
		diff.WriteString(change.formatDiff(p.root))
	}
	return diff.String()
}

func (c Change) formatDiff(root string) string {
	from, to := sanitize.RedactAndEscapeLine(vfs.Rel(root, c.From)), sanitize.RedactAndEscapeLine(vfs.Rel(root, c.Path))
	header, oldLabel := "diff --git a/"+from+" b/"+to+"\n", "a/"+from
	before, after := &source.File{}, source.NewFile(c.Path, c.After.Data)
	if c.Before == nil {
		header, oldLabel = header+"new file mode "+formatGitMode(c.After)+"\n", "/dev/null"
	} else if before = source.NewFile(c.From, c.Before.Data); formatGitMode(c.Before) != formatGitMode(c.After) {
		header += "old mode " + formatGitMode(c.Before) + "\nnew mode " + formatGitMode(c.After) + "\n"
	}
	if from != to {
		header += "rename from " + from + "\nrename to " + to + "\n"
	}
	if before.Encoding != after.Encoding {
		header += "converted from UTF-16 to UTF-8\n"
	}
	if secret.IsSecretsFile(c.From) && before.Text != after.Text {
		return header + "content redacted: the file contains secrets\n"
	}
	// An edit can add or remove the context that identifies a value as a secret.
	var redactor secret.Redactor
	redact := func(file, other *source.File) string {
		return redactor.Redact(redactor.RedactSpan(file.FullSpan()), other)
	}
	return header + udiff.Unified(oldLabel, "b/"+to, redact(before, after), redact(after, before))
}

func formatGitMode(content *vfs.Content) string {
	if content.IsSymlink() {
		return "120000"
	}
	if content.Mode&0o100 != 0 {
		return "100755"
	}
	return "100644"
}
