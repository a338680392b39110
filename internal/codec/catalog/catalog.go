// Package catalog maps the names in data files to component types and prefabs, and reads both from YAML.
// Scripts, prefab files and Tiled maps all use it, so they accept the same names. prefabs.Library is its public face.
//
// A [Catalog] holds the two tables of names. [Catalog.ReadComponents] turns a YAML mapping into component
// values, and [Catalog.ReadPrefabs] turns one into prefabs. A [Sandbox] spawns a prefab in a scratch world.
// [MissingSystems] tells tests and the inspector which built-in components lack their system.
//
// # Invariants
//
// Every prefab in a catalog has been spawned once in a sandbox, so a bad one is reported when it is added
// and not during play. A file adds all its prefabs or none, and a prefab's name is never reused.
package catalog

import (
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

// Catalog holds the component types and the prefabs that files may name. [New] makes one.
type Catalog struct {
	components map[string]reflect.Type
	prefabs    map[string]Prefab
}

// Components returns the component types by name. It is the catalog's own map, so a caller can add to it.
func (c *Catalog) Components() map[string]reflect.Type { return c.components }

// Prefabs returns the prefabs by name. It is the catalog's own map, and only for reading.
func (c *Catalog) Prefabs() map[string]Prefab { return c.prefabs }

// New returns a catalog of the built-in components. All but those of package sound, and navigation.Config, go by their Go names.
// Each also needs a row in needs.go.
func New() *Catalog {
	c := &Catalog{map[string]reflect.Type{}, map[string]Prefab{}}
	c.AddComponentTypes(
		transform.Transform2d{}, transform.Transform3d{}, transform.DrawLayer(0), transform.Ignore{},
		motion.Velocity{}, motion.Velocity3d{}, motion.Gravity{}, motion.External{}, motion.FadeTo{},
		motion.MoveTo{}, motion.TurnTo{}, motion.ScaleTo{}, motion.MoveTo3d{}, motion.TurnTo3d{}, motion.ScaleTo3d{},
		ability.Abilities{}, ability.Lifetime{}, ability.Alarm{},
		input.Controller{},
		collision.Collider{}, collision.Collider3d{}, collision.Body{},
		navigation.Agent{}, navigation.Terrain{},
		render.Sprite{}, render.SpriteSheet{}, render.Animation{}, render.Tilemap{}, render.Shape{}, render.Text{},
		render.Opacity{}, render.Visibility{}, render.YSort{}, render.ScreenAnchor{}, render.Parallax{},
		render.Billboard{}, render.Camera2d{}, render.Camera3d{}, render.Viewport{}, render.ViewLayers(0), render.Shake{},
		render.Blend(0), render.ColorMatrix{}, render.Flash{}, render.Shader{}, render.ClipRect{}, render.NineSlice{}, render.Tiling{}, render.Unlit{},
		light.Light{}, light.Ambient{}, particles.Emitter{},
		ui.Widget{},
	)
	// Without their package, these two names would say nothing of sound, and could well be those of a game's own components.
	c.components["SoundSource"], c.components["SoundListener"] = reflect.TypeFor[sound.Source](), reflect.TypeFor[sound.Listener]()
	c.components["NavigationConfig"] = reflect.TypeFor[navigation.Config]()
	return c
}

// AddComponentTypes adds the type of each value under its Go name, replacing any type of that name. It skips nil.
// A []any counts as its items: the caller has forgotten the "...", and prefabs.New has no error to report that with.
func (c *Catalog) AddComponentTypes(components ...any) {
	for _, component := range components {
		if list, ok := component.([]any); ok {
			c.AddComponentTypes(list...)
		} else if t := reflect.TypeOf(component); t != nil {
			c.components[t.Name()] = t
		}
	}
}

// LookUp returns the entry of names that the scalar n spells, or an error
// that suggests the nearest name. kind says what was wanted, as in "component".
func LookUp[T any](names map[string]T, kind string, n yamlform.Node) (T, error) {
	value, known := names[n.Text()]
	if !known {
		return value, n.Unknown(kind, slices.Collect(maps.Keys(names)))
	}
	return value, nil
}
