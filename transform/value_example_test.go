package transform_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform"
)

func ExampleTransform2d() {
	ship := transform.Transform2d{Position: mgl32.Vec2{100, 0}}
	ship.LookAt(mgl32.Vec2{100, 50})
	ship.TranslateLocal(mgl32.Vec2{5, 0})
	fmt.Println(ship)
	// Output: position (100, 5), rotation 90°, scale (1, 1)
}

func ExampleTransform2d_PointToParent() {
	ship := transform.Transform2d{
		Position: mgl32.Vec2{100, 0},
		Rotation: transform.Degrees(90),
		Scale:    transform.Scaled(2, 2),
	}
	fmt.Println(ship.PointToParent(mgl32.Vec2{10, 0}))
	// Output: [100 20]
}

func ExampleTransform3d_LookAt() {
	camera := transform.Transform3d{Position: mgl32.Vec3{0, 0, -10}}
	camera.LookAt(mgl32.Vec3{}, mgl32.Vec3{0, 1, 0})
	fmt.Println(camera)
	// Output: position (0, 0, -10), rotation (0, 1, 0, 0), scale (1, 1, 1)
}

func ExampleRotation2d_Lerp() {
	fmt.Println(transform.Degrees(170).Lerp(transform.Degrees(-170), 0.25))
	// Output: 175°
}

func ExampleRay2d_HitLine() {
	shot := transform.Ray2d{Origin: mgl32.Vec2{0, 10}, Direction: mgl32.Vec2{1, -2}}
	if t, ok := shot.HitLine(mgl32.Vec2{}, mgl32.Vec2{0, 1}); ok {
		fmt.Println("hits the ground at", shot.At(t))
	}
	// Output: hits the ground at [5 0]
}
