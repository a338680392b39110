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

// plainHost is a name for loopback that the browser does not trust as it does localhost.
const plainHost = "game.test"

// browser returns a headless Chromium that can reach nothing but loopback.
func browser(t *testing.T, density float64) context.Context {
	t.Helper()
	if shared.browsers[density] == nil {
		chromium, err := exec.LookPath("chromium")
		must.OK(t, err)
		nowhere := filepath.Join(shared.dir, "none")
		ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
			chromedp.ExecPath(chromium), chromedp.WSURLReadTimeout(timeout),
			chromedp.Env("DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:", "PULSE_SERVER=unix:"+nowhere, "DISPLAY="),
			chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
			chromedp.Flag("force-device-scale-factor", fmt.Sprint(density)),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-audio-output", true), chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP "+plainHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")))
		if err := chromedp.Do(ctx); err != nil { // which starts it
			cancel()
			t.Fatal(err)
		}
		shared.browsers[density] = ctx
	}
	return shared.browsers[density]
}
