package character_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

type vec = spatial.Vec64

// block is a solid box, which has come to where it is by a fast move if moved is set.
type block struct {
	left, bottom, right, top float64
	oneWay                   bool
	moved                    vec
}

// blocks is a world without other bodies. The ID of a block is its index plus 1.
type blocks []block

func (w blocks) FindSolids(to *character.SolidList, sweep spatial.Sweep, accept func(entity.ID) bool) {
	for i, b := range w {
		box := spatial.Rect64{Min: vec{X: b.left, Y: b.bottom}, Max: vec{X: b.right, Y: b.top}}
		if id := entity.ID(i + 1); sweep.Hits(box, 1) && accept(id) {
			solid := character.Solid{ID: id}
			if b.oneWay {
				solid.Top.Y = 1
			}
			pose := narrowphase.Identity()
			solid.Hull.SetRect(box, &pose)
			added := to.Add(&solid.Hull)
			added.ID, added.Part, added.Top = solid.ID, solid.Part, solid.Top
		}
	}
}

func (w blocks) MotionOf(id entity.ID) character.Motion {
	path := narrowphase.Path{Translation: w[id-1].moved}
	return character.Motion{Fast: character.Paths{Simulated: path, Total: path}, Moved: !path.Translation.IsZero()}
}

func (w blocks) AppendPushers(to []entity.ID) []entity.ID {
	for i := range w {
		to = append(to, entity.ID(i+1))
	}
	return to
}

func (blocks) IsBody(entity.ID) bool               { return false }
func (blocks) StandsOn(_, _ entity.ID) bool        { return false }
func (blocks) StatusOf(entity.ID) character.Status { return character.NotABody }
func (blocks) MoveFirst(entity.ID)                 { panic("there are no other bodies") }
func (blocks) Push(entity.ID, vec, entity.ID) bool { panic("there are no other bodies") }

// move moves a box that reaches from (-1, -1) to (1, 1).
func move(w blocks, step vec, r character.Request) *character.Controller {
	c := character.New(w)
	c.Begin(&character.Body{
		Parts: []narrowphase.Primitive{{Size: mgl32.Vec2{2, 2}}}, Pose: narrowphase.Identity(), SafeStep: 0.5, MaxSlope: 0.8,
	}, step, step)
	c.Move(&r)
	return c
}

func TestWhereAMoveEnds(t *testing.T) {
	floor, wall := block{left: -50, bottom: -2, right: 50, top: -1}, block{left: 4, bottom: -50, right: 6, top: 50}
	ram := block{left: 7, bottom: -5, right: 9, top: 5, moved: vec{X: 20}}
	for _, c := range []struct {
		name       string
		world      blocks
		request    character.Request
		step, want vec
		touches    [3]entity.ID // floor, wall, ceiling
		crushed    bool
	}{
		{name: "nothing stops it", step: vec{X: 3, Y: 4}, want: vec{X: 3, Y: 4}},
		{name: "it slides along a floor to a wall", world: blocks{floor, wall}, step: vec{X: 9, Y: -1}, want: vec{X: 3}, touches: [3]entity.ID{1, 2}},
		{
			name: "a seam does not catch it", world: blocks{{left: -1, bottom: -2, right: 1, top: -1}, {left: 1, bottom: -2, right: 9, top: -1}},
			step: vec{X: 5, Y: -1}, want: vec{X: 5}, touches: [3]entity.ID{2},
		},
		{name: "a ceiling ends a jump", world: blocks{{left: -5, bottom: 3, right: 5, top: 4}}, step: vec{Y: 9}, want: vec{Y: 2}, touches: [3]entity.ID{2: 1}},
		{name: "it jumps through a one-way platform", world: blocks{{left: -5, bottom: 3, right: 5, top: 4, oneWay: true}}, step: vec{Y: 9}, want: vec{Y: 9}},
		{name: "it is pushed out of an overlap", world: blocks{{left: 0.5, bottom: -5, right: 5, top: 5}}, want: vec{X: -0.5}},
		{
			name: "it rides its floor", world: blocks{floor}, request: character.Request{Floor: 1, FloorAnchor: vec{X: 7}},
			want: vec{X: 7}, touches: [3]entity.ID{1},
		},
		{name: "a fast solid pushes it ahead", world: blocks{ram}, want: vec{X: 10}},
		{name: "a fast solid crushes it against a wall", world: blocks{ram, wall}, want: vec{X: 3}, touches: [3]entity.ID{1: 2}, crushed: true},
	} {
		got := move(c.world, c.step, c.request).Outcome
		touches := [3]entity.ID{got.Touches[character.Floor].Other, got.Touches[character.Wall].Other, got.Touches[character.Ceiling].Other}
		if got.Offset.Sub(c.want).Len() > 1e-5 || touches != c.touches || got.Crushed != c.crushed {
			t.Errorf("%s: got %+v, want an offset of %v, touching %v, crushed %v", c.name, got, c.want, c.touches, c.crushed)
		}
	}
}

func TestALongMoveReportsTheSensorThatItPassed(t *testing.T) {
	sensors := blocks{{left: 5, bottom: -1, right: 6, top: 1}, {left: 5, bottom: 3, right: 6, top: 4}}
	type crossing struct {
		sensor  entity.ID
		time    float64
		entered bool
	}
	var got []crossing
	move(nil, vec{X: 16}, character.Request{}).CrossSensors(func(to *character.SolidList, sweep spatial.Sweep, _ float64) {
		sensors.FindSolids(to, sweep, func(entity.ID) bool { return true })
	}, func(sensor entity.ID, time float64, entered bool) { got = append(got, crossing{sensor, time, entered}) })
	if want := (crossing{1, 0.25, true}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want only %v", got, want)
	}
}
