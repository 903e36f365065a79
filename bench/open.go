package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

const speedscopeVersion = "1.25.0"

// firstPictureTargets are in times the speed of jfr view. They are ahead of async-profiler's converter.
var firstPictureTargets = map[string]float64{"bench-stacks": 4.5, "bench-events": 2.5}

func (b *bench) open(r recording) ([]row, error) {
	var ours, jfrView contender
	var complete, tasks samples
	for range b.runs {
		err := b.once(func(t *tab) {
			ours.add(t.open(r), t.resident())
			complete, tasks = append(complete, t.complete()), append(tasks, t.longestTask())
		})
		if err == nil {
			err = b.runJFRView(r, &jfrView)
		}
		if err != nil {
			return nil, err
		}
	}
	return []row{
		against("The first picture", "`jfr view hot-methods`", ours, jfrView, firstPictureTargets[r.name]),
		growth("The complete Overview, against the first picture", complete, ours.millis, samples.millis, 2),
		longestTask("while loading", tasks),
	}, nil
}

func (b *bench) speedscope(r recording) ([]row, error) {
	var ours, speedscope contender
	for range b.runs {
		err := b.once(func(t *tab) { ours.add(t.open(r), t.resident()) })
		if err == nil {
			err = b.runSpeedscope(r, &speedscope)
		}
		if err != nil {
			return nil, err
		}
	}
	return []row{fasterThan("speedscope "+speedscopeVersion, ours, speedscope, 10)}, nil
}

// runJFRView does nothing without peers.
func (b *bench) runJFRView(r recording, c *contender) error {
	if !b.peers {
		return nil
	}
	view, err := jdk("", "jfr", "view", "hot-methods", r.path)
	if err == nil && !bytes.Contains(view.output, []byte("%")) {
		err = fmt.Errorf("jfr view lists no method: %.200s", view.output)
	}
	c.add(view.millis, view.resident)
	return err
}

// runSpeedscope stops the clock a frame after the title changes, which it does once the profile is built.
func (b *bench) runSpeedscope(r recording, c *contender) error {
	prefix := filepath.Join(b.cache, "speedscope-"+speedscopeVersion)
	release := filepath.Join(prefix, "node_modules", "speedscope", "dist", "release")
	if _, err := os.Stat(release); err != nil {
		if _, err := execute(exec.Command("npm", "install", "--ignore-scripts", "--prefix", prefix, "speedscope@"+speedscopeVersion)); err != nil {
			return err
		}
	}
	server := httptest.NewServer(http.FileServer(http.Dir(release))) // it cannot load its JFR reader from disk
	defer server.Close()
	t := newTab()
	defer t.close()
	act(t, chromedp.Navigate(server.URL))
	t.area("input[type=file]")
	time.Sleep(chooseTime)
	eval[any](t, "stopwatch.start('change', () => stopwatch.until(() => document.title.endsWith(' - speedscope')).then(stopwatch.painted))")
	t.choose("input[type=file]", r.path)
	c.add(eval[float64](t, "stopwatch.read()"), t.resident())
	if t.err != nil {
		return fmt.Errorf("speedscope: %w", t.err)
	}
	return nil
}

func (b *bench) pageStart(recording) ([]row, error) {
	page, err := os.ReadFile(b.page)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if _, err := packer.Write(page); errors.Join(err, packer.Close()) != nil {
		return nil, errors.New("cannot compress the page")
	}
	var ready, tasks samples
	for range b.runs {
		t := newTab()
		ready = append(ready, t.start(b.page))
		tasks = append(tasks, t.longestTask())
		t.close()
		if t.err != nil {
			return nil, t.err
		}
	}
	return []row{
		{what: "Size over gzip", ours: fmt.Sprintf("%.2f MB", float64(packed.Len())/megabyte), target: "4 MB", holds: packed.Len() <= 4*megabyte},
		within("From the navigation until it takes a file", ready, 500),
		longestTask("while it starts", tasks),
	}, nil
}
