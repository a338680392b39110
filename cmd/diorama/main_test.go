package main

import (
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/system/render/raster"
)

func runCommand(args ...string) (status int, stdout, stderr string) {
	var out, faults strings.Builder
	status = run(args, &out, &faults)
	return status, out.String(), faults.String()
}

var red, blue = color.RGBA{R: 255, A: 255}, color.RGBA{B: 255, A: 255}

// chdirToFixture changes to a new folder that holds a few good and bad files.
func chdirToFixture(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	const start = `<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1" backgroundcolor="#00ff00">`
	for name, text := range map[string]string{
		"art/set.tsx": `<tileset name="set" tilewidth="1" tileheight="1"><image source="tiles.png"/></tileset>`,
		"maps/à la.tmx": start + `<tileset firstgid="1" source="../art/set.tsx"/>
			<layer offsetx="1" parallaxx="0"><data encoding="csv">2,1</data></layer>
			<objectgroup><object id="1" type="Door" width="2" height="1"/></objectgroup></map>`,
		"maps/lost.tmx": start + `<tileset firstgid="1" source="none.tsx"/></map>`,
		"maps/bare.tmx": start + `<imagelayer><image source="../art/none.png"/></imagelayer></map>`,
		"maps/vast.tmx": `<map orientation="orthogonal" width="60000" height="60000" tilewidth="8" tileheight="8"/>`,
		"maps/hurt.tmx": start + `<properties><property name="Helth.max" value="3"/></properties></map>`,
		"maps/stale.tmx": start + `<tileset firstgid="1" name="t" tilewidth="1" tileheight="1"><image source="../art/tiles.png"/>
			<tile id="1"><animation><frame tileid="2"/></animation></tile></tileset><layer><data encoding="csv">1,1</data></layer></map>`,
		"prefabs.yaml": "prefabs: {Door: {}, Bat: {components: {Body: {}}}}",
		"bad.yaml":     "prefabs: {Door: {components: {Bdy: {}}}}",
		"play.yaml":    "prefabs: [prefabs.yaml]\nscenes: [{id: a, map: maps/à la.tmx}]\nsteps: [{activate: a}]",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tiles := image.NewRGBA(image.Rect(0, 0, 2, 1))
	tiles.SetRGBA(0, 0, red)
	tiles.SetRGBA(1, 0, blue)
	if err := raster.WritePNG("art/tiles.png", tiles); err != nil {
		t.Fatal(err)
	}
}

func TestEachCommandLineGetsItsAnswerAndStatus(t *testing.T) {
	chdirToFixture(t)
	vast, err := filepath.Abs("maps/vast.tmx")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"--help", exitOK, "Usage: diorama <command>", ""},
		{"render|-h", exitOK, "--output=FILE.png", ""},
		{"--version", exitOK, "diorama ", ""},
		{"rendre", exitUsage, "", `did you mean "render"`},
		{"check", exitUsage, "", "<file>"},
		{"render|maps/à la.tmx", exitUsage, "", "--output"},
		{"render|maps/à la.tmx|-o|maps/à la.tmx", exitUsage, "", "ends in .png"},
		{"check|maps/à la.tmx", exitOK, "ok   maps/à la.tmx: orthogonal map, 2 by 1 cells of 1 by 1 pixels, 1 tileset, 2 layers, 1 object; classes with no prefab: Door\n", ""},
		{"check|--prefabs|prefabs.yaml|maps/à la.tmx", exitOK, "1 object\n", ""},
		{"check|maps/hurt.tmx", exitOK, "0 objects; property prefixes with no component: Helth\n", ""},
		{"check|maps/stale.tmx", exitOK, `warning: unused tile: tileset "t": tile 1: bad tile id 2 in its animation`, ""},
		{"check|prefabs.yaml", exitOK, "2 prefabs: Bat, Door\n", ""},
		{"check|--prefabs|prefabs.yaml|./prefabs.yaml", exitOK, "2 prefabs: Bat, Door\n", ""},
		{"check|play.yaml", exitOK, "script, 1 scene, 2 prefabs, 4 entities, 1 step\n", ""},
		{"check|bad.yaml|prefabs.yaml", exitFailed, "ok   prefabs.yaml", `bad.yaml:1: unknown component "Bdy" (did you mean "Body"?)`},
		{"check|--root|.|maps/lost.tmx", exitFailed, "", "maps/lost.tmx: tileset: maps/none.tsx: "},
		{"check|maps/lost.tmx", exitFailed, "", "maps/lost.tmx: tileset: maps/none.tsx: "},
		{"check|maps/bare.tmx", exitFailed, "", `image "art/none.png"`},
		{"render|" + vast + "|-o|out.png", exitFailed, "", " " + vast + ": the picture"},
		{"check|--root|maps|maps/à la.tmx", exitFailed, "", "leads outside"},
		{"check|--root|art|maps/à la.tmx", exitFailed, "", "is not inside art"},
		{"render|maps/vast.tmx|-o|out.png", exitFailed, "", "480000 by 480000 pixels"},
		{"render|maps/lost.tmx|-o|out.png", exitFailed, "", "none.tsx"},
	} {
		status, stdout, stderr := runCommand(strings.Split(c.args, "|")...)
		if status != c.status || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || (stderr == "") != (c.stderr == "") {
			t.Errorf("%s: status %d, output %q, errors %q", c.args, status, stdout, stderr)
		}
	}
	if _, err := os.Stat("out.png"); err == nil {
		t.Error("a render that failed left a file")
	}
}

func TestRenderLeavesOutTheBackgroundParallaxAndShapes(t *testing.T) {
	chdirToFixture(t)
	want := image.NewRGBA(image.Rect(0, 0, 3, 1))
	want.SetRGBA(1, 0, blue)
	want.SetRGBA(2, 0, red)
	expectMatch(t, want, renderViaCommand(t, "maps/à la.tmx"), 1)
}

func TestCheckLoadsTheFileOfEachSoundSource(t *testing.T) {
	t.Chdir(t.TempDir())
	const beep = "RIFF\x25\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x01\x00\x00\x00\x80"
	const start = `<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"><properties>`
	if err := os.CopyFS(".", fstest.MapFS{
		"maps/path.tmx":    {Data: []byte(start + `<property name="SoundSource.file" value="sfx/hum.wav"/></properties></map>`)},
		"maps/picked.tmx":  {Data: []byte(start + `<property name="SoundSource.file" type="file" value="../sfx/hum.wav"/></properties></map>`)},
		"data/prefabs.yml": {Data: []byte("prefabs: {Fan: {components: {SoundSource: {file: sfx/hum.wav}}}, Off: {components: {SoundSource: {}}}}")},
		"play.yaml":        {Data: []byte("entities: [{name: fan, components: {SoundSource: {file: sfx/hum.wav}}}]\nsteps: [{tick: 1}]")},
		"sfx":              {Mode: fs.ModeDir},
	}); err != nil {
		t.Fatal(err)
	}
	checkAll := func(wantStatus int, wantError string) {
		t.Helper()
		for _, file := range []string{"maps/path.tmx", "maps/picked.tmx", "data/prefabs.yml", "play.yaml"} {
			for _, args := range [][]string{{"check", file}, {"check", "--root", ".", file}} {
				if status, _, stderr := runCommand(args...); status != wantStatus || !strings.Contains(stderr, wantError) {
					t.Errorf("%v: status %d, errors %q", args, status, stderr)
				}
			}
		}
	}
	checkAll(exitFailed, `"sfx/hum.wav": `)
	for _, c := range []struct {
		contents  string
		status    int
		wantError string
	}{{beep[:30], exitFailed, `"sfx/hum.wav": bad sound file: it is cut short`}, {beep, exitOK, ""}} {
		if err := os.WriteFile("sfx/hum.wav", []byte(c.contents), 0o600); err != nil {
			t.Fatal(err)
		}
		checkAll(c.status, c.wantError)
	}
}
