package render

import (
	"fmt"
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// Animation is a component that sets the Frame of the entity's [SpriteSheet] on
// each of its scene's ticks. It is game state, and runs whether or not anything is drawn.
//
//	Clips       []Clip          its own clips; if its Sprite's Image is a [SheetFile], it can also play the clips of that file
//	Playing     string          names the clip that plays; empty is the first of Clips, or else the file's first tag
//	Speed       optional.Float  multiplies the clip's rate, and must not be negative; unset, it is 1
//	Paused      bool            holds the frame
//	Ticks       float64         how long the clip has played, each tick counting as Speed
//	Finished    bool            set when a clip that plays Once has ended
//	DefaultClip string          set to the name of the file's clip that plays while Playing is empty
//
// Play(name) changes to a clip, from its start, unless that is the one playing. Restart() plays the clip again.
// Validate() returns the [ErrInvalid] with which playing would fail a game, or nil. With a sheet file, use [SheetFile.Validate].
//
// For more, see its declaration: [renderdata.Animation], or "go doc renderdata.Animation".
type Animation = renderdata.Animation

// Clip is a named run of frames.
//
//	Name   string
//	Frames []int           left out, those of the clip of this Name in the sprite's [SheetFile]
//	FPS    optional.Float  the frames shown in a second; unset, it is 10, and a clip of a sheet file keeps its durations
//	Once   bool            stops on the last frame, rather than starting again
//
// For more, see its declaration: [renderdata.Clip], or "go doc renderdata.Clip".
type Clip = renderdata.Clip

// AnimationFinished is emitted when the last frame of a clip that plays Once has had its time.
type AnimationFinished struct {
	Entity entity.ID
	Clip   string
}

// animated is the query for the entities whose animations a scene plays.
type animated struct {
	ID        []entity.ID
	Animation []Animation
	Sheet     []SpriteSheet `cache:"read"`
	Sprite    []Sprite      `cache:"read,optional"`
}

// ticksPerSecond recovers the tick rate, which is a whole number, from the length of a tick.
func ticksPerSecond(delta float32) float64 { return math.Round(1 / float64(delta)) }

// animate advances a scene's animations by one tick. It writes a SpriteSheet only
// when its frame changes, because a write marks the sprite dirty, and the renderer then copies it again.
// An entity may be in several running scenes, and must advance only once. So Begin records that
// this scene has had its turn, and AlreadyAdvanced finds the batches that an earlier scene has advanced.
func animate(c *system.Context, cache *once.Cache[animated], e system.Computation) {
	if !cache.Begin(e.Tick) {
		return
	}
	rate, sheets, files := ticksPerSecond(e.Delta), entity.Of[SpriteSheet](c.World()), sheetCacheOf(c.World())
	for b := range cache.All.Batches() {
		if cache.AlreadyAdvanced(b.ID) {
			continue
		}
		for i, id := range b.ID {
			a := &b.Animation[i]
			if a.Paused || a.Finished {
				continue
			}
			var clip playback
			var file *spritesheet.Sheet
			var err error
			own := renderdata.OwnClip(a)
			if (own == nil || len(own.Frames) == 0) && b.Sprite != nil { // a clip with its own frames needs no file
				if file, err = files.forImage(b.Sprite[i].Image); err != nil && files.display.source.Tolerate(err) {
					continue // the sprite is drawn as a placeholder
				}
			}
			if err == nil {
				err = clip.choose(a, own, file)
			}
			if err != nil {
				c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
				return
			}
			if clip.frames == nil {
				continue
			}
			if frame := clip.advance(a, rate); frame != b.Sheet[i].Frame {
				if sheet := sheets.Get(id); sheet != nil { // a handler of an earlier AnimationFinished may have removed it
					sheet.Frame = frame
				}
			}
			if a.Finished && c.World().Alive(id) {
				system.Emit(c, AnimationFinished{id, clip.name})
			}
		}
	}
}
