package render_test

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render"
)

// A pass over every chunk would refuse the malformed one, which is out of view.
func TestEditingOneTileDoesNotVisitEveryChunk(t *testing.T) {
	r := newRig(t)
	id := r.add(at(0, 0), filledMap(1024, 1024))
	before := len(r.draw(0))
	m := entity.Get[render.Tilemap](r.World(), id)
	m.Chunks[1000].Cells = nil
	m.Set(0, 0, 0)
	r.wantEqual("quads", len(r.draw(0)), before-1)

	m = entity.Get[render.Tilemap](r.World(), id)
	m.Chunks = m.Chunks[:1001]
	_, err := r.d.Draw(r.Game, 0)
	r.wantError(err, render.ErrInvalid, "at index 1000")
}

func BenchmarkEditOneTile(b *testing.B) {
	for _, side := range []int{512, 4096} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			r := newRig(b)
			r.d.Resize(64, 64)
			id := r.add(at(0, 0), filledMap(side, side))
			r.list(0)
			perFrame(b, r, func() { entity.Get[render.Tilemap](r.World(), id).Set(5, 5, 0) })
		})
	}
}
