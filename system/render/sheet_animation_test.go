package render_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// addHero adds files to the rig's assets, and spawns an entity of hero.json.
func (r *rig) addHero(files fstest.MapFS, a render.Animation) entity.ID {
	maps.Copy(r.files, files)
	return r.add(entity.Name("hero"), factories.SpriteSheet2dBundle{Sprite: render.Sprite{Image: "hero.json"}, Animation: a})
}

// wantPlayed runs a tick for each word of want, which is the frame after that tick, followed by "!" if the tick emits AnimationFinished.
func (r *rig) wantPlayed(id entity.ID, want string) {
	r.Helper()
	var got []string
	var finished string
	eventbus.Subscribe(r.EventBus(), func(render.AnimationFinished) { finished += "!" })
	for range strings.Fields(want) {
		finished = ""
		r.ok(r.Step(1))
		sheet, _ := entity.Value[render.SpriteSheet](r.w, id)
		got = append(got, fmt.Sprint(sheet.Frame)+finished)
	}
	r.wantEqual("frames", strings.Join(got, " "), want)
}

func TestTagsPlayAsInAseprite(t *testing.T) {
	tag := func(name string, from, to int, direction string, repeat int) string {
		return fmt.Sprintf(`{"name": %q, "from": %d, "to": %d, "direction": %q, "repeat": "%d"}`, name, from, to, direction, repeat)
	}
	for name, c := range map[string]struct {
		tags []string
		want string // for the tag "a"
	}{
		"forward":                     {[]string{tag("a", 1, 3, "forward", 0)}, "1 2 3 1 2 3 1"},
		"reverse":                     {[]string{tag("a", 1, 3, "reverse", 0)}, "3 2 1 3 2 1 3"},
		"ping-pong":                   {[]string{tag("a", 1, 3, "pingpong", 0)}, "1 2 3 2 1 2 3 2 1 2"},
		"reverse ping-pong":           {[]string{tag("a", 1, 3, "pingpong_reverse", 0)}, "3 2 1 2 3 2 1 2 3 2"},
		"ping-pong of two frames":     {[]string{tag("a", 1, 2, "pingpong", 0)}, "1 2 1 2 1 2"},
		"ping-pong of one frame":      {[]string{tag("a", 2, 2, "pingpong", 0)}, "2 2 2 2"},
		"the same, three times":       {[]string{tag("a", 2, 2, "pingpong", 3)}, "2 2 2 2! 2"},
		"three times":                 {[]string{tag("a", 1, 2, "forward", 3)}, "1 2 1 2 1 2 2! 2"},
		"ping-pong once":              {[]string{tag("a", 1, 3, "pingpong", 1)}, "1 2 3 3!"},
		"ping-pong twice":             {[]string{tag("a", 1, 3, "pingpong", 2)}, "1 2 3 2 1 1!"},
		"reverse ping-pong, thrice":   {[]string{tag("a", 1, 3, "pingpong_reverse", 3)}, "3 2 1 2 3 2 1 1!"},
		"overlapping tags":            {[]string{tag("b", 0, 2, "reverse", 2), tag("a", 1, 3, "forward", 0), tag("c", 3, 4, "reverse", 2)}, "1 2 3 1 2 3"},
		"two tags of the same frames": {[]string{tag("b", 1, 3, "reverse", 0), tag("a", 1, 3, "forward", 0)}, "1 2 3 1 2 3"},
		"two tags of the same name":   {[]string{tag("a", 0, 1, "forward", 0), tag("a", 2, 3, "forward", 0)}, "0 1 0 1"},
		"a repeat inside a tag":       {[]string{tag("a", 0, 3, "forward", 1), tag("b", 1, 2, "forward", 2)}, "0 1 2 1 2 3 3!"},
		"a tag inside another":        {[]string{tag("b", 0, 3, "reverse", 1), tag("a", 1, 2, "forward", 0)}, "1 2 1 2"},
		"a reverse in a ping-pong":    {[]string{tag("a", 0, 3, "pingpong", 0), tag("b", 1, 2, "reverse", 2)}, "0 2 1 2 1 3 1 2 1 2 0 2"},
		"three deep": {
			[]string{tag("a", 0, 4, "forward", 1), tag("b", 1, 3, "forward", 2), tag("c", 3, 3, "forward", 2)}, "0 1 2 3 3 1 2 3 3 4 4!",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			files := sheettest.Strip(strings.Join(c.tags, ","), 100, 100, 100, 100, 100)
			r.wantPlayed(r.addHero(files, render.Animation{Playing: "a"}), c.want)
		})
	}
}

func TestAnimationFromASheetFile(t *testing.T) {
	animation := func(r *rig, id entity.ID) *render.Animation { return entity.Get[render.Animation](r.w, id) }
	runCases(t, map[string]func(*rig){
		"the first tag plays, with each frame's duration, and needs no image": func(r *rig) {
			r.wantPlayed(r.addHero(fstest.MapFS{"hero.json": sheettest.Hero()["hero.json"]}, render.Animation{}), "0 0 0 1 0 0 0 1")
		},
		"durations that are not whole ticks do not drift": func(r *rig) {
			id := r.addHero(sheettest.Strip("", 150, 30, 120), render.Animation{})
			r.ok(r.Step(30_000))
			r.wantPlayed(id, "0 0 2 0 0 2")
		},
		"Play restarts only for another clip": func(r *rig) {
			id := r.addHero(sheettest.Hero(), render.Animation{})
			r.wantPlayed(id, "0 0")
			animation(r, id).Play("idle")
			r.wantPlayed(id, "0 1")
			animation(r, id).Play("die")
			r.wantPlayed(id, "4 5 5! 5")
		},
		"Speed hurries it": func(r *rig) {
			r.wantPlayed(r.addHero(sheettest.Hero(), render.Animation{Speed: optional.Of(1.5)}), "0 0 1 0 0 1")
		},
		"a clip with no frames changes how a tag plays": func(r *rig) {
			id := r.addHero(sheettest.Strip(`{"name": "a", "from": 0, "to": 2, "direction": "pingpong"}`, 100, 100, 100),
				render.Animation{Clips: []render.Clip{{Name: "a", Once: true}}})
			r.wantPlayed(id, "0 1 2 1 0 0!")
			*animation(r, id) = render.Animation{Clips: []render.Clip{{Name: "a", FPS: optional.Of(5)}}}
			r.wantPlayed(id, "0 0 1 1 2 2 1 1 0 0 1")
		},
		"its own clips play beside the file's": func(r *rig) {
			id := r.addHero(sheettest.Hero(), render.Animation{Clips: []render.Clip{{Name: "spin", Frames: []int{5, 0}}}})
			r.wantPlayed(id, "5 0 5")
			animation(r, id).Play("run")
			r.wantPlayed(id, "2 3 2")
		},
		"an atlas stays on its frame until a clip is chosen": func(r *rig) {
			files := sheettest.Strip("", 1, 1)
			files["hero.json"].Data = bytes.ReplaceAll(files["hero.json"].Data, []byte(`, "duration": 1`), nil)
			id := r.addHero(files, render.Animation{})
			r.wantPlayed(id, "0 0 0")
			animation(r, id).Play("hero")
			r.wantPlayed(id, "0 1 0")
		},
		"other assets bring other clips": func(r *rig) {
			id := r.addHero(sheettest.Hero(), render.Animation{Playing: "run"})
			r.wantPlayed(id, "2 3")
			r.d.Assets = sheettest.Strip(`{"name": "run", "from": 0, "to": 1}`, 100, 100)
			r.wantPlayed(id, "0 1")
		},
		"an unknown clip fails the game, as Validate foretells": func(r *rig) {
			r.addHero(sheettest.Hero(), render.Animation{Playing: "rnu"})
			file := must.Get(render.LoadSheetFile(r.w, "hero.json"))
			r.ok(file.Validate(render.Animation{Playing: "run"}))
			r.wantError(file.Validate(render.Animation{Speed: optional.Of(-1)}), render.ErrInvalid, "Speed -1")
			r.wantError(file.Validate(render.Animation{Playing: "rnu"}), render.ErrInvalid, "rnu")
			r.wantError(r.Step(1), render.ErrInvalid, `"hero"`, "hero.json", "rnu", "run")
		},
		"a missing file fails the game": func(r *rig) {
			r.addHero(nil, render.Animation{})
			r.wantError(r.Step(1), fs.ErrNotExist, `"hero"`, "hero.json")
		},
		"a game that loads a save goes on alike, drawn or not": func(r *rig) {
			id, loaded := r.addHero(sheettest.Hero(), render.Animation{}), newRig(r.TB)
			loaded.d.Assets = sheettest.Hero()
			var file bytes.Buffer
			r.ok(r.Step(2), save.Write(&file, r.Game), save.Read(&file, loaded.Game))
			r.draw(0)
			for _, r := range []*rig{r, loaded} {
				animation(r, id).Play("idle")
				r.wantPlayed(id, "0 1 0")
			}
			r.wantEqual("hash", loaded.Hash(), r.Hash())
		},
	})
}

func TestEntitiesShareTheirSheetFile(t *testing.T) {
	const entities = 10_000
	allocated := func(frames int) uint64 {
		r := newRig(t)
		r.d.Assets = sheettest.Strip("", slices.Repeat([]int{100}, frames)...)
		must.Get(render.LoadSheetFile(r.w, "hero.json"))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range entities {
			r.add(factories.SpriteSheet2dBundle{Sprite: render.Sprite{Image: "hero.json"}})
		}
		r.ok(r.Step(2))
		must.Get(r.Snapshot())
		runtime.ReadMemStats(&after)
		r.wantEqual("batches", len(r.list(0).Batches), 1)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(2), allocated(1000); large > small+100*entities {
		t.Errorf("the entities take %d bytes with a sheet of 2 frames, and %d with one of 1,000", small, large)
	}
}

// BenchmarkAnimatedSprites draws frames in which each of 10,000 sprites changes its picture.
func BenchmarkAnimatedSprites(b *testing.B) {
	for name, bundle := range map[string]factories.SpriteSheet2dBundle{
		"sheet file": {Sprite: render.Sprite{Image: "hero.json"}, Animation: render.Animation{Playing: "run"}},
		"grid": {
			Sprite: render.Sprite{Image: "hero.png"}, Sheet: render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}},
			Animation: render.Animation{Clips: []render.Clip{{Frames: []int{2, 3}}}},
		},
	} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b)
			r.d.Assets = sheettest.Hero()
			for i := range 10_000 {
				bundle.Transform = at(float32(i%100*8-400), float32(i/100*8-400))
				r.add(bundle)
			}
			r.list(oneTick)
			b.ReportAllocs()
			for b.Loop() {
				r.list(oneTick)
			}
		})
	}
}
