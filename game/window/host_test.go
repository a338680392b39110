package window

import (
	"flag"
	"log"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

// host keeps a window open for the benchmarks, and runs each function that it is sent in a frame of its own.
type host chan func(screen *ebiten.Image)

var frames host // nil unless there are benchmarks and a display

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" || !Available() {
		os.Exit(m.Run())
	}
	frames = make(host)
	go func() { os.Exit(m.Run()) }()
	ebiten.SetScreenClearedEveryFrame(false)
	log.Fatal(ebiten.RunGame(frames))
}

func (h host) Update() error              { return nil }
func (h host) Draw(screen *ebiten.Image)  { (<-h)(screen) }
func (h host) Layout(_, _ int) (int, int) { return benchWidth, benchHeight }

// frame waits for draw, and then for the GPU, whose work would otherwise compete with the next frame's.
func (h host) frame(draw func(screen *ebiten.Image)) {
	done := make(chan struct{})
	h <- func(screen *ebiten.Image) {
		defer close(done)
		draw(screen)
		screen.At(0, 0)
	}
	<-done
}
