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
	pageRows       = 100
	maxSearchWords = 8
	// A search holds the game's goroutine for searchTimeSlice at a time, and reads the clock once for every searchBatch entities.
	searchTimeSlice = 2 * time.Millisecond
	searchBatch     = 256
)

// listQuery asks for the entities that a search finds, or else for a parent's children, or else for the roots.
type listQuery struct {
	Search, Parent string
	From           string // the Next of the previous page; empty for the first
}

// entityPage is one page of a list of entities.
type entityPage struct {
	Rows []entityRow
	Next string // the ID of the first entity of the next page, if there is one
}

type entityRow struct {
	ID, Name string
	Types    []string // of its components
	Children bool
}

func rowOf(w *ecs.World, id entity.ID) entityRow {
	r := entityRow{ID: id.String(), Name: yamlform.Clip(w.Names().Name(id)), Children: w.Hierarchy().FirstChild(uint32(id.Index())) != 0}
	for _, t := range w.ArchetypeOf(id).Types() {
		r.Types = append(r.Types, t.String())
	}
	slices.Sort(r.Types)
	return r
}

// add appends a row for an entity. If the page is full, it makes the entity the next page's first, and returns false.
func (p *entityPage) add(w *ecs.World, id entity.ID) bool {
	if len(p.Rows) == pageRows {
		p.Next = id.String()
		return false
	}
	p.Rows = append(p.Rows, rowOf(w, id))
	return true
}

// parseIndex returns the entity's index from the text of an ID, such as 12 for 12v1. It returns zero if the text is no ID.
func parseIndex(text string) uint32 {
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "local "), "v")
	index, _ := strconv.ParseUint(digits, 10, 32)
	return uint32(index)
}

// parseID returns the living entity whose ID has a text, such as 12v1.
func parseID(w *ecs.World, text string) (entity.ID, error) {
	if index := parseIndex(text); index < w.Entities().IndexLimit() {
		if id := w.Entities().IDAt(index); w.Entities().Alive(id) && id.String() == text {
			return id, nil
		}
	}
	return 0, fmt.Errorf("there is no entity %s", yamlform.Clip(text))
}

// listEntities returns one page of a list. A search takes several turns on the game's goroutine, so that a large world keeps running.
func listEntities(req *request, q listQuery) (page entityPage, err error) {
	w := worldOf(req.game)
	words := strings.Fields(strings.ToLower(q.Search))
	if len(words) == 0 && q.Parent != "" {
		err = req.do(func() error { return page.addChildren(w, q) })
		return page, err
	}
	if len(words) > maxSearchWords {
		return page, fmt.Errorf("a search has %d words at most", maxSearchWords)
	}
	s := search{world: w, words: words, next: parseIndex(q.From), nameWords: map[*ecs.Archetype][]string{}}
	for done := false; err == nil && !done; {
		err = req.do(func() error {
			done = s.advance(&page)
			return nil
		})
	}
	return page, err
}

// addChildren fills the page with the children of q.Parent. It starts again from the first if q.From is no longer one of them.
func (p *entityPage) addChildren(w *ecs.World, q listQuery) error {
	parent, err := parseID(w, q.Parent)
	if err != nil {
		return err
	}
	index := w.Hierarchy().FirstChild(uint32(parent.Index()))
	if from, err := parseID(w, q.From); err == nil && w.Hierarchy().Parent(from) == parent {
		index = uint32(from.Index())
	}
	for index != 0 && p.add(w, w.Entities().IDAt(index)) {
		index = w.Hierarchy().NextSibling(index)
	}
	return nil
}

// search scans the entities in the order of their indices. With no words it finds the roots.
type search struct {
	world *ecs.World
	words []string // in lower case
	next  uint32   // the index to test next

	nameWords     map[*ecs.Archetype][]string // caches wordsNotIn
	lastArchetype *ecs.Archetype              // neighbouring entities often share one, so its entry is kept at hand
	lastNameWords []string                    // nameWords[lastArchetype]
}

// advance scans for one time slice, and reports whether the search is done: the page is full, or no entity is left.
func (s *search) advance(page *entityPage) (done bool) {
	w := s.world
	if id, found := s.exactMatch(); found {
		return page.add(w, id)
	}
	for start := time.Now(); time.Since(start) < searchTimeSlice; {
		for range searchBatch {
			if s.next >= w.Entities().IndexLimit() {
				return true
			}
			if id := w.Entities().IDAt(s.next); w.Entities().Alive(id) && s.matches(id) && !page.add(w, id) {
				return true
			}
			s.next++
		}
	}
	return false
}

// exactMatch returns the entity whose ID or UUID is the search's only word.
func (s *search) exactMatch() (entity.ID, bool) {
	if len(s.words) != 1 {
		return 0, false
	}
	if u, err := uuid.Parse(s.words[0]); err == nil {
		return s.world.Names().Find(u)
	}
	id, err := parseID(s.world, s.words[0])
	return id, err == nil
}

// matches reports whether each word occurs in the name of the entity, of its scene, or of one of its components.
func (s *search) matches(id entity.ID) bool {
	if len(s.words) == 0 {
		return s.world.Hierarchy().ParentOf(uint32(id.Index())) == 0
	}
	if a := s.world.ArchetypeOf(id); a != s.lastArchetype {
		s.lastArchetype, s.lastNameWords = a, s.wordsNotIn(a)
	}
	if len(s.lastNameWords) == 0 {
		return true
	}
	name := strings.ToLower(s.world.Names().Name(id))
	return !slices.ContainsFunc(s.lastNameWords, func(word string) bool { return !strings.Contains(name, word) })
}

// wordsNotIn returns the words that occur in the names of neither an archetype's scene nor its components.
// An entity of that archetype matches only if its own name has them.
func (s *search) wordsNotIn(a *ecs.Archetype) []string {
	words, known := s.nameWords[a]
	if !known {
		text := a.OwnerName()
		for _, t := range a.Types() {
			text += " " + t.Name()
		}
		text = strings.ToLower(text)
		words = slices.DeleteFunc(slices.Clone(s.words), func(word string) bool { return strings.Contains(text, word) })
		s.nameWords[a] = words
	}
	return words
}
