package render_test

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// The digests were taken on amd64, which fuses nothing. A product that is fused
// with a sum changes them on arm64 and with GOAMD64=v3.
func TestAListHasTheSameBitsOnEveryProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func(most int) float32 { return float32(random.IntN(200*most)-100*most) / 101 }
	point := func(most int) vec { return vec{number(most), number(most)} }
	flat := func() any {
		return transform.Transform2d{Position: point(300), Rotation: transform.Degrees(number(180)), Scale: transform.Scaled(3+number(1), 3+number(1))}
	}
	deep := func() any {
		turn := mgl32.Quat{W: number(1), V: mgl32.Vec3{number(1), number(1), number(1)}}
		return transform.Transform3d{Position: mgl32.Vec3{number(90), number(90), number(90) - 150}, Rotation: transform.Quat(turn)}
	}
	sprite := func() any {
		return render.Sprite{Image: "ruler.png", Size: optional.XY(point(60).Elem()), Anchor: point(1)}
	}
	for _, c := range []struct {
		name   string
		entity func() []any
		digest uint64
	}{
		{"sprites", func() []any { return []any{flat(), sprite(), render.Alpha(number(1))} }, 0x4011ddd61336b30c},
		{"parallax", func() []any { return []any{flat(), sprite(), render.Parallax{Factor: point(1), Origin: point(50)}} }, 0x86063b6138871b53},
		{"a HUD", func() []any { return []any{flat(), sprite(), render.ScreenAnchor{At: fmath.Mul2(point(1), 0.3)}} }, 0x6ac0269116b332eb},
		{"text", func() []any { return []any{flat(), render.Text{Value: "Ab", Color: render.RGBA(9, 0, 0, 200)}} }, 0x87d8af9c639bcbb},
		{"shapes", func() []any {
			return []any{flat(), render.Shape{Radius: 9 + number(5), Stroke: render.RGBA(0, 0, 0, 99), Width: 2}}
		}, 0x7d7ff4c8971acba2},
		{"tiles", func() []any { return []any{flat(), filledMap(3, 3)} }, 0xd3577517d0002d32},
		{"planes", func() []any { return []any{deep(), sprite()} }, 0x7b758d294786295},
		{"billboards", func() []any { return []any{deep(), sprite(), render.Billboard{Upright: random.IntN(2) == 0}} }, 0x6a50d04928602c5c},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, digest := newRig(t), fnv.New64a()
			random = rand.New(rand.NewPCG(1, 2))
			r.ok(r.AddSystem("a", motion.System()))
			camera := r.add(flat(), render.Camera2d{}, motion.Velocity{Linear: point(90)})
			for range 40 {
				r.add(append(c.entity(), motion.Velocity{Linear: point(90)})...)
			}
			for range 8 {
				entity.Get[render.Camera2d](r.w, camera).Zoom = optional.Of(1.3 + number(1)/9)
				for _, b := range r.list(oneTick * 7 / 9).Batches {
					r.ok(binary.Write(digest, binary.LittleEndian, b.Quads), binary.Write(digest, binary.LittleEndian, b.Triangles))
				}
			}
			if got := digest.Sum64(); got != c.digest {
				t.Errorf("the digest is %#x, want %#x", got, c.digest)
			}
		})
	}
}
