// Package githubtest is a fake GitHub API on loopback, with one pull request and the API's known error responses.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// The pull request, and the only token that the server accepts.
const (
	Repository = "owner/name"
	Number     = 7
	Token      = "dummy"
)

// Server is the fake API. Tests read and change its fields between requests.
type Server struct {
	*httptest.Server
	Head  string
	Files []File
	// Login is the token's user. If it is empty, the token belongs to a workflow.
	Login             string
	Reviews, Comments []Post
	// Failures are the responses to the next write requests, in order.
	Failures []Failure
	// UserFailure is the response to GET /user, if its Status is set.
	UserFailure Failure
	// Moved redirects requests for the repository's name to its ID at that base URL, as after a rename.
	Moved string
	// NextPage replaces the address in Link headers.
	NextPage string
	// Writes counts the write requests, including failed ones.
	Writes int

	mutex sync.Mutex
}

// File is a changed file with one hunk, which adds Lines from line Start. Without lines it has no patch.
type File struct {
	Name  string
	Start int
	Lines []string
}

// MarshalJSON writes the file as the API lists it.
func (f File) MarshalJSON() ([]byte, error) {
	listed := map[string]string{"filename": f.Name}
	if len(f.Lines) > 0 {
		added := strings.Join(f.Lines, "\n+")
		listed["patch"] = fmt.Sprintf("@@ -%d +%d,%d @@ a + 1\n-old\n+%s", f.Start, f.Start, len(f.Lines), added)
	}
	return json.Marshal(listed)
}

// Post is a review or a comment.
type Post struct {
	Body string `json:"body"`
	Path string `json:"path,omitempty"`
	// Line is nil once a comment is outdated.
	Line *int   `json:"line"`
	Side string `json:"side,omitempty"`
	User User   `json:"user"`
}

// User is an author.
type User struct {
	Login string `json:"login"`
}

// Failure is an error response that a test configures.
type Failure struct {
	Status  int
	Message string
	Header  map[string]string
	// Errors is the "errors" member of the response.
	Errors any
	// Applied stores the review although the response is a failure.
	Applied bool
}

// NewServer starts a server. The caller closes it.
func NewServer(files ...File) *Server {
	s := &Server{Head: strings.Repeat("a", 40), Files: files}
	pullPath, mux := fmt.Sprintf("/repos/%s/pulls/%d", Repository, Number), http.NewServeMux()
	mux.HandleFunc("GET "+pullPath, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string]any{"head": map[string]string{"sha": s.Head}})
	})
	mux.Handle("GET "+pullPath+"/files", newPaginatedListHandler(s, &s.Files))
	mux.Handle("GET "+pullPath+"/comments", newPaginatedListHandler(s, &s.Comments))
	mux.Handle("GET "+pullPath+"/reviews", newPaginatedListHandler(s, &s.Reviews))
	mux.HandleFunc("POST "+pullPath+"/reviews", s.createReview)
	mux.HandleFunc("GET /user", s.getUser)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if !strings.HasSuffix(r.Header.Get("Authorization"), " "+Token) {
			writeFailure(w, Failure{Status: http.StatusUnauthorized, Message: "Bad credentials"})
			return
		}
		const byName, byID = "/repos/" + Repository, "/repositories/1"
		if rest, found := strings.CutPrefix(r.RequestURI, byName); found && s.Moved != "" {
			http.Redirect(w, r, s.Moved+byID+rest, http.StatusTemporaryRedirect)
			return
		}
		r.URL.Path = strings.Replace(r.URL.Path, byID, byName, 1)
		mux.ServeHTTP(w, r)
	}))
	return s
}

// SynchronizeWithHandlers creates a happens-before edge between the handlers and the caller's use of the fields. Call
// it before and after running gh, because the race detector sees no ordering through another process.
func (s *Server) SynchronizeWithHandlers() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client reports a truncated response
}

func writeFailure(w http.ResponseWriter, failure Failure) {
	for name, value := range failure.Header {
		w.Header().Set(name, value)
	}
	body := map[string]any{"message": failure.Message}
	if failure.Errors != nil {
		body["errors"] = failure.Errors
	}
	writeJSON(w, failure.Status, body)
}

// newPaginatedListHandler serves one page of the current value of items.
func newPaginatedListHandler[T any](s *Server, items *[]T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		all := *items
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		number, _ := strconv.Atoi(r.FormValue("page"))
		size, number = min(cmp.Or(size, 30), 100), max(number, 1)
		if number*size < len(all) {
			address := cmp.Or(s.NextPage, s.URL) + r.URL.Path
			const links = `<%s?page=1>; rel="first", <%[1]s?per_page=%d&page=%d>; rel="next"`
			w.Header().Set("Link", fmt.Sprintf(links, address, size, number+1))
		}
		start, end := min((number-1)*size, len(all)), min(number*size, len(all))
		writeJSON(w, http.StatusOK, append([]T{}, all[start:end]...))
	}
}

func (s *Server) getUser(w http.ResponseWriter, _ *http.Request) {
	if s.UserFailure.Status != 0 {
		writeFailure(w, s.UserFailure)
		return
	}
	if s.Login == "" {
		writeFailure(w, Failure{Status: http.StatusForbidden, Message: "Resource not accessible by integration"})
		return
	}
	writeJSON(w, http.StatusOK, User{s.Login})
}

type reviewRequest struct {
	CommitID    string `json:"commit_id"`
	Event, Body string
	Comments    []Post
}

func (s *Server) createReview(w http.ResponseWriter, r *http.Request) {
	s.Writes++
	if len(s.Failures) > 0 {
		failure := s.Failures[0]
		s.Failures = s.Failures[1:]
		if writeFailure(w, failure); !failure.Applied {
			return
		}
		w = httptest.NewRecorder()
	}
	var posted reviewRequest
	if json.NewDecoder(r.Body).Decode(&posted) != nil || !s.isValidReview(posted) {
		writeFailure(w, Failure{Status: http.StatusUnprocessableEntity, Message: "Unprocessable Entity"})
		return
	}
	author := User{cmp.Or(s.Login, "github-actions[bot]")}
	s.Reviews = append(s.Reviews, Post{Body: posted.Body, User: author})
	for _, comment := range posted.Comments {
		comment.User = author
		s.Comments = append(s.Comments, comment)
	}
	writeJSON(w, http.StatusOK, s.Reviews[len(s.Reviews)-1])
}

func (s *Server) isValidReview(posted reviewRequest) bool {
	isValidBody := func(body string) bool { return body != "" && utf8.RuneCountInString(body) <= 65_536 }
	isInvalidComment := func(c Post) bool {
		if !isValidBody(c.Body) || c.Side != "RIGHT" || c.Line == nil {
			return true
		}
		return !slices.ContainsFunc(s.Files, func(f File) bool {
			return f.Name == c.Path && f.Start <= *c.Line && *c.Line < f.Start+len(f.Lines)
		})
	}
	return posted.CommitID == s.Head && posted.Event == "COMMENT" && isValidBody(posted.Body) &&
		!slices.ContainsFunc(posted.Comments, isInvalidComment)
}
