// Package catalog holds the names by which files call components and prefabs,
// and reads both from YAML. Scripts, prefab files and maps share it.
package catalog

import (
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Catalog is what files may name.
type Catalog struct {
	components map[string]reflect.Type
	prefabs    map[string]Prefab
}

// Components returns the table of component types itself.
func (c *Catalog) Components() map[string]reflect.Type { return c.components }

// Prefabs returns the table of prefabs itself.
func (c *Catalog) Prefabs() map[string]Prefab { return c.prefabs }

// New returns a catalog of the built-in components, under their Go names.
func New() *Catalog {
	c := &Catalog{map[string]reflect.Type{}, map[string]Prefab{}}
	c.Learn(
		transform.Transform2d{}, transform.Transform3d{}, transform.DrawLayer(0), transform.Ignore{},
		motion.Velocity{}, motion.Velocity3d{}, motion.Gravity{}, motion.External{}, motion.FadeTo{},
		motion.MoveTo{}, motion.TurnTo{}, motion.ScaleTo{}, motion.MoveTo3d{}, motion.TurnTo3d{}, motion.ScaleTo3d{},
		ability.Abilities{}, ability.Lifetime{}, ability.Alarm{},
		input.Controller{},
		collision.Collider{}, collision.Collider3d{}, collision.Body{},
		render.Sprite{}, render.SpriteSheet{}, render.Animation{}, render.Tilemap{}, render.Shape{}, render.Text{},
		render.Opacity{}, render.Visibility{}, render.YSort{}, render.ScreenAnchor{}, render.Parallax{},
		render.Billboard{}, render.Camera2d{}, render.Camera3d{},
	)
	return c
}

// Learn gives the types of some values their Go names, in place of any that had them. It passes over nil.
// A []any stands for its items, since the callers have no way to report the missing dots.
func (c *Catalog) Learn(components ...any) {
	for _, component := range components {
		if list, ok := component.([]any); ok {
			c.Learn(list...)
		} else if t := reflect.TypeOf(component); t != nil {
			c.components[t.Name()] = t
		}
	}
}

// LookUp returns the meaning of the name n, or an error that offers the nearest name.
func LookUp[T any](names map[string]T, kind string, n yamlform.Node) (T, error) {
	meaning, known := names[n.Text()]
	if !known {
		return meaning, n.Unknown(kind, slices.Collect(maps.Keys(names)))
	}
	return meaning, nil
}
