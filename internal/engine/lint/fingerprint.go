package lint

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"ccfg/core/check"
	"ccfg/core/secret"
)

// IsSecretCheck reports whether the findings of the check with this id mark a secret.
func IsSecretCheck(id string) bool { return strings.HasPrefix(id, "secret-in-") }

// Fingerprint identifies a finding within its file, independent of its line number and its message.
// No secret enters the hash, so it is safe to publish. Baselines store it, so it must not change.
func Fingerprint(finding check.Finding, redactor *secret.Redactor) string {
	if IsSecretCheck(finding.Check) || finding.At.IsZero() {
		return hashText(finding.Check, "")
	}
	return hashText(finding.Check, redactor.RedactSpan(finding.At))
}

// UnredactedFingerprint is Fingerprint with the secrets left in, as version 1 baselines stored it.
// A dictionary attack recovers a password from it, so it is only for comparison and must never be written.
func UnredactedFingerprint(finding check.Finding) string {
	return hashText(finding.Check, finding.At.Text())
}

func hashText(checkID, text string) string {
	sum := sha256.Sum256([]byte(checkID + "\x00" + strings.Join(strings.Fields(text), " ")))
	return hex.EncodeToString(sum[:6])
}
