package text_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/internal/text"
)

// longText returns the key of a text of 1,000 bytes that is quick to lay out.
func longText(n int) *text.Key { return &text.Key{Text: fmt.Sprintf("%-1000d", n)} }

func TestTextsThatEveryFrameUsesAreLaidOutOnce(t *testing.T) {
	for name, c := range map[string]struct{ constant, changing int }{"3 MB of them": {3000, 0}, "among many that change": {3, 200}} {
		t.Run(name, func(t *testing.T) {
			fonts, cache, first := strict(nil), new(text.Cache), map[int]*text.Layout{}
			for frame := range 12 {
				cache.NextFrame()
				for n := range c.changing {
					must.Get(cache.Layout(fonts, longText(-1-frame*c.changing-n), true))
				}
				for n := range c.constant {
					if l := must.Get(cache.Layout(fonts, longText(n), true)); frame == 0 {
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
		fonts, cache := strict(nil), new(text.Cache)
		first := weak.Make(must.Get(cache.Layout(fonts, longText(-1), inFrames)))
		for n := range count {
			if inFrames {
				cache.NextFrame()
			}
			must.Get(cache.Layout(fonts, longText(n), inFrames))
		}
		if runtime.GC(); first.Value() != nil {
			t.Errorf("with frames %v, the first layout is still kept after %d others", inFrames, count)
		}
		runtime.KeepAlive(cache)
	}
}
