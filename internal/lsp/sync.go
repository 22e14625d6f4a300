package lsp

import (
	"slices"

	"ccfg/core/vfs"
)

// registerFileWatcher watches every file: any may be imported, run by a hook, or the only match of a pattern.
func (s *server) registerFileWatcher() {
	if s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		options := object{"watchers": []object{{"globPattern": "**/*"}}}
		registration := object{"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options}
		params := object{"registrations": []object{registration}}
		s.send(object{"id": "watch", "method": "client/registerCapability", "params": params})
	}
}

func parseWorkspaceURIs(roots []workspaceFolder) (names []string) {
	for _, root := range roots {
		if name, ok := uriToPath(root.URI); ok {
			names = append(names, name)
		}
	}
	return names
}

func (s *server) changeWorkspaceFolders(params workspaceFoldersParams) {
	removed := parseWorkspaceURIs(params.Event.Removed)
	s.rootDirs = slices.DeleteFunc(s.rootDirs, func(name string) bool { return slices.Contains(removed, name) })
	s.rootDirs = append(s.rootDirs, parseWorkspaceURIs(params.Event.Added)...)
	s.scheduleReload()
}

func (s *server) scheduleReload() {
	s.clearCache()
	s.scheduleDiagnosticsPublish(editDelay)
}

func (s *server) openDocument(params documentParams) {
	document := params.TextDocument
	if name, ok := uriToPath(document.URI); ok && !vfs.NewTree(s.Disk).IsDir(name) {
		s.closeDocument(params)
		opened := &buffer{uri: document.URI, name: name, text: document.Text, version: document.Version}
		s.buffers = append(s.buffers, opened)
	}
}

func (s *server) closeDocument(params documentParams) {
	closed := s.findBufferByURI(params.TextDocument.URI)
	s.buffers = slices.DeleteFunc(s.buffers, func(b *buffer) bool { return b == closed })
	s.scheduleReload()
}

func (s *server) changeDocument(params documentParams) {
	b := s.findBufferByURI(params.TextDocument.URI)
	if b == nil {
		return
	}
	text := b.text
	for _, change := range params.ContentChanges {
		start, end := 0, len(text)
		if change.Range != nil {
			mapper := newPositionMapper(text, 0, s.encoding)
			start, end = mapper.positionToOffset(change.Range.Start), mapper.positionToOffset(change.Range.End)
		}
		text = text[:start] + change.Text + text[max(start, end):]
	}
	b.version = params.TextDocument.Version
	s.setBufferText(b, text)
	s.scheduleDiagnosticsPublish(editDelay)
}
