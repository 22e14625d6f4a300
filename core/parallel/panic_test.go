package parallel

import (
	"fmt"
	"strings"
	"testing"
)

func TestWorkerPanicPropagatesToCaller(t *testing.T) {
	defer func() {
		cause := fmt.Sprint(recover())
		if !strings.HasPrefix(cause, "bad item\n") || !strings.Contains(cause, "panic_test.go") {
			t.Errorf("recovered %q, want the cause and its stack", cause)
		}
	}()
	Map(make([]int, 64), func(int) int { panic("bad item") })
}
