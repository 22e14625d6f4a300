package secret

import "strings"

// getPasswordFlag returns the short flag by which program takes a password, or "".
func getPasswordFlag(program string) string {
	switch strings.TrimSuffix(program, ".exe") {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mariadb", "mariadb-dump", "mariadb-admin",
		"7z", "7za", "unrar":
		return attachedPasswordFlag
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cypher-shell",
		"cqlsh", "unlock-keychain", "twine",
		"login": // of docker, podman, helm, az and oc
		return "-p"
	case "sqlcmd", "bcp", "zip", "unzip",
		"mosquitto_pub", "mosquitto_sub", "ipmitool": //nolint:misspell // the name of the MQTT broker
		return "-P"
	case "redis-cli", "valkey-cli":
		return "-a"
	case "snmpwalk", "snmpget":
		return "-c"
	case "openssl":
		return "-k"
	case "vercel":
		return "-t"
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "-w"
	}
	return ""
}

const (
	// attachedPasswordFlag is the -p of MySQL's programs, which prompt for the password if a space follows.
	attachedPasswordFlag = "-pPASSWORD"
	// separatePasswordFlag represents the password flag of any other program, as the name of the next argument.
	separatePasswordFlag = "-p PASSWORD"
)

// commandScanner tracks the password flag of the current program through a command line or the items of "args".
type commandScanner struct{ flag string }

// scanWordForPasswordFlag reports whether word is the password flag. hasAttachedPassword means that the rest of word is
// the password.
func (c *commandScanner) scanWordForPasswordFlag(word string) (isFlag, hasAttachedPassword bool) {
	if flag := getPasswordFlag(word); flag != "" {
		c.flag = flag
		return false, false
	}
	if word == "ssh" { // its -p is the port, even after sshpass
		c.flag = ""
	}
	hasAttachedPassword = c.flag == attachedPasswordFlag && strings.HasPrefix(word, "-p")
	if isFlag = hasAttachedPassword || c.flag != "" && word == c.flag; isFlag {
		c.flag = ""
	}
	return isFlag, hasAttachedPassword
}

// matchPasswordArgument skips ports, because a container is often named after its program: "--name mongo -p 27017".
func matchPasswordArgument(text string, start, end int) []Match {
	if strings.Trim(text[start:end], "0123456789.:*)") == "" || text[start] == '-' {
		return nil
	}
	return matchSecretValue("PASSWORD", rolePassword, text, start, end, true)
}

// matchPasswordAt consumes the word text[start:end], and matches the password if that word is its flag.
func (c *commandScanner) matchPasswordAt(text string, previousEnd, start, end int) []Match {
	if c.flag != "" && isCommandSeparator(text[previousEnd:start]) {
		c.flag = ""
	}
	word := text[start:end]
	switch isFlag, isAttached := c.scanWordForPasswordFlag(word); {
	case isAttached:
		start, end = findArgumentRange(text, start+len("-p"))
		return matchPasswordArgument(text, start, end)
	case isFlag:
		if value, _ := findValueStart(text, word, end); value >= 0 {
			start, end = findArgumentRange(text, value)
			return matchPasswordArgument(text, start, end)
		}
	case strings.HasPrefix(word, "-p"):
		return matchAttachedPassword(text, start+len("-p"))
	}
	return nil
}

// matchPipedSecret matches the argument of an echo or printf, if the next command reads a secret from stdin.
func matchPipedSecret(text string, programEnd int) []Match {
	line, _, _ := strings.Cut(text[programEnd:min(len(text), programEnd+2*maxValueLength)], "\n")
	arguments, consumer, _ := strings.Cut(line, "|")
	consumer, _, _ = strings.Cut(consumer, ";")
	if !containsAny(consumer, "sudo -S", "sudo -kS", "-stdin", "chpasswd", "--with-token", "--passphrase-fd", " kinit",
		"secret set", "secret put", "secret create") || containsAny(arguments, "$(", " && ") {
		return nil
	}
	start, end := findLastArgument(arguments)
	arguments = arguments[:end]
	if strings.Contains(consumer, "chpasswd") {
		start += strings.IndexByte(arguments[start:], ':') + 1
	}
	if start > 0 && arguments[start-1] == ' ' && strings.ContainsAny(arguments, `"'`) &&
		!strings.Contains(arguments, "%s") {
		return nil // the last word of a quoted statement
	}
	return matchSecretValue("PASSWORD", rolePassword, text, programEnd+start, programEnd+len(arguments), true)
}

// findSecretsInEchoOrPrintf finds the literals that echo or printf writes to stdout in the command line from offset.
func findSecretsInEchoOrPrintf(text string, offset int) (matches []Match) {
	for offset < len(text) {
		start := skipCharClass(text, offset, ^(alnum | dash))
		offset = skipCharClass(text, start, alnum|dash)
		if program := text[start:offset]; program != "echo" && program != "printf" {
			continue
		}
		arguments, rest := text[offset:], ""
		if end := strings.IndexAny(arguments, ";&|>)\n"); end >= 0 {
			arguments, rest = arguments[:end], arguments[end:]
		}
		consumer, isPiped := strings.CutPrefix(rest, "|")
		isFiltered := hasAnyPrefix(strings.TrimLeft(consumer, " "), "|", "base64", "tr ", "cat", "head")
		if !strings.HasPrefix(rest, ">") && (!isPiped || isFiltered) && !strings.Contains(arguments, "$(") {
			start, end := findLastArgument(arguments)
			literal, _, _ := strings.Cut(arguments[start:end], `\`) // without the \n of a format
			start += offset
			matches = append(matches, matchSecretValue("API_KEY", roleToken, text, start, start+len(literal), true)...)
		}
		offset += len(arguments)
	}
	return matches
}

// findLastArgument returns the range of the last word of arguments, without its quotes.
func findLastArgument(arguments string) (start, end int) {
	arguments = strings.TrimRight(arguments, ` "'\`)
	return strings.LastIndexAny(arguments, ` "'`) + 1, len(arguments)
}

// isCommandSeparator reports whether textBetweenWords ends a command. A continued line, or one of JSON or YAML, does
// not.
func isCommandSeparator(textBetweenWords string) bool {
	return strings.ContainsAny(textBetweenWords, ";|&`") ||
		strings.Contains(textBetweenWords, "\n") && !strings.ContainsAny(textBetweenWords, `,\[:`) &&
			!strings.HasSuffix(textBetweenWords, " ")
}

// findArgumentRange returns the shell word at offset, without its quotes or the suffix of a permission rule.
func findArgumentRange(text string, offset int) (start, end int) {
	text = text[:min(len(text), offset+maxValueLength)]
	quoteEnd := offset + len(getQuoteAt(text, offset))
	if quoteEnd > offset && skipCharClass(text, quoteEnd, space) > quoteEnd || hasAnyPrefix(text[offset:], `",`, `"]`) {
		return offset, offset // the quote closes the string that contains the flag
	}
	start, end, quoted := findValueRange(text, offset, ';')
	if !quoted {
		end = start + len(strings.TrimSuffix(strings.TrimSuffix(text[start:end], ")"), ":*"))
	}
	return start, end
}

// matchAttachedPassword redacts what follows the -p of an unknown program if it looks random, unlike a flag's name.
func matchAttachedPassword(text string, offset int) []Match {
	start, end := findArgumentRange(text, offset)
	value := text[start:end]
	if collectCharClasses(value)&alnum == alnum && !strings.Contains(value, "=") && isSecret(value, rolePassword) {
		return []Match{{Start: start, End: end, redactOnly: true}}
	}
	return nil
}
