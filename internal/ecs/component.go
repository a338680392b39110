package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// ComponentInfo is what one world knows of a Go type that has been used as a component, or passed among
// the components of a new entity. The [Registry] makes one for each type, so they are compared by address.
//
// It also indexes the type's columns by page number, so reading a component by ID never visits an archetype.
type ComponentInfo struct {
	columns []columnRef // by page number; zero, or past the end, where the page lacks this component
	key     ptrmap.Key  // identifies the Go type
	layout.Type
	class      valueClass
	dirtyLevel DirtyLevel // how writes are reported to transform propagation; zero if they are not
	// tracksRows means that a write by ID needs more than a stamp on its column: the
	// component has a dirtyLevel, or is Observed, or the auditor is on. It is never cleared.
	tracksRows  bool
	assignable  bool  // it can be set, and by a plain assignment, since it needs no deep copy
	directIface bool  // an interface holds a value of this type in its data word, not behind a pointer
	err         error // why callers cannot set or remove the type as a component

	name string // the short form, for messages
	sortKey

	// derived means that the engine computes the component from a source component; see Derive.
	// On a source, implies is that derived component, and excludes is the other source. Otherwise both are nil.
	derived           bool
	implies, excludes *ComponentInfo

	skipOnCopy   bool          // the type has an entity.Private field, so World.CopyComponents leaves it out
	bundleFields []bundleField // the values in a bundle (see classBundle), with nested bundles flattened

	writes              writeLog       // which rows were written and when, for change detection
	staging             stagingArena   // holds the values that event handlers add to entities, until the flush gives each a row
	depthCheck          unsafe.Pointer // room for one value, for checkDepth
	addEdge, removeEdge edgeKey        // under which archetypes cache the result of adding or removing the component
}

// columnRef is one component's column in one page.
type columnRef struct {
	base unsafe.Pointer
	// stamp is the change-detection time (see EpochStep) of the latest write that was recorded for the column
	// and not for single rows, as when a query hands out the page for writing. Every row counts as written then.
	stamp uint64
}

// valueClass says what a value means among the components of a new entity.
type valueClass uint8

const (
	classComponent valueClass = iota
	classBundle               // a struct that embeds entity.Bundle, and stands for its fields
	className                 // entity.Name
	classParent               // entity.ChildOf
	classUUID                 // uuid.UUID
)

// sortKey gives a canonical order to component types, and to scene tags (see sceneTag). Unless two have the same
// name, the order depends on names alone, so it is the same in every process, whichever was used first.
type sortKey struct {
	hash uint64 // of the full name
	// tiebreak orders two types, or two tags, that have the same name. For a type it is the address of the
	// Go runtime's data for the type (layout.Type.Ordinal). For a tag it is a counter of creation (Scenes.nextSeq).
	tiebreak uint64
}

func (k *sortKey) compare(o *sortKey) int {
	return cmp.Or(cmp.Compare(k.hash, o.hash), cmp.Compare(k.tiebreak, o.tiebreak))
}

func compareComponents(a, b *ComponentInfo) int { return a.compare(&b.sortKey) }

func typesOf(components []*ComponentInfo) []reflect.Type {
	types := make([]reflect.Type, len(components))
	for i, c := range components {
		types[i] = c.Schema.Go
	}
	return types
}

func (c *ComponentInfo) String() string { return c.name }

// Column returns the start of the component's column in a page, or nil if the page lacks the component.
func (c *ComponentInfo) Column(page uint32) unsafe.Pointer {
	if int(page) < len(c.columns) {
		return c.columns[page].base
	}
	return nil
}

// inPage reports whether a page has the component.
func (c *ComponentInfo) inPage(page uint32) bool {
	return uint(page) < uint(len(c.columns)) && c.columns[page].base != nil
}

// At returns the address of the component in one row, or nil if the row lacks the component.
// loc is the row's location: its page's number << RowBits | the row within that page.
func (c *ComponentInfo) At(loc uint32) unsafe.Pointer {
	if base := c.Column(loc >> RowBits); base != nil {
		return c.Elem(base, loc&rowMask)
	}
	return nil
}

// Derive declares a component that the engine computes from either of two sources, as GlobalTransform is
// computed from Transform2d or Transform3d. An entity gains and loses the derived component together with
// its source, and cannot have both sources. A derived component must hold no pointers, and is not saved.
func Derive(derived *ComponentInfo, sources [2]*ComponentInfo) {
	derived.derived, derived.assignable = true, false
	derived.err = fmt.Errorf("%w: %s is derived; it comes and goes with %s or %s", entity.ErrComponent, derived, sources[0], sources[1])
	for i, c := range sources {
		c.implies, c.excludes = derived, sources[1-i]
	}
}

// conflictError is the error for adding a source of a derived component to an entity that has the other source.
func (c *ComponentInfo) conflictError() error {
	return fmt.Errorf("%w: one entity cannot have both %s and %s", entity.ErrComponent, c.excludes, c)
}

// CheckQueryable returns an error if a query cannot name the type, because no entity can have it as a component.
// A derived component passes, although callers cannot set or remove it.
func (c *ComponentInfo) CheckQueryable() error {
	if c.derived {
		return nil
	}
	return c.err
}

// checkDepth returns an error if a value of a recursive type is nested too deeply to clone,
// as one that contains itself is. It makes a trial copy, so that a refusal changes nothing.
func (c *ComponentInfo) checkDepth(value unsafe.Pointer) error {
	if !c.Schema.MayBeTooDeep(value) {
		return nil
	}
	if c.depthCheck == nil {
		c.depthCheck = c.Allocate(1)
	}
	c.Copy(c.depthCheck, value)
	defer c.ClearPointers(c.depthCheck, 1)
	if err := c.Schema.TryDeepCopyInPlace(c.depthCheck); err != nil {
		return fmt.Errorf("%w: %w", entity.ErrComponent, err)
	}
	return nil
}
