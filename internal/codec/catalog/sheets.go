package catalog

import (
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/system/render"
)

// A sprite whose Image is a sheet file gets its frames and clips from that file. So its SpriteSheet and
// Animation cannot be checked one at a time, as other components are. In a list of an entity's components, the first of each type counts.

// ValidateAmong is [Validate] for one of an entity's components. It passes those that only [CheckSheetSprite] can judge.
func ValidateAmong(component any, components []any) error {
	sprite, _ := ComponentOf[render.Sprite](components)
	file, frame := spritesheet.Split(sprite.Image)
	switch component.(type) {
	case render.SpriteSheet:
		if file != "" {
			return nil
		}
	case render.Animation:
		if file != "" && frame == "" {
			return nil
		}
	}
	return Validate(component)
}

// CheckSheetSprite returns the error with which drawing or animating an entity would fail
// with the assets of a world, if its Sprite refers to a sheet file. For any other entity it returns nil.
func CheckSheetSprite(w *entity.World, components []any) error {
	sprite, _ := ComponentOf[render.Sprite](components)
	name, frame := spritesheet.Split(sprite.Image)
	if name == "" {
		return nil
	}
	var cell *render.SpriteSheet
	if sheet, has := ComponentOf[render.SpriteSheet](components); has {
		cell = &sheet
	}
	if _, err := render.DisplayOf(w).SpritePicture(&sprite, cell); err != nil {
		return err
	}
	animation, _ := ComponentOf[render.Animation](components)
	if frame != "" {
		return animation.Validate()
	}
	file, err := render.LoadSheetFile(w, name)
	if err != nil {
		return err
	}
	return file.Validate(animation)
}

// CheckSheets applies [CheckSheetSprite] to every entity of every prefab, with the given assets.
func (c *Catalog) CheckSheets(assets fs.FS) error {
	scratch := ecs.New(new(dispatch.Dispatcher), 0)
	w := (*entity.World)(scratch)
	render.DisplayOf(w).Assets = assets
	for _, name := range slices.Sorted(maps.Keys(c.prefabs)) {
		root, err := c.prefabs[name].Spawn((*entity.Home)(scratch.Scenes().Game()))
		for pending := []entity.ID{root}; err == nil && len(pending) > 0; pending = pending[1:] {
			pending = slices.AppendSeq(pending, w.Children(pending[0]))
			err = CheckSheetSprite(w, w.Components(pending[0]))
		}
		if err != nil {
			return fmt.Errorf("prefab %q: %w", name, err)
		}
	}
	return nil
}

// ComponentOf returns the first component of type T, and whether there is one.
func ComponentOf[T any](components []any) (v T, found bool) {
	if i := IndexOf(components, reflect.TypeFor[T]()); i >= 0 {
		return components[i].(T), true
	}
	return v, false
}
