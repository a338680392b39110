// Package updates_test makes random updates to a random game, and loads a save of the old version into the new.
package updates_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"reflect"
	"slices"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/render"
)

// A gameVersion describes one version of a game. Its scenes, systems, components and maps each have a number that is the
// same in every version, and a name that an update may change.
type gameVersion struct {
	scenes     []sceneSpec
	systems    []systemSpec // by number
	components []int        // by number: the index in counterTypes of each one's Go type, or gone
	images     []string     // by the number of the map: the file of its tiles
}

const gone = -1

type sceneSpec struct {
	number  int
	name    string
	systems []int
	tileMap int // or gone
}

// systemSpec is a system that adds 1 to a counter of each of its entities on every tick.
type systemSpec struct {
	name       string
	component  int
	hasOnEnter bool // its OnEnter adds 1,000
	spawns     bool // its Setup makes an entity
}

// counter is a family of component types, one for each Tag.
type counter[Tag any] struct{ N int }

// counterType is what a test needs of one such type.
type counterType struct {
	zero       any
	renameFrom func(old string) save.Option
	value      func(*entity.World, entity.ID) (int, bool)
	setup      func(c *system.Context, hasOnEnter bool)
}

func (k counterType) savedName() string {
	t := reflect.TypeOf(k.zero)
	return t.PkgPath() + "." + t.Name()
}

func typeFor[Tag any]() counterType {
	return counterType{
		zero:       counter[Tag]{},
		renameFrom: save.Rename[counter[Tag]],
		value: func(w *entity.World, id entity.ID) (int, bool) {
			c, has := entity.Value[counter[Tag]](w, id)
			return c.N, has
		},
		setup: func(c *system.Context, hasOnEnter bool) {
			cache := system.NewCache[struct{ Counter []counter[Tag] }](c)
			if hasOnEnter {
				cache.OnEnter(func(id entity.ID) { entity.Get[counter[Tag]](c.World(), id).N += 1000 })
			}
			system.On(c, func(system.Computation) {
				for b := range cache.Batches() {
					for i := range b.Counter {
						b.Counter[i].N++
					}
				}
			})
		},
	}
}

// The first version has the first three. An update may rename each to the one three further on, and add the last.
var counterTypes = []counterType{
	typeFor[int8](), typeFor[int16](), typeFor[int32](), typeFor[uint8](), typeFor[uint16](), typeFor[uint32](), typeFor[bool](),
}

func (s *gameVersion) scene(number int) *sceneSpec {
	if i := slices.IndexFunc(s.scenes, func(o sceneSpec) bool { return o.number == number }); i >= 0 {
		return &s.scenes[i]
	}
	return nil
}

const mapFile = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="t" tilewidth="4" tileheight="4" tilecount="1" columns="1"><image source="%s" width="4" height="4"/></tileset>
<layer id="1" name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>`

func (s *gameVersion) assets(t *rapid.T) fstest.MapFS {
	var tile bytes.Buffer
	check(t, png.Encode(&tile, image.NewGray(image.Rect(0, 0, 4, 4))))
	files := fstest.MapFS{}
	for _, name := range s.images {
		files[name] = &fstest.MapFile{Data: tile.Bytes()}
		files[name+".tmx"] = &fstest.MapFile{Data: fmt.Appendf(nil, mapFile, name)}
	}
	return files
}

// build is the version's set-up. It activates no scene.
func (s *gameVersion) build(t *rapid.T) *game.Game {
	g, assets := game.New(game.Seed(1)), s.assets(t)
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution = assets, image.Pt(8, 8)
	for _, typ := range s.components {
		if typ != gone {
			check(t, g.AddTypes(counterTypes[typ].zero))
		}
	}
	for _, sc := range s.scenes {
		opts := []scene.Option{scene.Systems(ability.System(), render.System())}
		if sc.tileMap != gone {
			level, err := tiled.Load(assets, s.images[sc.tileMap]+".tmx", nil)
			check(t, err)
			opts = append(opts, scene.Populate(level.Populate))
		}
		for _, number := range sc.systems {
			opts = append(opts, scene.Systems(s.system(number)))
		}
		check(t, g.AddScene(scene.New(sc.name, opts...)))
	}
	return g
}

func (s *gameVersion) system(number int) system.System {
	sys := s.systems[number]
	return system.New(sys.name, func(c *system.Context) (err error) {
		counterTypes[s.components[sys.component]].setup(c, sys.hasOnEnter)
		if sys.spawns {
			_, err = c.Spawn(entity.Name(labelOf(s.sceneNumber(c.Scene()), number)))
		}
		return err
	})
}

func (s *gameVersion) sceneNumber(name string) int {
	return s.scenes[slices.IndexFunc(s.scenes, func(o sceneSpec) bool { return o.name == name })].number
}

// labelOf is the name of the entity that a system's Setup makes in a scene.
func labelOf(scene, system int) string { return fmt.Sprint("label ", scene, "/", system) }

func check(t *rapid.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func oneIn(t *rapid.T, n int, what string) bool { return rapid.IntRange(1, n).Draw(t, what) == n }

func firstVersion(t *rapid.T) *gameVersion {
	s := &gameVersion{components: []int{0, 1, 2}, images: []string{"sand.png", "rock.png"}}
	for range 4 {
		s.addSystem(t)
	}
	for range 3 {
		s.addScene(t, len(s.scenes))
	}
	return s
}

func (s *gameVersion) addSystem(t *rapid.T) {
	s.systems = append(s.systems, systemSpec{fmt.Sprint("system ", len(s.systems)),
		rapid.IntRange(0, len(s.components)-1).Draw(t, "component"), oneIn(t, 2, "hasOnEnter"), oneIn(t, 4, "spawns")})
}

func (s *gameVersion) addScene(t *rapid.T, number int) {
	s.scenes = append(s.scenes, sceneSpec{number, fmt.Sprint("scene ", number), s.someSystems(t), s.someMap(t)})
}

func (s *gameVersion) someMap(t *rapid.T) int {
	return rapid.IntRange(gone, len(s.images)-1).Draw(t, "map")
}

func (s *gameVersion) someSystems(t *rapid.T) []int {
	return rapid.SliceOfDistinct(rapid.IntRange(0, len(s.systems)-1), rapid.ID).Draw(t, "systems")
}

// updated returns the next version.
func (s *gameVersion) updated(t *rapid.T) *gameVersion {
	next := &gameVersion{systems: slices.Clone(s.systems), components: append(slices.Clone(s.components), len(counterTypes)-1), images: slices.Clone(s.images)}
	for i := range s.components {
		next.components[i] = rapid.SampledFrom([]int{i, i, i, i + 3, gone}).Draw(t, "component's type")
	}
	for i := range s.images {
		if oneIn(t, 3, "rename map") {
			next.images[i] = "new " + s.images[i]
		}
	}
	next.images = append(next.images, "ice.png")
	for i := range s.systems {
		if oneIn(t, 3, "rename system") {
			next.systems[i].name += " renamed"
		}
	}
	next.addSystem(t)
	next.addSystem(t)
	for i, sc := range s.scenes {
		if i > 0 && oneIn(t, 4, "remove scene") {
			continue
		}
		if oneIn(t, 3, "rename scene") {
			sc.name += " renamed"
		}
		if sc.systems = slices.Clone(sc.systems); oneIn(t, 2, "change systems") {
			sc.systems = next.someSystems(t)
		}
		if oneIn(t, 3, "change map") {
			sc.tileMap = next.someMap(t)
		}
		next.scenes = append(next.scenes, sc)
	}
	if oneIn(t, 2, "add scene") {
		next.addScene(t, len(s.scenes))
	}
	for i := range next.scenes {
		sc := &next.scenes[i]
		sc.systems = slices.DeleteFunc(sc.systems, func(n int) bool { return next.components[next.systems[n].component] == gone })
	}
	next.scenes = rapid.Permutation(next.scenes).Draw(t, "order of scenes")
	return next
}
