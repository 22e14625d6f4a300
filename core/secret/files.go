package secret

import (
	"path"
	"strings"
)

// IsSecretsFile reports whether name is a conventional name for a file of secrets: .env, but not .env.example.
func IsSecretsFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	if containsAny(base, "example", "sample", "template", "tmpl", "dist", "default", "schema") {
		return false
	}
	switch base {
	case ".envrc", ".netrc", ".pgpass", ".git-credentials", ".dev.vars", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
		"credentials", "credentials.json", ".credentials.json", "secrets.json", "secrets.yaml", "secrets.yml",
		"secrets.toml":
		return true
	}
	switch path.Ext(base) {
	case ".env", ".key", ".p12", ".pfx":
		return true
	case ".pem":
		return containsAny(base, "key", "priv")
	case ".md", ".ts", ".js":
		return false
	}
	return strings.HasPrefix(base, ".env.")
}
