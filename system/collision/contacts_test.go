package collision_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

func (l *level) ball(name string, x float32, more ...any) entity.ID {
	return l.spawn(append([]any{entity.Name(name), at(x, 0), solid(collision.Circle(5))}, more...)...)
}

func TestExitsComeBeforeEntriesAndTouchingIsNeither(t *testing.T) {
	l := newLevel(t)
	l.record()
	l.ball("far", 40)
	l.ball("near", 20)
	l.ball("ball", 0, perTick(10, 0))
	l.step(3)
	l.expectLog("2 near entered ball", "2 ball entered near", "3 near exited ball", "3 ball exited near")
	l.step(1)
	l.expectLog("4 far entered ball", "4 ball entered far")
	l.ball("last", 50)
	l.step(1)
	l.expectLog("5 far exited ball", "5 ball exited far", "5 ball entered last", "5 last entered ball")
}

func TestTheOneThatStaysGetsOneExit(t *testing.T) {
	for name, end := range map[string]func(l *level, id entity.ID) error{
		"removed":     func(l *level, id entity.ID) error { return l.RemoveEntity(id) },
		"leaving":     func(l *level, id entity.ID) error { return l.Leave("level", id) },
		"no collider": func(l *level, id entity.ID) error { return entity.Remove[collision.Collider](l.World(), id) },
		"transferred": func(l *level, id entity.ID) error {
			l.addScene("next")
			return l.Transfer(id, "level", "next")
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			stays, goes := l.ball("stays", 0), l.ball("goes", 1)
			var exits []collision.Exited
			eventbus.Subscribe(l.EventBus(), func(e collision.Exited) { exits = append(exits, e) })
			l.must(l.Step(5), end(l, goes))
			l.ball("newcomer", 100) // it may take the removed one's index
			if l.step(5); !slices.Equal(exits, []collision.Exited{{ID: stays, Other: goes}}) {
				t.Errorf("the exits were %v", exits)
			}
		})
	}
}

func TestADoorInTheSamePlaceOfTheNextSceneIsNotEntered(t *testing.T) {
	l := newLevel(t)
	l.record()
	l.addScene("next")
	door := collision.Collider{Shape: collision.Box(10, 10), Sensor: true}
	l.spawn(entity.Name("door"), at(100, 0), door)
	_, err := l.Spawn("next", entity.Name("other door"), at(100, 0), door)
	player := l.ball("player", 80, perTick(4, 0))
	eventbus.Subscribe(l.EventBus(), func(e collision.Entered) {
		if e.ID == player {
			get[pose](l, player).Position = vec{0, 50}
			l.must(l.Transfer(player, "level", "next"), l.SwitchScene("level", "next"))
		}
	})
	l.must(err, l.Step(10))
	l.expectLog("3 door entered player", "3 player entered door")
}

func TestScenesKeepTheirCollidersApart(t *testing.T) {
	l := newLevel(t)
	l.record()
	other := l.addScene("next")
	l.ball("here", 0)
	there, err := l.Spawn("next", pose{}, solid(collision.Circle(5)))
	l.must(err, l.ActivateScene("next"), l.Step(2))
	l.expectLog()
	if found := other.AtPoint(nil, vec{}, collision.Filter{}); !slices.Equal(found, []entity.ID{there}) {
		t.Errorf("the other scene has %v", found)
	}
}

func TestBothMasksMustAccept(t *testing.T) {
	type sets struct{ layer, mask optional.Bits }
	only, unset := collision.Only, optional.Bits{}
	for _, c := range []struct {
		a, b sets
		meet bool
	}{
		{sets{}, sets{}, true},
		{sets{only(4), unset}, sets{}, true},
		{sets{unset, only(2)}, sets{}, false},
		{sets{unset, only(2)}, sets{only(6), unset}, true},
		{sets{unset, only(2)}, sets{only(2), only(2)}, false},
		{sets{}, sets{only(2), only(collision.DefaultLayer)}, true},
		{sets{unset, only(0)}, sets{only(collision.AllLayers), unset}, false},
		{sets{only(0), unset}, sets{}, false},
	} {
		l := newLevel(t)
		a := l.ball("a", 0, collision.Collider{Shape: collision.Circle(1), Layer: c.a.layer, Mask: c.a.mask})
		l.ball("b", 0, collision.Collider{Shape: collision.Circle(1), Layer: c.b.layer, Mask: c.b.mask})
		if l.step(1); (len(l.space.Contacts(nil, a)) == 1) != c.meet {
			t.Errorf("%+v: the contacts are %v", c, l.space.Contacts(nil, a))
		}
	}
}

func TestAQueryOnNoLayersFindsNothing(t *testing.T) {
	l := newLevel(t)
	l.ball("ball", 0)
	l.spawn(transform.Transform3d{}, collision.Collider3d{Radius: 1, Layer: collision.Only(0)})
	l.step(1)
	if found := l.space.AtPoint(nil, vec{}, collision.Filter{Mask: collision.Only(0)}); len(found) > 0 {
		t.Errorf("it found %v", found)
	}
	if hit, ok := l.space.Raycast3d([3]float32{-5, 0, 0}, [3]float32{5, 0, 0}, collision.Filter{}); ok {
		t.Errorf("a collider on no layers gave %+v", hit)
	}
}

func TestChangesToRestingCollidersAreNoticed(t *testing.T) {
	for name, change := range map[string]func(l *level, id entity.ID){
		"a point": func(l *level, id entity.ID) { get[collision.Collider](l, id).Shape.Parts[0].Points[1][0] = 1 },
		"a mask":  func(l *level, id entity.ID) { get[collision.Collider](l, id).Mask = collision.Only(2) },
		"a turn":  func(l *level, id entity.ID) { get[pose](l, id).Rotation = transform.Degrees(90) },
		"mirror":  func(l *level, id entity.ID) { get[pose](l, id).Scale = transform.Scaled(-1, 1) },
		"scale 0": func(l *level, id entity.ID) { get[pose](l, id).Scale = transform.Scaled(1, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			spear := l.ball("spear", 0, solid(collision.Group(collision.Segment(vec{}, vec{20, 0}))))
			l.ball("ball", 20)
			l.step(10)
			l.record()
			change(l, spear)
			l.step(2)
			l.expectLog("11 spear exited ball", "11 ball exited spear")
		})
	}
}

func TestARestartFindsTheContactsOfWhatOutlivesIt(t *testing.T) {
	l := newLevel(t)
	for _, name := range []entity.Name{"a", "b"} {
		id, err := l.AddEntity(name, pose{}, solid(collision.Circle(1)))
		l.must(err, l.Enter("level", id))
	}
	l.step(3)
	l.record()
	l.must(l.RestartScene("level"), l.Step(2))
	l.expectLog("4 a entered b", "4 b entered a")
}

func TestAShotThatIsRemovedByItsFirstHitHasNoSecond(t *testing.T) {
	l := newLevel(t)
	shot := l.ball("shot", 0)
	l.ball("left", -8)
	l.ball("right", 8)
	hits := 0
	eventbus.Subscribe(l.EventBus(), func(e collision.Entered) {
		if e.ID == shot {
			hits++
			l.must(l.RemoveEntity(shot))
			if found := l.space.AtPoint(nil, vec{}, collision.Filter{}); len(found) > 0 {
				t.Errorf("a query still finds %v", found)
			}
		}
	})
	if l.step(2); hits != 1 {
		t.Errorf("it hit %d times", hits)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	box := func(r float32) collision.Shape { return collision.Box(r, 3*r) }
	for name, build := range map[string]func(*testing.T) *level{
		"circles": func(t *testing.T) *level { return crowdedLevel(t, crowd(1000, crowds[2].edit), collision.Circle) },
		"boxes":   func(t *testing.T) *level { return crowdedLevel(t, crowd(1000, crowds[0].edit), box) },
		"bodies":  func(t *testing.T) *level { return pacingLevel(t, 20) },
	} {
		t.Run(name, func(t *testing.T) {
			must.NotAllocate(t, func() func() {
				l := build(t)
				l.step(2 * turnEvery)
				var ids [64]entity.ID
				return func() {
					_ = l.Step(2 * turnEvery)
					l.space.AtPoint(ids[:0], vec{20, -40}, collision.Filter{})
					l.space.Overlapping(ids[:0], collision.Box(50, 50), pose{}, collision.Filter{})
					l.space.Nearest(vec{}, 1000, collision.Filter{})
					l.space.Raycast(vec{}, vec{500, 500}, collision.Filter{})
					l.space.ShapeCast(collision.Circle(2), pose{}, vec{500, 500}, collision.Filter{})
					if err := l.Err(); err != nil {
						t.Fatal(err)
					}
				}
			})
		})
	}
}

// A query always compares hulls, while a tick has a quicker way for two boxes that are not nearly flush.
func TestBoxesHaveTheContactsThatAQueryFinds(t *testing.T) {
	for _, origin := range []float32{0, 1000, 1e6} {
		l, random := newLevel(t), rand.New(rand.NewPCG(1, 2))
		type box struct {
			shape collision.Shape
			pose  pose
			id    entity.ID
		}
		upTo := func(most int) float32 { return float32(1 + random.IntN(most)) }
		boxes := make([]box, 400)
		for i := range boxes {
			nudge := float32(math.Ldexp(float64(random.IntN(3)-1), -random.IntN(24)))
			b := box{shape: collision.Box(upTo(6), upTo(6)).At(upTo(3)-1, 0), pose: pose{Position: vec{origin + upTo(40) + nudge, upTo(40)}}}
			if i%3 == 0 {
				b.pose.Rotation, b.pose.Scale = transform.Degrees(15*upTo(24)), transform.Scaled(upTo(2), 1.5-upTo(2))
			}
			b.id = l.spawn(b.pose, collision.Collider{Shape: b.shape})
			boxes[i] = b
		}
		l.step(1)
		found := 0
		for _, b := range boxes {
			got, want := l.space.Contacts(nil, b.id), l.space.Overlapping(nil, b.shape, b.pose, collision.Filter{Except: b.id})
			if found += len(got); !slices.Equal(got, want) {
				t.Fatalf("at %v, %v has the contacts %v, want %v", origin, b.id, got, want)
			}
		}
		if found < len(boxes) {
			t.Errorf("at %v there are only %d contacts", origin, found)
		}
	}
}
