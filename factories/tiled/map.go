package tiled

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// Errors of [Load], for use with errors.Is. A file that is missing is an
// fs.ErrNotExist, and a path that leads out of the file system an fs.ErrPermission.
var (
	// ErrLimit means that a map is too large or too deeply nested.
	ErrLimit = tmx.ErrLimit
	// ErrUnsupported means that a map uses a feature that could not be shown as the editor shows it.
	ErrUnsupported = tmx.ErrUnsupported
)

// Map is a level, read and checked. It never changes, so games and goroutines may share it.
type Map struct {
	name    string
	source  *tmx.Map
	plans   []entityPlan // parents first, and otherwise in drawing order
	objects objectIndex
	summary Summary
	bounds  render.Rect
	frame   render.Rect
}

// Summary says what a map holds.
type Summary struct {
	Orientation           string // as the editor calls it
	Width, Height         int    // in cells; of an infinite map, those of the area that has tiles
	TileWidth, TileHeight int
	Infinite              bool
	// Layers includes groups.
	Tilesets, Layers, Objects int
	// Names are those of the layers and the objects, sorted, each once.
	Names []string
	// PlainClasses are the classes for which the library had no prefab, sorted.
	PlainClasses []string
	// PlainPrefixes are the capitalised prefixes of properties, such as Quest in Quest.stage, that name no component, sorted.
	PlainPrefixes []string
	// Warnings name the tiles with a stale animation or a missing picture. The map uses none of them, or it would not have loaded.
	Warnings []string
}

// Load reads a map, with its tilesets and templates, and checks that the images
// that it uses exist. It reads nothing outside files. Components name images by their paths in
// files, so draw the map with the same assets. The library may be nil.
func Load(files fs.FS, name string, library *prefabs.Library) (*Map, error) {
	if library == nil {
		library = prefabs.New()
	}
	var budget tmx.Budget
	source, err := tmx.Read(files, name, &budget)
	if err != nil {
		return nil, err
	}
	b := newBuilder(source, (*catalog.Catalog)(library), &budget)
	if err := b.build(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	source.Layers = nil // frees all but the tile layers' cells, which the plans refer to
	return &Map{name, source, b.plans, b.objects, b.summarize(), b.grid.bounds(render.Rect{}), b.grid.bounds(b.offsetRange)}, nil
}

// Spawn is [Load] and [Map.Spawn] in one call.
func Spawn(home *entity.Home, files fs.FS, name string, library *prefabs.Library) (entity.ID, error) {
	m, err := Load(files, name, library)
	if err != nil {
		return 0, err
	}
	return m.Spawn(home)
}

// Spawn makes the map's entities and returns the root, or leaves none. The
// overrides are components for the root, such as a Transform2d that places the map, or an entity.ChildOf.
func (m *Map) Spawn(home *entity.Home, overrides ...any) (entity.ID, error) {
	if home == nil {
		return 0, fmt.Errorf("%s: %w: the home is nil", m.name, factories.ErrPrefab)
	}
	w := (*ecs.Scene)(home).World()
	defer w.Dispatcher().Leave(w.Dispatcher().Enter()) // defers hooks until the whole map has been spawned
	s := spawner{Map: m, home: home, world: (*entity.World)(w), ids: make([]entity.ID, len(m.plans))}
	if err := s.run(overrides); err != nil {
		if s.ids[0] != 0 {
			_ = w.RemoveEntity(s.ids[0]) // cannot fail: the root is alive, and the world accepts changes
		}
		return 0, fmt.Errorf("%s: %w", m.name, err)
	}
	return s.ids[0], nil
}

// Populate spawns the map in a scene. Pass it to scene.Populate, and each restart makes the map anew.
func (m *Map) Populate(c *system.Context) error {
	_, err := m.Spawn(c.Home())
	return err
}

// Bounds is the rectangle of the map's cells, in the root's space. It suits a camera's Bounds.
func (m *Map) Bounds() render.Rect { return m.bounds }

// Frame is the rectangle that the editor draws of the map: [Map.Bounds], widened by the offsets of layers.
func (m *Map) Frame() render.Rect { return m.frame }

// Background is the map's background colour, for a display's Clear. It is unset if the map has none.
func (m *Map) Background() render.Color { return m.source.Background }

// Summary says what the map holds.
func (m *Map) Summary() Summary {
	s := m.summary
	s.Names, s.PlainClasses, s.PlainPrefixes = slices.Clone(s.Names), slices.Clone(s.PlainClasses), slices.Clone(s.PlainPrefixes)
	s.Warnings = slices.Clone(s.Warnings)
	return s
}

// Tile returns the class and the properties of the tile in a cell of one of the map's tile layers.
func (m *Map) Tile(c render.Cell) (class string, properties Properties) {
	tile, _ := tmx.FindTile(m.source.Tilesets, c) // the error matters only while a map loads
	if tile == nil {
		return "", nil
	}
	return tile.Class, propertiesOf(tile.Properties, func(int) entity.ID { return 0 })
}
