package transform

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/transform/fmath"
)

// Encoders skip unexported fields, so each type that has them is converted to and from
// one of these structs, by its fields and set methods. Saves and YAML do not use the methods in this file.
type (
	rotation2dFields struct{ Cos, Sin float32 }
	rotation3dFields struct{ X, Y, Z, W float32 }
	scale2dFields    struct{ X, Y float32 }
	scale3dFields    struct{ X, Y, Z float32 }
	globalFields     struct {
		Matrix     [12]float32 // three rows of four
		Layer      float32
		Propagated bool // false in the zero GlobalTransform
	}
)

func toBinary[F any](fields F) ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, fields)
}

func fromBinary[F any](data []byte, set func(F)) error {
	var fields F
	if n, err := binary.Decode(data, binary.LittleEndian, &fields); err != nil || n != len(data) {
		return fmt.Errorf("decoding %T: want %d bytes, got %d", fields, binary.Size(fields), len(data))
	}
	set(fields)
	return nil
}

func fromJSON[F any](data []byte, fields F, set func(F)) error {
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	set(fields)
	return nil
}

func (r Rotation2d) fields() rotation2dFields { return rotation2dFields{r.cos.Float(), r.sin} }

// set keeps a cosine and sine exactly if their length is 1 within rounding, so that a rotation reads
// back as it was written. It normalises any others, as [Quat] does.
func (r *Rotation2d) set(f rotation2dFields) {
	v := mgl32.Vec2{f.Cos, f.Sin}
	switch length := fmath.Len2(v); {
	case length == 0:
		v = mgl32.Vec2{1, 0}
	case math.Abs(float64(length)-1) > 0x1p-20:
		v = fmath.Normalize2(v)
	}
	*r = rotation2d(v[1], v[0])
}

// MarshalJSON writes {"Cos": 1, "Sin": 0}, since an angle would not read back exactly.
func (r Rotation2d) MarshalJSON() ([]byte, error) { return json.Marshal(r.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote. A field that is left out keeps its value.
func (r *Rotation2d) UnmarshalJSON(data []byte) error { return fromJSON(data, r.fields(), r.set) }

// MarshalBinary writes 8 bytes, for gob and CBOR.
func (r Rotation2d) MarshalBinary() ([]byte, error) { return toBinary(r.fields()) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (r *Rotation2d) UnmarshalBinary(data []byte) error { return fromBinary(data, r.set) }

func (r Rotation3d) fields() rotation3dFields { return rotation3dFields{r.x, r.y, r.z, r.w.Float()} }

func (r *Rotation3d) set(f rotation3dFields) {
	*r = Quat(mgl32.Quat{W: f.W, V: mgl32.Vec3{f.X, f.Y, f.Z}})
}

// MarshalJSON writes the quaternion: {"X": 0, "Y": 0, "Z": 0, "W": 1}.
func (r Rotation3d) MarshalJSON() ([]byte, error) { return json.Marshal(r.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote. A field that is left out keeps its value.
func (r *Rotation3d) UnmarshalJSON(data []byte) error { return fromJSON(data, r.fields(), r.set) }

// MarshalBinary writes 16 bytes, for gob and CBOR.
func (r Rotation3d) MarshalBinary() ([]byte, error) { return toBinary(r.fields()) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (r *Rotation3d) UnmarshalBinary(data []byte) error { return fromBinary(data, r.set) }

func (s Scale2d) fields() scale2dFields { return scale2dFields{s.x.Float(), s.y.Float()} }

func (s *Scale2d) set(f scale2dFields) { *s = Scaled(f.X, f.Y) }

// MarshalJSON writes {"X": 1, "Y": 1}.
func (s Scale2d) MarshalJSON() ([]byte, error) { return json.Marshal(s.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote. A field that is left out keeps its value.
func (s *Scale2d) UnmarshalJSON(data []byte) error { return fromJSON(data, s.fields(), s.set) }

// MarshalBinary writes 8 bytes, for gob and CBOR.
func (s Scale2d) MarshalBinary() ([]byte, error) { return toBinary(s.fields()) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Scale2d) UnmarshalBinary(data []byte) error { return fromBinary(data, s.set) }

func (s Scale3d) fields() scale3dFields { return scale3dFields{s.x.Float(), s.y.Float(), s.z.Float()} }

func (s *Scale3d) set(f scale3dFields) { *s = Scaled3d(f.X, f.Y, f.Z) }

// MarshalJSON writes {"X": 1, "Y": 1, "Z": 1}.
func (s Scale3d) MarshalJSON() ([]byte, error) { return json.Marshal(s.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote. A field that is left out keeps its value.
func (s *Scale3d) UnmarshalJSON(data []byte) error { return fromJSON(data, s.fields(), s.set) }

// MarshalBinary writes 12 bytes, for gob and CBOR.
func (s Scale3d) MarshalBinary() ([]byte, error) { return toBinary(s.fields()) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Scale3d) UnmarshalBinary(data []byte) error { return fromBinary(data, s.set) }

func (g GlobalTransform) fields() globalFields {
	return globalFields{g.affine(), float32(g.Layer()), g != GlobalTransform{}}
}

func (g *GlobalTransform) set(f globalFields) {
	if f == (GlobalTransform{}).fields() {
		*g = GlobalTransform{}
		return
	}
	*g = globalOf(f.Matrix)
	(*kernel.Global)(g).SetLayer(f.Layer)
}

// MarshalJSON writes the matrix, as three rows of four, and the layer.
func (g GlobalTransform) MarshalJSON() ([]byte, error) { return json.Marshal(g.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote. A field that is left out keeps its value.
func (g *GlobalTransform) UnmarshalJSON(data []byte) error { return fromJSON(data, g.fields(), g.set) }

// MarshalBinary writes 53 bytes, for gob and CBOR.
func (g GlobalTransform) MarshalBinary() ([]byte, error) { return toBinary(g.fields()) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (g *GlobalTransform) UnmarshalBinary(data []byte) error { return fromBinary(data, g.set) }
