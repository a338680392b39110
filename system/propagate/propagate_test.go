package propagate_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func TestWorldPoses(t *testing.T) {
	type layer = transform.DrawLayer
	ship := []any{pose2d(100, 0, 90, 2, 2), layer(5)}
	raised := transform.Transform3d{Position: mgl32.Vec3{0, 0, 5}, Rotation: transform.AxisAngle(mgl32.Vec3{1, 0, 0}, math.Pi/2)}
	for _, c := range []struct {
		name        string
		chain       [][]any
		point, want mgl32.Vec3 // in the last entity's space, and in the world
		layer       layer
	}{
		{name: "alone", chain: [][]any{{at(3, 4), layer(2)}}, want: mgl32.Vec3{3, 4}, layer: 2},
		{name: "zero is the identity", chain: [][]any{{at(0, 0)}, {transform.Transform3d{}}}, point: mgl32.Vec3{1, 2, 3}, want: mgl32.Vec3{1, 2, 3}},
		{name: "turned and scaled", chain: [][]any{ship, {at(10, 0)}}, want: mgl32.Vec3{100, 20}, layer: 5},
		{name: "through no transform", chain: [][]any{{at(10, 0)}, {}, {at(1, 0)}}, want: mgl32.Vec3{11, 0}},
		{name: "shear", chain: [][]any{{pose2d(0, 0, 0, 2, 1)}, {pose2d(0, 0, 45, 1, 1)}}, point: mgl32.Vec3{1}, want: mgl32.Vec3{1.4142, 0.7071}},
		{name: "layers are never scaled", chain: [][]any{{pose2d(0, 0, 0, 3, 3), layer(1)}, {at(0, 0), layer(1)}}, layer: 2},
		{name: "a layer with no transform", chain: [][]any{{layer(1)}, {layer(2)}, {at(0, 0), layer(4)}}, layer: 7},
		{name: "2D under 3D", chain: [][]any{{raised}, {at(1, 2)}}, want: mgl32.Vec3{1, 0, 7}},
		{name: "3D under 2D", chain: [][]any{ship, {raised}}, point: mgl32.Vec3{1}, want: mgl32.Vec3{100, 2, 5}, layer: 5},
		{name: "ignores position", chain: [][]any{ship, {at(10, 0), transform.Ignore{Position: true}}}, want: mgl32.Vec3{0, 20}, layer: 5},
		{name: "ignores rotation", chain: [][]any{ship, {at(10, 0), transform.Ignore{Rotation: true}}}, want: mgl32.Vec3{120, 0}, layer: 5},
		{name: "ignores scale", chain: [][]any{ship, {at(10, 0), transform.Ignore{Scale: true}}, {at(1, 0)}}, want: mgl32.Vec3{100, 11}, layer: 5},
		{name: "ignores layer", chain: [][]any{ship, {at(10, 0), layer(1), transform.Ignore{Layer: true}}}, want: mgl32.Vec3{100, 20}, layer: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := gametest.New()
			gt := globalAfterTick(t, g, chain(g, c.chain...)[len(c.chain)-1])
			checkNear(t, "the point", gt.PointToWorld(c.point), c.want[:]...)
			gametest.Equal(t, g, "layer", c.layer, gt.Layer())
		})
	}
}

func TestEveryKindOfChangeReachesTheLeaf(t *testing.T) {
	type (
		world = *entity.World
		id    = entity.ID
	)
	for _, c := range []struct {
		name   string
		change func(w world, root, middle, leaf id) error
		x, y   float32
		layer  transform.DrawLayer
	}{
		{"Get", func(w world, r, _, _ id) error { entity.Get[transform.Transform2d](w, r).Position[0] = 0; return nil }, 11, 50, 1},
		{"Set", func(w world, _, m, _ id) error { return entity.Set(w, m, at(20, 0)) }, 71, 50, 1},
		{"set, then moved", func(w world, _, m, _ id) error {
			return errors.Join(entity.Set(w, m, at(20, 0)), entity.Set(w, m, Tag{}))
		}, 71, 50, 1},
		{"transform removed", func(w world, _, m, _ id) error { return entity.Remove[transform.Transform2d](w, m) }, 51, 50, 1},
		{"transform removed and added", func(w world, r, _, _ id) error {
			return errors.Join(entity.Remove[transform.Transform2d](w, r), entity.Set(w, r, at(5, 5)))
		}, 16, 5, 1},
		{"2D replaced by 3D", func(w world, _, m, _ id) error {
			return errors.Join(entity.Remove[transform.Transform2d](w, m), entity.Set(w, m, transform.Transform3d{Position: mgl32.Vec3{2, 2}}))
		}, 53, 52, 1},
		{"layer added", func(w world, _, m, _ id) error { return entity.Set(w, m, transform.DrawLayer(2)) }, 61, 50, 3},
		{"layer written", func(w world, r, _, _ id) error { *entity.Get[transform.DrawLayer](w, r) = 4; return nil }, 61, 50, 4},
		{"layer removed", func(w world, r, _, _ id) error { return entity.Remove[transform.DrawLayer](w, r) }, 61, 50, 0},
		{"Ignore added", func(w world, _, m, _ id) error { return entity.Set(w, m, transform.Ignore{Position: true}) }, 11, 0, 1},
		{"detached", func(w world, _, m, _ id) error { return w.SetParent(m, 0) }, 11, 0, 0},
		{"detached and attached", func(w world, r, m, _ id) error { return errors.Join(w.SetParent(m, 0), w.SetParent(m, r)) }, 61, 50, 1},
		{"root put under its child", func(w world, r, m, l id) error {
			return errors.Join(w.SetParent(m, 0), w.SetParent(r, m), w.SetParent(l, r), entity.Set(w, m, at(0, 1)))
		}, 51, 51, 1},
	} {
		for _, inTick := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, in a tick %v", c.name, inTick), func(t *testing.T) {
				g := gametest.New()
				ids := chain(g, []any{at(50, 50), transform.DrawLayer(1)}, []any{at(10, 0)}, []any{at(1, 0)})
				must.OK(t, g.Step(2))
				change := func() {
					must.OK(t, c.change(g.World(), ids[0], ids[1], ids[2]))
					gt, _ := transform.Global(g.World(), ids[2])
					checkNear(t, "Global at once", gt.Position(), c.x, c.y)
				}
				if inTick {
					onNextTick(g, change)
				} else {
					change()
				}
				must.OK(t, g.Step(1))
				checkNear(t, "the component", storedGlobal(g, ids[2]).Position(), c.x, c.y)
				gametest.Equal(t, g, "layer", c.layer, storedGlobal(g, ids[2]).Layer())
			})
		}
	}
}

func TestTheComponentIsCurrentAfterPropagateAtTheEndOfATickAndInRender(t *testing.T) {
	g := gametest.New()
	w := g.World()
	ids := chain(g, []any{at(100, 0)}, []any{at(5, 0)})
	lone := must.Get(g.AddEntity(at(0, 0)))
	gt, _ := transform.Global(w, ids[1])
	checkNear(t, "the new child", gt.Position(), 105, 0)

	var seen [][2]float32
	see := func() {
		seen = append(seen, [2]float32{storedGlobal(g, ids[1]).Position()[0], storedGlobal(g, lone).Position()[0]})
	}
	move := func(x float32) { must.OK(t, entity.Set(w, ids[0], at(x, 0)), entity.Set(w, lone, at(x, 0))) }
	must.OK(t, gametest.Scene("s", gametest.System(system.New("a", func(c *system.Context) error {
		system.On(c, func(system.Computation) { move(200) }, system.In(system.Move))
		system.On(c, func(system.Computation) { see(); move(110) }, system.In(system.React))
		system.On(c, func(system.Render) { see() })
		return nil
	})))(g), g.Step(1))
	see()
	must.OK(t, g.Frame(0))
	move(0)
	must.OK(t, g.Frame(0))
	gametest.Equal(t, g, "seen", [][2]float32{{205, 200}, {115, 110}, {115, 110}, {5, 0}}, seen)
}

func TestAWriteAfterANestedReadIsPropagated(t *testing.T) {
	g := gametest.New()
	ids := chain(g, []any{at(0, 0)}, []any{at(5, 0)})
	var seen []float32
	eventbus.Subscribe(g.EventBus(), func(Tag) {
		gt, _ := transform.Global(g.World(), ids[1])
		seen = append(seen, gt.Position()[0]+gt.Position()[1])
	})
	onNextTick(g, func() {
		p := entity.Get[transform.Transform2d](g.World(), ids[0])
		p.Position[0] = 10
		eventbus.Publish(g.EventBus(), Tag{})
		p.Position[1] = 20
		eventbus.Publish(g.EventBus(), Tag{})
	})
	must.OK(t, g.Step(1))
	checkNear(t, "the child", storedGlobal(g, ids[1]).Position(), 15, 20)
	gametest.Equal(t, g, "seen", []float32{15, 35}, seen)
}

func TestAMirrorIsNeverTurnedIntoARotation(t *testing.T) {
	type movers struct{ Transform []transform.Transform2d }
	gametest.Run(t, []gametest.Case{{
		Name: "three ticks",
		Setup: gametest.Scene("s", gametest.Entity("hero", at(0, 0)), gametest.Child("hero", "sword", at(0, 0)),
			gametest.System(system.Each("flip", func(_ system.Computation, m movers) {
				for i := range m.Transform {
					m.Transform[i].Scale = transform.Scaled(-1, 1)
					m.Transform[i].Translate(mgl32.Vec2{1, 2})
				}
			}))),
		Check: func(t *testing.T, g *game.Game) {
			for n := float32(1); n <= 3; n++ {
				gametest.Step(t, g, 1)
				gametest.Component(t, g, "hero", pose2d(n, 2*n, 0, -1, 1))
				checkNear(t, "the sword", storedGlobal(g, gametest.Named(t, g, "sword")).Position(), 0, 4*n)
			}
		},
	}})
}

func TestGlobalTransformComesAndGoesWithATransform(t *testing.T) {
	g := gametest.New()
	w, id := g.World(), chain(g, []any{at(7, 0)}, nil)[1]
	has := func() bool { _, has := entity.Value[transform.GlobalTransform](w, id); return has }
	before := has()
	must.OK(t, entity.Set(w, id, at(1, 0)))
	during := has()
	checkNear(t, "with a transform", globalAfterTick(t, g, id).Position(), 8, 0)
	must.OK(t, entity.Remove[transform.Transform2d](w, id))
	gt, _ := transform.Global(w, id)
	checkNear(t, "with none", gt.Position(), 7, 0)
	gametest.Equal(t, g, "has it", []bool{false, true, false}, []bool{before, during, has()})
}
