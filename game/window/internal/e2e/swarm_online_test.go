//go:build e2e

package main

import (
	"fmt"
	"strings"
	"testing"
)

// swarmReport is a line that the demo prints for -hashes: a confirmed tick's hash, and where the two keepers are.
type swarmReport struct {
	tick, x1, y1, x2, y2 int
	hash                 string
}

// swarmReports returns the reports so far that have both keepers.
func (s *transcript) swarmReports() (reports []swarmReport) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.lines {
		var r swarmReport
		if _, err := fmt.Sscanf(line, "tick %d: hash %16s, keeper 1 at %d %d, keeper 2 at %d %d", &r.tick, &r.hash, &r.x1, &r.y1, &r.x2, &r.y2); err == nil {
			reports = append(reports, r)
		}
	}
	return reports
}

func TestSwarmIsPlayedByADesktopAgainstABrowser(t *testing.T) {
	page, d := serve(t, demo), newDesktop(t)
	d.env = append(d.env, "XDG_CONFIG_HOME="+t.TempDir())
	a := d.open(t.TempDir(), build(t, demo), "-host", "127.0.0.1:0", "-players", "2", "-hashes", "20")
	a.resize(240, 135) // small pictures leave the software renderers more time
	_, url, _ := strings.Cut(a.expect(t, "#join="), "#")
	a.expect(t, "The match is waiting")
	b := openTab(t, page+"/?hashes=20#"+url, 240, 1, "The match is playing")
	a.expect(t, "The match is playing")

	// Both keepers start at x = 672, or one where the other is. The desktop's walks left, and the browser's right.
	parted := func(r swarmReport) bool { return r.x1 < 672-20 && r.x2 > 672+20 }
	var shared int
	eventually(t, func() error {
		// Enter answers whichever menu is open: the title, a perk's cards or the night's end. A dialog
		// swallows a key that is held, so the directions are pressed afresh, and in no particular order with it.
		a.xdotool("keyup", "a", "key", "Return")
		b.tap("KeyD")
		b.tap("Enter")
		a.xdotool("keydown", "a")
		b.press("KeyD")
		a.awaitReport(t)
		b.awaitReport(t)

		desktop, browser, agreed := a.swarmReports(), b.swarmReports(), false
		shared = 0
		for _, here := range desktop {
			for _, there := range browser {
				if here.tick != there.tick {
					continue
				}
				if shared++; here.hash != there.hash {
					t.Fatalf("at tick %d the desktop's hash is %s, and the browser's %s", here.tick, here.hash, there.hash)
				}
				agreed = agreed || parted(here) && parted(there)
			}
		}
		if !agreed {
			return fmt.Errorf("at no tick have both sides seen both keepers move: the desktop has %v, and the browser %v", desktop, browser)
		}
		return nil
	})
	t.Logf("they agree on %d confirmed ticks", shared)
	if blank(a.capture()) || blank(b.capture()) {
		t.Error("the window or the page is blank")
	}
	a.close()
	a.expectExit(0)
	b.expect(t, "The match has ended")
}

// awaitReport skips the lines so far, and waits for the hash of another confirmed tick.
func (s *transcript) awaitReport(t *testing.T) {
	t.Helper()
	s.mu.Lock()
	s.next = len(s.lines)
	s.mu.Unlock()
	s.expect(t, ": hash ")
}
