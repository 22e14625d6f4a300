package lint

import (
	"cmp"
	"strings"

	"ccfg/core/check"
	"ccfg/core/secret"
)

// ConvertFixToHelp removes the fix of finding, and appends reason to its help text.
func ConvertFixToHelp(finding check.Finding, reason string) check.Finding {
	finding.Help, finding.Fix = cmp.Or(finding.Help, finding.Fix.Label)+"; no automatic fix: "+reason, nil
	return finding
}

// dropFixIfItDeletesSecret converts a fix to help text if it deletes a secret, because the file may have the only copy.
func dropFixIfItDeletesSecret(finding check.Finding) check.Finding {
	if finding.Fix == nil {
		return finding
	}
	var removed, added strings.Builder
	for _, edit := range finding.Fix.Edits {
		removed.WriteString(edit.At.Text() + "\n")
		added.WriteString(edit.Text + "\n")
	}
	if secret.IsSecretRemoved(removed.String(), added.String()) {
		return ConvertFixToHelp(finding, "the text may contain a secret")
	}
	return finding
}
