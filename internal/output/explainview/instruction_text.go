package explainview

import (
	"slices"
	"strings"

	"ccfg/core/secret"
	"ccfg/internal/engine/explain"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
)

// WriteInstructions prints the instructions as sent to Claude, with secrets redacted and control characters escaped.
func WriteInstructions(out *terminal.Printer, e *explain.Explanation) {
	v := &view{Explanation: e}
	for i, instruction := range slices.Concat(e.Memory.AtLaunch.Loaded, e.ReadInstructions) {
		if i > 0 {
			out.PrintLine("")
		}
		out.PrintLine("%s\n", terminal.Bold.Apply(instruction.FormatContextHeader()))
		out.PrintText(strings.TrimSuffix(v.redactInstruction(instruction), "\n")+"\n", terminal.Plain)
	}
}

func (v *view) redactInstruction(instruction *memory.Instruction) string {
	if secret.IsSecretsFile(instruction.Path) || secret.IsSecretsFile(instruction.Source.Path) {
		return secret.Redacted
	}
	return v.redactor.Redact(instruction.Text, instruction.Source)
}
