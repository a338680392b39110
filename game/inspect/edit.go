package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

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
	if err := cmp.Or(catalog.Validate(component), checkDrawable(w, id, component)); err != nil {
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
