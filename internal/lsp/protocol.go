package lsp

// The subset of the Language Server Protocol types that ccfg uses.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type diagnostic struct {
	Range    textRange            `json:"range"`
	Severity int                  `json:"severity"`
	Code     string               `json:"code,omitempty"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type completionItem struct {
	Label    string   `json:"label"`
	Kind     int      `json:"kind"`
	Detail   string   `json:"detail,omitempty"`
	TextEdit textEdit `json:"textEdit"`
}

// The values of completionItem.Kind.
const (
	propertyItem  = 10
	valueItem     = 12
	fileItem      = 17
	directoryItem = 19
)

const messageTypeError = 1

type initializeParams struct {
	RootURI          string
	WorkspaceFolders []workspaceFolder
	Capabilities     clientCapabilities
}

type workspaceFolder struct{ URI string }

type clientCapabilities struct {
	General   struct{ PositionEncodings []positionEncoding }
	Workspace struct {
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
		WorkspaceEdit         struct {
			DocumentChanges    bool
			ResourceOperations []string
		}
	}
	TextDocument struct {
		Hover struct{ ContentFormat []string }
	}
}

// documentParams is the union of the parameters of all textDocument methods.
type documentParams struct {
	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []struct {
		Range *textRange
		Text  string
	}
	Position position
	Range    textRange
	Context  struct{ Only []string }
}

type workspaceFoldersParams struct {
	Event struct{ Added, Removed []workspaceFolder }
}
