package yamlform

import (
	"image/color"
	"math"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// Some types are not written as their Go fields: a rotation is a number of degrees, and an optional number is a
// number or null. To give a type such a written form, add a case to decodeWrittenForm, which reads the form,
// and to writtenForm, which produces it. If the form holds floats, equalForms must also know how to compare it.

// The written forms of rotations have types of their own, because different numbers can mean the same rotation.
type (
	heading    float32    // in degrees; 270 is the same as -90
	quaternion [4]float32 // x, y, z, w; q is the same as -q
)

// region is the written form of a render.Region.
type region struct{ X, Y, Width, Height int32 }

func regionOf(of renderdata.Region) (r region) {
	r.X, r.Y, r.Width, r.Height = of.Rect()
	return r
}

// decodeWrittenForm reads n into *out if that has a written form, and otherwise reports that it has not handled it.
func (c *Codec) decodeWrittenForm(n Node, out any) (handled bool, err error) {
	switch out := out.(type) {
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
	case *optional.Float:
		*out, err = decodeOptional(c, n, optional.Of)
	case *optional.Int:
		*out, err = decodeOptional(c, n, optional.OfInt)
	case *optional.Bits:
		*out, err = decodeOptional(c, n, optional.OfBits)
	case *optional.Vec2:
		*out, err = decodeOptional(c, n, func(v mgl32.Vec2) optional.Vec2 { return optional.XY(v.Elem()) })
	case *renderdata.Color:
		var channels color.NRGBA
		if *out = (renderdata.Color{}); !isExplicitNull(n) {
			channels, err = c.decodeColor(n)
			*out = renderdata.ColorOf(channels)
		}
	case *renderdata.Region:
		r := regionOf(*out) // keys that n leaves out keep their values
		if *out = (renderdata.Region{}); !n.IsNull() {
			err = c.Decode(n, &r)
			*out = renderdata.Crop(r.X, r.Y, r.Width, r.Height)
		}
	case *transform.Rotation2d:
		*out, err = decodeVia(c, n, transform.Degrees)
	case *transform.Rotation3d:
		*out, err = decodeVia(c, n, transform.Quat)
	case *transform.Scale2d:
		*out, err = decodeVia(c, n, func(s mgl32.Vec2) transform.Scale2d { return transform.Scaled(s.Elem()) })
	case *transform.Scale3d:
		*out, err = decodeVia(c, n, func(s mgl32.Vec3) transform.Scale3d { return transform.Scaled3d(s.Elem()) })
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

// decodeVia reads n as the argument of a constructor, and returns what that makes of it.
func decodeVia[Written, T any](c *Codec, n Node, construct func(Written) T) (T, error) {
	var written Written
	err := c.Decode(n, &written)
	return construct(written), err
}

// decodeOptional is decodeVia for a type whose zero value means unset, and is written as null.
func decodeOptional[Written, T any](c *Codec, n Node, construct func(Written) T) (unset T, err error) {
	if n.IsNull() {
		return unset, nil
	}
	return decodeVia(c, n, construct)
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
	switch v := v.(type) {
	case entity.ID, time.Duration:
		return v, true
	case color.NRGBA:
		return hexColor(v), true
	case optional.Float:
		return ifSet(v.IsSet(), v.Or(0)), true
	case optional.Int:
		return ifSet(v.IsSet(), v.Or(0)), true
	case optional.Bits:
		return ifSet(v.IsSet(), v.Or(0)), true
	case optional.Vec2:
		return ifSet(v.IsSet(), v.Or(mgl32.Vec2{})), true
	case renderdata.Color:
		return ifSet(v.IsSet(), hexColor(v.NRGBA())), true
	case renderdata.Region:
		return ifSet(v.IsSet(), regionOf(v)), true
	case transform.Rotation2d:
		return heading(v.Degrees()), true
	case transform.Scale2d:
		return v.Vec2(), true
	case transform.Scale3d:
		return v.Vec3(), true
	case transform.Rotation3d:
		return writtenForm(v.Quat())
	case mgl32.Quat:
		return quaternion{v.V[0], v.V[1], v.V[2], v.W}, true
	}
	return v, false
}

func hasWrittenForm(t reflect.Type) bool {
	_, has := writtenForm(reflect.Zero(t).Interface())
	return has
}

// ifSet returns written, or nil for an optional value that is not set.
func ifSet(set bool, written any) any {
	if !set {
		return nil
	}
	return written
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
	return want == got
}

// AllNear reports whether each number of want is within the tolerance of the one at its index in got.
func AllNear(want, got []float32, tolerance float64) bool {
	for i := range want {
		if !near(float64(want[i]), float64(got[i]), tolerance) {
			return false
		}
	}
	return true
}

// near reports whether two numbers differ by no more than the tolerance. NaN is near nothing.
func near(want, got, tolerance float64) bool { return math.Abs(want-got) <= tolerance }
