package secret

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxLabelDistance is the number of words that may separate a label from its value.
const maxLabelDistance = 7

// credentialLabel is a word that introduces a secret later in its sentence, table row or table column.
type credentialLabel struct {
	role credentialRole
	// isLogin marks a label such as "account", whose password follows a user name.
	isLogin bool
	// isPhrase marks a label whose value has several words.
	isPhrase bool
	// isModifier marks a label that only modifies a later noun, as in "password reset migration".
	isModifier bool
	// isNounPhraseEnded marks that the noun phrase of the label is complete.
	isNounPhraseEnded bool
	// distance counts the words since the label.
	distance int
}

// labelScanner finds the values that findSecretsByKeyName cannot, because words or markup separate them from their
// label.
type labelScanner struct {
	text    string
	matches []Match
	label   credentialLabel
	// header is the previous line, and columns the cells of the current table's header row.
	header  string
	columns []string
}

// findLabelledSecrets finds secrets by nearby words: "**Password** (staging): …", "the token is …", "admin / …".
func findLabelledSecrets(text string) []Match {
	s, start := labelScanner{text: text}, 0
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case isBlankOrFence(trimmed) && strings.Count(trimmed, "`") < 6, !strings.Contains(line, "|"):
			s.columns = nil
			s.scanLine(start, start+len(line))
		case strings.Trim(trimmed, "|-: ") == "":
			s.columns = strings.Split(strings.TrimPrefix(s.header, "|"), "|")
		default:
			s.header = trimmed
			s.scanLine(start, start+len(line))
		}
		start += len(line)
	}
	return s.matches
}

func (s *labelScanner) scanLine(lineStart, lineEnd int) {
	line := strings.TrimSpace(s.text[lineStart:lineEnd])
	if isBlankOrFence(line) && strings.Count(line, "`") < 6 {
		return
	}
	if strings.Contains(strings.TrimPrefix(strings.TrimLeft(line, "-*> "), "value: "), " ") {
		s.label = credentialLabel{} // a label on the line above applies only to a single word
	}
	if s.label.role == roleNone && s.columns == nil && !keywords().occursIn(line) {
		return
	}
	hasPassword := collectCharClasses(line)&digit != 0 && passwordKeywords().occursIn(line)
	previous, previousEnd, column := "", lineStart, -1
	for start, end := range iterateWordRanges(s.text, lineStart, lineEnd) {
		gap, word := s.text[previousEnd:start], s.text[start:end]
		if previous == "" || gap != " " && strings.Contains(gap, "|") {
			column += strings.Count(gap, "|")
			if previous == "" && line[0] != '|' {
				column++
			}
			s.setLabelFromColumnHeader(column)
		}
		if len(gap) >= len("密码") && containsAny(gap, "密码", "密钥") {
			s.label = credentialLabel{role: rolePassword}
		}
		isAdjacent := s.label.distance == 0 || isLabelValueConnector(previous) ||
			gap != " " && strings.ContainsAny(gap, ":=|→—–：")
		if s.label.role == rolePassword && s.label.distance == 0 && strings.ContainsAny(gap, ":|`") {
			s.recordIfPassphrase(start, lineEnd, strings.HasSuffix(gap, "`"))
		}
		s.recordWordIfSecret(start, candidateWord{word, previous, gap, isAdjacent, false, hasPassword})
		s.updateLabelFromWord(previous, word, gap, s.text[end:min(end+4, lineEnd)])
		previous, previousEnd = word, end
	}
	if !hasAnyPrefix(line, "#", "- name:") && !hasAnySuffix(line, ":", ":**", "=", "(") || s.label.distance > 3 {
		s.label = credentialLabel{}
	}
	s.label.distance = 0
}

// setLabelFromColumnHeader applies the header of a table column, or else keeps the label of the row.
func (s *labelScanner) setLabelFromColumnHeader(column int) {
	if column < 0 || column >= len(s.columns) {
		return
	}
	header := s.columns[column][:min(len(s.columns[column]), 64)]
	if role := classifyCredentialName(header); role != roleNone {
		s.label = credentialLabel{role: role, isLogin: containsAny(strings.ToLower(header), "cred")}
	} else if slices.ContainsFunc(splitNameIntoWords(header), introducesNonSecretValue) {
		s.label = credentialLabel{}
	} else if passwordKeywords().occursIn(header) {
		s.label = credentialLabel{isLogin: true}
	}
	s.label.distance = 0
}

// updateLabelFromWord consumes word. separator is the text between previousWord and word, and next is the text after
// word.
func (s *labelScanner) updateLabelFromWord(previousWord, word, separator, followingText string) {
	s.label.distance++
	if s.label.role != roleNone && !s.label.isNounPhraseEnded {
		s.label.updateForFollowingWord(word, separator)
	}
	if len(word) > 64 || len(word) < 2 {
		return
	}
	followingText = strings.TrimLeft(followingText, "*")
	lowered, isName := strings.ToLower(word),
		hasOnlyCharClasses(word, alnum|dash|dot) || word[0] == '/' || word[0] == '$'
	role := roleNone
	if isName && (len(word) <= 3 && hasCredentialAbbreviation(lowered) || keywords().occursIn(word)) {
		role = classifyCredentialNameInProse(previousWord, word)
	}
	isVerb := (lowered == "pass" || strings.HasSuffix(word, "_pass")) && !strings.HasPrefix(followingText, ":")
	switch {
	case role == rolePassword && !isVerb, lowered == "by" && strings.EqualFold(previousWord, "identified"),
		lowered == "phrase" && classifyCredentialName(previousWord+" "+word) == rolePassword:
		s.label = credentialLabel{role: rolePassword, isPhrase: hasAnySuffix(lowered, "phrase", "mnemonic")}
		// the adjective, as in "Key files"
	case lowered == "key" && len(previousWord) < 2 && strings.HasPrefix(followingText, " "):
	case role == roleToken:
		s.label = credentialLabel{role: roleToken, isLogin: hasAnyPrefix(lowered, "cred", "auth", "--auth")}
	case isLoginWord(lowered), lowered == "in" && hasAnySuffix(strings.ToLower(previousWord), "log", "sign"):
		s.label.isLogin = true
	case strings.Contains(separator, ". "), introducesNonSecretValue(lowered),
		s.label.distance > maxLabelDistance && !s.label.isLogin:
		s.label = credentialLabel{}
	}
}

// updateForFollowingWord reads a word after the label. The last noun of a compound is its head, and names the value.
func (l *credentialLabel) updateForFollowingWord(word, separator string) {
	lowered := strings.ToLower(word)
	switch {
	case separator != " " || !hasOnlyCharClasses(word, letter|dash) || word[0] == '-' || lowered == "is" ||
		lowered == "was":
		l.isNounPhraseEnded = true
	case endsNounPhrase(lowered):
		// A single word before a preposition may be a verb, as in "password reset to".
		l.isNounPhraseEnded, l.isModifier = true, l.isModifier && l.distance > 2
	default:
		isProductName := l.distance == 1 && word != lowered
		l.isModifier = !isProductName && !isSecretQualifierSuffix(lowered) && !isLoginWord(lowered) &&
			!isSecretOwnerOrFormatNoun(lowered)
	}
}

// recordIfPassphrase records the rest of a line, cell or code span if it is a password of several words.
func (s *labelScanner) recordIfPassphrase(start, lineEnd int, isCode bool) {
	phrase := s.text[start:min(lineEnd, start+maxValueLength)]
	if end := strings.IndexAny(phrase, "`|\"\r\n"); end >= 0 {
		phrase = phrase[:end]
	}
	if phrase = strings.TrimSpace(phrase); strings.Contains(phrase, " ") && isPassphrase(phrase) {
		isAppPassword := len(phrase) == 19 && phrase[4] == ' ' && phrase[9] == ' ' && phrase[14] == ' '
		isReported := isAppPassword || s.label.isPhrase && (isCode || hasOnlyCharClasses(phrase, lower|space))
		isReported = isReported && isSecret(phrase, rolePassword)
		end := start + len(phrase)
		s.matches = append(s.matches, Match{start, end, rolePassword.describe(), "PASSWORD", !isReported})
	}
}

// candidateWord is a word that may be the value of the current label.
type candidateWord struct {
	// gap is the text between the previous word and value.
	value, previous, gap string
	// isAdjacent reports that only punctuation or a word such as "is" connects it to the label.
	isAdjacent bool
	// isPair reports that it follows a user name.
	isPair bool
	// hasPassword reports that its line mentions a password.
	hasPassword bool
}

// recordWordIfSecret records the word that starts at start if it is, or may be, a secret.
func (s *labelScanner) recordWordIfSecret(start int, c candidateWord) {
	end := start + len(c.value)
	needsDigit := s.label.role == roleNone && !s.label.isLogin
	if len(c.value) < 4 || needsDigit && collectCharClasses(c.value)&digit == 0 || strings.Contains(c.value, "://") {
		return
	}
	c.isPair = c.previous == "/" || c.gap == `", "` || c.gap == `', '`
	if offset := findPasswordOffsetAfterUser(c.value); offset > 0 {
		if c.value[offset-1] == '=' || classifyCredentialName(c.value[:offset-1]) != roleNone {
			return // findSecretsByKeyName handles this word
		}
		c.hasPassword = c.hasPassword || c.value[offset-1] == ':'
		start, c.value, c.isPair, c.isAdjacent = start+offset, c.value[offset:], true, false
	}
	if s.label.role == roleNone && hasOnlyCharClasses(c.value, letter|dash|dot) || len(c.value) < 4 ||
		hasAnyPrefix(c.value, "-", "%") || c.value[0] == '$' && strings.Contains(c.value, ".") ||
		strings.Contains(c.value, strings.Trim(Redacted, "[]")) {
		return
	}
	match := Match{Start: start, End: end}
	switch {
	case s.label.identifiesAsPassword(c):
		match.Kind, match.Name = rolePassword.describe(), "PASSWORD"
	case s.label.identifiesAsAccessToken(c):
		match.Kind, match.Name = roleToken.describe(), "TOKEN"
	case s.label.identifiesAsPossibleSecret(c, isAtLineOrTableCellEnd(s.text[end:])):
		match.redactOnly = true
	default:
		return
	}
	if s.label.isModifier && !c.isPair && !isStrongPassword(c.value) {
		match.redactOnly = true
	}
	if isLiteralRatherThanCode(c.value) {
		s.matches = append(s.matches, match)
	}
}

func (l credentialLabel) isWithinMaxDistance(c candidateWord) bool {
	return l.distance <= maxLabelDistance && !strings.Contains(c.gap, ". ")
}

func (l credentialLabel) identifiesAsPassword(c candidateWord) bool {
	value, followsSlash := c.value, c.previous == "/"
	switch {
	case isStrongPassword(value) && (c.hasPassword || followsSlash || l.isLogin || l.role != roleNone && c.isAdjacent):
		return true
	case followsSlash && len(value) >= 10 && hasOnlyCharClasses(value, alnum) && isMixedAlnum(value, 3):
		return isSecret(value, rolePassword)
	case c.isPair && (l.isLogin || l.role == rolePassword):
		return l.isWithinMaxDistance(c) && !isIssueOrSectionReference(value) && isSecret(value, rolePassword)
	}
	isWord := hasOnlyCharClasses(value, letter|dash|dot|slash) && !isHyphenatedTitleCasePhrase(value)
	return l.role == rolePassword && c.isAdjacent && l.isWithinMaxDistance(c) && !isWord &&
		isSecret(value, rolePassword)
}

func (l credentialLabel) identifiesAsAccessToken(c candidateWord) bool {
	value := c.value
	isRandomToken := len(value) >= minTokenLength && isMixedAlnum(value, 4)
	if c.previous == "login" && c.gap == " " { // as in "vault login"
		return isRandomToken && isSecret(value, roleToken)
	}
	isCommit := len(value) == 40 && hasOnlyCharClasses(value, lower|digit) &&
		l.distance > 0 && !isLabelValueConnector(c.previous) && !strings.Contains(c.gap, ")")
	return l.role == roleToken && l.isWithinMaxDistance(c) && len(value) >= 16 &&
		hasOnlyCharClasses(value, tokenBytes) &&
		!isCommit &&
		(isRandomToken || c.isAdjacent && hasFrequentCharClassChanges(value)) && isSecret(value, roleToken)
}

// identifiesAsPossibleSecret is the lower threshold, for redaction. endsLineOrCell reports that the candidate ends its
// line or table cell.
func (l credentialLabel) identifiesAsPossibleSecret(c candidateWord, endsLineOrCell bool) bool {
	hasDigit := collectCharClasses(c.value)&digit != 0
	if l.role == rolePassword && c.isAdjacent && endsLineOrCell && strings.ContainsAny(c.gap, ":|`") {
		return isPossibleSecret(c.value, rolePassword, hasDigit || strings.Contains(c.gap, ":"))
	}
	return (l.role != roleNone || l.isLogin || c.hasPassword) &&
		hasDigit && isPossibleSecret(c.value, roleToken, false) &&
		(c.isAdjacent && l.role != roleNone || c.isPair || isPassword(c.value)) && !isTechnicalTerm(c.value)
}

// iterateWordRanges yields the words from start to end, without the quotes, markup and punctuation around them.
func iterateWordRanges(text string, start, end int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := start; i < end; {
			wordEnd, separatorSize := findWordSeparator(text[:end], i)
			first, last := i, wordEnd
			if strings.HasPrefix(text[first:last], "Bash(") {
				first += len("Bash(")
			}
			for first < last && isOneOf(text[first], "*_([{,:=") {
				first++
			}
			for first < last && isOneOf(text[last-1], `*_()]},;:.=\`) {
				last--
			}
			if first < last && !yield(first, last) {
				return
			}
			i = wordEnd + separatorSize
		}
	}
}

// findWordSeparator returns the offset and size of the first separator from start, or len(text) and 0.
func findWordSeparator(text string, start int) (offset, size int) {
	for offset = start; ; offset += size {
		if offset = skipCharClass(text, offset, tokenBytes); offset == len(text) {
			return offset, 0
		}
		var r rune
		if r, size = utf8.DecodeRuneInString(text[offset:]); isWordSeparator(r) {
			return offset, size
		}
	}
}

func isWordSeparator(r rune) bool {
	return r <= ' ' || r == '"' || r == '\'' || r == '`' || r == '|' || r == '\u00a0' || r == '·' ||
		isWideRune(r)
}

// findPasswordOffsetAfterUser returns the offset of the second half of user:password, user/password, user%password or
// user,password, or 0.
func findPasswordOffsetAfterUser(word string) int {
	end := skipCharClass(word, 0, alnum|dash|dot)
	if strings.HasPrefix(word[end:], "@") && isEmailAddress(word[:skipCharClass(word, end+1, alnum|dash|dot)]) {
		end = skipCharClass(word, end+1, alnum|dash|dot)
	}
	if end < 2 || end+1 >= len(word) || strings.IndexByte(":/%,=", word[end]) < 0 || word[end+1] == '=' ||
		word[end] != '=' && collectCharClasses(word[:end])&upper != 0 && countCharClassChanges(word[:end]) > 1 {
		return 0
	}
	return end + 1
}

func isAtLineOrTableCellEnd(rest string) bool {
	rest = strings.TrimLeft(rest, " *`\"'")
	return rest == "" || strings.IndexByte("\r\n|", rest[0]) >= 0
}

// hasCredentialAbbreviation reports whether a lower-case word has a name that keywords lists only with its punctuation.
func hasCredentialAbbreviation(word string) bool {
	return word == "pat" || word == "pin" || word == "sig" || strings.Contains(word, "pw")
}

func isLoginWord(word string) bool {
	switch word {
	case "login", "logins", "account", "accounts", "user", "username", "admin", "root", "sqlplus", "smbclient", "lftp":
		return true
	}
	return strings.HasSuffix(word, ".login") || isEmailAddress(word)
}

// isLabelValueConnector reports whether a word connects a label to its value.
func isLabelValueConnector(word string) bool {
	switch word {
	case "is", "was", "to", "now", "by", "use", "-", "->", "/", "ist", "es", "est":
		return true
	}
	return false
}

// endsNounPhrase reports whether a lower-case word is a function word, a participle or an adverb.
func endsNounPhrase(word string) bool {
	switch word {
	case "for", "of", "on", "in", "into", "at", "from", "with", "as", "and", "or", "that", "which", "if", "we", "you",
		"i", "the", "a", "are", "be", "has", "will", "should", "must", "can", "set", "here", "below", "above", "again",
		"today", "still", "remains", "stays", "equals", "becomes", "para", "pour", "de", "do", "du":
		return true
	}
	return isLabelValueConnector(word) || hasAnySuffix(word, "ed", "ly")
}

// isSecretOwnerOrFormatNoun reports whether a lower-case noun after a label names the secret's owner or its format.
func isSecretOwnerOrFormatNoun(word string) bool {
	switch word {
	case "db", "database", "server", "test", "qa", "uat", "sandbox", "local", "default",
		"string", "text", "code", "pair":
		return true
	}
	return false
}

// introducesNonSecretValue reports whether a word after a label makes the next value something other than the secret.
func introducesNonSecretValue(word string) bool {
	switch word {
	case "example", "examples", "sample", "e.g", "like", "pattern", "commit", "sha", "checksum", "hashed", "hashes",
		"hashing", "ticket", "revision", "kid", "thumbprint", "serial", "uuid", "ssh-rsa", "ssh-ed25519",
		"component", "page", "form":
		return true
	case "user", "username", "client", "tenant", "project", "at", "store", "backend", "host", "env":
		return false
	}
	return isSecretMetadataSuffix(word) || isPublicKeyQualifier(word)
}
