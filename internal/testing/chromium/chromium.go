//go:build e2e

// Package chromium starts the headless browser of the end-to-end tests.
package chromium

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

// PlainHost is a name for loopback that the browser does not trust as it does localhost.
const PlainHost = "game.test"

// Start runs a headless Chromium that can reach nothing but loopback, with the given device pixel ratio.
// emptyDir is where it is told to look for a sound server. [chromedp.Cancel] stops it.
func Start(emptyDir string, density float64) (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(5*time.Minute),
		chromedp.Env("DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:", "PULSE_SERVER=unix:"+filepath.Join(emptyDir, "none"), "DISPLAY="),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("force-device-scale-factor", fmt.Sprint(density)),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-audio-output", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+PlainHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")))
	if err := chromedp.Do(ctx); err != nil { // which starts it
		cancel()
		return nil, err
	}
	return ctx, nil
}
