package inspect

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

const maxAncestors = 8

// entityEditor shows one entity in full, and changes its components (edit.go). It is used only on the game's goroutine.
type entityEditor struct {
	game  *game.Game
	codec yamlform.Codec // the page shows and takes values as scripts write them
}

func newEntityEditor(g *game.Game) *entityEditor {
	e := &entityEditor{game: g}
	e.codec.ResolveEntity = e.parseReference
	return e
}

type entityQuery struct{ ID string }

type entityDetails struct {
	entityRow
	UUID, Owner string
	Ancestors   []entityRow // nearest first
	Components  []componentDetails
	Systems     []membership
}

type componentDetails struct {
	Type   string
	Leaves []yamlform.Leaf // its fields, as the page shows and edits them
	More   bool            // there are too many to list
}

// membership says why an entity is in a system, or is not. If System is empty, it covers all the scene's systems.
type membership struct {
	Scene, System string
	In            bool
	Why           string
}

func (e *entityEditor) details(q entityQuery) (entityDetails, error) {
	w := worldOf(e.game)
	id, err := parseID(w, q.ID)
	if err != nil {
		return entityDetails{}, err
	}
	d := entityDetails{entityRow: rowOf(w, id), UUID: w.Names().UUID(id).String(), Owner: w.ArchetypeOf(id).OwnerName(), Systems: e.memberships(id)}
	for up := w.Hierarchy().Parent(id); up != 0 && len(d.Ancestors) < maxAncestors; up = w.Hierarchy().Parent(up) {
		d.Ancestors = append(d.Ancestors, rowOf(w, up))
	}
	for _, value := range w.CopyComponents(id) {
		d.Components = append(d.Components, e.describe(id, value))
	}
	slices.SortFunc(d.Components, func(a, b componentDetails) int { return cmp.Compare(a.Type, b.Type) })
	return d, nil
}

// describe lists a component's fields. For a GlobalTransform, which is derived, it gives the present position and layer, read-only.
func (e *entityEditor) describe(id entity.ID, component any) componentDetails {
	c := componentDetails{Type: reflect.TypeOf(component).String()}
	if _, derived := component.(transform.GlobalTransform); derived {
		global, _ := transform.Global(e.game.World(), id)
		c.Leaves = []yamlform.Leaf{
			{Path: "position", Text: e.codec.Format(global.Position()), Fixed: true},
			{Path: "layer", Text: e.codec.Format(global.Layer()), Fixed: true},
		}
	} else {
		c.Leaves, c.More = e.codec.Leaves(component)
	}
	return c
}

func (e *entityEditor) memberships(id entity.ID) (all []membership) {
	for _, scene := range scenesOf(e.game) {
		if !scene.Entities.HasMember(id) {
			all = append(all, membership{Scene: scene.Name, Why: "neither entered in the scene nor registered with any of its systems"})
			continue
		}
		for _, system := range scene.Systems() {
			in, why := system.Membership().Explain(id)
			if in && !system.Enabled() {
				why += "; the system is disabled"
			}
			all = append(all, membership{scene.Name, system.Name(), in, why})
		}
	}
	return all
}
