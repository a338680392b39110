// Package batch is the fourth and last stage of a frame. It turns the sorted active set into primitives in a [displaylist.Builder].
//
// A node is the renderer's copy of one entity, and its slot is its index in the store. The active set is the nodes near the view.
// A node that sleeps, or becomes dormant, leaves that set until it changes or the view comes near.
//
// A plain sprite is a node whose only drawable is a Sprite, which has no material but its own Blend and Unlit, and which is seen through the 2D camera. On all cores, a [Batcher]
// projects plain sprites to quads, drops the ones that are not visible, and groups the rest into runs by texture and effects. Then, on one core, it
// adds the runs to the builder in order. Between runs it calls back for every other node, which package render draws with a Pen.
//
// The projection has an SSE2 form in assembly. That is sound because it checks each index against the slice that
// it is given, and takes its offsets from the compiler. It does at most 64 sprites a call, since
// assembly cannot be preempted. A test compares it bit for bit with the portable form.
package batch

import (
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/system/render/internal/cull"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/parallel"
)

// Batcher draws the active nodes of one store.
type Batcher struct {
	store     *extract.Store
	styles    *extract.Styles
	culler    *cull.Culler
	workers   parallel.Workers
	drawNode  func(slot uint32) (visible bool)
	ancestors extract.AncestorSet // links each active node to the nearest ancestor from which it inherits opacity or a view

	projection Projection
	quads      []displaylist.Quad // one for each active node in each view; the builder borrows them
	unused     []displaylist.Quad // the end of quads that no Draw has taken in this frame

	// These describe the Draw in progress to its jobs.
	slots    []uint32
	chunks   []chunk
	buildJob func(i int) // buildChunk, bound once because a method value allocates
}

// chunk is the output of one job, which handles up to [parallel.ChunkSize] of the sorted slots.
type chunk struct {
	runs     []run
	open     run      // the quads since the last of runs
	sleepers []uint32 // the slots of the plain sprites that were not visible, and can become dormant
}

// run is either consecutive quads with one texture and the same effects or, if node is not 0, a node that is not a plain sprite.
type run struct {
	texture  *displaylist.Texture
	effects  extract.BatchedEffects
	from, to int    // a range of the chunk's quads
	node     uint32 // a slot
}

// New returns a batcher with an empty active set. It calls drawNode for each node that is not a plain sprite.
func New(store *extract.Store, styles *extract.Styles, culler *cull.Culler, workers parallel.Workers, drawNode func(slot uint32) (visible bool)) *Batcher {
	b := &Batcher{store: store, styles: styles, culler: culler, workers: workers, drawNode: drawNode}
	b.buildJob = b.buildChunk
	return b
}

// Clear empties the active set.
func (b *Batcher) Clear() { b.ancestors.Clear() }

// Add puts a node in the active set.
func (b *Batcher) Add(slot uint32) { b.ancestors.Link(slot, b.store.Infos[slot].StyleAncestor) }

// Remove takes a node out of the active set.
func (b *Batcher) Remove(slot uint32) { b.ancestors.Unlink(slot) }

// BeginFrame starts a frame in which Draw will be given at most a number of nodes in all. The quads of the frame before become invalid.
func (b *Batcher) BeginFrame(nodes int) {
	for _, id := range b.ancestors.IDs {
		b.styles.Of(id) // memoised here, since the jobs may only read styles
	}
	grow.To(&b.quads, nodes)
	b.unused = b.quads
}

// SetProjection sets the view for the calls of Draw that follow.
func (b *Batcher) SetProjection(p Projection) { b.projection = p }

// Draw adds the next range of the frame's sorted nodes to out. It offers the nodes that are not visible to [cull.Culler.TrySleep].
func (b *Batcher) Draw(slots []uint32, out *displaylist.Builder, filter displaylist.Filter) {
	count := parallel.CountChunks(len(slots))
	grow.To(&b.chunks, count-1)
	b.slots = slots
	b.workers.Run(count, len(slots), b.buildJob)
	for i := range count {
		quads := parallel.Chunk(b.unused, i)
		for _, r := range b.chunks[i].runs {
			if r.node == 0 {
				addRun(out, &r, filter, quads)
			} else if !b.drawNode(r.node) {
				b.culler.TrySleep(r.node)
			}
		}
		for _, slot := range b.chunks[i].sleepers {
			b.culler.TrySleep(slot)
		}
	}
	b.unused = b.unused[len(slots):]
}

func addRun(out *displaylist.Builder, r *run, filter displaylist.Filter, quads []displaylist.Quad) {
	plain := out.SaveState()
	if r.effects != (extract.BatchedEffects{}) {
		state := *out.State()
		state.Blend, state.Unlit = r.effects.Blend, state.Unlit || r.effects.Unlit
		out.SetState(&state)
	}
	out.AddQuads(r.texture, filter, quads[r.from:r.to])
	out.RestoreState(plain)
}

// buildChunk writes only to chunk i and its own range of the quads, so chunks can run in parallel. It projects a block of
// nodes at a time as if all were visible plain sprites, and then closes the gaps that the others leave.
func (b *Batcher) buildChunk(i int) {
	slots, quads := parallel.Chunk(b.slots, i), parallel.Chunk(b.unused, i)
	// A local copy, since neighbours in b.chunks share cache lines.
	c := chunk{runs: b.chunks[i].runs[:0], sleepers: b.chunks[i].sleepers[:0]}
	prefetch.Fetch(b.store.Nodes, slots[:min(len(slots), prefetch.Batch)]) // projectBlock prefetches the rest
	for len(slots) > 0 {
		block := quads[c.open.to:][:min(blockSize, len(slots))]
		visible := projectBlock(&b.projection, block, slots, b.store.Nodes, b.store.Rects.All)
		// Each turn keeps a stretch of quads that need no more work, or passes one node to admit.
		for at := 0; at < len(block); {
			visibleRun := slots[at:][:bits.TrailingZeros64(^(visible >> at))] // up to the next node that is not visible
			keep := countSimple(b.store, visibleRun, c.open.texture, c.open.effects)
			if keep == 0 {
				if keep = 1; !b.admit(&c, slots[at], &block[at], len(visibleRun) > 0) {
					at++ // its quad is dropped, and leaves a gap
					continue
				}
			}
			if &quads[c.open.to] != &block[at] {
				copy(quads[c.open.to:], block[at:at+keep])
			}
			c.open.to, at = c.open.to+keep, at+keep
		}
		slots = slots[len(block):]
	}
	c.closeRun()
	b.chunks[i] = c
}

// countSimple counts the leading slots whose quads need no more work: plain sprites with the given texture and effects that inherit no opacity.
func countSimple(s *extract.Store, slots []uint32, texture *displaylist.Texture, effects extract.BatchedEffects) int {
	nodes, rects := s.Nodes, s.Rects.All
	for i, slot := range slots {
		n := &nodes[slot]
		if n.Components != extract.Sprite || n.Flags&extract.SlowSpriteFlags != 0 || n.Effects != effects || n.Color.A == 0 || rects[n.SpriteRect].Texture != texture {
			return i
		}
	}
	return len(slots)
}

// admit is the slow path, for a node that countSimple did not accept. It applies inherited opacity, starts a new
// run if need be, and lists a node that can sleep. It reports whether its quad belongs at the end of the open run.
func (b *Batcher) admit(c *chunk, slot uint32, quad *displaylist.Quad, visible bool) bool {
	n := &b.store.Nodes[slot]
	if n.Components != extract.Sprite || n.Flags&(extract.ViewOverridden|extract.Uses3dCamera|extract.HasMaterial) != 0 {
		c.closeRun()
		c.runs = append(c.runs, run{node: slot})
		return false
	}
	if visible && n.Flags&extract.InheritsStyle != 0 {
		quad.Color = geom.ScaleAlpha(quad.Color, b.styles.Memoised(b.ancestors.IndexOf(slot)).Alpha)
	}
	if !visible || quad.Color.A == 0 {
		if n.IsResting(b.projection.Tick) && b.culler.CanSleep(slot) { // the first test only saves a call
			c.sleepers = append(c.sleepers, slot)
		}
		return false
	}
	if texture := b.store.Rects.All[n.SpriteRect].Texture; texture != c.open.texture || n.Effects != c.open.effects {
		c.closeRun()
		c.open.texture, c.open.effects = texture, n.Effects
	}
	return true
}

func (c *chunk) closeRun() {
	if c.open.to > c.open.from {
		c.runs = append(c.runs, c.open)
	}
	c.open.from = c.open.to
}
