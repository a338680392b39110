package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
)

// tiling is the value of the step tiles: rows with a digit for each cell of an entity's map.
type tiling struct {
	Entity entity.ID
	Rows   []string
}

func layTiles(g *game.Game, t tiling) error {
	m := entity.Get[render.Tilemap](g.World(), t.Entity)
	if m == nil {
		return errors.New("the entity has no Tilemap")
	}
	for _, row := range t.Rows {
		if strings.Trim(row, "0123456789") != "" {
			return fmt.Errorf("the row %q is not all digits", row)
		}
	}
	for y, row := range t.Rows {
		for x, digit := range row {
			m.Set(int32(x), int32(y), render.Cell(digit-'0'))
		}
	}
	return nil
}
