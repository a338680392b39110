package collision_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

func notANumber() float32 { return float32(math.NaN()) }

func infinity() float32 { return float32(math.Inf(1)) }

func expectError(t *testing.T, err, target error, text string) {
	t.Helper()
	if !errors.Is(err, target) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %v with %q", err, target, text)
	}
}

func TestABadShapeFailsTheGameWithItsReason(t *testing.T) {
	for reason, shape := range map[string]collision.Shape{
		"it is empty":            {},
		"radius -1":              collision.Circle(-1),
		"radius NaN":             collision.Circle(notANumber()),
		"size [1 0]":             collision.Box(1, 0),
		"size [+Inf 1]":          collision.Box(infinity(), 1),
		"offset [1e+30 0]":       collision.Circle(1).At(1e30, 0),
		"points, not 1":          collision.Polygon(vec{}),
		"points, not 65":         collision.Polygon(make([]vec, 65)...),
		"are both [1 1]":         collision.Segment(vec{1, 1}, vec{1, 1}),
		"point 1, [NaN 0]":       collision.Segment(vec{}, vec{notANumber(), 0}),
		"no area":                collision.Polygon(vec{}, vec{1, 1}, vec{2, 2}),
		"not convex":             collision.Polygon(vec{}, vec{4, 0}, vec{1, 1}, vec{0, 4}),
		"polygon is not":         collision.Polygon(vec{}, vec{4, 0}, vec{0, 4}, vec{}, vec{4, 0}, vec{0, 4}),
		"both a size and points": {Size: vec{1, 1}, Points: []vec{{}, {1, 1}}},
		"part 1: it is empty":    collision.Group(collision.Circle(1), collision.Shape{}),
		"group within a group":   {Parts: []collision.Shape{collision.Group(collision.Circle(1))}},
		"only parts":             {Radius: 1, Parts: []collision.Shape{collision.Circle(1)}},
	} {
		t.Run(reason, func(t *testing.T) {
			expectError(t, shape.Validate(), collision.ErrShape, reason)
			l := newLevel(t)
			l.ball("rock", 0, solid(shape))
			expectError(t, l.Step(1), collision.ErrShape, `"rock"`)
			l = newLevel(t)
			l.space.ShapeCast(shape, pose{}, vec{}, collision.Filter{})
			expectError(t, l.Err(), collision.ErrShape, "ShapeCast")
		})
	}
}

func TestOtherBadInputFailsTheGameUntilARestore(t *testing.T) {
	var all collision.Filter
	for reason, corrupt := range map[string]func(l *level, id entity.ID){
		"position (NaN":    func(l *level, id entity.ID) { get[pose](l, id).Position[0] = notANumber() },
		"position (0, 1e+": func(l *level, id entity.ID) { get[pose](l, id).Position[1] = 1e20 },
		"axes (1e+30":      func(l *level, id entity.ID) { get[pose](l, id).Scale = transform.Scaled(1e30, 1) },
		"velocity":         func(l *level, id entity.ID) { get[motion.Gravity](l, id).Acceleration[0] = infinity() },
		"MaxSlope, 45":     func(l *level, id entity.ID) { get[collision.Body](l, id).MaxSlope = optional.Of(45) },
		"needs a radius": func(l *level, id entity.ID) {
			get[collision.Collider](l, id).Shape = collision.Segment(vec{}, vec{1, 1})
		},
		"it is empty":    func(l *level, id entity.ID) { get[collision.Collider](l, id).Shape = collision.Shape{} },
		"Raycast":        func(l *level, _ entity.ID) { l.space.Raycast(vec{}, vec{infinity(), 0}, all) },
		"Nearest":        func(l *level, _ entity.ID) { l.space.Nearest(vec{}, notANumber(), all) },
		"size [1 1 0]":   func(l *level, _ entity.ID) { l.spawn(pose{}, collision.Collider3d{Size: mgl32.Vec3{1, 1}}) },
		"from the tiles": func(l *level, _ entity.ID) { l.spawn(pose{}, tiles("#"), solid(collision.Circle(1))) },
		"cell size": func(l *level, _ entity.ID) {
			m := tiles("#")
			m.CellSize = vec{}
			l.spawn(pose{}, m)
		},
		"tile 3, shape 0": func(l *level, _ entity.ID) {
			m := tiles("#")
			m.Tilesets[0].Tiles[2].Shapes[0].Points = nil
			l.spawn(pose{}, m)
		},
	} {
		t.Run(reason, func(t *testing.T) {
			l := newLevel(t)
			l.block(-10, -10, 10, 0)
			hero := l.hero(0, 10)
			l.step(1)
			before, err := l.Snapshot()
			corrupt(l, hero)
			failure, target := l.Step(1), collision.ErrRange
			if errors.Is(failure, collision.ErrShape) {
				target = collision.ErrShape
			}
			expectError(t, failure, target, reason)
			l.must(err, l.Restore(before), l.Step(10))
			l.expectAt(hero, vec{0, 8}, 0)
		})
	}
}

func TestAQueryNeedsTheSystem(t *testing.T) {
	g := game.New()
	expectError(t, errors.Join(g.AddScene(scene.New("bare")), g.AddSystem("bare", system.New("ask", func(c *system.Context) error {
		collision.SpaceOf(c).AtPoint(nil, vec{}, collision.Filter{})
		return nil
	}))), collision.ErrNoSystem, `"bare"`)
}

func TestAnOutlineHoldsWhatItsEdgesGoRound(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		gen, l := newGenerator(rapid.Uint64().Draw(t, "seed")), newLevel(t)
		var star []vec
		for i, n := 0, 4+gen.IntN(100); i < n; i++ {
			star = append(star, transform.Degrees(float32(360*i)/float32(n)).Apply(vec{gen.between(90, 100) - float32(gen.IntN(2)*gen.IntN(80)), 0}))
		}
		if gen.oneIn(2) {
			slices.Reverse(star)
		}
		shape, err := collision.Outline(star...)
		l.must(err, shape.Validate())
		l.spawn(pose{}, solid(shape))
		for range 50 {
			p, inside := vec{gen.Float32() - 0.5, gen.Float32() - 0.5}.Mul(200), false
			for i, a := range star {
				if b := star[(i+1)%len(star)]; (a[1] > p[1]) != (b[1] > p[1]) && p[0] < a[0]+(p[1]-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
					inside = !inside
				}
			}
			if found := l.space.AtPoint(nil, p, collision.Filter{}); (len(found) > 0) != inside {
				t.Fatalf("%v is inside %v: %v, and the query gave %v", p, star, inside, found)
			}
		}
	})
}

func TestBadOutlinesAreRefused(t *testing.T) {
	for reason, points := range map[string][]vec{
		"not 2":   {{}, {1, 0}, {1, 0}, {}},
		"meet":    {{}, {2, 2}, {2, 0}, {0, 3}},
		"no area": {{}, {1, 1}, {2, 2}},
		"finite":  {{}, {1, 1}, {infinity(), 0}},
	} {
		_, err := collision.Outline(points...)
		expectError(t, err, collision.ErrShape, reason)
	}
}
