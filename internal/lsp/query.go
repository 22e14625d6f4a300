package lsp

import (
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/internal/engine/lint"
	"ccfg/internal/lsp/cursor"
)

// documentQuery is a request about a position in a file.
type documentQuery struct {
	*converter
	*lint.Model
	params     documentParams
	repository *repository
	// file has its real path, and offset is the cursor's byte offset in it.
	file   *source.File
	offset int
}

// newQueryHandler calls handler for each repository of the document until one result is not nil.
// If there is none, the result is emptyResult.
func (s *server) newQueryHandler(handler func(*documentQuery) any, emptyResult any) func(documentParams) any {
	return func(params documentParams) any {
		name, ok := uriToPath(params.TextDocument.URI)
		if !ok {
			return emptyResult
		}
		c := s.newDiagnosticConverter()
		file, err := s.tree.Read(s.tree.Resolve(name))
		if err != nil {
			return emptyResult
		}
		for _, r := range s.findRepositories(name) {
			if r.model == nil {
				continue
			}
			offset := c.getPositionMapper(file).positionToOffset(params.Position)
			if result := handler(&documentQuery{c, r.model, params, r, file, offset}); result != nil {
				return result
			}
		}
		return emptyResult
	}
}

// locateCursor returns the cursor's context, and the completion schema of the object or value there, or nil.
func (q *documentQuery) locateCursor() (node *schema.Schema, context cursor.Context, isJSON bool) {
	node, inFrontmatter := q.CompletionSchema(q.file.Path)
	switch found := false; {
	case node == nil:
	case !inFrontmatter:
		context = cursor.LocateInJSON(q.file, q.offset)
	default:
		if context, found = cursor.LocateInFrontmatter(q.file, q.offset); !found {
			node = nil
		}
	}
	return node.Lookup(context.Path...), context, !inFrontmatter
}

func nilIfEmpty[T any](items []T) any {
	if len(items) == 0 {
		return nil
	}
	return items
}
