package project

import (
	"strings"
	"unicode/utf8"

	"ccfg/memory"
)

// bytesPerToken is an estimate, because the real tokenizer is not public.
const bytesPerToken = 4

// Size is the context that instructions use.
type Size struct {
	Files      int `json:"-"`
	Lines      int `json:"lines"`
	Characters int `json:"characters"`
	Tokens     int `json:"estimated_tokens"`
}

// MeasureInstructions returns the total size of instructions, as they are sent to Claude.
func MeasureInstructions(instructions ...*memory.Instruction) Size {
	size := Size{Files: len(instructions)}
	for _, instruction := range instructions {
		size.Lines += strings.Count(strings.TrimSpace(instruction.Text), "\n") + 1
		size.Characters += utf8.RuneCountInString(instruction.Text)
		// CRLF counts as one byte, so that a budget or a baseline gives the same result in every checkout.
		byteCount := len(instruction.Text) - strings.Count(instruction.Text, "\r\n")
		size.Tokens += (byteCount + bytesPerToken - 1) / bytesPerToken
	}
	return size
}
