package games

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/rollbacktest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Prop marks the entities that a sandbox's input edits.
type Prop struct{}

// A sandbox is a game whose input, a seed for each tick, spawns, removes and edits props and walls. A crowd chases a target among them.
type sandbox struct {
	session
	input  uint64              // for the next tick
	events map[uint64][]string // by tick, from the latest run of each
}

func newSandbox(t *testing.T) *sandbox {
	s := &sandbox{events: map[uint64][]string{}}
	s.session = sample{name: "sandbox", resolution: image.Pt(320, 240), options: func(scale) []scene.Option {
		return []scene.Option{scene.Populate(populateSandbox), scene.Systems(
			system.New("edit", s.edit), motion.System(), collision.System(), navigation.System(), system.New("log", s.log), render.System())}
	}}.start(t, usual)
	return s
}

func nearOrigin(r *rand.Rand) mgl32.Vec2 {
	return mgl32.Vec2{between(r, -250, 250), between(r, -250, 250)}
}

func populateSandbox(c *system.Context) error {
	spawn(c, entity.Name("map"), transform.Transform2d{}, transform.DrawLayer(-1), pillars(20))
	spawn(c, navigation.Config{Work: optional.OfInt(4000)}) // a flow field then takes several ticks
	target := spawn(c, at(mgl32.Vec2{-200, 0}), item(0), motion.MoveTo{To: mgl32.Vec2{200, 0}, Ticks: 40, Repeat: motion.PingPong})
	spawn(c, transform.Transform2d{}, render.Camera2d{Follow: target, Smoothing: 0.1})
	for i := range 16 {
		agent := navigation.Agent{Speed: 50, Radius: 4, Follow: target}
		if i < 3 { // too few for a flow field
			agent.Radius = 12
		}
		spawn(c, at(nearOrigin(c.Rand())), item(1), agent)
	}
	for range 120 {
		spawnProp(c, c.Rand())
	}
	return nil
}

func randomCollider(r *rand.Rand) collision.Collider {
	shapes := []collision.Shape{collision.Circle(between(r, 4, 14)), collision.Box(20, 10), collision.Polygon(polar(0, between(r, 6, 16)), polar(120, 9), polar(240, 9))}
	return collision.Collider{Shape: shapes[r.IntN(len(shapes))], Sensor: r.IntN(3) > 0}
}

func spawnProp(c *system.Context, r *rand.Rand) {
	looks := []any{item(r.Int32N(8)), item(2), render.Shape{Radius: 6, Fill: render.RGB(200, 0, 0)}}
	parts := []any{Prop{}, at(nearOrigin(r)), looks[r.IntN(len(looks))], transform.DrawLayer(r.IntN(3)), randomCollider(r)}
	if kind := r.IntN(8); kind == 0 {
		parts = append(parts, motion.Velocity{Linear: nearOrigin(r)}, collision.Body{TopDown: true})
	} else if kind == 1 {
		parts = append(parts, motion.Velocity{Linear: fmath.Mul2(nearOrigin(r), 2)})
	}
	spawn(c, parts...)
}

func (s *sandbox) edit(c *system.Context) error {
	w, props := c.World(), system.NewCache[struct{ _ []Prop }](c)
	editOne := func(r *rand.Rand, id, other entity.ID) {
		switch r.IntN(12) {
		case 0, 1:
			spawnProp(c, r)
		case 2:
			c.Fail(c.RemoveEntity(id))
		case 3:
			entity.Get[transform.Transform2d](w, id).Position = nearOrigin(r)
		case 4:
			c.Fail(render.Teleport(w, id, nearOrigin(r)))
		case 5:
			c.Fail(entity.Set(w, id, randomCollider(r)))
		case 6:
			c.Fail(entity.Set(w, id, item(r.Int32N(8))))
		case 7:
			c.Fail(entity.Set(w, id, transform.DrawLayer(r.IntN(3))))
		case 8:
			c.Fail(entity.Set(w, id, render.YSort{}))
		case 9:
			c.Fail(entity.Set(w, id, render.Visibility{Hidden: r.IntN(2) == 0}))
		case 10:
			if w.Parent(other) == 0 && id != other && !has[collision.Body](w, id) {
				c.Fail(w.SetParent(id, other))
			}
		default:
			ground, _ := w.Named("map")
			entity.Get[render.Tilemap](w, ground).Set(r.Int32N(30)-15, r.Int32N(30)-15, render.Cell(1+7*r.IntN(2)))
		}
	}
	for _, phase := range []system.Phase{system.Update, system.React} {
		system.On(c, func(system.Computation) {
			r, ids := rand.New(rand.NewPCG(s.input, uint64(phase))), slices.Collect(props.IDs())
			for range r.IntN(3) {
				if id, other := ids[r.IntN(len(ids))], ids[r.IntN(len(ids))]; w.Alive(id) && w.Alive(other) {
					editOne(r, id, other)
				}
			}
		}, system.In(phase))
	}
	return nil
}

func (s *sandbox) log(c *system.Context) error {
	note := func(e any) { s.events[c.Ticks()] = append(s.events[c.Ticks()], fmt.Sprintf("%T%v", e, e)) }
	system.On(c, func(system.Began) { delete(s.events, c.Ticks()) })
	system.On(c, func(e collision.Entered) { note(e) })
	system.On(c, func(e collision.Exited) { note(e) })
	system.On(c, func(e collision.HitWall) { note(e) })
	system.On(c, func(e navigation.Arrived) { note(e) })
	system.On(c, func(e entity.Removed) { note(e) })
	return nil
}

func (s *sandbox) tick(t *testing.T, input uint64) {
	s.input = input
	must.OK(t, s.Step(1))
}

// drawn runs a frame that has no tick, and returns its primitives.
func (s *sandbox) drawn() (quads []render.Quad, vertices []render.Vertex) {
	for _, b := range must.Get(s.display.Draw(s.Game, 0)).Batches {
		quads, vertices = append(quads, b.Quads...), append(vertices, b.Triangles...)
	}
	return quads, vertices
}

func TestAGameThatIsOftenRolledBackEqualsOneThatIsNot(t *testing.T) {
	for _, test := range []struct {
		name        string
		restore     func(*game.Game, *game.Snapshot) error
		mispredicts bool // the ticks that are abandoned have other inputs; nothing may glide then, or the frames would differ
	}{
		{"Restore", (*game.Game).Restore, true},
		{"a rollback after wrong inputs", rollbacktest.RollBack, true},
		{"a rollback that changes nothing", rollbacktest.RollBack, false},
	} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(test.name, "/", seed), func(t *testing.T) {
				r, want, got := rand.New(rand.NewPCG(seed, 0)), newSandbox(t), newSandbox(t)
				for _, s := range []*sandbox{want, got} {
					must.Get(s.display.Draw(s.Game, frameTime/3)) // so that every later frame interpolates
					if test.mispredicts {
						s.display.CorrectionTime = 0
					}
				}
				var start game.Snapshot
				tick, events := uint64(0), 0
				for range 40 {
					must.OK(t, got.SnapshotInto(&start))
					ticks := 1 + r.Uint64N(8)
					for range 1 + r.IntN(2) {
						for i := range 1 + r.Uint64N(ticks) {
							input := seed<<32 + tick + i
							if test.mispredicts && r.IntN(2) == 0 {
								input = r.Uint64()
							}
							if got.tick(t, input); r.IntN(3) > 0 {
								got.drawn()
							}
						}
						must.OK(t, test.restore(got.Game, &start))
					}
					for range ticks {
						want.tick(t, seed<<32+tick)
						got.tick(t, seed<<32+tick)
						tick++
						if events += len(want.events[tick]); got.Hash() != want.Hash() || !slices.Equal(got.events[tick], want.events[tick]) {
							t.Fatalf("tick %d has the hash %#x and the events %v,\nwant %#x and %v", tick, got.Hash(), got.events[tick], want.Hash(), want.events[tick])
						}
					}
					gotQuads, gotVertices := got.drawn()
					if quads, vertices := want.drawn(); len(quads) == 0 || !slices.Equal(gotQuads, quads) || !slices.Equal(gotVertices, vertices) {
						t.Fatalf("the frame after tick %d differs, with %d quads and %d vertices for %d and %d", tick, len(gotQuads), len(gotVertices), len(quads), len(vertices))
					}
				}
				if events < 100 {
					t.Errorf("there were only %d events", events)
				}
			})
		}
	}
}
