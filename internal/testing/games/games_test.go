package games

import (
	"hash/crc32"
	"image"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// A sample is one of the games.
type sample struct {
	name       string
	resolution image.Point
	// options gives the systems and the entities of the game's one scene.
	options func(scale) []scene.Option
	// counts gives the number of times that each of the game's rules has applied.
	counts func(*entity.World) map[string]int
	// hash and picture are the game's hash and its screenshot's CRC, after pinnedFrames at a tenth of the size.
	hash    uint64
	picture uint32
}

var samples = []sample{
	{"horde", image.Pt(1280, 720), horde, hordeCounts, 0x2bff81c0acd96688, 0x23181ed6},
	{"bullets", image.Pt(1280, 720), bullets, bulletsCounts, 0xdc04085bc53913ea, 0x6e7a1dbd},
	{"platformer", image.Pt(1280, 720), platformer, platformerCounts, 0x1fa1044e963c285b, 0x9d510ed0},
	{"dashboard", image.Pt(1920, 1080), dashboard, dashboardCounts, 0xbde54d57ae21085b, 0x56fc2e35},
	{"idle", image.Pt(1280, 720), idle, idleCounts, 0x98091666ebfc712, 0xea0853b},
	{"tanks", image.Pt(1280, 720), tanks, tanksCounts, 0x758b7262ed01b0d2, 0x6ede081},
}

const (
	warmFrames   = 120 // enough for each game to reach its steady state
	pinnedFrames = 180
	frameTime    = time.Second/60 + 1 // rounded up, so that each frame runs one tick
)

// A session is a running game with its display.
type session struct {
	*game.Game
	display *render.Display
}

func (s sample) start(tb testing.TB, size scale) session {
	g := game.New(game.Seed(1))
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution, display.Clear = assets(), s.resolution, render.RGB(16, 18, 28)
	display.Resize(s.resolution.X, s.resolution.Y)
	must.OK(tb, g.AddScene(scene.New(s.name, s.options(size)...)), g.ActivateScene(s.name))
	return session{g, display}
}

// play runs some frames, each a tick and its draw list, and returns the number of quads in the last.
func (s session) play(frames int) (quads int) {
	for range frames {
		quads = 0
		for _, batch := range must.Get(s.display.Draw(s.Game, frameTime)).Batches {
			quads += len(batch.Quads)
		}
	}
	return quads
}

// BenchmarkGames times whole frames of each game.
func BenchmarkGames(b *testing.B) {
	for _, s := range samples {
		b.Run(s.name, func(b *testing.B) {
			b.Run("tenth", func(b *testing.B) { timeFrames(b, s.start(b, tenth)) })
			if !testing.Short() {
				b.Run("usual", func(b *testing.B) { timeFrames(b, s.start(b, usual)) })
				b.Run("tenfold", func(b *testing.B) {
					if s.name == "idle" && runtime.GOARCH == "wasm" {
						b.Skip("two million sprites and their colliders need more than the 4 GiB that wasm can address")
					}
					timeFrames(b, s.start(b, tenfold))
				})
			}
		})
	}
}

func timeFrames(b *testing.B, s session) {
	s.play(warmFrames)
	if testing.Verbose() {
		defer s.Measure()()
		defer func() { b.Log("\n", s.Stats()) }()
	}
	times, quads := make([]time.Duration, 0, 1<<16), 0
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		start := time.Now()
		quads = s.play(1)
		times = append(times, time.Since(start))
	}
	runtime.ReadMemStats(&after)
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/float64(len(times)), "allocs/frame")
	b.ReportMetric(float64(s.World().Len()), "entities")
	b.ReportMetric(float64(quads), "quads")
}

func TestEachGameAppliesItsRulesAndKeepsItsBits(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			g := s.start(t, tenth)
			quads := g.play(pinnedFrames)
			counts := s.counts(g.World())
			counts["quads"] = quads
			t.Log(counts)
			for what, n := range counts {
				if n == 0 {
					t.Errorf("there were no %s", what)
				}
			}
			if hash := g.Hash(); hash != s.hash {
				t.Errorf("the hash is %#x, want %#x", hash, s.hash)
			}
			if picture := crc32.ChecksumIEEE(must.Get(raster.Screenshot(g.Game)).Pix); picture != s.picture {
				t.Errorf("the picture's CRC is %#x, want %#x", picture, s.picture)
			}
		})
	}
}
