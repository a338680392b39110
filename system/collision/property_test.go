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

// jumble is a random level.
type jumble struct {
	*level
	*dice
	ids []entity.ID
}

func newJumble(t *rapid.T, things int) *jumble {
	j := &jumble{level: newLevel(t), dice: newDice(rapid.Uint64().Draw(t, "seed"))}
	for range things {
		j.add()
	}
	return j
}

func (j *jumble) add() {
	components := j.thing()
	if j.one(4) {
		components = append(components, perTick(j.vec(4).Elem()))
	}
	j.ids = append(j.ids, j.spawn(components...))
}

// stir makes one random change.
func (j *jumble) stir() {
	i := j.IntN(len(j.ids))
	m := get[render.Tilemap](j.level, j.ids[i])
	switch kind := j.IntN(4); {
	case kind == 0:
		j.must(j.RemoveEntity(j.ids[i]))
		j.ids = slices.Delete(j.ids, i, i+1)
		j.add()
	case kind == 1:
		get[pose](j.level, j.ids[i]).Position = j.place()
	case m != nil:
		j.editTile(m)
	case kind == 2:
		j.must(j.World().Insert(j.ids[i], j.colliderThing()...))
	}
}

func (j *jumble) colliderThing() []any {
	for {
		if components := j.thing(); !isMap(components[1]) {
			return components
		}
	}
}

func isMap(component any) bool {
	_, ok := component.(render.Tilemap)
	return ok
}

// seen returns the blobs of each entity that a filter takes.
func (j *jumble) seen(f collision.Filter) map[entity.ID][]blob {
	seen := map[entity.ID][]blob{}
	for _, id := range j.ids {
		if c := value[collision.Collider](j.level, id); id != f.Except && accepts(f.Mask, c.Layer) && (!f.Solid || !c.Sensor) {
			seen[id] = slices.DeleteFunc(j.blobs(id), func(b blob) bool { return f.Solid && b.oneWay })
		}
	}
	return seen
}

func (j *jumble) expectMeeting(query string, got []entity.ID, probe []blob, seen map[entity.ID][]blob) {
	for _, id := range j.ids {
		if gap, found := leastGap(probe, seen[id]), slices.Contains(got, id); found && gap > j.tolerance() || !found && gap < -j.tolerance() {
			j.t.Fatalf("%s of %v gave %v, and the gap to %v, %v, is %v", query, probe, got, id, seen[id], gap)
		}
	}
	if !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) != len(got) {
		j.t.Fatalf("%s gave %v", query, got)
	}
}

// expectOnSurface checks that a step along the normal from the point leads as far from one of the blobs.
func (j *jumble) expectOnSurface(query string, hit collision.Hit, blobs []blob) {
	if !slices.ContainsFunc(blobs, func(b blob) bool {
		return math.Abs(gap(dot(wide(hit.Point)), b)) < j.tolerance() && math.Abs(gap(dot(wide(hit.Point).Add(wide(hit.Normal))), b)-1) < j.tolerance()
	}) {
		j.t.Fatalf("%s gave %+v, which is not on %v", query, hit, blobs)
	}
}

func (j *jumble) expectCast(query string, hit collision.Hit, ok bool, probe []blob, by point, seen map[entity.ID][]blob) {
	free := by
	if ok && by.Len() > 0 {
		free = by.Normalize().Mul(float64(hit.Distance))
	}
	var path []blob
	for _, b := range probe {
		path = append(path, b.swept(free))
	}
	if ok && (leastGap(path, seen[hit.ID]) > j.tolerance() || float64(hit.Distance) > by.Len()+j.tolerance()) {
		j.t.Fatalf("%s of %v by %v gave %+v, which does not touch %v", query, probe, by, hit, seen[hit.ID])
	}
	if ok && hit.Distance == 0 {
		return
	}
	if ok {
		j.expectOnSurface(query, hit, seen[hit.ID])
	}
	for id, blobs := range seen {
		if gap := leastGap(path, blobs); gap < -j.tolerance() {
			j.t.Fatalf("%s of %v by %v gave %+v, and goes %v into %v, %v", query, probe, by, hit, -gap, id, blobs)
		}
	}
}

func (j *jumble) askEverything() {
	var f collision.Filter
	if j.one(2) {
		f = collision.Filter{Mask: j.layers(), Except: j.ids[0], Solid: j.one(2)}
	}
	seen, p, by := j.seen(f), j.place(), j.vec([]float32{10, 300}[j.IntN(2)])
	shape, from := j.posed()
	here, probe := []blob{dot(wide(p))}, blobsOf(shape, mapOf(from.Position, from.DirectionToParent))

	j.expectMeeting("AtPoint", j.space.AtPoint(nil, p, f), here, seen)
	j.expectMeeting("Overlapping", j.space.Overlapping(nil, shape, from, f), probe, seen)
	hit, ok := j.space.Raycast(p, p.Add(by), f)
	j.expectCast("Raycast", hit, ok, here, wide(p.Add(by)).Sub(wide(p)), seen)
	hit, ok = j.space.ShapeCast(shape, from, by, f)
	j.expectCast("ShapeCast", hit, ok, probe, wide(by), seen)

	least, within := math.Inf(1), []float64{0, 10, math.Inf(1)}[j.IntN(3)]
	for _, blobs := range seen {
		least = min(least, leastGap(here, blobs))
	}
	if hit, ok = j.space.Nearest(p, float32(within), f); ok {
		j.expectOnSurface("Nearest", hit, seen[hit.ID])
	}
	if ok && math.Abs(float64(hit.Distance)-max(least, 0)) > j.tolerance() || ok != (least < within) && math.Abs(least-within) > j.tolerance() {
		j.t.Fatalf("Nearest to %v within %v gave %+v, and the least gap is %v", p, within, hit, least)
	}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		j := newJumble(t, 12)
		for range 8 {
			j.askEverything()
			j.stir()
			j.step(1)
		}
	})
}

func TestContactsAndTheirEventsAgreeWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		j := newJumble(t, 10)
		told := map[collision.Entered]bool{}
		tell := func(e collision.Entered, in bool) {
			if told[e] == in {
				t.Fatalf("%v was told twice: %v", e, in)
			}
			told[e] = in
		}
		eventbus.Subscribe(j.EventBus(), func(e collision.Entered) { tell(e, true) })
		eventbus.Subscribe(j.EventBus(), func(e collision.Exited) { tell(collision.Entered(e), false) })
		for range 8 {
			j.stir()
			j.step(1)
			id := j.ids[j.IntN(len(j.ids))]
			seen, got := j.seen(collision.Filter{}), j.space.Contacts(nil, id)
			own := seen[id]
			for _, other := range j.ids {
				if !j.mayMeet(id, other) || get[render.Tilemap](j.level, id) != nil && get[render.Tilemap](j.level, other) != nil {
					delete(seen, other)
				}
				if told[collision.Entered{ID: id, Other: other}] != slices.Contains(got, other) {
					t.Fatalf("the contacts of %v are %v, and the events said %v", id, got, told)
				}
			}
			// A fast collider may also be in contact with what it passed on its way.
			got = slices.DeleteFunc(got, func(other entity.ID) bool {
				back := wide(j.velocity(other).Sub(j.velocity(id))).Mul(1.0 / 60)
				var path []blob
				for _, b := range own {
					path = append(path, b.swept(back))
				}
				return leastGap(own, seen[other]) > 0 && leastGap(path, seen[other]) < j.tolerance() && back.Len() > 0
			})
			j.expectMeeting("Contacts", slices.Sorted(slices.Values(got)), own, seen)
			for _, other := range got {
				if hit, ok := j.space.Penetration(id, other); !ok || math.Abs(float64(hit.Distance)+leastGap(own, seen[other])) > j.tolerance() {
					t.Fatalf("Penetration gave %+v, and the gap is %v", hit, leastGap(own, seen[other]))
				}
			}
		}
	})
}

func (j *jumble) addBodies(n int) (bodies []entity.ID) {
	for range n {
		shape, p := j.posed()
		for slices.ContainsFunc(append(shape.Parts, shape), func(s collision.Shape) bool { return len(s.Points) == 2 && s.Radius == 0 }) {
			shape, p = j.posed()
		}
		body := collision.Body{TopDown: j.one(4)}
		bodies = append(bodies, j.spawn(p, solid(shape), body, motion.Velocity{}, gravity))
	}
	return bodies
}

func (j *jumble) kick(bodies []entity.ID) {
	for _, id := range bodies {
		if j.one(4) {
			*get[motion.Velocity](j.level, id) = perTick(j.vec([]float32{0.01, 4, 4, 100}[j.IntN(4)]).Elem())
		}
	}
}

// A crushed body may have no room that it can reach without passing through a solid.
func TestABodyNeverEndsInsideASolidUnlessCrushed(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		j := newJumble(t, 8)
		bodies := j.addBodies(2)
		for range 20 {
			j.kick(bodies)
			j.step(1)
			for _, id := range bodies {
				own := j.blobs(id)
				for _, other := range slices.Concat(j.ids, bodies) {
					if !j.mayMeet(id, other) || value[collision.Collider](j.level, other).Sensor {
						continue
					}
					solids := slices.DeleteFunc(j.blobs(other), func(b blob) bool { return b.oneWay })
					if gap := leastGap(own, solids); gap < -j.tolerance() && !j.body(id).Crushed && !j.body(other).Crushed {
						t.Fatalf("tick %d: %v, %+v, is %v into %v", j.Engine().Tick(), own, j.body(id), -gap, solids)
					}
				}
			}
		}
	})
}

func TestABodyNeverLeavesARoomWithThinWalls(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		j := newJumble(t, 0)
		corners := []vec{{-400, -400}, {0, j.between(-900, -400)}, {400, -400}, {j.between(400, 3000), 0}, {400, 400}, {-400, 400}, {-400, -400}}
		inside, err := collision.Outline(corners...)
		j.must(err)
		j.spawn(pose{Position: j.origin}, solid(collision.Polyline(corners...)))
		room := j.spawn(pose{Position: j.origin}, collision.Collider{Shape: inside, Sensor: true, Layer: collision.Only(2)})
		hero := j.addBodies(1)[0]
		for range 40 {
			*get[motion.Velocity](j.level, hero) = perTick(j.vec([]float32{4, 1e3, 1e6}[j.IntN(3)]).Elem())
			j.step(1)
			if corner := j.blobs(hero)[0].points[0]; leastGap([]blob{dot(corner)}, j.blobs(room)) > j.tolerance() {
				t.Fatalf("tick %d: it is at %v", j.Engine().Tick(), j.position(hero))
			}
		}
	})
}

func TestARestoreAtAnyTickGivesTheSameFuture(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		j := newJumble(t, 20)
		bodies := j.addBodies(3)
		j.record()
		play := func(seed uint64, ticks int) (hits []collision.Hit) {
			j.Rand, j.log = newDice(seed).Rand, nil
			for range ticks {
				j.step(1)
				j.stir()
				j.kick(bodies)
				ray, _ := j.space.Raycast(j.place(), j.place(), collision.Filter{})
				nearest, _ := j.space.Nearest(j.place(), 100, collision.Filter{})
				hits = append(hits, ray, nearest)
			}
			return hits
		}
		play(1, rapid.IntRange(0, 10).Draw(t, "tick"))
		snapshot, err := j.Snapshot()
		j.must(err)
		ids := slices.Clone(j.ids)
		hits := play(2, 10)
		log, hash := j.log, j.Hash()
		play(3, 3)
		j.must(j.Restore(snapshot))
		j.ids = ids
		if again := play(2, 10); !slices.Equal(hits, again) || j.Hash() != hash {
			t.Fatalf("the hits were %v and then %v; the hashes %x and %x", hits, again, hash, j.Hash())
		}
		j.expectLog(log...)
	})
}
