package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
)

const (
	pageRows = 100
	// A search gives the game's goroutine back after so long, and looks at the clock once in so many entities.
	searchSlice, searchStride = 2 * time.Millisecond, 256
)

// listQuestion asks for the entities that a search finds, or else for a parent's children, or else for the roots.
type listQuestion struct {
	Search, Parent string
	From           string // the Next of the page before
}

type list struct {
	Rows []row
	Next string // the first entity of the next page, if there is one
}

type row struct {
	ID, Name string
	Types    []string
	Children bool
}

func rowOf(w *ecs.World, id entity.ID) row {
	r := row{ID: id.String(), Name: yamlform.Clip(w.Names().Name(id)), Children: w.Hierarchy().FirstChild(uint32(id.Index())) != 0}
	for _, t := range w.ArchetypeOf(id).Types() {
		r.Types = append(r.Types, t.String())
	}
	slices.Sort(r.Types)
	return r
}

// add adds an entity, and reports whether there is room for it.
func (l *list) add(w *ecs.World, id entity.ID) bool {
	if len(l.Rows) == pageRows {
		l.Next = id.String()
		return false
	}
	l.Rows = append(l.Rows, rowOf(w, id))
	return true
}

// indexIn returns the record index in the text of an ID, or zero.
func indexIn(text string) uint32 {
	digits, _, _ := strings.Cut(text, "v")
	index, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(index)
}

// find returns the living entity that has an ID, such as 12v1.
func find(w *ecs.World, text string) (entity.ID, error) {
	if index := indexIn(text); index < w.Entities().IndexLimit() {
		if id := w.Entities().IDAt(index); w.Entities().Alive(id) && id.String() == text {
			return id, nil
		}
	}
	return 0, fmt.Errorf("there is no entity %s", yamlform.Clip(text))
}

func (in *Inspector) entities(v *visit, q listQuestion) (l list, err error) {
	w := storeOf(in.game)
	words := strings.Fields(strings.ToLower(q.Search))
	if len(words) == 0 && q.Parent != "" {
		err = v.do(func() error { return l.children(w, q) })
		return l, err
	}
	if len(words) > maxWords {
		return l, fmt.Errorf("a search has %d words at most", maxWords)
	}
	s := search{world: w, words: words, next: indexIn(q.From), unmet: map[*ecs.Archetype][]string{}}
	for err == nil && !s.done {
		err = v.do(func() error {
			s.proceed(&l)
			return nil
		})
	}
	return l, err
}

func (l *list) children(w *ecs.World, q listQuestion) error {
	parent, err := find(w, q.Parent)
	if err != nil {
		return err
	}
	index := w.Hierarchy().FirstChild(uint32(parent.Index()))
	if from, err := find(w, q.From); err == nil && w.Hierarchy().Parent(from) == parent {
		index = uint32(from.Index())
	}
	for index != 0 && l.add(w, w.Entities().IDAt(index)) {
		index = w.Hierarchy().NextSibling(index)
	}
	return nil
}

const maxWords = 8

// search goes through the entities by index. With no words it finds the roots.
type search struct {
	world *ecs.World
	words []string
	next  uint32
	done  bool

	unmet map[*ecs.Archetype][]string // the words that only a name could match
	table *ecs.Archetype              // the latest, and its entry
	rest  []string
}

func (s *search) proceed(l *list) {
	w := s.world
	if id, found := s.exactly(); found {
		s.done = l.add(w, id)
		return
	}
	for start := time.Now(); time.Since(start) < searchSlice; {
		for range searchStride {
			if s.done = s.next >= w.Entities().IndexLimit(); s.done {
				return
			}
			if id := w.Entities().IDAt(s.next); w.Entities().Alive(id) && s.matches(id) && !l.add(w, id) {
				s.done = true
				return
			}
			s.next++
		}
	}
}

// exactly returns the entity whose ID or UUID is all of the search.
func (s *search) exactly() (entity.ID, bool) {
	if len(s.words) != 1 {
		return 0, false
	}
	if u, err := uuid.Parse(s.words[0]); err == nil {
		return s.world.Names().Find(u)
	}
	id, err := find(s.world, s.words[0])
	return id, err == nil
}

// matches reports whether each word is part of the entity's name, of its scene's, or of a component's.
func (s *search) matches(id entity.ID) bool {
	if len(s.words) == 0 {
		return s.world.Hierarchy().ParentOf(uint32(id.Index())) == 0
	}
	if t := s.world.ArchetypeOf(id); t != s.table {
		s.table, s.rest = t, s.unmetBy(t)
	}
	if len(s.rest) == 0 {
		return true
	}
	name := strings.ToLower(s.world.Names().Name(id))
	return !slices.ContainsFunc(s.rest, func(word string) bool { return !strings.Contains(name, word) })
}

func (s *search) unmetBy(t *ecs.Archetype) []string {
	rest, known := s.unmet[t]
	if !known {
		text := t.OwnerName()
		for _, typ := range t.Types() {
			text += " " + typ.Name()
		}
		text = strings.ToLower(text)
		rest = slices.DeleteFunc(slices.Clone(s.words), func(word string) bool { return strings.Contains(text, word) })
		s.unmet[t] = rest
	}
	return rest
}
