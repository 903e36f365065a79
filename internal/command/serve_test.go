package command

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// serving runs the command until the test ends, and returns the address that it printed.
func serving(t *testing.T, args ...string) *url.URL {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	ended := make(chan int)
	go func() {
		status := program(nil, stdout, t.Output()).Run(ctx, append(args, "-addr", ":0", "-no-open"))
		stdout.Close()
		ended <- status
	}()
	t.Cleanup(func() {
		stop()
		if status := <-ended; status != Succeeded {
			t.Errorf("it ended with %d", status)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, err := url.Parse(regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(line))
	if err != nil || address.Host == "" {
		t.Fatalf("it printed %q", line)
	}
	return address
}

// get always connects to the test's own server. A header "Host" only changes what the request calls it.
func get(t *testing.T, address string, headers ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func TestWithoutAFileThePageKeepsItsPolicy(t *testing.T) {
	address := serving(t).String()
	if status, page := get(t, address); status != http.StatusOK || page != smallPage {
		t.Errorf("%d: %s", status, page)
	}
	if status, _ := get(t, address+"files/0"); status != http.StatusNotFound {
		t.Errorf("another path gives %d", status)
	}
}

func TestOnlyThePageReadsOnlyItsFiles(t *testing.T) {
	const content = "FLR\x00 and the rest"
	path := fileWith(t, "app.jfr", []byte(content))
	address := serving(t, path)
	root, file := "http://"+address.Host, address.String()+"files/0"
	if len(address.Path) < 26 || serving(t, path).Path == address.Path {
		t.Errorf("the path %s can be guessed", address.Path)
	}
	if _, page := get(t, address.String()); !strings.Contains(page, "connect-src 'self'") || !strings.Contains(page, "jfrscope-preload") {
		t.Errorf("the page is %s", page)
	}
	for _, c := range []struct {
		what, address string
		headers       []string
		want          int
	}{
		{"the page's read", file, []string{"Sec-Fetch-Site", "same-origin", "Range", "bytes=0-2"}, http.StatusPartialContent},
		{"the near end of a tunnel", file, []string{"Host", "localhost:9000"}, http.StatusOK},
		{"no token", root + "/", nil, http.StatusNotFound},
		{"another token", root + "/AAAAAAAAAAAAAAAAAAAAAAAAAA/files/0", nil, http.StatusNotFound},
		{"another name for this machine", file, []string{"Host", "elsewhere.invalid"}, http.StatusForbidden},
		{"a page on another port", file, []string{"Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{"a page of another origin", file, []string{"Origin", "http://elsewhere.invalid"}, http.StatusForbidden},
		{"a file that was not named", address.String() + "files/1", nil, http.StatusNotFound},
		{"a file by its name", address.String() + "files/app.jfr", nil, http.StatusNotFound},
	} {
		status, body := get(t, c.address, c.headers...)
		if status != c.want || strings.HasPrefix(body, "FLR") != (c.want < 300) {
			t.Errorf("%s gives %d, want %d: %q", c.what, status, c.want, body)
		}
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	if status, body := get(t, file); status != http.StatusConflict {
		t.Errorf("a file that has changed gives %d: %q", status, body)
	}
}
