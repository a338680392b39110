package collision_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

// randomLevel is a level of random colliders, against which the model checks the package.
type randomLevel struct {
	*level
	*generator
	ids []entity.ID
}

func newRandomLevel(t *rapid.T, colliders int) *randomLevel {
	rl := &randomLevel{level: newLevel(t), generator: newGenerator(rapid.Uint64().Draw(t, "seed"))}
	for range colliders {
		rl.add()
	}
	return rl
}

func (rl *randomLevel) add() {
	components := rl.collider()
	if rl.oneIn(4) {
		components = append(components, perTick(rl.vec(4).Elem()))
	}
	rl.ids = append(rl.ids, rl.spawn(components...))
}

// mutate makes one random change.
func (rl *randomLevel) mutate() {
	i := rl.IntN(len(rl.ids))
	m := get[render.Tilemap](rl.level, rl.ids[i])
	switch choice := rl.IntN(4); {
	case choice == 0:
		rl.must(rl.RemoveEntity(rl.ids[i]))
		rl.ids = slices.Delete(rl.ids, i, i+1)
		rl.add()
	case choice == 1:
		get[pose](rl.level, rl.ids[i]).Position = rl.point()
	case m != nil:
		rl.editTile(m)
	case choice == 2:
		rl.must(rl.World().Insert(rl.ids[i], rl.shapeCollider()...))
	}
}

// shapeCollider returns the components of a random collider that is not a tile map.
func (rl *randomLevel) shapeCollider() []any {
	for {
		if components := rl.collider(); !isMap(components[1]) {
			return components
		}
	}
}

func isMap(component any) bool {
	_, ok := component.(render.Tilemap)
	return ok
}

// hullsThrough returns the hulls of each entity that a filter accepts.
func (rl *randomLevel) hullsThrough(f collision.Filter) map[entity.ID][]hull {
	candidates := map[entity.ID][]hull{}
	for _, id := range rl.ids {
		if c := value[collision.Collider](rl.level, id); id != f.Except && accepts(f.Mask, c.Layer) && (!f.Solid || !c.Sensor) {
			candidates[id] = slices.DeleteFunc(rl.hulls(id), func(b hull) bool { return f.Solid && b.oneWay })
		}
	}
	return candidates
}

// expectOverlaps checks that a query gave, sorted, exactly the candidates that overlap a probe, within the tolerance.
func (rl *randomLevel) expectOverlaps(query string, got []entity.ID, probe []hull, candidates map[entity.ID][]hull) {
	for _, id := range rl.ids {
		if gap, found := leastGap(probe, candidates[id]), slices.Contains(got, id); found && gap > rl.tolerance() || !found && gap < -rl.tolerance() {
			rl.t.Fatalf("%s of %v gave %v, and the gap to %v, %v, is %v", query, probe, got, id, candidates[id], gap)
		}
	}
	if !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) != len(got) {
		rl.t.Fatalf("%s gave %v", query, got)
	}
}

// expectOnSurface checks that a hit's point is on one of the hulls, and that a unit step along its normal leads one unit away from that hull.
func (rl *randomLevel) expectOnSurface(query string, hit collision.Hit, hulls []hull) {
	if !slices.ContainsFunc(hulls, func(b hull) bool {
		return math.Abs(gap(pointHull(toPoint(hit.Point)), b)) < rl.tolerance() && math.Abs(gap(pointHull(toPoint(hit.Point).Add(toPoint(hit.Normal))), b)-1) < rl.tolerance()
	}) {
		rl.t.Fatalf("%s gave %+v, which is not on %v", query, hit, hulls)
	}
}

// expectCast checks that a probe touches what a cast hit, and enters no candidate on the way there.
func (rl *randomLevel) expectCast(query string, hit collision.Hit, ok bool, probe []hull, by point, candidates map[entity.ID][]hull) {
	free := by
	if ok && by.Len() > 0 {
		free = by.Normalize().Mul(float64(hit.Distance))
	}
	var path []hull
	for _, b := range probe {
		path = append(path, b.swept(free))
	}
	if ok && (leastGap(path, candidates[hit.ID]) > rl.tolerance() || float64(hit.Distance) > by.Len()+rl.tolerance()) {
		rl.t.Fatalf("%s of %v by %v gave %+v, which does not touch %v", query, probe, by, hit, candidates[hit.ID])
	}
	if ok && hit.Distance == 0 {
		return
	}
	if ok {
		rl.expectOnSurface(query, hit, candidates[hit.ID])
	}
	for id, hulls := range candidates {
		if gap := leastGap(path, hulls); gap < -rl.tolerance() {
			rl.t.Fatalf("%s of %v by %v gave %+v, and goes %v into %v, %v", query, probe, by, hit, -gap, id, hulls)
		}
	}
}

func (rl *randomLevel) checkEveryQuery() {
	var f collision.Filter
	if rl.oneIn(2) {
		f = collision.Filter{Mask: rl.layers(), Except: rl.ids[0], Solid: rl.oneIn(2)}
	}
	candidates, p, by := rl.hullsThrough(f), rl.point(), rl.vec([]float32{10, 300}[rl.IntN(2)])
	shape, from := rl.shapeAndPose()
	here, probe := []hull{pointHull(toPoint(p))}, hullsOf(shape, affineMap(from.Position, from.DirectionToParent))

	rl.expectOverlaps("AtPoint", rl.space.AtPoint(nil, p, f), here, candidates)
	rl.expectOverlaps("Overlapping", rl.space.Overlapping(nil, shape, from, f), probe, candidates)
	hit, ok := rl.space.Raycast(p, p.Add(by), f)
	rl.expectCast("Raycast", hit, ok, here, toPoint(p.Add(by)).Sub(toPoint(p)), candidates)
	hit, ok = rl.space.ShapeCast(shape, from, by, f)
	rl.expectCast("ShapeCast", hit, ok, probe, toPoint(by), candidates)

	least, within := math.Inf(1), []float64{0, 10, math.Inf(1)}[rl.IntN(3)]
	for _, hulls := range candidates {
		least = min(least, leastGap(here, hulls))
	}
	if hit, ok = rl.space.Nearest(p, float32(within), f); ok {
		rl.expectOnSurface("Nearest", hit, candidates[hit.ID])
	}
	if ok && math.Abs(float64(hit.Distance)-max(least, 0)) > rl.tolerance() || ok != (least < within) && math.Abs(least-within) > rl.tolerance() {
		rl.t.Fatalf("Nearest to %v within %v gave %+v, and the least gap is %v", p, within, hit, least)
	}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 12)
		for range 8 {
			rl.checkEveryQuery()
			rl.mutate()
			rl.step(1)
		}
	})
}

func TestContactsAndTheirEventsAgreeWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 10)
		reported := map[collision.Entered]bool{}
		report := func(e collision.Entered, in bool) {
			if reported[e] == in {
				t.Fatalf("%v was told twice: %v", e, in)
			}
			reported[e] = in
		}
		eventbus.Subscribe(rl.EventBus(), func(e collision.Entered) { report(e, true) })
		eventbus.Subscribe(rl.EventBus(), func(e collision.Exited) { report(collision.Entered(e), false) })
		for range 8 {
			rl.mutate()
			rl.step(1)
			id := rl.ids[rl.IntN(len(rl.ids))]
			candidates, got := rl.hullsThrough(collision.Filter{}), rl.space.Contacts(nil, id)
			own := candidates[id]
			for _, other := range rl.ids {
				if !rl.mayMeet(id, other) || get[render.Tilemap](rl.level, id) != nil && get[render.Tilemap](rl.level, other) != nil {
					delete(candidates, other)
				}
				if reported[collision.Entered{ID: id, Other: other}] != slices.Contains(got, other) {
					t.Fatalf("the contacts of %v are %v, and the events said %v", id, got, reported)
				}
			}
			// A fast collider may also be in contact with what it passed on its way.
			got = slices.DeleteFunc(got, func(other entity.ID) bool {
				back := toPoint(rl.velocity(other).Sub(rl.velocity(id))).Mul(1.0 / 60)
				var path []hull
				for _, b := range own {
					path = append(path, b.swept(back))
				}
				return leastGap(own, candidates[other]) > 0 && leastGap(path, candidates[other]) < rl.tolerance() && back.Len() > 0
			})
			rl.expectOverlaps("Contacts", slices.Sorted(slices.Values(got)), own, candidates)
			for _, other := range got {
				if hit, ok := rl.space.Penetration(id, other); !ok || math.Abs(float64(hit.Distance)+leastGap(own, candidates[other])) > rl.tolerance() {
					t.Fatalf("Penetration gave %+v, and the gap is %v", hit, leastGap(own, candidates[other]))
				}
			}
		}
	})
}

func (rl *randomLevel) addBodies(n int) (bodies []entity.ID) {
	for range n {
		shape, p := rl.shapeAndPose()
		for slices.ContainsFunc(append(shape.Parts, shape), func(s collision.Shape) bool { return len(s.Points) == 2 && s.Radius == 0 }) {
			shape, p = rl.shapeAndPose()
		}
		body := collision.Body{TopDown: rl.oneIn(4)}
		bodies = append(bodies, rl.spawn(p, solid(shape), body, motion.Velocity{}, gravity))
	}
	return bodies
}

func (rl *randomLevel) randomiseVelocities(bodies []entity.ID) {
	for _, id := range bodies {
		if rl.oneIn(4) {
			*get[motion.Velocity](rl.level, id) = perTick(rl.vec([]float32{0.01, 4, 4, 100}[rl.IntN(4)]).Elem())
		}
	}
}

// A crushed body may have no room that it can reach without passing through a solid.
func TestABodyNeverEndsInsideASolidUnlessCrushed(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 8)
		bodies := rl.addBodies(2)
		for range 20 {
			rl.randomiseVelocities(bodies)
			rl.step(1)
			for _, id := range bodies {
				own := rl.hulls(id)
				for _, other := range slices.Concat(rl.ids, bodies) {
					if !rl.mayMeet(id, other) || value[collision.Collider](rl.level, other).Sensor {
						continue
					}
					solids := slices.DeleteFunc(rl.hulls(other), func(b hull) bool { return b.oneWay })
					if gap := leastGap(own, solids); gap < -rl.tolerance() && !rl.body(id).Crushed && !rl.body(other).Crushed {
						t.Fatalf("tick %d: %v, %+v, is %v into %v", rl.Engine().Tick(), own, rl.body(id), -gap, solids)
					}
				}
			}
		}
	})
}

func TestABodyNeverLeavesARoomWithThinWalls(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 0)
		corners := []vec{{-400, -400}, {0, rl.between(-900, -400)}, {400, -400}, {rl.between(400, 3000), 0}, {400, 400}, {-400, 400}, {-400, -400}}
		inside, err := collision.Outline(corners...)
		rl.must(err)
		rl.spawn(pose{Position: rl.origin}, solid(collision.Polyline(corners...)))
		room := rl.spawn(pose{Position: rl.origin}, collision.Collider{Shape: inside, Sensor: true, Layer: collision.Only(2)})
		hero := rl.addBodies(1)[0]
		for range 40 {
			*get[motion.Velocity](rl.level, hero) = perTick(rl.vec([]float32{4, 1e3, 1e6}[rl.IntN(3)]).Elem())
			rl.step(1)
			if corner := rl.hulls(hero)[0].points[0]; leastGap([]hull{pointHull(corner)}, rl.hulls(room)) > rl.tolerance() {
				t.Fatalf("tick %d: it is at %v", rl.Engine().Tick(), rl.position(hero))
			}
		}
	})
}

func TestARestoreAtAnyTickGivesTheSameFuture(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 20)
		bodies := rl.addBodies(3)
		rl.record()
		play := func(seed uint64, ticks int) (hits []collision.Hit) {
			rl.Rand, rl.log = newGenerator(seed).Rand, nil
			for range ticks {
				rl.step(1)
				rl.mutate()
				rl.randomiseVelocities(bodies)
				ray, _ := rl.space.Raycast(rl.point(), rl.point(), collision.Filter{})
				nearest, _ := rl.space.Nearest(rl.point(), 100, collision.Filter{})
				hits = append(hits, ray, nearest)
			}
			return hits
		}
		play(1, rapid.IntRange(0, 10).Draw(t, "tick"))
		snapshot, err := rl.Snapshot()
		rl.must(err)
		ids := slices.Clone(rl.ids)
		hits := play(2, 10)
		log, hash := rl.log, rl.Hash()
		play(3, 3)
		rl.must(rl.Restore(snapshot))
		rl.ids = ids
		if again := play(2, 10); !slices.Equal(hits, again) || rl.Hash() != hash {
			t.Fatalf("the hits were %v and then %v; the hashes %x and %x", hits, again, hash, rl.Hash())
		}
		rl.expectLog(log...)
	})
}
