package command

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/site"
)

// sharedFiles are the files of a command line, which the page reads in ranges. Only that page may:
//
//   - The listener is on loopback, so no other machine reaches it.
//   - The path cannot be guessed, so other programs on this machine find nothing.
//   - The Host header must name loopback, so a site whose name is made to resolve to it gets nothing.
//   - A browser's request for a file must come from the page's own origin.
//
// A file is asked for by its number, so no request names a path on disk.
type sharedFiles struct {
	token   string
	files   []sharedFile
	code    []source.Root
	preload protocol.Preload
}

type sharedFile struct {
	store.File
	modified time.Time
}

func (run *invocation) share(ctx context.Context, f serveFlags, paths []string) (shared *sharedFiles, err error) {
	shared = &sharedFiles{token: rand.Text()}
	shared.preload.Project, err = readProject(f.config)
	if err != nil {
		return nil, err
	}
	shared.code, err = run.listSource(f, shared.preload.Project)
	if err != nil {
		return nil, err
	}
	if len(shared.code) > 0 {
		shared.preload.Code = shared.root() + "source"
	}
	for slot, paths := range [...][]string{protocol.Current: paths, protocol.Baseline: *f.baseline} {
		files, name, err := run.files(ctx, paths)
		if err != nil {
			return nil, err
		}
		source := &shared.preload.Sources[slot]
		source.Name = name
		for _, file := range files {
			url := shared.root() + "files/" + strconv.Itoa(len(shared.files))
			source.Files = append(source.Files, protocol.ServedFile{Name: file.Name, Size: file.Size, URL: url})
			shared.files = append(shared.files, sharedFile{file, modified(file)})
		}
	}
	return shared, nil
}

func modified(file store.File) time.Time {
	if onDisk, ok := file.Data.(*os.File); ok {
		if info, err := onDisk.Stat(); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

func (s *sharedFiles) root() string { return "/" + s.token + "/" }

func (s *sharedFiles) handler(page []byte) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /{token}/{$}", pageHandler(site.WithPreload(page, protocol.Marshal(s.preload))))
	routes.HandleFunc("GET /{token}/files/{number}", forOwnPage(s.serveFile))
	routes.HandleFunc("GET /{token}/source", forOwnPage(s.serveSourceList))
	routes.HandleFunc("GET /{token}/source/{root}/{number}", forOwnPage(s.serveSourceFile))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !isLoopback(hostOf(r)):
			http.Error(w, "jfrscope answers only to localhost and 127.0.0.1.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that jfrscope printed. It is a new one each time.", http.StatusNotFound)
		default:
			routes.ServeHTTP(w, r)
		}
	})
}

// hostOf leaves out the port, which is another at the near end of a tunnel.
func hostOf(r *http.Request) string {
	if host, _, err := net.SplitHostPort(r.Host); err == nil {
		return host
	}
	return strings.Trim(r.Host, "[]")
}

func forOwnPage(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		from, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
		if from != "" && from != "same-origin" || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "Only jfrscope’s own page may read this file.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		serve(w, r)
	}
}

func (s *sharedFiles) serveFile(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(r.PathValue("number"))
	switch {
	case err != nil || number < 0 || number >= len(s.files):
		http.NotFound(w, r)
	case !modified(s.files[number].File).Equal(s.files[number].modified):
		http.Error(w, fmt.Sprintf("%s has changed since jfrscope started.", s.files[number].Name), http.StatusConflict)
	default:
		http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(s.files[number].Data, 0, s.files[number].Size))
	}
}
