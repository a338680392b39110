package inspect_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// movingTrees returns a game of n moving entities in trees of ten, each with the extra components that more returns.
func movingTrees(b *testing.B, n int, more func(i int) []any) *game.Game {
	g := game.New()
	must.OK(b, gametest.Scene("sea", gametest.System(motion.System()), gametest.System(render.System()))(g))
	var root entity.ID
	for i := range n {
		components := append(more(i), transform.Transform2d{Position: mgl32.Vec2{float32(i % 300), 0}}, motion.Velocity{Linear: mgl32.Vec2{0, 0.01}})
		if i%10 != 0 {
			components = append(components, entity.ChildOf(root))
		}
		id, err := g.Spawn("sea", components...)
		if must.OK(b, err); i%10 == 0 {
			root = id
		}
	}
	must.OK(b, g.Step(2))
	return g
}

// poll sends requests as often as the page does, until the context ends. It adds up the delays that
// the server asks for, in milliseconds: each stands for a microsecond spent on the game's goroutine.
func (c client) poll(ctx context.Context, delays *atomic.Int64) {
	var pollers sync.WaitGroup
	defer pollers.Wait()
	for _, p := range []struct {
		endpoint, query string
		period          time.Duration
	}{{"state", "{}", 200}, {"entity", `{"ID": "1v1"}`, 200}, {"entities", "{}", 1000}, {"frame", "{}", 100}} {
		pollers.Go(func() {
			for before := 0; ; {
				response, err := http.DefaultClient.Do(c.request(p.endpoint, p.query).WithContext(ctx))
				if err != nil {
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				if response.StatusCode != http.StatusOK {
					c.t.Errorf("%s: %s", p.endpoint, response.Status)
				}
				rest, _ := strconv.Atoi(response.Header.Get("Rest-Ms"))
				delays.Add(int64(rest))
				select {
				case <-time.After(max(p.period, time.Duration(min(rest, before))) * time.Millisecond):
					before = rest
				case <-ctx.Done():
				}
			}
		})
	}
}

// BenchmarkFrame runs frames of one tick each. Back to back, many share the cost of a request.
// At 60 Hz, busy-ns/op is the time that the game's goroutine spends on each, and answers-ns/op the share of that which answers the page.
func BenchmarkFrame(b *testing.B) {
	const step = time.Second / 60
	for _, variant := range []string{"unseen", "sprites"} {
		g := movingTrees(b, 100_000, func(int) []any {
			if variant == "sprites" {
				return []any{render.Sprite{Size: optional.XY(1, 1)}}
			}
			return nil
		})
		for _, pace := range []string{"flat-out", "60Hz"} {
			for _, mode := range []string{"off", "served", "measured", "open"} {
				b.Run(variant+"/"+pace+"/"+mode, func(b *testing.B) {
					var delays atomic.Int64
					switch mode {
					case "served":
						serve(b, g)
					case "measured":
						defer g.Measure()()
					case "open":
						var page sync.WaitGroup
						ctx, leave := context.WithCancel(b.Context())
						c := serve(b, g)
						page.Go(func() { c.poll(ctx, &delays) })
						defer page.Wait()
						defer leave()
					}
					var busy time.Duration
					for clock := time.Tick(step); b.Loop(); {
						if pace == "60Hz" {
							<-clock
						}
						start := time.Now()
						must.OK(b, g.Frame(step))
						busy += time.Since(start)
					}
					b.ReportMetric(float64(busy)/float64(b.N), "busy-ns/op")
					b.ReportMetric(float64(delays.Load())*1000/float64(b.N), "answers-ns/op")
				})
				must.OK(b, g.Frame(0))
			}
		}
	}
}

// BenchmarkEntities times a whole request, beside one that does next to nothing.
func BenchmarkEntities(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		if testing.Short() && n > 100_000 {
			continue
		}
		for _, variant := range []string{"unnamed", "named"} {
			b.Run(fmt.Sprint(n, "/", variant), func(b *testing.B) {
				g := movingTrees(b, n, func(i int) []any {
					if variant == "named" {
						return []any{entity.Name(fmt.Sprint("boat-", i))}
					}
					return nil
				})
				g.Engine().Pause()
				c := start(b, g)
				for _, r := range [][3]string{
					{"baseline", "control", `{"Do": "pause"}`}, {"state", "state", "{}"}, {"roots", "entities", "{}"},
					{"entity", "entity", `{"ID": "1v1"}`}, {"search-in-vain", "entities", `{"Search": "kraken"}`},
				} {
					b.Run(r[0], func(b *testing.B) {
						for b.Loop() {
							c.ask(r[1], r[2])
						}
					})
				}
			})
		}
	}
}
