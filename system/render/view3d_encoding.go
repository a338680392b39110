package render

import (
	"encoding/binary"
	"encoding/json"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// view3dFields is a [View3d] for encoders, which skip unexported fields.
type view3dFields struct {
	Eye, Right, Up, Forward mgl32.Vec3
	Middle                  mgl32.Vec2
	Focus                   float32
	Perspective             bool
	Near, Far               float32
}

func (v View3d) fields() view3dFields {
	return view3dFields{v.eye, v.right, v.up, v.forward, v.middle, v.focus, v.perspective, v.near, v.far}
}

func (f *view3dFields) view() View3d {
	return View3d{f.Eye, f.Right, f.Up, f.Forward, f.Middle, f.Focus, f.Perspective, f.Near, f.Far}
}

// MarshalJSON writes the camera's position, axes and projection.
func (v View3d) MarshalJSON() ([]byte, error) { return json.Marshal(v.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *View3d) UnmarshalJSON(data []byte) error {
	f := v.fields()
	err := json.Unmarshal(data, &f)
	*v = f.view()
	return err
}

// MarshalBinary writes the same numbers for gob and CBOR.
func (v View3d) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, v.fields())
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (v *View3d) UnmarshalBinary(data []byte) error {
	var f view3dFields
	if n, err := binary.Decode(data, binary.LittleEndian, &f); err != nil || n != len(data) {
		return fmt.Errorf("a View3d is %d bytes, not %d", binary.Size(f), len(data))
	}
	*v = f.view()
	return nil
}
