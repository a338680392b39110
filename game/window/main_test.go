package window

import (
	"flag"
	"log"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

// benchWindow keeps a window open for the benchmarks, and runs each function sent to it in a frame of its own.
type benchWindow chan func(screen *ebiten.Image)

var sharedWindow benchWindow // nil unless there are benchmarks and a display

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" || !Available() {
		os.Exit(m.Run())
	}
	sharedWindow = make(benchWindow)
	go func() { os.Exit(m.Run()) }()
	ebiten.SetScreenClearedEveryFrame(false)
	log.Fatal(ebiten.RunGame(sharedWindow))
}

func (h benchWindow) Update() error              { return nil }
func (h benchWindow) Draw(screen *ebiten.Image)  { (<-h)(screen) }
func (h benchWindow) Layout(_, _ int) (int, int) { return benchWidth, benchHeight }

// runFrame calls draw in the next frame. It then waits for the GPU, whose work would otherwise compete with the following frame's.
func (h benchWindow) runFrame(draw func(screen *ebiten.Image)) {
	done := make(chan struct{})
	h <- func(screen *ebiten.Image) {
		defer close(done)
		draw(screen)
		screen.At(0, 0)
	}
	<-done
}
