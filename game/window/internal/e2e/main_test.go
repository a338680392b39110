//go:build e2e

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/chromium"
	"github.com/diorama/diorama/internal/testing/must"
)

// shared caches the built programs and the running browsers, which are slow to make. It has no lock: tests use it one at a time.
var shared struct {
	dir      string
	programs map[string]string           // by source and environment
	browsers map[float64]context.Context // by density
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	shared.dir, shared.programs, shared.browsers = dir, map[string]string{}, map[float64]context.Context{}
	m.Run()
	for _, ctx := range shared.browsers {
		if err := chromedp.Cancel(ctx); err != nil {
			log.Print("closing Chromium: ", err)
		}
	}
}

// build compiles a program without cgo, and returns its path.
func build(t *testing.T, source string, env ...string) string {
	t.Helper()
	key := fmt.Sprint(source, env)
	if shared.programs[key] == "" {
		program := filepath.Join(shared.dir, fmt.Sprint("program", len(shared.programs)))
		cmd := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", program, source)
		cmd.Env, cmd.Stderr = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env), t.Output()
		must.OK(t, cmd.Run())
		shared.programs[key] = program
	}
	return shared.programs[key]
}

// browser returns a headless Chromium that can reach nothing but loopback.
func browser(t *testing.T, density float64) context.Context {
	t.Helper()
	if shared.browsers[density] == nil {
		ctx, err := chromium.Start(shared.dir, density)
		must.OK(t, err)
		shared.browsers[density] = ctx
	}
	return shared.browsers[density]
}
