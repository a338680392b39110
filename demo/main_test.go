package main

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
)

func runDemo(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(args, &out, &errs)
	return code, out.String(), errs.String()
}

func TestThePlaythroughPrintsTheSameLogEachTime(t *testing.T) {
	want, err := os.ReadFile("testdata/playthrough.txt")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if code, got, stderr := runDemo("-headless"); code != 0 || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Fatalf("exit %d\n%s%s", code, got, stderr)
		}
	}
}

func TestThePlaythroughPassesTheAudit(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	log, frames := eventLog{out: io.Discard}, capture{}
	if _, err := sunstoneGame.playthrough(script.Audit(), script.Step("say", log.say), script.Step("excerpt", frames.setExcerpt)); err != nil {
		t.Error(err)
	}
}

func TestThePlaythroughIsCapturedFromAnyFolderAndWritesNothingElse(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	home := t.TempDir()
	t.Chdir(home) // so the art must come from the embedded files
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	if code, _, stderr := runDemo("-png", "last.png", "-excerpt", "-scale", "2", "-gif", "some.gif"); code != 0 {
		t.Fatalf("exit %d\n%s", code, stderr)
	}
	still, err1 := os.ReadFile("last.png")
	moving, err2 := os.ReadFile("some.gif")
	last, err3 := png.Decode(bytes.NewReader(still))
	some, err4 := gif.DecodeAll(bytes.NewReader(moving))
	files, err5 := os.ReadDir(home)
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		t.Fatal(err)
	}
	if size := last.Bounds().Size(); size != image.Pt(640, 360) || len(files) != 2 {
		t.Errorf("the last frame is %v, and the folder has %v", size, files)
	}
	if len(some.Image) < 60 || len(moving) > 1600<<10 {
		t.Errorf("the README's animation has %d frames in %d bytes", len(some.Image), len(moving))
	}
}

func TestAnAnimationLastsAsLongAsItsTicks(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "{display: {resolution: [8, 8]}, steps: [tick: 60, excerpt: true, tick: 120, excerpt: false, tick: 60]}"
	if err := os.WriteFile("s.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]int{"-gif a.gif s.yaml": 400, "-excerpt -gif a.gif s.yaml": 200} {
		code, _, stderr := runDemo(strings.Fields(args)...)
		file, _ := os.ReadFile("a.gif")
		all, err := gif.DecodeAll(bytes.NewReader(file))
		if code != 0 || err != nil {
			t.Fatalf("%s: exit %d, %v\n%s", args, code, err, stderr)
		}
		hundredths := 0
		for _, delay := range all.Delay {
			hundredths += delay
		}
		if hundredths < want-1 || hundredths > want+1 {
			t.Errorf("%s: it lasts %d hundredths of a second, want %d", args, hundredths, want)
		}
	}
}

func TestAnExcerptsLastFrameIsSavedAsAStill(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = `{display: {resolution: [8, 8]}, scenes: [{id: s, systems: [render]}],
  entities: [{name: a, scene: s, components: {Transform2d: {}, Shape: {size: [8, 8]}}}],
  steps: [activate: s, excerpt: true, tick: 4, excerpt: false, remove: a, tick: 4]}`
	if err := os.WriteFile("s.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]bool{"-png a.png s.yaml": false, "-excerpt -png a.png s.yaml": true, "-excerpt -gif a.gif -png a.png s.yaml": false} {
		code, _, stderr := runDemo(strings.Fields(args)...)
		file, _ := os.ReadFile("a.png")
		still, err := png.Decode(bytes.NewReader(file))
		if code != 0 || err != nil {
			t.Fatalf("%s: exit %d, %v\n%s", args, code, err, stderr)
		}
		if _, _, _, alpha := still.At(4, 4).RGBA(); alpha > 0 != want {
			t.Errorf("%s: the shape shows: %t, want %t", args, !want, want)
		}
	}
}

func TestAMistakeOnTheCommandLineDestroysNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("s.yaml", []byte("steps: [tick: 1]"), 0o600), os.WriteFile("bad.yaml", []byte("steps: [tik: 1]"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if code, _, stderr := runDemo("-record", "run.rec", "s.yaml"); code != exitMet {
		t.Fatalf("exit %d\n%s", code, stderr)
	}
	for args, name := range map[string]string{
		"-png s.yaml": "s.yaml", "-gif s.yaml": "s.yaml", "-headless -record s.yaml": "s.yaml", "-record s.yaml s.yaml": "s.yaml",
		"-replay run.rec -png run.rec": "run.rec", "-record run.rec bad.yaml": "run.rec",
	} {
		before, _ := os.ReadFile(name)
		code, _, stderr := runDemo(strings.Fields(args)...)
		if after, _ := os.ReadFile(name); code != exitUnusable || len(before) == 0 || !bytes.Equal(before, after) {
			t.Errorf("%s: exit %d, and %s went from %d bytes to %d\n%s", args, code, name, len(before), len(after), stderr)
		}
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
		{"-excerpt", 2, "", "-excerpt needs -gif"},
		{"-scale 5 -png a.png", 2, "", "-scale is from 1 to 4"},
		{"-play good", 2, "", "-play goes only with"},
		{"-headless -stress 25", 0, "frames 241 to 360: tick", ""},
		{"-stress 0", 2, "", "from 1 to 1000000"},
		{"-stress 1000001", 2, "", "from 1 to 1000000"},
		{"-stress 1e9", 2, "", "in plain digits"},
		{"good -v", 2, "", "flags come before the files"},
		{"-stress 5 good", 2, "", "-stress goes only with"},
		{"-game swram", 2, "", `no game "swram": the games are sunstone and swarm`},
		{"-game swarm good", 2, "", "-game goes with no file"},
		{"-game swarm -stress 5", 2, "", "-stress goes only with"},
		{"-players 1", 2, "", "-players is from 2 to 8"},
		{"-players 0", 2, "", "-players is from 2 to 8"},
		{"-players 9", 2, "", "-players is from 2 to 8"},
		{"-players 2 -game sunstone", 2, "", "only Swarm is played online"},
		{"-players 2 good", 2, "", "go with no file"},
		{"-players 2 -record a.rec", 2, "", "go with no file, and with none of"},
		{"-players 2 -play", 2, "", "-players alone runs only bots"},
		{"-players 2 -lag 100", 2, "", `invalid value "100" for flag -lag`},
		{"-players 2 -lag -1ms", 2, "", "-lag is from 0 to 1s"},
		{"-players 2 -loss NaN", 2, "", "-loss is a percentage"},
		{"-players 2 -loss 100", 2, "", "-loss is a percentage"},
		{"-players 2 -for 0s", 2, "", "-for is from 1s"},
		{"-lag 100ms", 2, "", "need -players, -host or -join"},
		{"-host=", 2, "", "-host needs an address"},
		{"-host 127.0.0.1:0 -join ws://127.0.0.1", 2, "", "-join goes with neither"},
		{"-host 127.0.0.1:0 -for 5s", 2, "", "it needs -headless"},
		{"-host 127.0.0.1:0 -hashes -1", 2, "", "cannot be negative"},
		{"-headless -host 127.0.0.1:99999", 2, "", "hosting a match"},
		{"-headless -join nonsense", 2, "", "joining a match"},
		{"-x", 2, "", "Usage:"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, stdout, stderr := runDemo(strings.Fields(c.args)...)
			if code != c.code || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || code == 0 && stderr != "" {
				t.Errorf("exit %d\nstdout: %s\nstderr: %s", code, stdout, stderr)
			}
		})
	}
}
