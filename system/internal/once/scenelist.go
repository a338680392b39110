package once

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// SceneList is a [List] in which each value comes from one scene, and concerns only that scene's entities.
// Once it is long, it links the entries of each scene, so that a query for an entity need not test those of every scene.
// A link is an entry's index plus one, or 0 for none.
type SceneList[T any] struct {
	stage   *scene.Stage
	entries *List[sceneEntry[T]]
	latest  map[string]int // the link to each scene's last entry, once there are more than maxScanned
}

type sceneEntry[T any] struct {
	scene    string
	value    T
	previous int // the link to the same scene's previous entry; valid only while latest is
}

// maxScanned is the length up to which testing every value is quicker than looking up an entity's scenes.
const maxScanned = 8

// SceneListOf returns the game's list of T. Call it in Setup.
func SceneListOf[T any](c *system.Context) *SceneList[T] {
	l := entity.Transient[SceneList[T]](c.World())
	if l.stage, l.entries = scene.StageOf(c), ListOf[sceneEntry[T]](c); l.latest == nil {
		l.latest = map[string]int{}
	}
	return l
}

// Add appends a scene's value to those of the current tick.
func (l *SceneList[T]) Add(tick uint64, sceneID string, value T) {
	l.entries.Add(tick, sceneEntry[T]{scene: sceneID, value: value})
	entries := l.entries.items
	if len(entries) <= maxScanned {
		return
	}
	from := len(entries) - 1
	if from == maxScanned { // the list has just become long, so link the earlier entries too
		clear(l.latest)
		from = 0
	}
	for i := from; i < len(entries); i++ {
		e := &entries[i]
		e.previous, l.latest[e.scene] = l.latest[e.scene], i+1
	}
}

// Any reports whether match accepts a value that was added in the given tick. It may skip the values of
// scenes that the entity is not in. It only reads, so it may be called inside Parallel.
func (l *SceneList[T]) Any(tick uint64, id entity.ID, match func(T) bool) bool {
	entries := l.entries.items
	switch {
	case l.entries.tick != tick:
		return false
	case len(entries) <= maxScanned:
		return slices.ContainsFunc(entries, func(e sceneEntry[T]) bool { return match(e.value) })
	}
	return l.stage.InAnyScene(id, func(sceneID string) bool {
		for link := l.latest[sceneID]; link != 0; link = entries[link-1].previous {
			if match(entries[link-1].value) {
				return true
			}
		}
		return false
	})
}
