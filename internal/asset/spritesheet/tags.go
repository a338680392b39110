package spritesheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// tag is one of Aseprite's named ranges of frames.
type tag struct {
	name     string
	from, to int // indexes in Sheet.Frames, both included
	direction
	// repeat is the number of passes over the frames, or 0 for a loop. In a ping-pong, there and back are two passes.
	repeat int
	// inner has the tags directly inside this one, in the order of their frames. They may overlap each other.
	inner []*tag
}

type direction struct{ reverse, pingPong bool }

var directions = map[string]direction{
	"": {}, "forward": {}, "reverse": {reverse: true}, "pingpong": {pingPong: true}, "pingpong_reverse": {reverse: true, pingPong: true},
}

// clipsFromTags returns a clip for each tag of a sheet whose frames have the given names.
func clipsFromTags(raws []rawTag, frameNames []string) ([]*Clip, error) {
	if len(raws) > MaxTags {
		return nil, fmt.Errorf("%w: the limit is %d tags", assetfs.ErrTooLarge, MaxTags)
	}
	timeline, tags := timelineNumbers(frameNames, raws), make([]*tag, len(raws))
	for i, raw := range raws {
		var err error
		if tags[i], err = newTag(raw, timeline); err != nil {
			return nil, fmt.Errorf("tag %q: %w", raw.Name, err)
		}
	}
	nest(tags)
	clips, room := make([]*Clip, len(tags)), MaxSteps
	for i, t := range tags {
		frames := t.appendFrames(nil, false, room)
		if room -= len(frames); room < 0 {
			return nil, fmt.Errorf("tag %q: %w", t.name, errTooManySteps)
		}
		clips[i] = loopOf(t.name, frames)
		if clips[i].Once = t.repeat > 0; t.pingPong && len(frames) > 1 && frames[0] == frames[len(frames)-1] {
			clips[i].LoopSteps--
		}
	}
	return clips, nil
}

// timelineNumbers returns the number that each frame has on Aseprite's timeline, in ascending order.
//
// Tags count frames on the timeline, even if the export leaves some out, as "Ignore Empty" does. Aseprite's
// default names, such as "hero 3.aseprite", show which those are. With other names, a frame's position is all there is to go by.
func timelineNumbers(names []string, tags []rawTag) []int {
	positions, numbers := countTo(len(names)), make([]int, len(names))
	first, _ := parseNumberedName(names[0])
	for i, name := range names {
		n, ok := parseNumberedName(name)
		if !ok || n.stem != first.stem || n.extension != "aseprite" && n.extension != "ase" || i > 0 && n.number <= numbers[i-1] {
			return positions
		}
		numbers[i] = n.number
	}
	// Numbers from 1 with no gap may be the artist's way of counting, unless a tag needs the last of them.
	countsFromOne := numbers[0] == 1 && numbers[len(names)-1] == len(names)
	if countsFromOne && !slices.ContainsFunc(tags, func(t rawTag) bool { return t.To != nil && *t.To >= len(names) }) {
		return positions
	}
	return numbers
}

// newTag checks a tag, and finds its frames by their numbers on the timeline.
func newTag(raw rawTag, timeline []int) (*tag, error) {
	if raw.From == nil || raw.To == nil || *raw.From < 0 || *raw.From > *raw.To {
		return nil, errors.New(`it needs a "from" of 0 or more, and a "to" that is no less`)
	}
	from, hasFrom := slices.BinarySearch(timeline, *raw.From)
	to, hasTo := slices.BinarySearch(timeline, *raw.To)
	if !hasFrom || !hasTo || to-from != *raw.To-*raw.From {
		return nil, fmt.Errorf(`the export left out some of its frames %d to %d; export all frames, with "Ignore Empty" off`, *raw.From, *raw.To)
	}
	direction, known := directions[raw.Direction]
	if !known {
		return nil, fmt.Errorf("its direction is %q; want forward, reverse, pingpong or pingpong_reverse", raw.Direction)
	}
	repeat, err := strconv.ParseUint(cmp.Or(raw.Repeat.String(), "0"), 10, 16)
	if err != nil {
		return nil, fmt.Errorf("its repeat is %s; want a whole number from 0 to %d", raw.Repeat, math.MaxUint16)
	}
	return &tag{name: raw.Name, from: from, to: to, direction: direction, repeat: int(repeat)}, nil
}

// nest fills in the inner tags of each tag. Two tags with the same frames are
// alternatives, such as "open" and its reverse "close", so neither counts as inside the other.
func nest(tags []*tag) {
	outerFirst := slices.Clone(tags)
	slices.SortStableFunc(outerFirst, func(a, b *tag) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	for i, outer := range outerFirst {
		covered := -1 // the last frame of the inner tags so far; a tag that ends by then is inside one of those
		for _, t := range outerFirst[i+1:] {
			if t.to > covered && t.to <= outer.to && t.to-t.from < outer.to-outer.from {
				outer.inner, covered = append(outer.inner, t), t.to
			}
		}
	}
}

// appendFrames appends the frames that the tag shows in all its passes. A loop counts as one pass, or as two if it is a ping-pong.
// mirrored turns the tag's direction round, for a tag inside one that is running backwards.
// It gives up soon after the list has become longer than limit.
func (t *tag) appendFrames(frames []int, mirrored bool, limit int) []int {
	passes, backwards := t.repeat, t.reverse != mirrored
	if passes == 0 {
		if passes = 1; t.pingPong && t.from < t.to {
			passes = 2
		}
	}
	for pass := 0; pass < passes && len(frames) <= limit; pass++ {
		start := len(frames)
		frames = t.appendPass(frames, backwards, limit)
		if t.pingPong && t.from < t.to {
			if backwards = !backwards; pass > 0 && len(frames) > start && frames[start] == frames[start-1] {
				frames = slices.Delete(frames, start, start+1) // the frame at which it turns is shown once
			}
		}
	}
	return frames
}

// appendPass appends the frames from one end of the tag to the other. As in Aseprite, each inner tag on the way plays in full.
func (t *tag) appendPass(frames []int, backwards bool, limit int) []int {
	step, innerTags := 1, slices.All(t.inner)
	if backwards {
		step, innerTags = -1, slices.Backward(t.inner)
	}
	next, last := t.ends(backwards)
	appendUpTo := func(end int) {
		for ; (end-next)*step > 0; next += step {
			frames = append(frames, next)
		}
	}
	for _, inner := range innerTags {
		entry, exit := inner.ends(backwards)
		appendUpTo(entry)
		if frames, next = inner.appendFrames(frames, backwards, limit), exit+step; len(frames) > limit {
			return frames
		}
	}
	appendUpTo(last + step)
	return frames
}

// ends returns the frames at which a pass enters and leaves the tag.
func (t *tag) ends(backwards bool) (entry, exit int) {
	if backwards {
		return t.to, t.from
	}
	return t.from, t.to
}
