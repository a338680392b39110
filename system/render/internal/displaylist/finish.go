package displaylist

import (
	"image/color"
	"slices"
)

// Pass draws batches into a render target, which is first filled with Clear.
type Pass struct {
	Target  *Texture
	Clear   color.RGBA
	Batches []Batch
}

// target is a render target that the frame draws on.
type target struct {
	Pass
	progress progress
}

// progress is how far [Builder.schedule] has got with a target.
type progress uint8

const (
	unvisited progress = iota
	visiting
	scheduled
)

// AddTarget allows the states of this frame to have a texture as their Target. Only the first call for a texture counts.
func (b *Builder) AddTarget(t *Texture, background color.RGBA) {
	if b.targetIndex(t) < 0 {
		b.targets = append(b.targets, target{Pass: Pass{Target: t, Clear: background}})
	}
}

// targetIndex returns a texture's index in b.targets, or -1, as it does for the screen.
func (b *Builder) targetIndex(t *Texture) int {
	for i := range b.targets {
		if b.targets[i].Target == t {
			return i
		}
	}
	return -1
}

// Finish returns the screen's batches, from the lowest level up, and the passes that must be drawn before
// them, in order. All are good until the next Reset, which must come before more is added.
func (b *Builder) Finish() (screen []Batch, passes []Pass) {
	b.closeBatch()
	b.State() // so that there is one
	slices.SortStableFunc(b.pending, func(x, y pendingBatch) int {
		s, t := &b.states[x.state], &b.states[y.state]
		if s.Target != t.Target {
			return b.targetIndex(s.Target) - b.targetIndex(t.Target)
		}
		return s.Level - t.Level
	})
	b.batches, b.passes = slices.Grow(b.batches[:0], len(b.pending))[:len(b.pending)], b.passes[:0]
	for from, i := 0, 0; i < len(b.pending); i++ {
		b.finishBatch(&b.batches[i], &b.pending[i])
		t := b.states[b.pending[i].state].Target
		if i+1 < len(b.pending) && b.states[b.pending[i+1].state].Target == t {
			continue
		}
		if t == nil {
			screen = b.batches[from : i+1 : i+1]
		} else {
			b.targets[b.targetIndex(t)].Batches = b.batches[from : i+1 : i+1]
		}
		from = i + 1
	}
	if b.Intermediate {
		return screen, nil
	}
	return b.schedule(screen), b.passes
}

func (b *Builder) finishBatch(batch *Batch, p *pendingBatch) {
	s := &b.states[p.state]
	*batch = Batch{Texture: p.texture, Filter: p.filter, Clip: s.Clip, Blend: s.Blend, Shader: s.Shader}
	if s.HasColors {
		batch.Colors = &s.Colors
	}
	switch {
	case p.texture == nil:
		batch.Direct = p.direct
	case p.job != 0:
		batch.Quads = b.deferred.jobs[p.job-1].visible
	case p.triangles:
		batch.Triangles = slices.Clip(b.vertices[p.from:p.to])
	case p.borrowed != nil:
		batch.Quads = slices.Clip(p.borrowed)
	default:
		batch.Quads = slices.Clip(b.quads[p.from:p.to])
	}
}

// schedule appends to b.passes the targets that some batches show, each after those that its own batches show.
// It returns the batches without any that cannot be drawn: one whose target nothing draws on in this frame, and one
// whose target is needed to draw itself, as when a mirror is in its own camera's view. A target that nothing shows gets no pass.
func (b *Builder) schedule(batches []Batch) []Batch {
	kept := 0
	for i := range batches {
		if t := batches[i].Texture; t != nil && t.IsTarget() && !b.scheduleTarget(t) {
			continue
		}
		if kept != i {
			batches[kept] = batches[i]
		}
		kept++
	}
	return batches[:kept]
}

// scheduleTarget reports whether a target will be ready for the batch that is being scheduled.
func (b *Builder) scheduleTarget(texture *Texture) bool {
	i := b.targetIndex(texture)
	if i < 0 {
		return false
	}
	t := &b.targets[i]
	if t.progress == unvisited {
		t.progress = visiting
		t.Batches = b.schedule(t.Batches)
		t.progress, b.passes = scheduled, append(b.passes, t.Pass)
	}
	return t.progress == scheduled
}
