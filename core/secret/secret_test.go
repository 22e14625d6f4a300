package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/document"
	"ccfg/core/source"
)

const base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// generateRandomText builds token bodies at run time, so that no scanner finds one in this file.
func generateRandomText(alphabet string, length int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	body := make([]byte, length)
	for i := range body {
		body[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(body)
}

// insertSecrets replaces § with an invented token, and ¶ with an invented password.
var insertSecrets = strings.NewReplacer("§", generateRandomText(base62, 24, 1), "¶", "vK8!q"+"z2#Lm5w").Replace

func findInText(text string) []Match { return FindInFile(source.NewFile("/r/CLAUDE.md", []byte(text))) }

func redactMatches(text string, matches []Match) string {
	for i := len(matches) - 1; i >= 0; i-- {
		text = text[:matches[i].Start] + Redacted + text[matches[i].End:]
	}
	return text
}

func TestEveryFormatIsFoundAtAnyOffset(t *testing.T) {
	for _, f := range tokenFormats {
		alphabet := base62
		if f.body&lower == 0 {
			alphabet = base62[26:]
		} else if f.body&upper == 0 {
			alphabet = "0123456789abcdef"
		}
		key := f.prefix + generateRandomText(alphabet, f.minBodyLength, 2)
		for indent := range 2 * minTokenLength {
			before := strings.Repeat("a ", indent)[:indent] + "("
			text := before + key + ")"
			if got := Redact(text); got != before+Redacted+")" {
				t.Fatalf("Redact(%q) = %q", text, got)
			}
			want := Match{Start: len(before), End: len(text) - 1, Kind: f.kind, Name: f.variable}
			if got := findInText(text); f.kind != "" && (len(got) != 1 || got[0] != want) {
				t.Fatalf("findInText(%q) = %v", text, got)
			}
		}
	}
}

func TestUnprefixedKeysAreFoundAtAnyOffset(t *testing.T) {
	for _, c := range []struct{ before, secret, after, kind string }{
		{"https://api.telegram.org/bot", "7291840365:" + "AA" + generateRandomText(base62+"-_", 33, 3), "/getMe",
			"a Telegram bot token"},
		{"?code=", generateRandomText(base62+"-_", 44, 3) + "Az" + "Fu" + "k3Jd8w==", "&v=2", "an Azure key"},
		{"key ", generateRandomText(base62, 52, 3) + "JQQ" + "J99" + generateRandomText(base62, 26, 4), ".",
			"an Azure key"},
		{"postgres://app:", insertSecrets("¶"), "@ep-calm-owl.aws.neon.tech/app", "a password"},
	} {
		for indent := range 2 * minTokenLength {
			before := strings.Repeat(" ", indent) + c.before
			text := before + c.secret + c.after
			got := findInText(text)
			if len(got) != 1 || got[0].Kind != c.kind || Redact(text) != before+Redacted+c.after {
				t.Fatalf("findInText(%q) = %v, and it is shown as %q", text, got, Redact(text))
			}
		}
	}
}

func TestNoFindingForSamples(t *testing.T) {
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "ghp_" + base62[:36], "AKIA" + "IOSFODNN7EXAMPLE", "sk-ant-api03-...",
		"sk-ant-" + "api03-put-the-key-of-the-team-in-this-place", "task-" + generateRandomText(base62, 40, 1),
		"ASIAPACIFICOPERATIONS",
		"npm_config_registry_of_the_whole_organisation_name", "xoxb-" + "your-bot-token-goes-in-this-very-place",
		"7291840365:" + "AA" + strings.Repeat("x", 33), "7291840365:" + "AA" + generateRandomText(base62, 32, 1),
		"postgres://app:password@ep-calm-owl.aws.neon.tech",
		"It starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.",
		"-----BEGIN RSA PRIVATE KEY-----\n" + generateRandomText(base62, 64, 1) + "...\n-----END RSA PRIVATE KEY-----",
	} {
		if got := findInText(text); got != nil {
			t.Errorf("findInText(%q) = %v", text, got)
		}
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"BILLING_API_KEY", "§", "[hidden]"},
		{"PGPASSWORD", "¶", "[hidden]"},
		{"DB_PASSWORD", "Autumn2031!", "[hidden]"},
		{"clientSecret", "§", "[hidden]"},
		{"GITHUB_TOKEN_WORK", "§", "[hidden]"},
		{"--key", "6f1c2b9e-47ad-4e03-b8d5-92c7a1e0f364", "[hidden]"},
		{"Authorization", "Bearer §", "Bearer [hidden]"},
		{"Authorization", "Bearer ${T:-§}", "Bearer ${T:-[hidden]}"},
		{"LEVEL", "${WIKI_TOKEN:-§}", "${WIKI_TOKEN:-[hidden]}"},
		{"", "--token=§", "--token=[hidden]"},
		{"-e", "CRM_ACCESS_TOKEN=§", "CRM_ACCESS_TOKEN=[hidden]"},
		{"--header", "Authorization: Basic §", "Authorization: Basic [hidden]"},
		{"", "postgresql://app:¶@db/orders", "postgresql://app:[hidden]@db/orders"},
		{"url", "https://h/mcp?team=blue&api_key=§&v=2", "https://h/mcp?team=blue&api_key=[hidden]&v=2"},
		{"DB", "Server=db;Password=¶;Pooling=true", "Server=db;Password=[hidden];Pooling=true"},
		{"headersHelper", `echo '{"X-Auth-Token": "§"}'`, `echo '{"X-Auth-Token": "[hidden]"}'`},
		{"apiKeyHelper", "echo sk-§", "echo [hidden]"},
		{"apiKeyHelper", `printf '%s\n' "${KEY:-§}"; exit`, `printf '%s\n' "${KEY:-[hidden]}"; exit`},
		{"DB_PW", "¶", "[hidden]"},
		{"-u", "bot:¶", "bot:[hidden]"},
		{"DB_PASSWORD", "MySecret!2031x", "[hidden]"},
		{"GPG_PASSPHRASE", "violet tractor moon 42", "[hidden]"},
		{"SMTP_PASS", "qwkd hzpl mvna xcre", "[hidden]"},
		{"DB_PASSWORD", "kRwPtZqXbNmJvH", "[hidden]"},
		{"MAPS_KEY_PROD", "§", "[hidden]"},
		{"AUTH_HEADER", "Basic §", "Basic [hidden]"},
		{"Cookie", "sid=§; theme=dark", "[hidden]"},
		{"DSN", "app:§@tcp(db:3306)/orders", "app:[hidden]@tcp(db:3306)/orders"},
		{"", "postgres://${ROLE:-app}:§@db/orders", "postgres://${ROLE:-app}:[hidden]@db/orders"},
		{"", "postgres://app:§/x@db/orders", "postgres://app:[hidden]@db/orders"},
		{"SSH_KEY_PASSPHRASE", "walnut harbor drifting candle", "[hidden]"},
		{"VAULT_PASSWORD", "Copper-Lantern-Mosaic-Thunder", "[hidden]"},
		{"WALLET_SEED_PHRASE", "ribbon oyster canyon velvet ladder spoon", "[hidden]"},
		{"url", "https://h/sse?code=§§==&v=2", "https://h/sse?code=[hidden]&v=2"},
		{"", "mysql -h db -u app -p¶ shop", "mysql -h db -u app -p[hidden] shop"},
		{"", "Bash(/usr/bin/mysqldump -p'¶':*)", "Bash(/usr/bin/mysqldump -p'[hidden]':*)"},
		{"", "Bash(redis-cli -p 6380 -a §:*)", "Bash(redis-cli -p 6380 -a [hidden]:*)"},
		{"", `sshpass -p "¶" ssh -p 2222 h`, `sshpass -p "[hidden]" ssh -p 2222 h`},
		{"", "docker login -u ci -p §; ls", "docker login -u ci -p [hidden]; ls"},
		{"url", "https://§@h/mcp", "https://[hidden]@h/mcp"},
		{"-c", "curl -u bot:¶ h && serve --api-key § -v", "curl -u bot:[hidden] h && serve --api-key [hidden] -v"},
	} {
		value := insertSecrets(c.value)
		if got := redactMatches(value, FindInValue(c.name, value)); got != c.want {
			t.Errorf("Find(%q, %q) matches %q, want %q", c.name, value, got, c.want)
		}
	}
}

func TestNoFindingForNonSecretValues(t *testing.T) {
	for _, pair := range [][2]string{
		{"MAX_TOKENS", "4096"}, {"TOKENIZER", "cl100k_base"}, {"MODEL_KEY", "claude-sonnet-4-5-20250929"},
		{"USE_API_KEY", "false"},
		{"SSH_KEY", "~/.ssh/id_ed25519"}, {"GOOGLE_CREDENTIALS", "keys/shop-4f8a9b2c1d3e.json"}, {"--auth", "oauth"},
		{"clientId", "§"}, {"TOKEN_FILE", "§"}, {"PROJECT_KEY", "§"}, {"STRIPE_PUBLISHABLE_KEY", "§"}, {"--rev", "§"},
		{"API_KEY", "CRM_S3_ACCESS_TOKEN"}, {"API_KEY", "${OPTIONAL_KEY:-}"}, {"API_KEY", "$CRM_TOKEN"},
		{"API_KEY", "${input:key}"},
		{"API_KEY", "<paste-1-key-2-now-3>"}, {"API_KEY", "YOUR_API_KEY_HERE"}, {"API_KEY", "getApiKeyFromEnvironment"},
		{"API_KEY", "op://team/crm2/a8f3k2l9"}, {"API_KEY", "00000000-0000-0000-0000-000000000000"},
		{"PASSWORD", "postgres"}, {"PASSWORD", "Password123!"}, {"PASSWORD", "changeme"},
		{"PASSWORD", "SuperSecret123!"}, {"PASSWORD", "my-secret-pw"},
		{"PASSWORD", "see 1Password vault"}, {"PASSWORD", "At least 8 characters"},
		{"PASSWORD", "Database admin login"}, {"PASSWORD", "gopass show db2"},
		{"PASSWORD", "must have five more"}, {"PASSWORD", "Ask Robin, room 4"},
		{"PASSWORD", "correct horse battery staple"}, {"PASSWORD", "shared-staging-database-login"},
		{"PASSWORD", "leave blank when unused"},
		{"SECRET", "copper-lantern-mosaic-thunder"}, {"GPG_SIGNING_KEY", "63E847BCB766D7DA"},
		{"url", "https://h/mcp?code=SUMMER2031X4B7"},
		{"", `echo "PASS: lint-format-build-check"`}, {"", "mysql -uroot -proot"}, {"", "mysql -p Shop2031x"},
		{"", `mysql -p"$PW"`}, {"", "mysql -V && mkdir -pBuild2031x"},
		{"", "docker run --name mongo -p 27017:27017"}, {"", "sshpass -e ssh h mkdir -p Build2031x"},
		{"", "https://h/v1/webhooks/§"},
		{"-u", "1000:1000"}, {"--user", "app:www-data"}, {"-u", "pkg.server:main"}, {"-u", "${NAME}:${PASS}"},
		{"", "postgresql://app:${DB_PASSWORD}@db/orders"}, {"", "postgresql://postgres:postgres@localhost:5432/app"},
		{"url", "https://h/mcp?project_ref=qhzmwtkdplrnvxcb"},
		{"", "https://" + generateRandomText("0123456789abcdef", 32, 1) + "@o1.ingest.sentry.io/2"},
		{"STRIPE_KEY", "pk_live_§"}, {"POSTHOG_API_KEY", "phc_§"}, {"SUPABASE_KEY", "eyJ§.§Iiwicm9sZSI6ImFub24iLCJ.§"},
		{"--no-auth", "mcp-s3-v2@1.4.0b2"}, {"CREDENTIALS", "/secrets/sa-4f8a9b2c1d3e"}, {"TOKEN", "vault:kv2/a1#k2x9"},
		{"TOKEN", "encrypted:§"},
		{"TOKEN_EXPIRES_AT", "2031-01-02T10:00:00Z"}, {"PASSWORD_HASHER", "Argon2id"}, {"PASSWORD", "[DB-PASS-1]"},
		{"API_KEY_HEADER", "X-N8N-API-KEY"},
		{"", "https://registry.test:443/a1B2c9x/@scope"}, {"", "postgres://${ROLE:-app1X}@db/orders"},
	} {
		if got := FindInValue(pair[0], insertSecrets(pair[1])); got != nil {
			t.Errorf("Find(%q, %q) = %v", pair[0], pair[1], got)
		}
	}
}

func TestRedact(t *testing.T) {
	for _, template := range []string{
		`{"a":{"args":["--api-key","§"],"env":{"DB_PASSWORD":"¶","MODE":"fast"}}}`,
		"\"args\": [\r\n  \"--api-key\",\r\n  \"§\"\r\n]",
		"args:\n  - --token\n  - §\n",
		"env:\n  CRM_TOKEN: >-\n    §\n  args: [--key, \"§\"]",
		`["-u", "bot:¶", "--user",` + "\n" + `"bot:¶"]`, "curl --user=bot:¶ h", "mysql -uroot -p§ shop",
		"sqlcmd -U sa \\\n  -P ¶", "args:\n  - redis-cli\n  - -a\n  - ¶\n", "https://h/webhook/§/run", "TEAM=§ run",
		`{"TEAM": "§"}`,
		`"Bash(curl -su \"bot:¶\" https://h)"`,
		"serve --token \\\n  § --verbose",
		`{'apiKey': '§', token: §`,
		`{“apiKey”: “§”}`,
		`"headersHelper": "echo '{\"X-Auth-Token\": \"§\"}'"`,
		"Bash(crm login --token §:*)",
		"export API_TOKEN=§ && run",
		`Bash(curl -H "Authorization: Bearer §" https://h)`,
		"redis://:¶@cache:6379 and https://§@host/repo",
	} {
		want := strings.NewReplacer("§", Redacted, "¶", Redacted).Replace(template)
		if got := Redact(insertSecrets(template)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got := Redact(`PGPASSWORD=hunter psql postgres://app:tiger@db`)
	if got != `PGPASSWORD=[hidden] psql postgres://app:[hidden]@db` {
		t.Errorf("weak passwords: %q", got)
	}
}

func TestRedactKeepsNonSecretText(t *testing.T) {
	for _, text := range []string{
		"Password: must be long. The token: a short-lived one. Use Bearer authentication.",
		"Read(./secrets/**) Bash(gh auth:*) Bash(gh auth token) Read(.env) WebFetch(domain:auth0.com)",
		"All tests pass: `pnpm test:unit`", "src/auth/token.ts:12:5: warning",
		"git@github.com:acme/shop.git http://localhost:3000/@me",
		`"API_KEY": "${API_KEY}", "TOKEN": "${env:TOKEN}", "PASSWORD": "$DB_PASSWORD", "SECRET": "${S:?required}"`,
		`["-u", "node:node", "--user", "app:www-data", "-u", "localhost:3000/mcp", "-u", "https://h", ` +
			`"-p8080:80", "-port=8080"] Bash(git push -u origin:*) sort -u a.txt`,
		"Run `mysql -u root -p` first, or mysql -p shop", `["mysql", "-p", "shop"]`,
		"Log in with gh auth login\nmkdir -p build", "https://h/docs/hooks-guide-for-version-2",
		"commit f3176813e02ea68ef786e4d3cea27d26934b484e", "--token-file certs/token2.txt --max-tokens 2048",
		"<h1 key={post.id}>{post.title}</h1>", "password: string; key: user.id; docker run -u 1000:1000",
		`"apiKeyHelper": "scripts/key-v2.sh"`, "token=" + Redacted,
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestPrivateKeyIsRedactedLineByLine(t *testing.T) {
	begin, end := "-----BEGIN EC PRIVATE"+" KEY-----", "-----END EC PRIVATE KEY-----"
	key := begin + "\n  " + generateRandomText(base62, 64, 1) +
		"\n  " + generateRandomText(base62, 64, 2) + "\n  Qw==\n" + end
	if got, want := Redact(key), begin+"\n  [hidden]\n  [hidden]\n  [hidden]\n"+end; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := findInText(document.QuoteJSON(key)); len(got) != 1 || got[0].Kind != "a private key" {
		t.Errorf("with escaped line breaks: %v", got)
	}
}

func TestRedactorUsesFileContext(t *testing.T) {
	file := source.NewFile("/r/.mcp.json", []byte(`{"PASSWORD": "x9\"Lq\\2w", "DB_PASSWORD": "postgres"}`))
	var redactor Redactor
	if got := redactor.Redact(`"x9"Lq\2w" of postgres`, file); got != `"[hidden]" of postgres` {
		t.Errorf("got %q", got)
	}
	if got := redactor.Redact("plain", nil); got != "plain" {
		t.Errorf("without a file: %q", got)
	}
}

func TestNamesFromDocumentStructure(t *testing.T) {
	for _, c := range []struct{ file, template string }{
		{".mcp.json", `{"API_KEY": {"description": "From the dashboard", "value": "§"}}`},
		{".mcp.json", `{"env": [{"value": "§", "name": "API_KEY"}, {"name": "REV", "value": "f3176813e02ea68e"}]}`},
		{".mcp.json", `{"args": ["§", "f3176813e02ea68e"], "type": "stdio", "command": "npx crm --api-key"}`},
		{".mcp.json", `{"args": ["-u", "bot:¶"]}`},
		{".mcp.json", `{"args": ["-p", "6380", "-a", "¶"], "command": "/bin/redis-cli"}`},
		{".mcp.json", `{"command": "docker", "args": ["exec", "db", "mysql", "-p¶", "Shop2031x"]}`},
		{".mcp.json", `{"args": ["-c", "cd a\nmysql\t-p¶ shop"]}`},
		{"agent.md", "---\nmcpServers:\n  - a:\n      env:\n        DB_PASSWORD: ¤\n---\n"},
	} {
		text := insertSecrets(strings.ReplaceAll(c.template, "¤", "blue kettle 9 rain"))
		file := source.NewFile("/r/"+c.file, []byte(text))
		if leaks := FindInDocument(parseJSONOrMCPFrontmatter(file)); len(leaks) != 1 {
			t.Errorf("%s has %d leaks", c.template, len(leaks))
		}
		want := strings.NewReplacer("§", Redacted, "¶", Redacted, "¤", Redacted).Replace(c.template)
		if got := new(Redactor).RedactSpan(file.FullSpan()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnquotedPassphraseIsRedacted(t *testing.T) {
	if got := Redact("Passphrase: walnut harbor drifting candle\r\nNext"); got != "Passphrase: [hidden]\r\nNext" {
		t.Errorf("got %q", got)
	}
}

func TestWeakLoginIsRedacted(t *testing.T) {
	if got := Redact(`["-u", "admin:hunter"]`); got != `["-u", "admin:[hidden]"]` {
		t.Errorf("got %q", got)
	}
}

func TestReportedSecretsAreRedacted(t *testing.T) {
	names := []string{"API_KEY", "DB_PASSWORD", "Authorization", "X Api Key", "--token", "URL"}
	templates := []string{
		"%s", "Bearer %s", "${A:-%s}", "a://u:%s@h", "a://%s@h", "u:%s@tcp(h)", "a?key=%s&b", `{"token": "%s"}`,
		"pwd=%s",
	}
	rapid.Check(t, func(t *rapid.T) {
		name, template := rapid.SampledFrom(names).Draw(t, "name"), rapid.SampledFrom(templates).Draw(t, "template")
		alphabet := base62 + rapid.SampledFrom([]string{"", "-_", "+/=", `!#$%&*()"'\;,`}).Draw(t, "symbols")
		length, seed := rapid.IntRange(8, 60).Draw(t, "length"), rapid.Uint64().Draw(t, "seed")
		value := fmt.Sprintf(template, generateRandomText(alphabet, length, seed))
		separator := ": "
		if name[0] == '-' {
			separator = ",\n"
		}
		redacted := Redact(document.QuoteJSON(name) + separator + document.QuoteJSON(value))
		for _, match := range FindInValue(name, value) {
			quoted := document.QuoteJSON(value[match.Start:match.End])
			if containsAny(redacted, quoted[1:8], quoted[len(quoted)-8:len(quoted)-1]) {
				t.Fatalf("%q is reported, but shown in %q", value[match.Start:match.End], redacted)
			}
		}
	})
}

func TestIsSecretsFile(t *testing.T) {
	for name, want := range map[string]bool{
		"/r/.env": true, ".env.local": true, "prod.env": true, "id_ed25519": true, "privkey.pem": true,
		".env.example": false, "id_ed25519.pub": false, "ca.pem": false, "docs/secrets.md": false, ".env.d.ts": false,
	} {
		if IsSecretsFile(name) != want {
			t.Errorf("IsSecretsFile(%q) = %v", name, !want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add(insertSecrets(`{"args":["--key","§"],"u":"a://b:¶@c","t":"${A_TOKEN:-§}"} -----BEGIN PRIVATE KEY-----`))
	f.Fuzz(func(t *testing.T, text string) {
		if redacted := Redact(text); strings.Count(redacted, "\n") != strings.Count(text, "\n") {
			t.Errorf("Redact(%q) = %q, with other lines", text, redacted)
		}
		end := 0
		for _, match := range FindInValue("password", text) {
			if match.Start < end || match.End <= match.Start || match.End > len(text) {
				t.Errorf("match %v is out of order", match)
			}
			end = match.End
		}
	})
}

func BenchmarkScan(b *testing.B) {
	prose := "Run `npm test` before you commit, " +
		"and keep src/components/forms/Input.tsx in step with the design tokens.\n"
	units := map[string]string{
		"prose": prose, "names": "token=", "prefixes": "sk-ant-", "logins": "://a:", "flags": "mysql-p/",
	}
	for name, unit := range units {
		text := strings.Repeat(unit, 1<<20/len(unit))
		operations := map[string]func(){"InFile": func() { findInText(text) }, "Redact": func() { Redact(text) }}
		for verb, run := range operations {
			b.Run(verb+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					run()
				}
			})
		}
	}
}
