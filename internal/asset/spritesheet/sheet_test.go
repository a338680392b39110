package spritesheet_test

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
)

func read(text string) (*spritesheet.Sheet, error) {
	return spritesheet.Read(fstest.MapFS{"art/hero.json": {Data: []byte(text)}}, "art/hero.json")
}

// hash returns a sheet file in the hash form, whose frames lie in a row of single pixels.
func hash(tags string, names ...string) string {
	frames := make([]string, len(names))
	for i, name := range names {
		frames[i] = fmt.Sprintf(`%q: {"frame": {"x": %d, "y": 0, "w": 1, "h": 1}}`, name, i%1000)
	}
	return fmt.Sprintf(`{"frames": {%s}, "meta": {"image": "hero.png", "frameTags": [%s]}}`, strings.Join(frames, ","), tags)
}

func numbered(format string, from, to int) (names []string) {
	for n := from; n <= to; n++ {
		names = append(names, fmt.Sprintf(format, n))
	}
	return names
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range append(words, `sheet "art/hero.json"`) {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one that says %q", err, word)
		}
	}
}

func wantClip(t *testing.T, s *spritesheet.Sheet, name string, want ...int) {
	t.Helper()
	if clip := s.Clip(name); clip == nil || !slices.Equal(clip.Frames, want) {
		t.Errorf("clip %q is %+v, want the frames %v", name, clip, want)
	}
}

func TestFramesKeepTheOrderOfTheFile(t *testing.T) {
	names := append(numbered("run %d", 1, 12), "duck")
	s := must.Get(read(hash(`{"name": "run", "from": 0, "to": 11}`, names...)))
	if !slices.Equal(s.FrameNames(), names) {
		t.Errorf("the frames are %q", s.FrameNames())
	}
	for step, frame := range s.Clip("run").Frames {
		if x := s.Frames[frame].Packed.Min.X; x != step {
			t.Errorf("step %d shows the frame at %d", step, x)
		}
	}
}

func TestEveryWayOfSavingAFileGivesTheSameSheet(t *testing.T) {
	const clean = `{"frames": {
		"é 0": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": 50}},
		"meta": {"image": "png/hero.png", "frameTags": [{"name": "idle", "from": 0, "to": 0, "repeat": "2"}]}}`
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	want := must.Get(read(clean))
	if want.Image != "art/png/hero.png" {
		t.Errorf("the image is %q", want.Image)
	}
	for name, text := range map[string]string{
		"as an array":          replace(`"frames": {`, `"frames": [`, `"é 0": {`, `{"filename": "é 0", `, "50}}", "50}]"),
		"with a BOM":           "\ufeff" + clean,
		"in UTF-16":            must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"with CRLF":            replace("\n", "\r\n"),
		"with backslashes":     replace("png/", `.\\png\\`),
		"by way of the parent": replace("png/", "../art/png/"),
		"with a bare repeat":   replace(`"2"`, "2"),
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) || !spritesheet.IsSheet(fstest.MapFS{"a": {Data: []byte(text)}}, "a") {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for _, folder := range []string{`C:\\Users\\ann\\`, "/home/ann/", `\\\\server\\art\\`} {
		if got, err := read(replace("png/", folder)); err != nil || got.Image != "art/hero.png" {
			t.Errorf("an image in %s gives %+v, %v", folder, got, err)
		}
	}
}

func TestATagThatNamesFramesLeftOutIsAnErrorThatNamesIt(t *testing.T) {
	const idle, run = `{"name": "idle", "from": 0, "to": 0}`, `{"name": "run", "from": 1, "to": 2}`
	for name, frames := range map[string][]string{
		"at the end":    {"a", "b"},
		"in the middle": {"hero 0.aseprite", "hero 2.aseprite", "hero 3.aseprite"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(hash(idle+","+run, frames...))
			wantError(t, err, `tag "run"`, "left out")
		})
	}
}

func TestTagsFindTheirFramesWhenOthersWereLeftOut(t *testing.T) {
	const run = `{"name": "run", "from": 2, "to": 3}`
	wantClip(t, must.Get(read(hash(run, "hero 0.ase", "hero 2.ase", "hero 3.ase", "hero 4.ase"))), "run", 1, 2)
	wantClip(t, must.Get(read(hash(run, numbered("hero %d.ase", 1, 3)...))), "run", 1, 2)
	wantClip(t, must.Get(read(hash(run, numbered("hero %d.ase", 1, 4)...))), "run", 2, 3) // these count from 1
}

func TestAnAtlasHasAClipForEachNumberedName(t *testing.T) {
	s := must.Get(read(hash("", "run_1.png", "run_10.png", "run_2.png", "coin.png", "bat/fly/02.png", "bat/fly/01.png", "7.png")))
	if !slices.Equal(s.ClipNames(), []string{"run", "bat/fly"}) || s.Default != nil {
		t.Errorf("the clips are %q, and the default is %v", s.ClipNames(), s.Default)
	}
	wantClip(t, s, "run", 0, 2, 1)
	wantClip(t, s, "bat/fly", 5, 4)
}

func TestListedAnimationsAreClips(t *testing.T) {
	text := strings.Replace(hash("", "a", "b"), `"meta"`, `"animations": {"blink": ["b", "a", "b"]}, "meta"`, 1)
	wantClip(t, must.Get(read(text)), "blink", 1, 0, 1)
	_, err := read(strings.Replace(text, `"a", "b"]`, `"c"]`, 1))
	wantError(t, err, `"blink"`, `"c"`)
}

func TestAnAsepriteFileWithNoTagsIsOneAnimation(t *testing.T) {
	wantClip(t, must.Get(spritesheet.Read(sheettest.Strip("", 10, 20, 30), "hero.json")), "", 0, 1, 2)
}

func TestABadFileIsAnErrorThatGivesTheCause(t *testing.T) {
	good := hash(`{"name": "run", "from": 0, "to": 1}`, "a", "b")
	replace := func(old, with string) string { return strings.Replace(good, old, with, 1) }
	for _, c := range []struct{ text, cause string }{
		{"", "line 1"},
		{"{\n\n" + good[1:40], "line 3"},
		{"[]", "want an object"},
		{`{"layers": []}`, `no "frames"`},
		{`{"frames": 3}`, "an object or a list"},
		{`{"textures": [{}]}`, "Phaser 3"},
		{replace(`"image"`, `"picture"`), "names no image"},
		{replace("hero.png", "../../hero.png"), "outside the assets"},
		{replace(`"frame":`, `"rect":`), `frame 0, "a": it has no "frame"`},
		{replace(`"x": 1`, `"x": 1.5`), `frame 1, "b": Frame.X cannot be the JSON number 1.5`},
		{replace(`"w": 1`, `"w": -1`), "negative"},
		{replace(`"frame":`, `"sourceSize": {"w": 9000, "h": 9000}, "frame":`), `"sourceSize"`},
		{replace(`"frame":`, `"pivot": {"x": 1e30}, "frame":`), "pivot"},
		{replace(`"frame":`, `"duration": 0, "frame":`), "duration is 0"},
		{replace(`"from": 0`, `"from": 2`), `tag "run": it needs a "from"`},
		{replace(`"from": 0,`, ""), `tag "run": it needs a "from"`},
		{replace(`"to": 1`, `"to": 1, "direction": "sideways"`), `"sideways"`},
		{replace(`"to": 1`, `"to": 1, "repeat": "-1"`), "repeat is -1"},
	} {
		_, err := read(c.text)
		wantError(t, err, c.cause)
	}
	if _, err := spritesheet.Read(fstest.MapFS{}, "gone.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives the error %v", err)
	}
	wantError(t, must.Get(read(good)).CheckImageSize(image.Pt(1, 1)), `frame 1, "b"`, "art/hero.png")
	_, err := must.Get(read(hash("", "a", "a"))).FrameNumber("a")
	wantError(t, err, "several frames")
}

func TestLimits(t *testing.T) {
	tags := func(n int) string { return strings.Join(numbered(`{"name": "%d", "from": 0, "to": 0}`, 1, n), ",") }
	const repeated = `{"name": "a", "from": 0, "to": 31, "repeat": %d}`
	for name, file := range map[string]func(excess int) string{
		"frames": func(excess int) string { return hash("", numbered("%d", 1, spritesheet.MaxFrames+excess)...) },
		"tags":   func(excess int) string { return hash(tags(spritesheet.MaxTags+excess), "a") },
		"steps": func(excess int) string {
			return hash(fmt.Sprintf(repeated, spritesheet.MaxSteps/32+excess), numbered("%d", 0, 31)...)
		},
	} {
		_, atLimit := read(file(0))
		if _, past := read(file(1)); atLimit != nil || !errors.Is(past, assetfs.ErrTooLarge) {
			t.Errorf("%s: the error is %v at the limit, and %v past it", name, atLimit, past)
		}
	}
	nested := numbered(`{"name": "a", "from": %d, "to": 9, "repeat": 65535, "direction": "pingpong"}`, 0, 8)
	if _, err := read(hash(strings.Join(nested, ","), numbered("%d", 0, 9)...)); !errors.Is(err, assetfs.ErrTooLarge) {
		t.Errorf("repeats inside repeats give the error %v", err)
	}
}

func TestSplit(t *testing.T) {
	for name, want := range map[string][2]string{
		"": {}, "hero.png": {}, "a.json.png": {}, "a#b.png": {}, "json": {}, "hero.json": {"hero.json"}, "HERO.JSON": {"HERO.JSON"},
		"c#/a.json#b #1.png": {"c#/a.json", "b #1.png"}, "a.json#b.json": {"a.json", "b.json"},
	} {
		if file, frame := spritesheet.Split(name); [2]string{file, frame} != want {
			t.Errorf("%q gives %q and %q", name, file, frame)
		}
	}
}
