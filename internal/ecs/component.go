package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// ComponentInfo is what one world knows of a Go type that has been used as a component, or passed among
// the components of a new entity. The [Registry] makes one for each type, so they are compared by address.
//
// It also indexes the type's columns by page number, so reading a component by ID never visits an archetype.
type ComponentInfo struct {
	columns []columnRef // by page number; zero, or past the end, where the page lacks this component
	layout.Type
	class       valueClass
	dirtyLevel  DirtyLevel // how writes are reported to transform propagation; zero if they are not
	directIface bool       // an interface holds a value of this type in its data word, not behind a pointer
	err         error      // why callers cannot set or remove the type as a component

	name string // the short form, for messages
	sortKey

	// See Derive for these three.
	derived           bool
	implies, excludes *ComponentInfo

	private      bool          // copies of an entity do not get it
	bundleFields []bundleField // of a bundle, with nested bundles flattened

	writes              writeLog
	staging             stagingArena
	depthCheck          unsafe.Pointer // room for one value, for checkDepth
	addEdge, removeEdge edgeKey
}

// columnRef is one component's column in one page.
type columnRef struct {
	base  unsafe.Pointer
	stamp uint64 // of the latest write that counts for the whole column; see EpochStep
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

// sortKey gives components and scene tags their canonical order. That order depends on
// names alone, so it is the same in every process, whatever the order in which types were first used.
type sortKey struct {
	hash     uint64 // of the full name
	tiebreak uint64 // orders two types, or two tags, that have the same name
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

// At returns the address of the component in the row at a location, or nil if the row lacks it.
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
	derived.derived = true
	derived.err = fmt.Errorf("%w: %s is derived; it comes and goes with %s or %s", entity.ErrComponent, derived, sources[0], sources[1])
	for i, c := range sources {
		c.implies, c.excludes = derived, sources[1-i]
	}
}

// conflictError is the error for adding a source of a derived component to an entity that has the other source.
func (c *ComponentInfo) conflictError() error {
	return fmt.Errorf("%w: one entity cannot have both %s and %s", entity.ErrComponent, c.excludes, c)
}

// Readable returns an error unless entities can have the type as a component.
func (c *ComponentInfo) Readable() error {
	if c.derived {
		return nil
	}
	return c.err
}

// checkDepth returns an error if a value of a recursive type is nested too deeply to clone,
// as one that contains itself is. It makes a trial copy, so that a refusal changes nothing.
func (c *ComponentInfo) checkDepth(value unsafe.Pointer) error {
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
