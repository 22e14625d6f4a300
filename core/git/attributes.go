package git

import (
	"strings"

	"ccfg/core/vfs"
)

// ConvertsToCRLF reports whether git would check out the text file name with CRLF line endings, because of its eol
// attribute or core.autocrlf. It is false if git fails.
func (cl Client) ConvertsToCRLF(root, name string) bool {
	attribute, err := cl.Run(root, "check-attr", "eol", "--", vfs.Rel(root, name))
	if err != nil || strings.HasSuffix(attribute, ": lf") {
		return false
	}
	autoCRLF, _ := cl.Run(root, "config", "--type=bool", "core.autocrlf") // it fails if unset or "input"
	return strings.HasSuffix(attribute, ": crlf") || autoCRLF == "true"
}
