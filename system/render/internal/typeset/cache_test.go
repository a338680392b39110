package typeset_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/internal/typeset"
)

// text returns a wording of 1,000 bytes that is quick to lay out.
func text(n int) typeset.Wording { return typeset.Wording{Text: fmt.Sprintf("%-1000d", n)} }

func TestTextsThatEveryFrameUsesAreLaidOutOnce(t *testing.T) {
	for name, c := range map[string]struct{ still, changing int }{"3 MB of them": {3000, 0}, "among many that change": {3, 200}} {
		t.Run(name, func(t *testing.T) {
			library, cache, first := asset.New(nil), new(typeset.Cache), map[int]*typeset.Layout{}
			for frame := range 12 {
				cache.NextFrame()
				for n := range c.changing {
					must.Get(cache.Layout(library, text(-1-frame*c.changing-n), true))
				}
				for n := range c.still {
					if l := must.Get(cache.Layout(library, text(n), true)); frame == 0 {
						first[n] = l
					} else if l != first[n] {
						t.Fatalf("frame %d laid text %d out again", frame, n)
					}
				}
			}
		})
	}
}

func TestLayoutsThatComeAndGoAreDropped(t *testing.T) {
	for inFrames, count := range map[bool]int{true: 10, false: 2200} {
		library, cache := asset.New(nil), new(typeset.Cache)
		first := weak.Make(must.Get(cache.Layout(library, text(-1), inFrames)))
		for n := range count {
			if inFrames {
				cache.NextFrame()
			}
			must.Get(cache.Layout(library, text(n), inFrames))
		}
		if runtime.GC(); first.Value() != nil {
			t.Errorf("with frames %v, the first layout is still kept after %d others", inFrames, count)
		}
		runtime.KeepAlive(cache)
	}
}
