package inspect

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

const maxAncestors = 8

type entityQuestion struct{ ID string }

type details struct {
	row
	UUID, Owner string
	Ancestors   []row // nearest first
	Components  []component
	Systems     []membership
}

type component struct {
	Type   string
	Leaves []yamlform.Leaf
	More   bool
}

// membership says why an entity is in a system, or is not. With no System it speaks for a whole scene.
type membership struct {
	Scene, System string
	In            bool
	Why           string
}

func (in *Inspector) entity(q entityQuestion) (details, error) {
	w := storeOf(in.game)
	id, err := find(w, q.ID)
	if err != nil {
		return details{}, err
	}
	d := details{row: rowOf(w, id), UUID: w.Names().UUID(id).String(), Owner: w.ArchetypeOf(id).OwnerName(), Systems: in.memberships(id)}
	for up := w.Hierarchy().Parent(id); up != 0 && len(d.Ancestors) < maxAncestors; up = w.Hierarchy().Parent(up) {
		d.Ancestors = append(d.Ancestors, rowOf(w, up))
	}
	for _, value := range w.CopyComponents(id) {
		d.Components = append(d.Components, in.describe(id, value))
	}
	slices.SortFunc(d.Components, func(a, b component) int { return cmp.Compare(a.Type, b.Type) })
	return d, nil
}

func (in *Inspector) describe(id entity.ID, value any) component {
	c := component{Type: reflect.TypeOf(value).String()}
	if _, derived := value.(transform.GlobalTransform); derived {
		global, _ := transform.Global(in.game.World(), id)
		c.Leaves = []yamlform.Leaf{
			{Path: "position", Text: in.codec.Format(global.Position()), Fixed: true},
			{Path: "layer", Text: in.codec.Format(global.Layer()), Fixed: true},
		}
	} else {
		c.Leaves, c.More = in.codec.Leaves(value)
	}
	return c
}

func (in *Inspector) memberships(id entity.ID) (all []membership) {
	for _, scene := range hostOf(in.game).Scenes() {
		if !scene.Home.HasMember(id) {
			all = append(all, membership{Scene: scene.Name, Why: "neither entered in the scene nor registered with any of its systems"})
			continue
		}
		for _, m := range scene.Members() {
			member, why := m.Role().Explain(id)
			if member && !m.Enabled() {
				why += "; the system is disabled"
			}
			all = append(all, membership{scene.Name, m.Name(), member, why})
		}
	}
	return all
}
