package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheBotPlaysSwarmAndItsRecordingReplays(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	code, played, stderr := runDemo("-game", "swarm", "-record", "bot.rec", "-png", "last.png")
	if code != exitMet {
		t.Fatalf("exit %d\n%s%s", code, played, stderr)
	}
	code, replayed, stderr := runDemo("-replay", "bot.rec") // the recording names its game
	if code != exitMet {
		t.Fatalf("replaying: exit %d\n%s%s", code, replayed, stderr)
	}
	for _, start := range []string{" Scored ", "hash "} {
		if got, want := lineFrom(replayed, start), lineFrom(played, start); want == "" || got != want {
			t.Errorf("the replay has %s%q, and the run had %q", start, got, want)
		}
	}
	if files, err := os.ReadDir(home); err != nil || len(files) != 2 {
		t.Errorf("the player's folder has %v (%v), want only the recording and the picture", files, err)
	}
}

// lineFrom returns what follows the first occurrence of start, up to the end of its line.
func lineFrom(text, start string) string {
	_, rest, _ := strings.Cut(text, start)
	line, _, _ := strings.Cut(rest, "\n")
	return line
}
