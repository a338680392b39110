package collision_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

func TestABodyRunsOverFlushTiles(t *testing.T) {
	shapes := map[string]collision.Shape{
		"box": collision.Box(16, 16), "circle": collision.Circle(8), "capsule": collision.Capsule(vec{0, -4}, vec{0, 4}, 4),
		"group": collision.Group(collision.Box(16, 8).At(0, 4), collision.Circle(4).At(-4, -4), collision.Circle(4).At(4, -4)),
	}
	grounds := map[string]func(l *level, x, y float32){
		"boxes": func(l *level, x, y float32) {
			for i := range 10 {
				l.block(x+float32(16*i), y-16, x+float32(16*i+16), y)
			}
		},
		"map":     func(l *level, x, y float32) { l.spawn(at(x, y), tiles("##########", "##########")) },
		"one-way": func(l *level, x, y float32) { l.spawn(at(x, y), tiles("----------")) },
		"polyline": func(l *level, x, y float32) {
			l.spawn(at(x, y), solid(collision.Polyline(vec{0, 0}, vec{40, 0}, vec{80, 0}, vec{160, 0})))
		},
	}
	for shapeName, shape := range shapes {
		for groundName, ground := range grounds {
			for _, origin := range []vec{{}, {-100_000, 50_000}} {
				t.Run(fmt.Sprint(shapeName, " on ", groundName, " at ", origin), func(t *testing.T) {
					l := newLevel(t)
					ground(l, origin[0], origin[1])
					hero := l.hero(origin[0]+8, origin[1]+8, solid(shape))
					for tick := range 100 {
						l.run(hero, 1)
						l.expectAt(hero, origin.Add(vec{float32(9 + tick), 8}), 0)
						if b := l.body(hero); b.Floor.Normal != (vec{0, 1}) || b.OnWall() {
							t.Fatalf("tick %d: %+v", tick+1, b)
						}
					}
				})
			}
		}
	}
}

func TestABodySlidesDownAWallOfTiles(t *testing.T) {
	l := newLevel(t)
	l.spawn(at(8, 0), tiles("#", "#", "#", "#", "#", "#", "#", "#", "#", "#"))
	hero := l.hero(0, 0)
	for n := float32(1); n <= 30; n++ {
		l.run(hero, 2)
		l.expectAt(hero, vec{0, -n * (n + 1) / 8}, 1e-3)
		if b := l.body(hero); b.Wall.Normal != (vec{-1, 0}) || b.OnFloor() {
			t.Fatalf("tick %v: %+v", n, b)
		}
	}
}

func TestABodyStopsInACorner(t *testing.T) {
	for name, start := range map[string]vec{"floor first": {-13, 9}, "wall first": {-9, 13}, "both at once": {-11, 11}, "just reaching": {-14, 14}} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.record()
			l.spawn(entity.Name("map"), at(-32, 32), tiles("  #", "  #", "###"))
			hero := l.hero(start[0], start[1], entity.Name("hero"), perTick(6, -6), motion.Gravity{})
			l.step(1)
			l.expectAt(hero, vec{-8, 8}, 0)
			l.expectLog("1 hero landed on map", "1 hero hit map")
			if v := l.velocity(hero); v != (vec{}) {
				t.Errorf("its velocity is %v", v)
			}
		})
	}
}

func TestAJumpFollowsTheEquationsOfMotion(t *testing.T) {
	l := newLevel(t)
	l.record()
	l.block(-50, -10, 50, 0, entity.Name("floor"))
	l.block(-50, 40, 50, 50, entity.Name("roof"))
	hero := l.hero(0, 8, entity.Name("hero"), perTick(0, 5))
	// It is 5n - n(n+1)/8 higher after n ticks, which passes 24 in the 6th. From rest it falls 24 in 14 more.
	l.step(5)
	l.expectAt(hero, vec{0, 8 + 25 - 3.75}, 1e-4)
	l.step(30)
	l.expectLog("6 hero bumped roof", "20 hero landed on floor")
	l.expectAt(hero, vec{0, 8}, 0)
}

func TestNoSpeedTunnels(t *testing.T) {
	for _, speed := range []float32{101, 1e4, 1e9, 1e13} {
		for name, wall := range map[string][]any{
			"segment": {at(100, 0), solid(collision.Segment(vec{0, -50}, vec{0, 50}))},
			"dot":     {at(100.25, 0), solid(collision.Circle(0.25))},
			"tile":    {at(100, 8), tiles("#")},
		} {
			t.Run(fmt.Sprint(name, " at ", speed), func(t *testing.T) {
				l := newLevel(t)
				l.spawn(wall...)
				hero := l.hero(0, 0, perTick(speed, 0), motion.Gravity{})
				l.step(2)
				l.expectAt(hero, vec{92, 0}, 1e-4)
			})
		}
	}
}

func TestSlopes(t *testing.T) {
	t.Run("it keeps its speed and stays on the floor over a hill", func(t *testing.T) {
		l := newLevel(t)
		l.spawn(at(0, 32), tiles(`   /##\`, `  /####\`, "############"))
		hero := l.hero(8, 8)
		for x := float32(11); x < 170; x += 3 {
			l.run(hero, 3)
			l.expectAt(hero, vec{x, 8 + max(0, min(x+8-32, 32, 128-(x-8)))}, 1e-3)
			if b := l.body(hero); !b.OnFloor() || b.OnWall() {
				t.Fatalf("at %v: %+v", x, b)
			}
		}
	})
	for _, c := range []struct {
		degrees float32
		most    optional.Float
		stands  bool
	}{
		{30, optional.Float{}, true}, {50, optional.Float{}, true}, {51, optional.Float{}, false},
		{30, optional.Of(0.5), false}, {80, optional.Of(1.4), true}, {0, optional.Of(0), true}, {10, optional.Of(0), false},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			l := newLevel(t)
			l.record()
			turn := transform.Degrees(c.degrees)
			l.spawn(pose{Rotation: turn}, solid(collision.Box(10_000, 10).At(0, -5)))
			start := turn.Apply(vec{0, 8})
			hero := l.hero(start[0], start[1], solid(collision.Circle(8)), collision.Body{MaxSlope: c.most})
			l.step(100)
			b := l.body(hero)
			if b.OnFloor() != c.stands || b.OnWall() == c.stands || near(l.position(hero), start, 1e-4) != c.stands || len(l.log) != 1 {
				t.Errorf("at %v: %+v, after %q", l.position(hero), b, l.log)
			}
		})
	}
	t.Run("it cannot climb a steep one", func(t *testing.T) {
		l := newLevel(t)
		l.block(-100, -10, 100, 0)
		l.spawn(pose{}, solid(collision.Polygon(vec{20, 0}, vec{60, 0}, vec{60, 100})))
		hero := l.hero(0, 8)
		for n := range 30 {
			l.run(hero, 5)
			l.expectAt(hero, vec{min(12, float32(5*n+5)), 8}, 1e-4)
		}
	})
}

func TestOneWayPlatforms(t *testing.T) {
	for name, platform := range map[string][]any{
		"collider": {at(0, 22), collision.Collider{Shape: collision.Box(32, 16), OneWay: true}},
		"tiles":    {at(-16, 30), tiles("--")},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.spawn(platform...)
			hero := l.hero(0, 0, perTick(0, 5))
			for n := float32(1); n < 20; n++ {
				l.step(1)
				if l.expectAt(hero, vec{0, 5*n - n*(n+1)/8}, 1e-3); l.body(hero).OnFloor() || l.body(hero).OnCeiling() {
					t.Fatalf("tick %v, while rising: %+v", n, l.body(hero))
				}
			}
			l.step(20)
			l.expectAt(hero, vec{0, 38}, 0)
			get[collision.Body](l, hero).Drop = true
			l.step(1)
			get[collision.Body](l, hero).Drop = false
			l.step(19)
			l.expectAt(hero, vec{0, 38 - 20*21/8.0}, 1e-3)
		})
	}
	t.Run("a rising one catches a falling body", func(t *testing.T) {
		for y := float32(40); y < 50; y += 0.5 {
			l := newLevel(t)
			lift := l.spawn(pose{}, collision.Collider{Shape: collision.Box(32, 4), OneWay: true}, perTick(0, 3))
			hero := l.hero(0, y)
			l.step(30)
			l.expectAt(hero, l.position(lift).Add(vec{0, 10}), 1e-4)
		}
	})
}

func TestABodyRidesAPlatform(t *testing.T) {
	sway := func(tick uint64) vec { return vec{2.5, 1.75}.Mul(float32(1 - 2*int(tick/20%2))) }
	deck := solid(collision.Box(64, 8))
	platforms := map[string]func(l *level) (platform entity.ID, drive func(by vec)){
		"by velocity": func(l *level) (entity.ID, func(vec)) {
			id := l.spawn(pose{}, deck, motion.Velocity{})
			return id, func(by vec) { *get[motion.Velocity](l, id) = perTick(by.Elem()) }
		},
		"by tweens": func(l *level) (entity.ID, func(vec)) {
			id := l.spawn(pose{}, deck)
			return id, func(by vec) { l.must(entity.Set(l.World(), id, motion.MoveTo{To: l.position(id).Add(by)})) }
		},
		"by its parent": func(l *level) (entity.ID, func(vec)) {
			parent := l.spawn(pose{})
			return l.spawn(pose{}, deck, entity.ChildOf(parent)), func(by vec) { get[pose](l, parent).Translate(by) }
		},
		"of one-way tiles": func(l *level) (entity.ID, func(vec)) {
			id := l.spawn(pose{})
			l.spawn(at(-16, 4), tiles("--"), entity.ChildOf(id))
			return id, func(by vec) { get[pose](l, id).Translate(by) }
		},
		"that is a body": func(l *level) (entity.ID, func(vec)) {
			id := l.spawn(pose{}, deck, motion.Velocity{}, collision.Body{})
			return id, func(by vec) { *get[motion.Velocity](l, id) = perTick(by[0], -max(by[1], -by[1])) }
		},
	}
	for name, build := range platforms {
		for _, relation := range []string{"older", "younger", "its child"} {
			t.Run(name+", rider "+relation, func(t *testing.T) {
				l := newLevel(t)
				var hero entity.ID
				if relation == "older" {
					hero = l.hero(5, 12)
				}
				platform, drive := build(l)
				if relation == "younger" {
					hero = l.hero(5, 12)
				} else if hero == 0 {
					hero = l.hero(5, 12, entity.ChildOf(platform))
				}
				l.step(1)
				l.must(l.AddSystem("level", system.New("drive", func(c *system.Context) error {
					system.On(c, func(e system.Computation) { drive(sway(e.Tick)) })
					return nil
				})))
				for range 200 {
					l.step(1)
					if l.expectAt(hero, l.position(platform).Add(vec{5, 12}), 1e-4); !l.body(hero).OnFloor() {
						t.Fatalf("tick %d: it is not on the floor", l.Engine().Tick())
					}
				}
				if l.step(10); l.position(platform) == (vec{}) {
					t.Error("the platform has not moved")
				}
			})
		}
	}
	t.Run("a wall scrapes it off", func(t *testing.T) {
		l := newLevel(t)
		l.spawn(pose{}, deck, perTick(1, 0))
		l.block(20, 5, 30, 50)
		hero := l.hero(0, 12)
		l.step(30)
		l.expectAt(hero, vec{12, 12}, 0)
	})
}

func TestMovingSolidsPushAndCrush(t *testing.T) {
	l := newLevel(t)
	l.block(-100, -10, 100, 0)
	l.block(40, 0, 100, 30)
	l.block(-68, 0, -8, 30, perTick(2, 0))
	hero := l.hero(0, 8)
	l.step(16)
	if l.expectAt(hero, vec{32, 8}, 1e-4); l.body(hero).Crushed {
		t.Fatal("it is crushed where it just fits")
	}
	l.step(1)
	if l.expectAt(hero, vec{32, 38}, 1e-4); !l.body(hero).Crushed {
		t.Fatal("it is not crushed")
	}
}

func TestOtherKindsOfBody(t *testing.T) {
	for name, c := range map[string]struct {
		components []any
		want       vec
		floor      bool
	}{
		"top-down slides along a floor":  {[]any{collision.Body{TopDown: true}, perTick(1, -3), motion.Gravity{}}, vec{30, 8}, false},
		"upside down stands on the roof": {[]any{collision.Body{Up: vec{0, -2}}, motion.Gravity{Acceleration: vec{0, 900}}}, vec{0, 52}, true},
		"a sensor is stopped too":        {[]any{collision.Collider{Shape: collision.Circle(3), Sensor: true}}, vec{0, 3}, true},
		"a mask lets it through":         {[]any{collision.Collider{Shape: collision.Circle(3), Mask: collision.Only(2)}}, vec{0, 30 - 30*31/8.0}, false},
		"scaled and mirrored":            {[]any{pose{Position: vec{0, 30}, Scale: transform.Scaled(-1, 2)}}, vec{0, 16}, true},
		"collapsed, it has no shape":     {[]any{pose{Position: vec{0, 30}, Scale: transform.Scaled(0, 0)}}, vec{0, 30 - 30*31/8.0}, false},
		"turning":                        {[]any{motion.Velocity{Angular: math.Pi}, solid(collision.Box(40, 2))}, vec{0, 20}, true},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.block(-100, -10, 100, 0)
			l.block(-100, 60, 100, 70)
			hero := l.hero(0, 30, c.components...)
			l.spawn(pose{}, solid(collision.Circle(1)), entity.ChildOf(hero)) // its own child never stops it
			l.step(30)
			if l.expectAt(hero, c.want, 1e-3); l.body(hero).OnFloor() != c.floor {
				t.Errorf("%+v", l.body(hero))
			}
		})
	}
}

func TestABodyMovesOnceATickWhereverItGoes(t *testing.T) {
	l := newLevel(t)
	l.addScene("next")
	parent := l.spawn(pose{Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 2)})
	hero := l.hero(0, 0, perTick(1, 0), motion.Gravity{}, entity.ChildOf(parent))
	l.step(1)
	l.must(l.Transfer(hero, "level", "next"), l.SwitchScene("level", "next"))
	l.step(1)
	l.expectAt(hero, vec{0, 4}, 1e-5)
	l.must(entity.Remove[collision.Body](l.World(), hero))
	l.step(1)
	l.expectAt(hero, vec{0, 6}, 1e-5)
	l.must(entity.Set(l.World(), hero, collision.Body{}), l.Step(1))
	l.expectAt(hero, vec{0, 8}, 1e-5)
	l.must(l.RemoveEntity(hero), l.Step(1))
}

// A game that has just been loaded lists a floor's parts in another order than one that has been running.
func TestABodyAcrossTheSeamOfAGroupHasTheSameFutureAfterALoad(t *testing.T) {
	for _, side := range []float32{-20, 20} {
		running, loaded := newLevel(t), newLevel(t)
		running.spawn(pose{}, solid(collision.Group(collision.Box(40, 10).At(side, -5), collision.Box(40, 10).At(-side, -5))))
		hero := running.hero(1, 8)
		var file bytes.Buffer
		running.must(running.Step(10), save.Write(&file, running.Game), save.Read(&file, loaded.Game))
		for range 3 {
			running.must(running.Step(1), loaded.Step(1))
			if running.Hash() != loaded.Hash() {
				t.Fatalf("its floor is %+v, and after a load %+v", running.body(hero).Floor, loaded.body(hero).Floor)
			}
		}
	}
}
