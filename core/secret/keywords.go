package secret

import (
	"math/bits"
	"strings"
	"sync"
)

// keywords holds a substring of every name, label, flag and program that can introduce a secret.
var keywords = sync.OnceValue(func() *keywordSet {
	return newKeywordSet(
		"pass", "pwd", "pw:", "pw=", "pw ", "pw*", "phrase", "mnemonic", "kennwort", "senha", "contrase", "密码", "密钥",
		"token", "secret", "key", "auth", "bearer", "cookie", "cred", "jwt", "_pat", " pat ", " pat:", "pat*", "sig=",
		"signature=", "session", "_role", "honeycomb", "code=", "://", `:\/`, "@tcp(", "login", "log in", "sign in",
		"user", "account", "identified", " / ", "-u ", "sudo", "sql", "mariadb", "mongo", "cypher-", "bcp ", "ipmi",
		"_pub ", "_sub ", "-cli", "ldap", "zip ", "smbclient", "lftp", "keychain", "curl", "http ", "7z ", "7za ",
		"unrar", "kinit", "-stdin", "psk", "salt", "pepper", "pin:", "pin*", "twine", "snmp", "openssl", "vercel")
})

// passwordKeywords name a password, or a program that takes one without a flag.
var passwordKeywords = sync.OnceValue(func() *keywordSet {
	return newKeywordSet("passw", "passphrase", "credential", "creds", "login", "log in", "sign in", "sudo -s",
		"sudo -ks", "sqlplus", "smbclient", "lftp", "sshpass", "pass:", "unlock")
})

// keywordSet searches for many keywords in one case-insensitive pass, with the Shift-And algorithm over byte pairs.
// Keywords of equal length share a range of state bits, so a hit is only a candidate and is then compared.
type keywordSet struct {
	// masks holds, for the hash of a byte pair, the state bits at which a keyword has that pair.
	masks               [1 << pairHashBits]uint64
	firstBits, lastBits uint64
	byLastBit           [64][]string
}

const pairHashBits = 11

// hashBytePairIgnoringCase drops the bit that distinguishes upper from lower case.
func hashBytePairIgnoringCase(first, second byte) uint {
	return (uint(first)&0x1f)<<6 ^ uint(second)&0x5f
}

// newKeywordSet indexes keywords of 2 to 11 bytes, the lengths whose ranges fit in 64 bits.
func newKeywordSet(keywords ...string) *keywordSet {
	set := &keywordSet{}
	for _, keyword := range keywords {
		pairCount := len(keyword) - 1
		firstBit := pairCount * (pairCount - 1) / 2
		lastBit := firstBit + pairCount - 1
		for i := range pairCount {
			set.masks[hashBytePairIgnoringCase(keyword[i], keyword[i+1])] |= 1 << (firstBit + i)
		}
		set.firstBits |= 1 << firstBit
		set.lastBits |= 1 << lastBit
		set.byLastBit[lastBit] = append(set.byLastBit[lastBit], keyword)
	}
	return set
}

// findFirstKeywordOffset returns the offset of the keyword that ends first in text, or -1.
func (s *keywordSet) findFirstKeywordOffset(text string) int {
	state := uint64(0)
	for end := 1; end < len(text); {
		end, state = s.scanToNextKeywordCandidate(text, end, state)
		for hits := state & s.lastBits; hits != 0; hits &= hits - 1 {
			for _, keyword := range s.byLastBit[bits.TrailingZeros64(hits)] {
				start := end - len(keyword)
				if text[start]|0x20 == keyword[0]|0x20 && strings.EqualFold(text[start:end], keyword) {
					return start
				}
			}
		}
	}
	return -1
}

// scanToNextKeywordCandidate advances state from offset to the end of the next candidate, or of text. It is a function
// of its own so that the loop keeps its variables in registers.
//
//go:noinline
func (s *keywordSet) scanToNextKeywordCandidate(text string, offset int, state uint64) (end int, nextState uint64) {
	firstBits, lastBits, previous := s.firstBits, s.lastBits, text[offset-1]
	for i, current := range []byte(text[offset:]) {
		state = (state<<1 | firstBits) & s.masks[hashBytePairIgnoringCase(previous, current)]
		if previous = current; state&lastBits != 0 {
			return offset + i + 1, state
		}
	}
	return len(text), 0
}

func (s *keywordSet) occursIn(text string) bool { return s.findFirstKeywordOffset(text) >= 0 }
