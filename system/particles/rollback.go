package particles

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render"
)

// An emitter's particles carry on through a rollback. If the rollback undoes the emitter's spawn, they wait for the re-run to
// spawn it again. It may then have another ID, and its old ID may name another entity, so it is recognised by its settings.

// emitterKind is the part of an [Emitter] that says which effect it is, and that a corrected input is unlikely to change.
type emitterKind struct {
	image        string
	region       render.Region
	firstColor   render.Color
	burst        int
	life         Range
	local, round bool
}

func kindOf(e *Emitter) emitterKind {
	kind := emitterKind{image: e.Image, region: e.Region, burst: e.Burst, life: e.Life, local: e.Local, round: e.Round}
	if len(e.Colors) > 0 {
		kind.firstColor = e.Colors[0]
	}
	return kind
}

// undoneClouds holds the clouds of the emitters whose spawns were undone, by kind and then in the order of their spawns.
type undoneClouds struct {
	byKind map[emitterKind][]undoneCloud
	all    []undoneCloud // scratch
}

type undoneCloud struct {
	*drawnCloud
	id entity.ID
}

// takeFrom moves here the clouds of the entities that no longer have an emitter.
func (u *undoneClouds) takeFrom(byID map[entity.ID]*drawnCloud, hasEmitter func(entity.ID) bool) {
	u.all = u.all[:0]
	for id, c := range byID {
		if !hasEmitter(id) {
			u.all = append(u.all, undoneCloud{c, id})
			delete(byID, id)
		}
	}
	slices.SortFunc(u.all, func(a, b undoneCloud) int { return a.spawnOrder - b.spawnOrder })
	for _, c := range u.all {
		u.byKind[c.kind] = append(u.byKind[c.kind], c)
	}
}

// lookAhead is how many clouds of a kind are searched for an ID, so that a re-run takes linear time.
const lookAhead = 16

// claim returns the cloud that a new emitter had before the rollback, or nil. Among those of its kind, one with the same ID comes first.
func (u *undoneClouds) claim(id entity.ID, kind emitterKind) *drawnCloud {
	clouds := u.byKind[kind]
	if len(clouds) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(clouds[:min(len(clouds), lookAhead)], func(c undoneCloud) bool { return c.id == id }))
	claimed := clouds[i].drawnCloud
	copy(clouds[1:], clouds[:i])
	u.byKind[kind] = clouds[1:]
	return claimed
}

// release passes to end the clouds that no emitter has claimed.
func (u *undoneClouds) release(end func(*drawnCloud)) {
	for _, clouds := range u.byKind {
		for _, c := range clouds {
			end(c.drawnCloud)
		}
	}
	clear(u.byKind)
}
