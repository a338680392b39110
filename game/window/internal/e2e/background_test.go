//go:build e2e

package main

import "testing"

// The playthrough runs in real time. This file's name sorts first, so the demo plays while all the other tests run.
func TestTheDemoPlaysItselfToTheEndWhateverAViewerPresses(t *testing.T) {
	a := newDesktop(t).open(t.TempDir(), build(t, demo))
	a.waitForMotion()
	a.xdotool("key", "Escape", "Return")
	a.resize(160, 90) // few pixels leave the processor to the others
	t.Parallel()
	a.expect(t, "Crossed", "Crossed", "ok   playthrough.yaml")
	a.expectExit(0)
}
