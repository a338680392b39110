package main

import (
	"bytes"
	"errors"
	"image/color"
	"image/gif"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/gametest"
)

func demo(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(args, &out, &errs)
	return code, out.String(), errs.String()
}

func TestTheStoryIsToldTheSameWayEachTime(t *testing.T) {
	want, err := os.ReadFile("testdata/desert.txt")
	if err != nil {
		t.Fatal(err)
	}
	for range 5 {
		if code, got, stderr := demo("-headless"); code != 0 || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Fatalf("exit %d\n%s%s", code, got, stderr)
		}
	}
}

func TestTheStoryPassesTheAudit(t *testing.T) {
	gametest.RunScripts(t, ".", names(&eventLog{out: t.Output(), quiet: true})...)
}

func TestTheStoryCanBeFilmed(t *testing.T) {
	t.Chdir(t.TempDir()) // so the art must be the embedded
	if code, _, stderr := demo("-png", "last.png", "-gif", "all.gif"); code != 0 {
		t.Fatalf("exit %d\n%s", code, stderr)
	}
	still, err1 := os.ReadFile("last.png")
	moving, err2 := os.ReadFile("all.gif")
	last, err3 := png.Decode(bytes.NewReader(still))
	all, err4 := gif.DecodeAll(bytes.NewReader(moving))
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	hundredths := 0
	for _, delay := range all.Delay {
		hundredths += delay
	}
	if want := 692 * 100 / 60; hundredths < want-10 || hundredths > want+10 || len(all.Image) < 150 {
		t.Errorf("%d frames last %d hundredths of a second, and the story %d", len(all.Image), hundredths, want)
	}
	// The gauge starts 8 pixels from the left, and has a pixel for each point of health.
	if full, empty := last.At(8+74, 11), last.At(8+75, 11); full != (color.RGBA{0xe2, 0x57, 0x3f, 0xff}) || empty == full {
		t.Errorf("the gauge does not end at 75: it has %v, and then %v", full, empty)
	}
}

func TestExitCodes(t *testing.T) {
	t.Chdir(t.TempDir())
	const start = "scenes: [{id: s}]\nentities: [{name: a}]\nsteps:\n- say: hello\n- activate: s\n- "
	for name, step := range map[string]string{
		"good": "expect: {entity: a, layer: 0}", "unmet": "expect: {entity: a, layer: 1}", "bad": "tik: 1",
	} {
		if err := os.WriteFile(name, []byte(start+step), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"good", 0, "hello\nok   good: expectations met: 1", ""},
		{"-v good", 0, "Activated", ""},
		{"-h", 0, "Usage:", ""},
		{"unmet good", 1, "ok   good", `unmet:6: tick 0: entity "a": layer: expected 1, actual 0`},
		{"bad unmet good", 2, "ok   good", "FAIL unmet"},
		{"unmet bad", 2, "", `bad:6: unknown step "tik"`},
		{"missing", 2, "", "missing"},
		{".", 2, "", "FAIL ."},
		{"-png a.png good good", 2, "", "one script at most"},
		{"-png no/such/folder.png good", 2, "", "folder.png"},
		{"-gif a.gif unmet", 1, "", "FAIL unmet"},
		{"-inspect good good", 2, "", "-inspect takes one script"},
		{"-inspect bad", 2, "", "unknown step"},
		{"-x", 2, "", "Usage:"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, stdout, stderr := demo(strings.Fields(c.args)...)
			if code != c.code || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || code == 0 && stderr != "" {
				t.Errorf("exit %d\nstdout: %s\nstderr: %s", code, stdout, stderr)
			}
		})
	}
}
