package raster_test

import (
	"bytes"
	"fmt"
	"image/gif"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// rolling is a game in which an orange ball leaves the middle of the screen.
func rolling() *game.Game {
	ball := render.Shape{Radius: 20, Fill: render.RGB(255, 128, 0)}
	return game.New(game.Scenes(scene.New("s", scene.Systems(motion.System(), render.System()),
		scene.Entity(transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{100, 0}}, ball))))
}

func ExampleScreenshot() {
	g := rolling()
	if err := g.Step(60); err != nil {
		log.Fatal(err)
	}
	img, err := raster.Screenshot(g)
	fmt.Println(img.Rect, img.At(320, 180), img.At(420, 180), err)
	// Output: (0,0)-(640,360) {0 0 0 0} {255 128 0 255} <nil>
}

func ExampleGIF() {
	g := rolling()

	const step = time.Second / 25
	var canvas raster.Canvas
	var film raster.GIF
	for range 25 {
		frame, err := canvas.Frame(g, step)
		if err == nil {
			err = film.Add(frame, step)
		}
		if err != nil {
			log.Fatal(err)
		}
	}

	var file bytes.Buffer
	if err := film.Encode(&file); err != nil { // or film.WriteFile("ball.gif")
		log.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	fmt.Println(len(decoded.Image), "frames", err)
	// Output: 25 frames <nil>
}
