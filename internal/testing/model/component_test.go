package model_test

import (
	"iter"
	"slices"
	"strconv"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Components of each size class that the storage copies differently. A value is made from one number, which is
// all that the model keeps.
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

// The index of each component type, in componentTypes and in values.
const (
	flatIndex = iota
	textIndex
	listIndex
	markIndex
	oddIndex
	broadIndex
	sevenIndex
	componentCount
)

// values holds the number from which each of an entity's components was made, or zero if it lacks that one.
type values [componentCount]int

// componentOps wraps the generic entity API for one component type, so that a test can pick a type at random.
// n is the number from which a value is made.
type componentOps struct {
	make  func(n int) any
	holds func(w *entity.World, id entity.ID, n int) bool
	set   func(w *entity.World, id entity.ID, n int) error
	unset func(w *entity.World, id entity.ID) error
	// get returns a function that writes through the component's pointer, or nil.
	get func(w *entity.World, id entity.ID) func(n int)
}

var componentTypes = [componentCount]componentOps{
	opsFor(flatOf, same), opsFor(textOf, same), opsFor(listOf, sameList),
	opsFor(markOf, same), opsFor(oddOf, same), opsFor(broadOf, same), opsFor(sevenOf, same),
}

func opsFor[T any](of func(int) T, equal func(a, b T) bool) componentOps {
	return componentOps{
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
			components = append(components, componentTypes[k].make(n))
		}
	}
	return components
}

// batch has the fields of all the views below, so that one check serves them all.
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

// systemSpec describes a test system, which has one cache.
type systemSpec struct {
	name     string
	newCache func(*system.Context) cache
	fits     func(values) bool
	reads    []int // the indexes of the components in its view
	writes   int   // the index of the component that its loops write, or -1
}

var systemSpecs = [...]systemSpec{
	{"flats", newCache[flatView], func(v values) bool { return v[flatIndex] != 0 }, []int{flatIndex, textIndex}, flatIndex},
	{"texts", newCache[textView], func(v values) bool { return v[textIndex] != 0 && v[markIndex] == 0 }, []int{textIndex}, -1},
	{"lists", newCache[listView], func(v values) bool { return v[listIndex] != 0 }, []int{listIndex, flatIndex}, listIndex},
}

// visible returns the values of just the components in the system's view.
func (r *systemSpec) visible(all values) (v values) {
	for _, k := range r.reads {
		v[k] = all[k]
	}
	return v
}
