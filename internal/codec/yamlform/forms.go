package yamlform

import (
	"image/color"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// The types in this file have a written form that their fields do not show.

// Written forms with more than one spelling of the same value.
type (
	heading    float32    // in degrees: 270 is -90
	quaternion [4]float32 // x, y, z, w: q is -q
)

// region is the written form of a render.Region.
type region struct{ X, Y, Width, Height int32 }

func regionOf(of renderdata.Region) (r region) {
	r.X, r.Y, r.Width, r.Height = of.Rect()
	return r
}

// decodeForm reads n through out if it points to such a type.
func (c *Codec) decodeForm(n Node, out any) (special bool, err error) {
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
		var x float32
		if *out = (optional.Float{}); !n.IsNull() {
			err = c.Decode(n, &x)
			*out = optional.Of(x)
		}
	case *optional.Int:
		var i int
		if *out = (optional.Int{}); !n.IsNull() {
			err = c.Decode(n, &i)
			*out = optional.OfInt(i)
		}
	case *optional.Bits:
		var mask uint32
		if *out = (optional.Bits{}); !n.IsNull() {
			err = c.Decode(n, &mask)
			*out = optional.OfBits(mask)
		}
	case *optional.Vec2:
		var v mgl32.Vec2
		if *out = (optional.Vec2{}); !n.IsNull() {
			err = c.Decode(n, &v)
			*out = optional.XY(v.Elem())
		}
	case *renderdata.Color:
		var channels color.NRGBA
		if *out = (renderdata.Color{}); !isNoColor(n) {
			channels, err = c.decodeColor(n)
			*out = renderdata.ColorOf(channels)
		}
	case *renderdata.Region:
		r := regionOf(*out)
		if *out = (renderdata.Region{}); !n.IsNull() {
			err = c.Decode(n, &r)
			*out = renderdata.Crop(r.X, r.Y, r.Width, r.Height)
		}
	case *transform.Rotation2d:
		var degrees float32
		err = c.Decode(n, &degrees)
		*out = transform.Degrees(degrees)
	case *transform.Scale2d:
		var s mgl32.Vec2
		err = c.Decode(n, &s)
		*out = transform.Scaled(s[0], s[1])
	case *transform.Scale3d:
		var s mgl32.Vec3
		err = c.Decode(n, &s)
		*out = transform.Scaled3d(s[0], s[1], s[2])
	case *transform.Rotation3d:
		var q mgl32.Quat
		err = c.Decode(n, &q)
		*out = transform.Quat(q)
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
	if c.Entity == nil {
		return 0, n.Errorf("an entity cannot be named here")
	}
	return c.Entity(n)
}

// form returns the written form of v if its type is such a one.
func form(v any) (written any, special bool) {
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
		return form(v.Quat())
	case mgl32.Quat:
		return quaternion{v.V[0], v.V[1], v.V[2], v.W}, true
	}
	return v, false
}

// ifSet returns the written form of a value that may be unset, which is written as null.
func ifSet(set bool, written any) any {
	if !set {
		return nil
	}
	return written
}

// sameForm compares two results of form.
func sameForm(want, got any, within float64) bool {
	switch want := want.(type) {
	case float32:
		got, set := got.(float32)
		return set && near(float64(want), float64(got), within)
	case heading:
		return math.Abs(math.Remainder(float64(want)-float64(got.(heading)), 360)) <= within
	case quaternion:
		got := mgl32.Vec4(got.(quaternion))
		opposite := got.Mul(-1)
		return AllNear(want[:], got[:], within) || AllNear(want[:], opposite[:], within)
	case mgl32.Vec2:
		got, set := got.(mgl32.Vec2)
		return set && AllNear(want[:], got[:], within)
	case mgl32.Vec3:
		got := got.(mgl32.Vec3)
		return AllNear(want[:], got[:], within)
	}
	return want == got
}

// AllNear reports whether each number is within so much of its counterpart.
func AllNear(want, got []float32, within float64) bool {
	for i := range want {
		if !near(float64(want[i]), float64(got[i]), within) {
			return false
		}
	}
	return true
}

// near reports whether two numbers differ by no more than within. NaN is near nothing.
func near(want, got, within float64) bool { return math.Abs(want-got) <= within }
