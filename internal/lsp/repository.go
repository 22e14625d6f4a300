package lsp

import (
	"cmp"
	"errors"
	"slices"

	"ccfg/core/check"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/lint"
)

// repository is the lint state of one checkout, or of a directory outside git.
type repository struct {
	lint.Options
	// stale is true if a buffer was edited after the last runLint.
	stale bool
	// model is nil if the root cannot be listed.
	model    *lint.Model
	findings []check.Finding
	// classified is findings with their fixes verified. It is nil until a code action needs it.
	classified []check.Finding
	// err is an error that has no position in a file.
	err error
}

func (r *repository) runLint() {
	result, err := lint.Run(r.Options)
	r.model, r.findings, r.err = result.Model, result.Findings, err
	r.stale, r.classified = false, nil
	if r.model == nil {
		return
	}
	r.Listing = r.model.Repo // an edit does not change which files exist
	if configFindings := convertConfigErrors(r.model.ConfigError); configFindings != nil {
		inConfig := func(finding check.Finding) bool { return finding.At.Path() == configFindings[0].At.Path() }
		r.findings = append(slices.DeleteFunc(r.findings, inConfig), configFindings...)
	} else {
		r.err = cmp.Or(r.model.ConfigError, err)
	}
}

func convertConfigErrors(err error) (findings []check.Finding) {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		return nil
	}
	for _, cause := range joined.Unwrap() {
		if invalid, ok := errors.AsType[*config.ValidationError](cause); ok {
			findings = append(findings, check.Finding{Severity: check.Error, At: invalid.At, Message: invalid.Message})
		}
	}
	return findings
}
