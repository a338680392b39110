package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
)

// chdirToSheets changes to a new folder that has art/hero.json and its image. It returns the text of the sheet.
func chdirToSheets(t *testing.T) string {
	t.Chdir(t.TempDir())
	must.OK(t, os.CopyFS("art", sheettest.Hero()))
	return string(must.Get(os.ReadFile("art/hero.json")))
}

func TestABadSheetIsReportedByName(t *testing.T) {
	good := chdirToSheets(t)
	for _, c := range []struct{ text, want string }{
		{good, "sprite sheet, 6 frames, 3 clips: idle, run, die"},
		{good[:50], `sheet "art/a.json": line 2`},
		{strings.Replace(good, `"to": 3`, `"to": 9`, 1), `sheet "art/a.json": tag "run"`},
		{strings.Replace(good, "hero.png", "gone.png", 1), `sheet "art/a.json": image "art/gone.png"`},
		{strings.Replace(good, `"x": 40`, `"x": 41`, 1), `sheet "art/a.json": frame 5`},
	} {
		must.OK(t, os.WriteFile("art/a.json", []byte(c.text), 0o600))
		got, err := new(checkCommand).checkSheet("art/a.json")
		if err != nil {
			got = err.Error()
		}
		if !isSheet("art/a.json") || !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	must.OK(t, os.WriteFile("map.json", []byte(`{"layers": [{"frames": 1}], "type": "map"}`), 0o600))
	if isSheet("map.json") {
		t.Error("a map counts as a sheet")
	}
}

func TestTheSheetsOfPrefabsAreChecked(t *testing.T) {
	chdirToSheets(t)
	for _, c := range []struct{ root, image, playing, want string }{
		{"art", "hero.json", "run", "<nil>"},
		{"", "art/hero.json", "run", "<nil>"},
		{"", "hero.json", "run", `(see --root): prefab "Cart": sheet "hero.json": no such file`},
		{"art", "hero.json", "fly", `sheet "hero.json": it has no clip "fly"`},
		{"art", "hero.json#hat", `""`, `sheet "hero.json": it has no frame "hat"`},
	} {
		text := fmt.Sprintf("prefabs: {Cart: {children: [{components: {Sprite: {image: %s}, SpriteSheet: {}, Animation: {playing: %s}}}]}}", c.image, c.playing)
		must.OK(t, os.WriteFile("prefabs.yaml", []byte(text), 0o600))
		command := checkCommand{mapFlags: mapFlags{Root: c.root}}
		if err := command.checkPrefabSheets(must.Get(loadPrefabs([]string{"prefabs.yaml"})), "prefabs.yaml"); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got the error %v", c, err)
		}
	}
}
