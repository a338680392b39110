package inspect

import (
	"cmp"
	"errors"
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

// change replaces one part of one component, so that the others keep what the game has written since the page saw them.
type change struct{ ID, Type, Path, Text string }

func (in *Inspector) edit(c change) (details, error) {
	w := storeOf(in.game)
	id, err := find(w, c.ID)
	if err != nil {
		return details{}, err
	}
	values := slices.DeleteFunc(w.CopyComponents(id), func(v any) bool { return reflect.TypeOf(v).String() != c.Type })
	if len(values) != 1 {
		return details{}, w.Names().Errorf(id, "it has %d components named %s", len(values), yamlform.Clip(c.Type))
	}
	value, err := in.changed(values[0], c)
	if fault, ok := errors.AsType[*yamlform.Error](err); ok {
		err = fault.Err // there is no file to name
	}
	if err == nil {
		err = in.apply(id, value)
	}
	if err != nil {
		return details{}, err
	}
	return in.entity(entityQuestion{c.ID})
}

func (in *Inspector) changed(value any, c change) (any, error) {
	// As the one item of a list, the text may be null or empty, which a whole file may not.
	n, err := yamlform.Parse("", strings.NewReader("- "+c.Text))
	if err != nil {
		return nil, err
	}
	items, err := n.Items()
	if err != nil || len(items) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("want one value, got %d", len(items)))
	}
	return in.codec.Replace(value, c.Path, items[0])
}

func (in *Inspector) apply(id entity.ID, value any) error {
	w := in.game.World()
	if err := cmp.Or(catalog.Validate(value), drawable(w, id, value)); err != nil {
		return err
	}
	if err := w.Insert(id, value); err != nil {
		return err
	}
	switch value.(type) {
	case transform.Transform2d, transform.Transform3d:
		render.Snap(w, id)
	}
	return nil
}

// drawable refuses a picture or a text that cannot be drawn with the game's files, since that would close the game's window.
func drawable(w *entity.World, id entity.ID, value any) (err error) {
	d := render.DisplayOf(w)
	switch v := value.(type) {
	case render.Sprite, render.SpriteSheet:
		err = pictured(d, append(w.Components(id), v))
	case render.Text:
		_, err = d.Measure(v)
	}
	return err
}

// pictured looks for the picture that the last sprite and the last sheet among some components ask for.
func pictured(d *render.Display, components []any) error {
	var sprite render.Sprite
	var sheet *render.SpriteSheet
	for _, c := range components {
		switch c := c.(type) {
		case render.Sprite:
			sprite = c
		case render.SpriteSheet:
			sheet = &c
		}
	}
	_, err := d.SpritePicture(&sprite, sheet)
	return err
}

// entityNamed reads a reference to an entity: its ID as the page shows it, its name, or nothing.
func (in *Inspector) entityNamed(n yamlform.Node) (entity.ID, error) {
	w := storeOf(in.game)
	id, err := find(w, n.Text())
	if err == nil || n.Text() == "nothing" {
		return id, nil
	}
	if id, found := w.Names().Named(n.Text()); found {
		return id, nil
	}
	return 0, err
}
