// Package draworder is the third stage of a frame. It puts the nodes that culling left active in the order in which they are drawn.
// A node is the renderer's copy of one entity, and its slot is its index in the store. The active nodes are those near the view.
//
// It does so in two passes. [List] keeps the nodes sorted by a [Key] that seldom changes: the layer, the sort group and the
// order of spawning. It lasts from frame to frame, so only the nodes that have joined need sorting. Within each layer
// the nodes that go by Y or by depth come last, and in each frame [Sorter] sorts those nodes again, by Y or by depth.
// That second sort is stable, so nodes with one Y, such as a character and its hat, keep the order of their keys.
package draworder

import (
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/parallel"
	"github.com/diorama/diorama/transform/fmath"
)

// ReadYs sets ys[id.Index()] to the Y by which each root, an entity with a YSort, is sorted. Package render
// declares that component, and supplies the function. Several goroutines call it at once, with different roots.
type ReadYs func(roots []entity.ID, ys []float32)

// Camera is what sorting by depth needs to know of a frame.
type Camera struct {
	Eye, Forward mgl32.Vec3
	Lag          float32 // how far the frame is behind the latest tick, from 0 to 1 tick
}

// Sorter orders the active set of one store.
type Sorter struct {
	store   *extract.Store
	workers parallel.Workers
	readYs  ReadYs
	list    List
	roots   extract.AncestorSet // links each node to its Info.YSortRoot

	// These describe the Sort in progress to its jobs.
	camera Camera
	ys     []float32 // by the entity index of a root
	byKey  []uint32  // the slots in the order of the list
	spans  []Span    // the ranges of byKey that go by Y or by depth
	sorted []uint32  // the result

	radixKeys, radixSpare []uint64    // scratch, of which each span uses its own range
	readJob, sortJob      func(i int) // readChunk and sortSpan, bound once because a method value allocates
}

// NewSorter returns a sorter with an empty active set.
func NewSorter(store *extract.Store, workers parallel.Workers, readYs ReadYs) *Sorter {
	s := &Sorter{store: store, workers: workers, readYs: readYs}
	s.readJob, s.sortJob = s.readChunk, s.sortSpan
	return s
}

// Clear empties the active set.
func (s *Sorter) Clear() {
	s.list.Clear()
	s.roots.Clear()
}

// Add puts a node in the active set.
func (s *Sorter) Add(slot uint32) {
	info := &s.store.Infos[slot]
	s.list.Add(slot, Key{Layer: Rank(info.Layer), Group: info.SortGroup, Serial: info.Serial})
	s.roots.Link(slot, info.YSortRoot)
}

// Remove takes a node out of the active set. It does not change what Sort has returned, so it is safe while that result is being drawn.
func (s *Sorter) Remove(slot uint32) {
	s.list.Remove(slot)
	s.roots.Unlink(slot)
}

// Sort returns the slots of the active set from back to front. The result is good until the next call.
func (s *Sorter) Sort(camera Camera) []uint32 {
	if s.byKey = s.list.Sorted(); s.list.Grouped() == 0 {
		return s.byKey
	}
	grow.To(&s.ys, s.roots.IndexLimit())
	s.workers.Run(parallel.CountChunks(len(s.roots.IDs)), len(s.roots.IDs), s.readJob)
	s.spans = s.list.AppendGroupedSpans(s.spans[:0])
	s.camera, s.sorted = camera, append(s.sorted[:0], s.byKey...)
	grow.To(&s.radixKeys, len(s.byKey))
	grow.To(&s.radixSpare, len(s.byKey))
	s.workers.Run(len(s.spans), s.list.Grouped(), s.sortJob)
	return s.sorted
}

// CountUpTo returns how many of some sorted slots are in the layers up to one, which is given by its [Rank].
func (s *Sorter) CountUpTo(layer uint32, sorted []uint32) int {
	return sort.Search(len(sorted), func(i int) bool { return s.list.Layer(sorted[i]) > layer })
}

func (s *Sorter) readChunk(i int) { s.readYs(parallel.Chunk(s.roots.IDs, i), s.ys) }

// sortSpan sorts the grouped nodes of one layer, which are those that go by Y or by depth, with the greatest Y or depth first.
func (s *Sorter) sortSpan(i int) {
	from, to := s.spans[i].From, s.spans[i].To
	slots, keys := s.byKey[from:to], s.radixKeys[from:to]
	for i, slot := range slots {
		root := s.roots.IndexOf(slot)
		distance := s.ys[root]
		if root == 0 { // it is grouped and has no YSort, so it goes by depth
			distance = fmath.Dot3(s.store.Position3d(slot, s.camera.Lag).Sub(s.camera.Eye), s.camera.Forward)
		}
		keys[i] = uint64(Rank(-distance))<<32 | uint64(i)
	}
	sorted := s.sorted[from:to]
	for i, key := range radix.Sort(keys, s.radixSpare[from:to], 32) {
		sorted[i] = slots[uint32(key)]
	}
}
