package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

const maxAncestors = 8

// entityEditor shows one entity in full, and changes its components. It is used only on the game's goroutine.
type entityEditor struct {
	game  *game.Game
	codec yamlform.Codec // the page shows and takes values as scripts write them
}

type entityQuery struct{ ID string }

type entityDetails struct {
	entityRow
	UUID, Owner string
	Ancestors   []entityRow // nearest first
	Components  []componentDetails
	Systems     []membership
	Missing     []string // a sentence for each built-in system that its components need, and that does not have it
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
	d := entityDetails{entityRow: rowOf(w, id), UUID: w.Names().UUID(id).String(), Owner: e.game.OwnerOf(id), Systems: e.memberships(id)}
	d.Missing = catalog.MissingSystemsOf(e.game.Stage).Of(id)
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

// fieldEdit replaces only one field of a component, so that the others keep what the game has written since the page saw them.
type fieldEdit struct {
	ID, Type string // of the entity, and of the component
	Path     string // that of a yamlform.Leaf
	Text     string // the new value, in YAML
}

// edit changes a field, or refuses and changes nothing. It returns the entity as it then is.
func (e *entityEditor) edit(change fieldEdit) (entityDetails, error) {
	w := worldOf(e.game)
	id, err := parseID(w, change.ID)
	if err != nil {
		return entityDetails{}, err
	}
	matches := slices.DeleteFunc(w.CopyComponents(id), func(c any) bool { return reflect.TypeOf(c).String() != change.Type })
	if len(matches) != 1 {
		return entityDetails{}, w.Names().Errorf(id, "it has %d components named %s", len(matches), yamlform.Clip(change.Type))
	}
	component, err := e.replaceField(matches[0], change)
	if err != nil {
		return entityDetails{}, yamlform.WithoutPosition(err)
	}
	if err := setComponent(e.game.World(), id, component); err != nil {
		return entityDetails{}, err
	}
	return e.details(entityQuery{change.ID})
}

func (e *entityEditor) replaceField(component any, change fieldEdit) (any, error) {
	// The text is parsed as the one item of a list, since an item may be null or empty and a whole file may not.
	n, err := yamlform.Parse("", strings.NewReader("- "+change.Text))
	if err != nil {
		return nil, err
	}
	items, err := n.Items()
	if err != nil || len(items) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("want one value, got %d", len(items)))
	}
	return e.codec.Replace(component, change.Path, items[0])
}

// parseReference reads the value of an entity.ID field: an ID as the page shows it, an entity's name, or "nothing".
func (e *entityEditor) parseReference(n yamlform.Node) (entity.ID, error) {
	id, err := parseID(worldOf(e.game), n.Text())
	if err == nil || n.Text() == "nothing" {
		return id, nil
	}
	if id, found := e.game.World().Named(n.Text()); found {
		return id, nil
	}
	return 0, err
}

// setComponent validates an edited component and gives it to the entity.
func setComponent(w *entity.World, id entity.ID, component any) error {
	edited := append([]any{component}, w.Components(id)...)
	if err := cmp.Or(catalog.ValidateAmong(component, edited), checkDrawable(w, id, component), checkSheet(w, edited)); err != nil {
		return err
	}
	if err := w.Insert(id, component); err != nil {
		return err
	}
	switch component.(type) {
	case transform.Transform2d, transform.Transform3d:
		render.Snap(w, id) // show the new pose at once, without interpolating from the old one
	}
	return nil
}

// checkDrawable refuses a sprite or a text that cannot be drawn with the game's assets, since that would close the game's window.
func checkDrawable(w *entity.World, id entity.ID, component any) (err error) {
	sprite, _ := entity.Value[render.Sprite](w, id)
	var sheet *render.SpriteSheet
	if current, has := entity.Value[render.SpriteSheet](w, id); has {
		sheet = &current
	}
	switch display := render.DisplayOf(w); edited := component.(type) {
	case render.Sprite:
		_, err = display.SpritePicture(&edited, sheet)
	case render.SpriteSheet:
		_, err = display.SpritePicture(&sprite, &edited)
	case render.Text:
		_, err = display.Measure(edited)
	}
	return err
}

// checkSheet refuses an edit to a sprite or its animation that the sprite's sheet file cannot serve. The edited component comes first.
func checkSheet(w *entity.World, components []any) error {
	switch components[0].(type) {
	case render.Sprite, render.Animation:
		return catalog.CheckSheetSprite(w, components)
	}
	return nil
}
