package githubtest

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// RunFakeGH is the main function of a fake `gh api --include`, for machines without gh. It connects to loopback only.
func RunFakeGH() {
	if err := runAPICommand(os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "gh:", err)
		os.Exit(1)
	}
}

func runAPICommand(args []string) error {
	flags := flag.NewFlagSet("gh api", flag.ExitOnError)
	flags.Bool("include", false, "")
	method := flags.String("method", "GET", "")
	header := flags.String("header", "", "")
	input := flags.String("input", "", "")
	_ = flags.Parse(args) // ExitOnError
	if address, err := url.Parse(flags.Arg(0)); err != nil || address.Hostname() != "127.0.0.1" {
		return fmt.Errorf("%s is not on loopback", flags.Arg(0))
	}
	var body io.Reader
	if *input == "-" {
		body = os.Stdin
	}
	request, err := http.NewRequest(*method, flags.Arg(0), body)
	if err != nil {
		return err
	}
	name, value, _ := strings.Cut(*header, ": ")
	request.Header.Set(name, value)
	// gh sends this token to every host except github.com.
	request.Header.Set("Authorization", "token "+os.Getenv("GH_ENTERPRISE_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	fmt.Println(response.Proto, response.Status)
	_ = response.Header.Write(os.Stdout)
	fmt.Print("\r\n")
	if _, err := io.Copy(os.Stdout, response.Body); err != nil || response.StatusCode < 300 {
		return err
	}
	return fmt.Errorf("HTTP %d", response.StatusCode)
}
