package model_test

import (
	"iter"
	"slices"
	"strconv"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Components of each size class. A value is made from a number, which is all that the model keeps.
type (
	flat struct{ A, B int32 }
	text struct {
		N int
		S string
	}
	list  struct{ Items []int }
	mark  struct{}
	odd   [3]byte
	broad [5]int64
	seven struct {
		Head odd
		Gap  byte
		Tail odd
	}
)

func flatOf(n int) flat   { return flat{int32(n), int32(-n)} }
func textOf(n int) text   { return text{n, strconv.Itoa(n)} }
func listOf(n int) list   { return list{[]int{n, n + 1}} }
func markOf(int) mark     { return mark{} }
func oddOf(n int) odd     { return odd{byte(n), byte(n >> 8), byte(n >> 16)} }
func broadOf(n int) broad { return broad{int64(n), 1, int64(2 * n), 3, int64(-n)} }
func sevenOf(n int) seven { return seven{oddOf(n), 7, oddOf(-n)} }

func same[T comparable](a, b T) bool { return a == b }
func sameList(a, b list) bool        { return slices.Equal(a.Items, b.Items) }

// The indexes in kinds.
const (
	flatKind = iota
	textKind
	listKind
	markKind
	oddKind
	broadKind
	sevenKind
	kindCount
)

// values holds the number of each of an entity's components, and zero for those that it lacks.
type values [kindCount]int

// kind reaches one type of component by its number.
type kind struct {
	make  func(n int) any
	holds func(w *entity.World, id entity.ID, n int) bool
	set   func(w *entity.World, id entity.ID, n int) error
	unset func(w *entity.World, id entity.ID) error
	// get returns a function that writes through the component's pointer, or nil.
	get func(w *entity.World, id entity.ID) func(n int)
}

var kinds = [kindCount]kind{
	kindOf(flatOf, same), kindOf(textOf, same), kindOf(listOf, sameList),
	kindOf(markOf, same), kindOf(oddOf, same), kindOf(broadOf, same), kindOf(sevenOf, same),
}

func kindOf[T any](of func(int) T, equal func(a, b T) bool) kind {
	return kind{
		make: func(n int) any { return of(n) },
		holds: func(w *entity.World, id entity.ID, n int) bool {
			v, ok := entity.Value[T](w, id)
			return ok == (n != 0) && (!ok || equal(v, of(n)))
		},
		set:   func(w *entity.World, id entity.ID, n int) error { return entity.Set(w, id, of(n)) },
		unset: entity.Remove[T],
		get: func(w *entity.World, id entity.ID) func(int) {
			if p := entity.Get[T](w, id); p != nil {
				return func(n int) { *p = of(n) }
			}
			return nil
		},
	}
}

func (v values) components() (components []any) {
	for k, n := range v {
		if n != 0 {
			components = append(components, kinds[k].make(n))
		}
	}
	return components
}

// batch has the fields of every view.
type batch struct {
	ids  []entity.ID
	flat []flat
	text []text
	list []list
}

type flatView struct {
	IDs  []entity.ID
	Flat []flat
	Text []text `cache:"optional"`
}

type textView struct {
	IDs  []entity.ID
	Text []text `cache:"read"`
	_    mark   `cache:"without"`
}

type listView struct {
	IDs  []entity.ID
	List []list
	Flat []flat `cache:"read,optional"`
}

func (v flatView) batch() batch { return batch{ids: v.IDs, flat: v.Flat, text: v.Text} }
func (v textView) batch() batch { return batch{ids: v.IDs, text: v.Text} }
func (v listView) batch() batch { return batch{ids: v.IDs, list: v.List, flat: v.Flat} }

// cache is a system.Cache of any view.
type cache struct {
	members
	batches, changed iter.Seq[batch]
	parallel         func(func(batch))
}

type members interface {
	IDs() iter.Seq[entity.ID]
	Has(entity.ID) bool
	Len() int
	OnEnter(func(entity.ID))
	OnLeave(func(entity.ID))
}

func newCache[V interface{ batch() batch }](c *system.Context) cache {
	convert := func(views iter.Seq[V]) iter.Seq[batch] {
		return func(yield func(batch) bool) { views(func(v V) bool { return yield(v.batch()) }) }
	}
	typed := system.NewCache[V](c)
	return cache{typed, convert(typed.Batches()), convert(typed.Changed()), func(run func(batch)) {
		typed.Parallel(func(v V) { run(v.batch()) })
	}}
}

// role describes a system with one cache.
type role struct {
	name     string
	newCache func(*system.Context) cache
	fits     func(values) bool
	reads    []int // the kinds in its view
	writes   int   // the one that its loops write, or -1
}

var roles = [...]role{
	{"flats", newCache[flatView], func(v values) bool { return v[flatKind] != 0 }, []int{flatKind, textKind}, flatKind},
	{"texts", newCache[textView], func(v values) bool { return v[textKind] != 0 && v[markKind] == 0 }, []int{textKind}, -1},
	{"lists", newCache[listView], func(v values) bool { return v[listKind] != 0 }, []int{listKind, flatKind}, listKind},
}

// visible returns the values that the role's view shows.
func (r *role) visible(all values) (v values) {
	for _, k := range r.reads {
		v[k] = all[k]
	}
	return v
}
