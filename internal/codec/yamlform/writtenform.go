package yamlform

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// Some types are not written as their Go fields: a rotation is a number of degrees, and an optional number is a
// number or null. To give a type such a written form, add a line to init below. A form with rules of its own needs
// a case in decodeWrittenForm and in writtenForm instead. If the form holds floats, equalForms must know how to compare it.

// conversion relates a Go type to the type that files hold in its place.
type conversion struct {
	decode func(c *Codec, n Node, v reflect.Value) error
	write  func(v any) any
}

var conversions = map[reflect.Type]conversion{}

func init() {
	addConversion(optional.Of, func(f optional.Float) float32 { return f.Or(0) })
	addConversion(optional.OfInt, func(i optional.Int) int { return i.Or(0) })
	addConversion(optional.OfBits, func(b optional.Bits) uint32 { return b.Or(0) })
	addConversion(func(v mgl32.Vec2) optional.Vec2 { return optional.XY(v.Elem()) }, func(v optional.Vec2) mgl32.Vec2 { return v.Or(mgl32.Vec2{}) })
	addConversion(func(r region) renderdata.Region { return renderdata.Crop(r.X, r.Y, r.Width, r.Height) }, regionOf)
	addConversion(func(paths []string) renderdata.FontList { return renderdata.Fonts(paths...) }, renderdata.FontList.Paths)
	addConversion(func(spans []renderdata.Span) renderdata.SpanList { return renderdata.Spans(spans...) }, renderdata.SpanList.All)
	addConversion(func(v mgl32.Vec2) transform.Scale2d { return transform.Scaled(v.Elem()) }, transform.Scale2d.Vec2)
	addConversion(func(v mgl32.Vec3) transform.Scale3d { return transform.Scaled3d(v.Elem()) }, transform.Scale3d.Vec3)
	addConversion(func(h heading) transform.Rotation2d { return transform.Degrees(float32(h)) }, headingOf)
	addConversion(transform.Quat, transform.Rotation3d.Quat)
}

// optionalValue is a type whose zero value means unset, and is written as null.
type optionalValue interface{ IsSet() bool }

// addConversion has files hold a Written in place of each T.
func addConversion[T, Written any](fromWritten func(Written) T, toWritten func(T) Written) {
	decode := func(c *Codec, n Node, v reflect.Value) error {
		out := v.Addr().Interface().(*T)
		if _, isOptional := any(out).(optionalValue); isOptional && n.IsNull() {
			v.SetZero()
			return nil
		}
		written := toWritten(*out) // if the form is a mapping, the keys that n leaves out keep their values
		err := c.Decode(n, &written)
		*out = fromWritten(written)
		return err
	}
	write := func(v any) any {
		if o, isOptional := v.(optionalValue); isOptional && !o.IsSet() {
			return nil
		}
		return toWritten(v.(T))
	}
	conversions[reflect.TypeFor[T]()] = conversion{decode, write}
}

// The written forms of rotations have types of their own, because different numbers can mean the same rotation.
type (
	heading    float32    // in degrees; 270 is the same as -90
	quaternion [4]float32 // x, y, z, w; q is the same as -q
)

func headingOf(r transform.Rotation2d) heading { return heading(r.Degrees()) }

// region is the written form of a render.Region.
type region struct{ X, Y, Width, Height int32 }

func regionOf(of renderdata.Region) (r region) {
	r.X, r.Y, r.Width, r.Height = of.Rect()
	return r
}

// decodeWrittenForm reads n into v if its type has a written form, and otherwise reports that it has not handled it.
func (c *Codec) decodeWrittenForm(n Node, v reflect.Value) (handled bool, err error) {
	if conversion, ok := conversions[v.Type()]; ok {
		return true, conversion.decode(c, n, v)
	}
	switch out := v.Addr().Interface().(type) {
	case *Node:
		*out = n
	case *Name:
		out.Node = n
		_, err = n.Name()
	case *entity.ID:
		*out, err = c.decodeEntity(n)
	case *time.Duration:
		if *out, err = time.ParseDuration(n.Text()); err != nil {
			err = n.want("a duration such as 16ms or 1.5s")
		}
	case *renderdata.Color:
		var channels color.NRGBA
		if *out = (renderdata.Color{}); !isExplicitNull(n) {
			channels, err = c.decodeColor(n)
			*out = renderdata.ColorOf(channels)
		}
	case *mgl32.Quat:
		var q quaternion
		if err = c.Decode(n, &q); err == nil && q == (quaternion{}) {
			err = n.Errorf("a zero quaternion is not a rotation; [0, 0, 0, 1] is no turn")
		}
		*out = mgl32.Quat{V: mgl32.Vec3(q[:3]), W: q[3]}
	case *color.NRGBA:
		*out, err = c.decodeColor(n)
	default:
		return false, nil
	}
	return true, err
}

func (c *Codec) decodeEntity(n Node) (entity.ID, error) {
	if n.IsNull() {
		return 0, nil
	}
	if _, err := n.Name(); err != nil {
		return 0, err
	}
	if c.ResolveEntity == nil {
		return 0, n.Errorf("an entity cannot be named here")
	}
	return c.ResolveEntity(n)
}

// writtenForm returns the value that a file holds for v, with nil for null. If v's type has no written form, it returns v and false.
func writtenForm(v any) (written any, has bool) {
	conversion, has := conversions[reflect.TypeOf(v)]
	if has {
		v = conversion.write(v) // the result may have a written form of its own, as a quaternion does
	}
	switch v := v.(type) {
	case entity.ID, time.Duration:
		return v, true
	case color.NRGBA:
		return hexColor(v), true
	case renderdata.Color:
		if !v.IsSet() {
			return nil, true
		}
		return hexColor(v.NRGBA()), true
	case mgl32.Quat:
		return quaternion{v.V[0], v.V[1], v.V[2], v.W}, true
	}
	return v, has
}

func hasWrittenForm(t reflect.Type) bool {
	_, has := writtenForm(reflect.Zero(t).Interface())
	return has
}

// equalForms compares the written forms of two values of one type. Floats may differ by the tolerance.
func equalForms(want, got any, tolerance float64) bool {
	switch want := want.(type) {
	case float32:
		got, set := got.(float32)
		return set && near(float64(want), float64(got), tolerance)
	case heading:
		return math.Abs(math.Remainder(float64(want)-float64(got.(heading)), 360)) <= tolerance
	case quaternion:
		got := mgl32.Vec4(got.(quaternion))
		opposite := got.Mul(-1)
		return AllNear(want[:], got[:], tolerance) || AllNear(want[:], opposite[:], tolerance)
	case mgl32.Vec2:
		got, set := got.(mgl32.Vec2)
		return set && AllNear(want[:], got[:], tolerance)
	case mgl32.Vec3:
		got := got.(mgl32.Vec3)
		return AllNear(want[:], got[:], tolerance)
	}
	return reflect.DeepEqual(want, got)
}

// AllNear reports whether two lists have the same length, and numbers that differ by no more than the tolerance.
func AllNear(want, got []float32, tolerance float64) bool {
	return slices.EqualFunc(want, got, func(w, g float32) bool { return near(float64(w), float64(g), tolerance) })
}

// near reports whether two numbers differ by no more than the tolerance. NaN is near nothing.
func near(want, got, tolerance float64) bool { return math.Abs(want-got) <= tolerance }

// hexColor is the written form of a colour: "#rrggbb", or "#rrggbbaa" if it is not opaque.
type hexColor color.NRGBA

func (c hexColor) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, `"#%s"`, strings.TrimSuffix(hex.EncodeToString([]byte{c.R, c.G, c.B, c.A}), "ff")), nil
}

// isExplicitNull reports whether n is spelled out as null, which means no colour. An empty value does
// not count, because it is most likely a mistake: without its quotes, "#ff8000" is a YAML comment.
func isExplicitNull(n Node) bool { return n.y != nil && n.IsNull() && n.Text() != "" }

// decodeColor reads three or four channels, in hexadecimal or as a list. A colour with three is opaque.
func (c *Codec) decodeColor(n Node) (color.NRGBA, error) {
	if isExplicitNull(n) {
		return color.NRGBA{}, nil
	}
	if c.ParseColor != nil && n.isScalar() {
		colour, err := c.ParseColor(n.Text())
		if err != nil {
			err = n.Errorf("%w", err)
		}
		return colour, err
	}
	var channels []uint8
	var err error
	if digits, isHex := strings.CutPrefix(n.Text(), "#"); isHex {
		channels, err = hex.DecodeString(digits)
	} else {
		err = c.Decode(n, &channels)
	}
	if len(channels) == 3 {
		channels = append(channels, 255)
	}
	if err != nil || len(channels) != 4 {
		return color.NRGBA{}, n.want(`a colour such as "#ff8000" or "#ff800080", in quotes, or [255, 128, 0]`)
	}
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, nil
}
