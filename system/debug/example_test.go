package debug_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func Example() {
	g := game.New(game.Scenes(scene.New("cave", scene.Systems(collision.System(), render.System(), debug.System()),
		scene.Entity(transform.Transform2d{}, collision.Collider{Shape: collision.Box(41, 41)}))))
	img, err := raster.Screenshot(g)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("on its edge:", img.At(320+20, 180))
	// Output: on its edge: {0 255 0 255}
}
