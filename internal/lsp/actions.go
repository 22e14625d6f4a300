package lsp

import (
	"maps"
	"slices"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
	"ccfg/internal/engine/fix"
	"ccfg/internal/output/report"
)

const quickFix = "quickfix"

// listCodeActions returns the fixes of the findings on the lines of the requested range.
func (q *documentQuery) listCodeActions() any {
	if only := q.params.Context.Only; len(only) > 0 && !slices.Contains(only, quickFix) && !slices.Contains(only, "") {
		return nil
	}
	if !slices.ContainsFunc(q.repository.findings, q.hasFixInRange) {
		return nil
	}
	var actions []object
	for _, finding := range sliceutil.Filter(q.classifyFixSafety(), q.hasFixInRange) {
		if edit := q.buildWorkspaceEdit(finding.Fix); edit != nil {
			sanitized := report.SanitizeFinding(finding, &q.redactor).Fix
			if sanitized.IsUnsafe() {
				sanitized.Label += " (unsafe: " + sanitized.UnsafeReason + ")"
			}
			actions = append(actions, object{
				"title": sanitize.EscapeControlRunes(sanitized.Label), "kind": quickFix,
				"isPreferred": !sanitized.IsUnsafe(),
				"diagnostics": []diagnostic{q.convertFinding(finding)}, "edit": edit,
			})
		}
	}
	return nilIfEmpty(actions)
}

func (q *documentQuery) hasFixInRange(finding check.Finding) bool {
	if finding.Fix == nil || q.tree.Resolve(finding.At.Path()) != q.file.Path {
		return false
	}
	at, requested := q.convertSpan(finding.At), q.params.Range
	return at.End.Line >= requested.Start.Line && requested.End.Line >= at.Start.Line
}

// classifyFixSafety verifies the fixes as `lint --fix` does, once for each state of the files.
// It returns nil where that command would fail.
func (q *documentQuery) classifyFixSafety() []check.Finding {
	r := q.repository
	if r.classified == nil {
		r.classified, _ = fix.NewFixer(r.Options, false).ClassifyFixSafetyIncludingInfo(r.Listing, r.findings)
	}
	return r.classified
}

// buildWorkspaceEdit returns nil for a fix that this client cannot fully apply, or that `lint --fix` would reject.
func (q *documentQuery) buildWorkspaceEdit(fix *check.Fix) object {
	if fix.MakeExecutable != "" || fix.SaveAsUTF8 != "" || fix.Symlink != nil {
		return nil
	}
	plan := changeset.NewPlan(q.tree, q.repository.Root)
	edits := map[string][]textEdit{}
	for _, edit := range fix.Edits {
		target, err := plan.ResolveWritablePath(edit.At.Path())
		if err != nil || !q.canApplyEdit(edit) {
			return nil
		}
		edits[target] = append(edits[target], textEdit{q.convertSpan(edit.At), edit.Text})
	}
	var operations []object
	changes := map[string][]textEdit{}
	for _, target := range slices.Sorted(maps.Keys(edits)) {
		uri := q.formatClientURI(target)
		document := object{"uri": uri, "version": nil}
		if open := q.findBuffersByPath(target); len(open) > 0 {
			document["version"] = open[len(open)-1].version
		} else if !q.tree.Exists(target) {
			operations = append(operations, object{"kind": "create", "uri": uri})
		}
		operations = append(operations, object{"textDocument": document, "edits": edits[target]})
		changes[uri] = edits[target]
	}
	if move := fix.Move; move != nil {
		if plan.Move(move.From, move.To) != nil {
			return nil
		}
		oldURI, newURI := q.formatClientURI(move.From), q.formatClientURI(move.To)
		operations = append(operations, object{"kind": "rename", "oldUri": oldURI, "newUri": newURI})
	}
	return q.formatWorkspaceEdit(operations, changes)
}

// formatWorkspaceEdit returns operations, or changes for a client without documentChanges, or nil if unsupported.
func (q *documentQuery) formatWorkspaceEdit(operations []object, changes map[string][]textEdit) object {
	capabilities := q.client.Workspace.WorkspaceEdit
	for _, operation := range operations {
		if kind, ok := operation["kind"].(string); ok && !slices.Contains(capabilities.ResourceOperations, kind) {
			return nil
		}
	}
	if capabilities.DocumentChanges || len(operations) > len(changes) {
		return object{"documentChanges": operations}
	}
	return object{"changes": changes}
}

// canApplyEdit reports whether the editor has the text that edit was computed from.
func (q *documentQuery) canApplyEdit(edit check.Edit) bool {
	if edit.At.Text() != "" && q.getPositionMapper(edit.At.File).isInHiddenPrefix(edit.At.Start) {
		return false
	}
	// A client without a file watcher does not report changes to closed files.
	current, err := vfs.NewTree(q.overlay).Read(edit.At.Path())
	return err == nil && current.Text == edit.At.File.Text || err != nil && edit.At.File.Text == ""
}
