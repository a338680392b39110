//go:build e2e

package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/diorama/diorama/internal/testing/must"
)

// desktop is an X server of the test's own, with no window manager and no sound device.
type desktop struct {
	t    *testing.T
	x    *xgb.Conn
	root xproto.Window
	env  []string
	alsa string // the file that configures ALSA
}

func newDesktop(t *testing.T) *desktop {
	t.Helper()
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it removes its socket
	out, err := server.StdoutPipe()
	must.OK(t, err)
	must.OK(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	var number int
	_, err = fmt.Fscan(out, &number) // it prints the display that it took, once that is ready
	must.OK(t, err)

	display, dir := fmt.Sprint(":", number), t.TempDir()
	xgb.Logger.SetOutput(io.Discard)
	d := &desktop{t: t, alsa: filepath.Join(dir, "alsa.conf")}
	d.x, err = xgb.NewConnDisplay(display)
	must.OK(t, err)
	t.Cleanup(d.x.Close)
	must.OK(t, os.WriteFile(d.alsa, nil, 0o600))
	d.root = xproto.Setup(d.x).DefaultScreen(d.x).Root
	d.env = slices.Concat(os.Environ(), []string{
		"DISPLAY=" + display, "ALSA_CONFIG_PATH=" + d.alsa, "PULSE_SERVER=unix:" + filepath.Join(dir, "no-pulse"),
	})
	return d
}

func (d *desktop) setDensity(dpi int) {
	setting := fmt.Appendf(nil, "Xft.dpi: %d\n", dpi)
	must.OK(d.t, xproto.ChangePropertyChecked(d.x, xproto.PropModeReplace, d.root,
		xproto.AtomResourceManager, xproto.AtomString, 8, uint32(len(setting)), setting).Check())
}

// app is a running program, with its window and a transcript of its output.
type app struct {
	*desktop
	*transcript
	window xproto.Window
	exit   chan int
}

// open starts a program in a folder, waits for its window and gives that the focus.
func (d *desktop) open(dir, program string, args ...string) *app {
	d.t.Helper()
	a := &app{desktop: d, transcript: newTranscript(), exit: make(chan int, 1)}
	cmd := exec.CommandContext(d.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, d.env, d.t.Output()
	out, err := cmd.StdoutPipe()
	must.OK(d.t, err)
	must.OK(d.t, cmd.Start())
	go func() {
		defer close(a.exit)
		a.read(out)
		_ = cmd.Wait()
		a.exit <- cmd.ProcessState.ExitCode()
	}()
	d.t.Cleanup(func() { <-a.exit })
	eventually(d.t, func() error {
		if len(a.exit) > 0 {
			d.t.Fatalf("the program exits with %d before it has a window", <-a.exit)
		}
		tree, err := xproto.QueryTree(d.x, d.root).Reply()
		must.OK(d.t, err)
		for _, a.window = range tree.Children {
			if w, err := xproto.GetWindowAttributes(d.x, a.window).Reply(); err == nil && w.MapState == xproto.MapStateViewable {
				return nil
			}
		}
		return errors.New("no window has opened")
	})
	d.focus(a.window)
	return a
}

func (d *desktop) focus(w xproto.Window) {
	must.OK(d.t, xproto.SetInputFocusChecked(d.x, xproto.InputFocusNone, w, xproto.TimeCurrentTime).Check())
}

// xdotool runs that program, which simulates the X server's keyboard and mouse.
func (d *desktop) xdotool(args ...string) {
	d.t.Helper()
	cmd := exec.CommandContext(d.t.Context(), "xdotool", args...)
	cmd.Env, cmd.Stderr = d.env, d.t.Output()
	must.OK(d.t, cmd.Run())
}

func (a *app) click(x, y, button int) {
	a.xdotool("mousemove", "--window", fmt.Sprint(a.window), fmt.Sprint(x), fmt.Sprint(y), "click", fmt.Sprint(button))
}

// resize also moves the window to the corner, so that all of it is on the screen.
func (a *app) resize(width, height uint32) {
	const all = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight
	must.OK(a.t, xproto.ConfigureWindowChecked(a.x, a.window, all, []uint32{0, 0, width, height}).Check())
}

// close asks the window to close, as a window manager does when the close button is clicked.
func (a *app) close() { must.OK(a.t, a.tryClose()) }

// tryClose is close for a window that may be gone.
func (a *app) tryClose() error {
	atom := func(name string) xproto.Atom {
		reply, err := xproto.InternAtom(a.x, false, uint16(len(name)), name).Reply()
		must.OK(a.t, err)
		return reply.Atom
	}
	request := xproto.ClientMessageEvent{Format: 32, Window: a.window, Type: atom("WM_PROTOCOLS"),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{uint32(atom("WM_DELETE_WINDOW")), 0, 0, 0, 0})}
	return xproto.SendEventChecked(a.x, false, a.window, 0, string(request.Bytes())).Check()
}

func (a *app) expectExit(want int) {
	a.t.Helper()
	eventually(a.t, func() error {
		if len(a.exit) == 0 {
			return errors.New("the program is still running")
		}
		return nil
	})
	if code := <-a.exit; code != want {
		a.t.Errorf("the program exits with %d, not %d", code, want)
	}
}

// capture reads the window's pixels from the server. It is empty while they cannot be read, as in the middle of a resize.
func (a *app) capture() image.Image {
	size, err := xproto.GetGeometry(a.x, xproto.Drawable(a.window)).Reply()
	must.OK(a.t, err)
	reply, err := xproto.GetImage(a.x, xproto.ImageFormatZPixmap, xproto.Drawable(a.window), 0, 0, size.Width, size.Height, ^uint32(0)).Reply()
	if err != nil {
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	}
	for p := range slices.Chunk(reply.Data, 4) {
		p[0], p[2], p[3] = p[2], p[0], 0xff
	}
	return &image.RGBA{Pix: reply.Data, Stride: 4 * int(size.Width), Rect: image.Rect(0, 0, int(size.Width), int(size.Height))}
}
