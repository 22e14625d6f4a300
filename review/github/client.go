package github

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// The client's limits.
const (
	maxRedirects = 5
	maxPages     = 100
	// writeInterval is the delay that GitHub requires between requests that create content.
	writeInterval = time.Second
)

// Client sends requests to one GitHub API, one at a time.
type Client struct {
	// API is the base URL, such as https://api.github.com.
	API  string
	Send Transport
	// Wait sleeps for delay, and may print reason.
	Wait func(delay time.Duration, reason string)
	Now  func() time.Time

	hasWritten bool
}

// StatusError is an API response with a status of 300 or more.
type StatusError struct {
	Method, URL string
	Status      int
	Message     string

	header map[string]string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s %s: GitHub returned %d: %s", e.Method, e.URL, e.Status, e.Message)
}

// hasStatus is false for a rate limit, which shares the statuses 403 and 422 with unrelated errors.
func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*StatusError](err)
	return ok && failure.Status == status && !failure.isRateLimit()
}

func (c *Client) fetchJSON(requestURL string, destination any) (*Response, error) {
	var response *Response
	err := c.retryRequest(func(int) (err error) {
		response, err = c.sendRequest("GET", requestURL, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(response.Body, destination) != nil {
		return nil, fmt.Errorf("GET %s: the response is not a valid GitHub API response", requestURL)
	}
	return response, nil
}

// listAllPages fetches every page of path. It follows no link to another host, which would receive the token.
func listAllPages[T any](c *Client, path string) ([]T, error) {
	var all []T
	url := c.API + path + "?per_page=100"
	for range maxPages {
		var page []T
		response, err := c.fetchJSON(url, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		if url = findNextPageURL(response.Header["link"]); url == "" {
			return all, nil
		}
		if !strings.HasPrefix(url, c.API+"/") {
			return nil, fmt.Errorf("the next page of %s is at %s, outside %s", path, url, c.API)
		}
	}
	return nil, fmt.Errorf("%s exceeds the limit of %d pages", path, maxPages)
}

func findNextPageURL(linkHeader string) string {
	for link := range strings.SplitSeq(linkHeader, "<") {
		if url, parameters, _ := strings.Cut(link, ">"); strings.Contains(parameters, `rel="next"`) {
			return url
		}
	}
	return ""
}

// postReview creates a review. isAlreadyPosted reports whether a failed attempt created it nevertheless.
func (c *Client) postReview(path string, review Review, isAlreadyPosted func() (bool, error)) error {
	body, err := json.Marshal(review)
	if err != nil {
		return err
	}
	if c.hasWritten {
		c.Wait(writeInterval, "")
	}
	c.hasWritten = true
	return c.retryRequest(func(attempt int) error {
		if attempt > 1 {
			if applied, err := isAlreadyPosted(); applied || err != nil {
				return err
			}
		}
		response, err := c.sendRequest("POST", c.API+path, body)
		// gh follows a 301, 302 or 303 with a GET, which succeeds with the list of reviews.
		if err == nil && bytes.HasPrefix(bytes.TrimSpace(response.Body), []byte("[")) {
			return fmt.Errorf("POST %s was redirected to a GET, so no review was created; check --repo and --api-url",
				c.API+path)
		}
		return err
	})
}

// sendRequest returns a StatusError for any status from 300. gh cannot replay a request body, so this follows a 307 or
// 308 itself, and only within c.API: gh would attach the token to a request for any other URL.
func (c *Client) sendRequest(method, requestURL string, body []byte) (*Response, error) {
	for redirectCount := 0; ; redirectCount++ {
		response, err := c.Send(method, requestURL, body)
		if err != nil || response.Status < 300 {
			return response, err
		}
		failure := &StatusError{method, requestURL, response.Status, parseErrorMessage(response), response.Header}
		location := response.Header["location"]
		if response.Status != 307 && response.Status != 308 || location == "" || redirectCount == maxRedirects {
			return nil, failure
		}
		if requestURL = resolveURL(requestURL, location); !strings.HasPrefix(requestURL, c.API+"/") {
			return nil, fmt.Errorf("%w; it redirects to %s, outside %s", failure, location, c.API)
		}
	}
}

// resolveURL returns "" if base or reference is invalid.
func resolveURL(base, reference string) string {
	resolved, err := url.Parse(base)
	if err == nil {
		resolved, err = resolved.Parse(reference)
	}
	if err != nil {
		return ""
	}
	return resolved.String()
}

func parseErrorMessage(response *Response) string {
	var failure struct {
		Message string
		Errors  json.RawMessage
	}
	if json.Unmarshal(response.Body, &failure) != nil || failure.Message == "" {
		return "no reason given"
	}
	return strings.Join(strings.Fields(failure.Message+" "+string(failure.Errors)), " ")
}
