package imagecache

import (
	"errors"
	"testing"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

func TestAGridIsCutRowByRow(t *testing.T) {
	region, grid := renderdata.Crop(100, 200, 21, 14), renderdata.Grid{Width: 4, Height: 5, Margin: 1, Spacing: 2} // 3 columns, 2 rows
	for frame, want := range map[int]renderdata.Region{0: renderdata.Crop(101, 201, 4, 5), 2: renderdata.Crop(113, 201, 4, 5), 4: renderdata.Crop(107, 208, 4, 5)} {
		if got, err := gridCell(region, renderdata.SpriteSheet{Grid: grid, Frame: frame}); got != want || err != nil {
			t.Errorf("frame %d is %v, %v, want %v", frame, got, err, want)
		}
	}
	if _, err := gridCell(region, renderdata.SpriteSheet{Grid: grid, Frame: 6}); !errors.Is(err, renderdata.ErrInvalid) {
		t.Errorf("a frame past the last gives %v", err)
	}
}
