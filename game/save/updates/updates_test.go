package updates_test

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// developer reacts to each refusal by doing what its message says, and nothing more.
type developer struct {
	old, next *gameVersion
	options   []save.Option
	upgrades  bool
}

// remedy returns false if the message names no remedy that fits the update.
func (d *developer) remedy(message string) bool {
	says := func(phrase, name string) bool {
		return strings.Contains(message, phrase) && (name == "" || strings.Contains(message, strconv.Quote(name)))
	}
	before := len(d.options)
	give := func(o save.Option) { d.options = append(d.options, o) }
	if says("save.Updated", "") {
		give(save.Updated())
	}
	for _, sc := range d.old.scenes {
		if now := d.next.scene(sc.number); now == nil && says("save.DropScene", sc.name) {
			give(save.DropScene(sc.name))
		} else if now != nil && now.name != sc.name && says("save.RenameScene", sc.name) {
			give(save.RenameScene(sc.name, now.name))
		}
	}
	for i, sys := range d.old.systems {
		if now := d.next.systems[i].name; now != sys.name && says("save.RenameSystem", sys.name) {
			give(save.RenameSystem(sys.name, now))
		} else if says("save.DropSystem", now) {
			give(save.DropSystem(now))
		}
	}
	for i, typ := range d.old.components {
		name := counterTypes[typ].savedName()
		if now := d.next.components[i]; now == gone && says("save.Drop", name) {
			give(save.Drop(name))
		} else if now != gone && now != typ && says("save.Rename", name) {
			give(counterTypes[now].renameFrom(name))
		}
	}
	if says("AddUpgrade(1", "") && !d.upgrades {
		d.upgrades = true
		return true
	}
	return len(d.options) > before
}

// upgrade leaves the scenes that are gone, makes what new systems' Setups make, and corrects the names of images.
func (d *developer) upgrade(g *game.Game) (err error) {
	for _, sc := range d.old.scenes {
		if d.next.scene(sc.number) == nil && slices.Contains(g.ActiveScenes(), sc.name) {
			err = errors.Join(err, g.DeactivateScene(sc.name))
		}
	}
	for _, r := range d.next.systemsInScenes() {
		if d.next.systems[r.system].spawns && !slices.Contains(d.old.systemsInScenes(), r) {
			_, spawnErr := g.Spawn(d.next.scene(r.scene).name, entity.Name(labelOf(r.scene, r.system)))
			err = errors.Join(err, spawnErr)
		}
	}
	for _, id := range entity.With[render.Tilemap](g.World()) {
		tiles := &entity.Get[render.Tilemap](g.World(), id).Tilesets[0]
		tiles.Image = d.next.images[slices.Index(d.old.images, tiles.Image)]
	}
	return err
}

func (d *developer) build(t *rapid.T) *game.Game {
	g := d.next.build(t)
	if d.upgrades {
		check(t, g.AddUpgrade(1, d.upgrade))
	}
	return g
}

// open loads and draws a save, following remedies until both work.
func (d *developer) open(t *rapid.T, file []byte) *game.Game {
	for range 40 {
		g := d.build(t)
		before := g.Hash()
		if err := save.Read(bytes.NewReader(file), g, d.options...); err != nil {
			if !errors.Is(err, save.ErrMismatch) || g.Hash() != before || !d.remedy(err.Error()) {
				t.Fatalf("the refusal has changed the game, or has no remedy: %v", err)
			}
			continue
		}
		_, err := raster.Screenshot(g)
		if !errors.Is(err, fs.ErrNotExist) || d.upgrades {
			check(t, err)
			return g
		}
		d.upgrades = true // no load can know of a renamed image, and the first frame names it
	}
	t.Fatal("the remedies never end")
	return nil
}

func TestAnOldSaveLoadsRightOrIsRefusedWithARemedyThatWorks(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		old := firstVersion(t)
		played := old.build(t)
		want := play(t, old, played)
		var file bytes.Buffer
		check(t, save.Write(&file, played))

		d := &developer{old: old, next: old.updated(t)}
		g := d.open(t, file.Bytes())
		want.update(old, d.next)
		for range 4 {
			want.compare(t, d.next, g)
			want.tick(d.next)
			check(t, g.Step(1))
		}

		// The same options must do nothing to a save of the new version.
		again := d.build(t)
		file.Reset()
		check(t, save.Write(&file, g), save.Read(&file, again, d.options...), save.Diverge(g, again, 2))
	})
}
