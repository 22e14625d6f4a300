package github

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts = 4
	maxWait     = 5 * time.Minute
)

// retryRequest calls request until it succeeds, fails permanently, or reaches maxAttempts or maxWait.
func (c *Client) retryRequest(request func(attempt int) error) error {
	for attempt := 1; ; attempt++ {
		err := request(attempt)
		// A wrapped StatusError is final: it comes from a nested retry.
		failure, ok := err.(*StatusError) //nolint:errorlint // see above
		if !ok || !failure.isRetryable() {
			return err
		}
		delay := failure.computeRetryDelay(attempt, c.Now())
		switch {
		case attempt == maxAttempts && failure.isRateLimit():
			return fmt.Errorf("%w; still rate-limited after %d attempts, so run it again later", err, attempt)
		case attempt == maxAttempts:
			return fmt.Errorf("%w; still failing after %d attempts", err, attempt)
		case delay > maxWait:
			return fmt.Errorf("%w; the rate limit resets in %v, and ccfg waits at most %v", err, delay, maxWait)
		}
		c.Wait(delay, failure.Message)
	}
}

// isRetryable is false for a write that got a server error, because the server may still be applying it.
func (e *StatusError) isRetryable() bool {
	return e.isRateLimit() || e.Status >= 500 && e.Method != "POST" //nolint:usestdlibvars // net/http is not linked
}

// isRateLimit covers the primary limit, the secondary limits, and the 422 that throttles content creation.
func (e *StatusError) isRateLimit() bool {
	if e.Status != 403 && e.Status != 422 {
		return e.Status == 429
	}
	message := strings.ToLower(e.Message)
	phrases := []string{"rate limit", "too quickly", "abuse detection", `"abuse"`, "spammed"}
	return e.header["retry-after"] != "" || e.Status == 403 && e.header["x-ratelimit-remaining"] == "0" ||
		slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

func (e *StatusError) computeRetryDelay(attempt int, now time.Time) time.Duration {
	if !e.isRateLimit() {
		return time.Second << (attempt - 1)
	}
	if seconds, err := strconv.ParseUint(e.header["retry-after"], 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	reset, err := strconv.ParseInt(e.header["x-ratelimit-reset"], 10, 64)
	if err == nil && e.header["x-ratelimit-remaining"] == "0" {
		return max(time.Unix(reset, 0).Sub(now).Truncate(time.Second), 0) + time.Second
	}
	return time.Minute << (attempt - 1)
}
