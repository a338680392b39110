package window_test

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

func ExampleOnDraw() {
	marker := system.New("marker", func(c *system.Context) error {
		window.OnDraw(c, 10, render.World, func(screen *ebiten.Image, toScreen ebiten.GeoM) {
			x, y := toScreen.Apply(100, 50)
			vector.FillCircle(screen, float32(x), float32(y), 8, color.White, true)
		})
		return nil
	})
	fmt.Println(marker.Name())
	// Output: marker
}

func ExampleCheckShader() {
	fmt.Println(window.CheckShader("wave.kage", []byte(`//kage:unit pixels
package main

var Strength, Time float

func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	return imageSrc0At(src+vec2(Strength*sin(src.y/4+6*Time), 0)) * tint
}
`)))
	fmt.Println(window.CheckShader("glow.kage", []byte("//kage:unit pixels\npackage main\nfunc Fragment() vec4 {\n\treturn glow\n}")))
	fmt.Println(window.CheckShader("torn.kage", []byte("package main\nfunc Fragment( {")))
	// Output:
	// <nil>
	// shader glow.kage:4:9: unexpected identifier: glow
	// shader torn.kage:2:16: expected ')', found '{'
}
