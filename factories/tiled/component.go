package tiled

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
)

// Object is the component of an entity that was made from one of a map's objects.
type Object struct {
	// ID is the number that the editor shows.
	ID    int
	Class string
	// Size is the width and height of the box that is centred on the entity. Points, polygons and polylines have none.
	Size mgl32.Vec2
	// Points are those of a polygon or a polyline, in the entity's space.
	Points []mgl32.Vec2
}

// Class is the component that holds the class of a map or a layer, if it has one. An object's class is in its [Object].
type Class string

// Properties is the component that holds the custom properties of a map, a layer
// or an object, with those that it inherits. An entity that has none lacks it.
type Properties []Property

// Property is a custom property, a member of a class or an item of a list.
type Property struct {
	Name string
	// Type is string, int, float, bool, color, file, object, class or list.
	Type string
	// Text is the value as it was written. A file's is its path in the map's file system.
	Text string
	// Number is the value of an int or a float, the ID of an object, and 1 for true.
	Number float64
	// Entity is, for the type object, the entity made from that object, or zero if the map has no such object.
	Entity entity.ID
	// Members are those of a class that have been set, or the items of a list.
	Members Properties
}

// Get returns the property with a name, and whether there is one.
func (p Properties) Get(name string) (Property, bool) {
	i := slices.IndexFunc(p, func(p Property) bool { return p.Name == name })
	if i < 0 {
		return Property{}, false
	}
	return p[i], true
}

// Bool is the value of a bool.
func (p Property) Bool() bool { return p.Number != 0 }

// Color is the value of a color, and zero if the text is not one.
func (p Property) Color() color.NRGBA {
	c, _ := tmx.ParseColor(p.Text)
	return c
}

// propertiesOf converts properties to the component. entityOf may be nil if none of them refers to an object.
func propertiesOf(source []tmx.Property, entityOf func(object int) entity.ID) Properties {
	return mapSlice(source, func(p tmx.Property) Property {
		converted := Property{Name: p.Name, Type: p.Type, Text: p.Text, Number: p.Number, Members: propertiesOf(p.Members, entityOf)}
		if p.Type == "object" {
			converted.Entity = entityOf(int(min(max(p.Number, 0), math.MaxInt32))) // clamped, since an int may have only 32 bits
		}
		return converted
	})
}

func refersToObjects(properties []tmx.Property) bool {
	return slices.ContainsFunc(properties, func(p tmx.Property) bool { return p.Type == "object" || refersToObjects(p.Members) })
}
