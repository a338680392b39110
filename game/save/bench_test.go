package save_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// jsonEntity is an entity as a program would give it to encoding/json, which is the baseline.
type jsonEntity struct {
	ID       entity.ID
	Parent   entity.ID `json:",omitempty"`
	Name     string    `json:",omitempty"`
	Position mgl32.Vec2
	Rotation float32
	Scale    mgl32.Vec2
	Velocity motion.Velocity
	Health   Health
	Bag      *Bag `json:",omitempty"`
}

type Health struct{ Points, Max int32 }

type Bag struct {
	Owner string
	Items []int32
}

func emptyBenchmarkGame(tb testing.TB) *game.Game {
	g := game.New(game.Seed(1), game.Types(Health{}, Bag{}))
	must.OK(tb, g.AddScene(scene.New("field")), g.AddSystem("field", motion.System()), g.ActivateScene("field"))
	return g
}

// benchmarkGame returns n moving entities at random places, and the same data as a slice.
// The scenario is "flat", "trees" (with parents), "slices" (with a Bag) or "named".
func benchmarkGame(tb testing.TB, scenario string, n int) (*game.Game, []jsonEntity) {
	g, data, r := emptyBenchmarkGame(tb), make([]jsonEntity, n), rand.New(rand.NewPCG(1, 2))
	vector := func(size float32) mgl32.Vec2 { return mgl32.Vec2{size * r.Float32(), size * r.Float32()} }
	for i := range data {
		p := jsonEntity{Position: vector(1000), Rotation: r.Float32(), Scale: mgl32.Vec2{1, 1},
			Velocity: motion.Velocity{Linear: vector(10)}, Health: Health{r.Int32N(100), 100}}
		parts := []any{transform.Transform2d{Position: p.Position, Rotation: transform.Radians(p.Rotation)}, p.Velocity, p.Health}
		switch {
		case scenario == "trees" && i%10 > 0:
			p.Parent = data[i-i%10].ID
			parts = append(parts, entity.ChildOf(p.Parent))
		case scenario == "named":
			p.Name = fmt.Sprint("goblin ", i)
			parts = append(parts, entity.Name(p.Name))
		case scenario == "slices":
			p.Bag = &Bag{fmt.Sprint("guild ", i%50), []int32{r.Int32N(9), r.Int32N(9), r.Int32N(9)}}
			parts = append(parts, *p.Bag)
		}
		var err error
		p.ID, err = g.Spawn("field", parts...)
		must.OK(tb, err)
		data[i] = p
	}
	must.OK(tb, g.Step(1))
	return g, data
}

func eachBenchmarkGame(b *testing.B, run func(b *testing.B, g *game.Game, data []jsonEntity)) {
	for _, scenario := range []string{"flat", "trees", "slices", "named"} {
		for _, n := range []int{1000, 10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", scenario, n), func(b *testing.B) {
				if testing.Short() && n > 10_000 {
					b.Skip("it is large")
				}
				g, data := benchmarkGame(b, scenario, n)
				run(b, g, data)
			})
		}
	}
}

func perEntity(b *testing.B, name string, n, size int, f func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			must.OK(b, f())
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
		b.ReportMetric(float64(size)/float64(n), "B/entity")
	})
}

func savedAndJSON(b *testing.B, g *game.Game, data []jsonEntity) (file, text []byte) {
	text, err := json.Marshal(data)
	must.OK(b, err)
	return saved(b, g), text
}

func BenchmarkSave(b *testing.B) {
	eachBenchmarkGame(b, func(b *testing.B, g *game.Game, data []jsonEntity) {
		file, text := savedAndJSON(b, g, data)
		perEntity(b, "diorama", len(data), len(file), func() error { return save.Write(io.Discard, g) })
		perEntity(b, "json", len(data), len(text), func() error { return json.NewEncoder(io.Discard).Encode(data) })
	})
}

// BenchmarkLoad loads into a new game each time. The baseline only fills a slice, and makes no entities.
func BenchmarkLoad(b *testing.B) {
	eachBenchmarkGame(b, func(b *testing.B, g *game.Game, data []jsonEntity) {
		file, text := savedAndJSON(b, g, data)
		perEntity(b, "diorama", len(data), len(file), func() error { return save.Read(bytes.NewReader(file), emptyBenchmarkGame(b)) })
		perEntity(b, "json", len(data), len(text), func() error { return json.Unmarshal(text, new([]jsonEntity)) })
	})
}

// BenchmarkRollback goes back 8 ticks and runs them again, taking a snapshot
// of each as netcode does. The baseline is the 8 ticks alone.
func BenchmarkRollback(b *testing.B) {
	const ticks = 8
	for _, scenario := range []string{"flat", "trees"} {
		for _, n := range []int{10_000, 100_000} {
			var history [ticks + 1]game.Snapshot
			run := func(name string, f func(*game.Game)) {
				b.Run(fmt.Sprintf("%s/%d/%s", scenario, n, name), func(b *testing.B) {
					g, _ := benchmarkGame(b, scenario, n)
					must.OK(b, g.SnapshotInto(&history[0]))
					for b.Loop() {
						f(g)
					}
					b.ReportMetric(100*float64(b.Elapsed())/float64(b.N)/float64(time.Second/60), "%frame")
				})
			}
			run("rollback", func(g *game.Game) {
				must.OK(b, g.Restore(&history[0]))
				for i := range ticks {
					must.OK(b, g.Step(1), g.SnapshotInto(&history[i+1]))
				}
			})
			run("ticks", func(g *game.Game) { must.OK(b, g.Step(ticks)) })
		}
	}
}

// BenchmarkRecord is a tick with and without a recording.
func BenchmarkRecord(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		for _, mode := range []string{"off", "on", "detailed"} {
			b.Run(fmt.Sprintf("%d/%s", n, mode), func(b *testing.B) {
				g, _ := benchmarkGame(b, "trees", n)
				if opts := map[string][]save.Option{"on": {}, "detailed": {save.Detailed()}}[mode]; opts != nil {
					r, err := save.Record(io.Discard, g, opts...)
					must.OK(b, err)
					defer func() { must.OK(b, r.Stop()) }()
				}
				for b.Loop() {
					must.OK(b, g.Step(1))
				}
			})
		}
	}
}
