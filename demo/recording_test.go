package main

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
)

func TestAReplayEndsWithTheRecordedHash(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "scenes: [{id: sea}]\nsteps: [{activate: sea}, {press: jump}, {tick: 70}]"
	if err := os.WriteFile("sea.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	lastLine := regexp.MustCompile(`\nhash [0-9a-f]{16}\n$`)
	for name, files := range map[string][]string{"the playthrough": nil, "a script": {"sea.yaml"}} {
		t.Run(name, func(t *testing.T) {
			code, out, stderr := runDemo(append([]string{"-headless", "-record", "run.rec"}, files...)...)
			want := lastLine.FindString(out)
			if code != exitMet || want == "" {
				t.Fatalf("exit %d\n%s%s", code, out, stderr)
			}
			if code, out, stderr = runDemo("-replay", "run.rec"); code != exitMet || lastLine.FindString(out) != want {
				t.Errorf("exit %d, want 0 and %q\n%s%s", code, want, out, stderr)
			}
		})
	}
	for _, args := range [][]string{
		{"-replay", "sea.yaml"}, {"-replay", "none"}, {"-replay", "run.rec", "-record", "other.rec"}, {"-record", "run.rec", "sea.yaml", "sea.yaml"},
	} {
		if code, _, stderr := runDemo(args...); code != exitUnusable || stderr == "" {
			t.Errorf("%v: exit %d, and %q", args, code, stderr)
		}
	}
}

type (
	coin       struct{ Worth int }
	box[T any] struct{ Held T }
)

// A test binary gives this package another import path than the program has, which must not show in a file.
func TestTypesOfPackageMainAreSavedAsTheProgramNamesThem(t *testing.T) {
	g := game.New()
	var file bytes.Buffer
	_, err := g.AddEntity(coin{}, box[coin]{})
	if err = errors.Join(err, save.Write(&file, g), save.Read(&file, game.New(), save.Drop("main.coin", "main.box[main.coin]"))); err != nil {
		t.Error(err)
	}
}

// The file is never written again. It is checked against the hash of each of its ticks.
func TestAReleasedRecordingOfThePlaythroughReplays(t *testing.T) {
	if code, out, stderr := runDemo("-replay", "testdata/playthrough1.rec"); code != exitMet || !strings.Contains(out, "ticks: 3226") {
		t.Errorf("exit %d\n%s%s", code, out, stderr)
	}
}
