package lsp

// findDefinitionLocation returns the location of the imported file or the hook script at the cursor.
func (q *documentQuery) findDefinitionLocation() any {
	var name string
	if found, ok := q.Memory().FindImportAt(q.file.Path, q.offset, q.Git.Home); ok {
		name = found.Target
	}
	for _, script := range q.Hooks().ListScripts() {
		if script.At.ContainsCursor(q.offset) && q.tree.Resolve(script.At.Path()) == q.file.Path {
			name = script.Path
			break
		}
	}
	if name == "" || !q.tree.IsFile(name) {
		return nil
	}
	return []location{{URI: q.formatClientURI(name)}}
}
