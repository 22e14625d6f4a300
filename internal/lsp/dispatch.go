package lsp

import "encoding/json"

func (s *server) dispatchRequest(m message) (any, *responseError) {
	switch {
	case m.Method == "initialize" && !s.initialized:
		return callRequestHandler(m, s.initialize)
	case !s.initialized:
		return nil, &responseError{notInitialized, "server is not initialized"}
	case s.isShuttingDown, m.Method == "initialize":
		return nil, &responseError{invalidRequest, "server is already initialized or shutting down"}
	}
	switch m.Method {
	case "shutdown":
		s.isShuttingDown = true
		return nil, nil
	case "textDocument/codeAction":
		return callRequestHandler(m, s.newQueryHandler((*documentQuery).listCodeActions, []object{}))
	case "textDocument/hover":
		return callRequestHandler(m, s.newQueryHandler((*documentQuery).buildHover, nil))
	case "textDocument/completion":
		return callRequestHandler(m, s.newQueryHandler((*documentQuery).listCompletions, []object{}))
	case "textDocument/definition":
		return callRequestHandler(m, s.newQueryHandler((*documentQuery).findDefinitionLocation, nil))
	}
	return nil, &responseError{methodNotFound, "method not found"}
}

func (s *server) dispatchNotification(m message) *responseError {
	if s.hasExited = m.Method == "exit"; !s.initialized || s.isShuttingDown {
		return nil
	}
	switch m.Method {
	case "initialized":
		s.registerFileWatcher()
		s.scheduleDiagnosticsPublish(editDelay)
	case "textDocument/didOpen":
		return callNotificationHandler(m, s.openDocument)
	case "textDocument/didChange":
		return callNotificationHandler(m, s.changeDocument)
	case "textDocument/didClose":
		return callNotificationHandler(m, s.closeDocument)
	case "workspace/didChangeWorkspaceFolders":
		return callNotificationHandler(m, s.changeWorkspaceFolders)
	case "textDocument/didSave":
		s.scheduleReload()
	case "workspace/didChangeWatchedFiles":
		s.clearCache()
		s.scheduleDiagnosticsPublish(diskChangeDelay)
	}
	return nil
}

func callRequestHandler[Params any](m message, handler func(Params) any) (result any, rpcErr *responseError) {
	rpcErr = callNotificationHandler(m, func(params Params) { result = handler(params) })
	return result, rpcErr
}

func callNotificationHandler[Params any](m message, handler func(Params)) *responseError {
	var params Params
	if json.Unmarshal(m.Params, &params) != nil {
		return &responseError{invalidParams, "missing or invalid parameters for " + m.Method}
	}
	handler(params)
	return nil
}

func (s *server) initialize(params initializeParams) any {
	s.initialized, s.client = true, params.Capabilities
	s.encoding = chooseEncoding(s.client.General.PositionEncodings)
	if len(params.WorkspaceFolders) == 0 {
		params.WorkspaceFolders = []workspaceFolder{{params.RootURI}}
	}
	s.rootDirs = parseWorkspaceURIs(params.WorkspaceFolders)
	const wholeText = 1
	return object{
		"serverInfo": object{"name": "ccfg", "version": s.Version},
		"capabilities": object{
			"positionEncoding":   s.encoding,
			"textDocumentSync":   object{"openClose": true, "change": wholeText, "save": object{}},
			"codeActionProvider": object{"codeActionKinds": []string{quickFix}},
			"hoverProvider":      true,
			"definitionProvider": true,
			"completionProvider": object{"triggerCharacters": []string{`"`, "@", "/", "|"}},
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}
