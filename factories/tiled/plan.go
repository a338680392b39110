package tiled

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

// entityPlan says how to spawn one entity of a map: the root, a layer or an object.
// [Load] makes the plans, and each [Map.Spawn] follows them in order without changing them.
type entityPlan struct {
	parent     int            // the index of the parent's plan; unused for the root
	prefab     *sampledPrefab // never nil; it may add children of its own
	components []any          // added to the prefab's, or replacing them
	tileLayer  *tmx.Layer     // the cells for the entity's Tilemap, or nil

	// A reference to an object becomes an entity.ID, so these are applied only after every entity has been spawned.
	deferredPatches    []patch        // one for each component that has a reference in a field
	deferredProperties []tmx.Property // for the Properties component, if one of the properties is such a reference
}

// deferredIndex returns the index of the deferred patch for a type of component, or -1.
func (p *entityPlan) deferredIndex(t reflect.Type) int {
	return slices.IndexFunc(p.deferredPatches, func(d patch) bool { return reflect.TypeOf(d.component) == t })
}

// validate refuses, while the map loads, components that would otherwise fail the game later and far from their cause.
func (p *entityPlan) validate() error {
	all := slices.Concat(p.components, p.prefab.Root)
	if _, is3d := catalog.ComponentOf[transform.Transform3d](all); is3d {
		return fmt.Errorf("a Transform3d is %w: a map is in 2D", ErrUnsupported)
	}
	for i, c := range all {
		t := reflect.TypeOf(c)
		// Skip a prefab's component that the plan replaces, and one whose references to objects are not yet filled in.
		if replaced := i >= len(p.components) && catalog.IndexOf(p.components, t) >= 0; replaced || p.deferredIndex(t) >= 0 {
			continue
		}
		if err := catalog.ValidateAmong(c, all); err != nil {
			return fmt.Errorf("its %s: %w", t.Name(), err)
		}
	}
	return nil
}

// objectIndex gives the index of an object's entity plan, by the object's ID or name. If several share one, the first wins.
type objectIndex struct {
	byID   map[int]int
	byName map[string]int
}

// noObject is the index that a failed look-up gives. The plan at that index is the map's root, which is never an object.
const noObject = 0

func (x objectIndex) add(o *tmx.Object, plan int) {
	if x.byID[o.ID] == noObject && o.ID != 0 {
		x.byID[o.ID] = plan
	}
	if x.byName[o.Name] == noObject && o.Name != "" {
		x.byName[o.Name] = plan
	}
}

// find returns the index of the plan for the object whose ID or name a node holds. The ID 0 gives noObject, and no error.
func (x objectIndex) find(n yamlform.Node) (int, error) {
	plan := x.byName[n.Text()]
	if id, err := strconv.Atoi(n.Text()); err == nil && id == 0 {
		return noObject, nil
	} else if err == nil {
		plan = x.byID[id]
	}
	if plan == noObject {
		return noObject, n.Errorf("the map has no object %v", n)
	}
	return plan, nil
}
