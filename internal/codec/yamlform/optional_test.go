package yamlform_test

import (
	"math"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func TestAnOptionalFloatIsANumberOrNull(t *testing.T) {
	type lamp struct {
		Power optional.Float
		Cone  optional.Float `unit:"radians"`
	}
	lit := lamp{optional.Of(0), optional.Of(math.Pi)}
	for text, c := range map[string]struct {
		want      lamp
		formatted string
	}{
		"{power: 0, cone: 180}":     {lit, "{power: 0, cone: 180}"},
		"{power: null, cone: null}": {lamp{}, "{power: nothing, cone: nothing}"},
	} {
		n, err := yamlform.Parse("", strings.NewReader(text))
		codec, got := new(yamlform.Codec), lamp{Power: optional.Of(7)}
		if must.OK(t, err, codec.Decode(n, &got)); got != c.want || codec.Format(got) != c.formatted {
			t.Errorf("%s reads as %v, and is written as %s", text, got, codec.Format(got))
		}
		for _, actual := range []lamp{lit, {}} {
			differences, err := codec.Diff("lamp", n, actual, yamlform.DefaultWithin)
			if must.OK(t, err); (len(differences) == 0) != (actual == c.want) {
				t.Errorf("%s against %v: %v", text, actual, differences)
			}
		}
	}
}

func TestASpritesOptionalFieldsAreValuesOrNull(t *testing.T) {
	type look struct {
		Region render.Region
		Size   optional.Vec2
		Tint   render.Color
	}
	before := look{render.Crop(1, 2, 3, 4), optional.XY(5, 6), render.RGB(7, 8, 9)}
	for text, c := range map[string]struct {
		want      look
		formatted string
	}{
		`{region: {x: 0, y: 0, width: 0, height: 0}, size: [0, 0], tint: "#00000000"}`: {
			look{render.Crop(0, 0, 0, 0), optional.XY(0, 0), render.RGBA(0, 0, 0, 0)},
			`{region: {x: 0, y: 0, width: 0, height: 0}, size: [0, 0], tint: "#00000000"}`},
		`{region: {width: 9}, size: [0, 2], tint: [255, 128, 0]}`: {
			look{render.Crop(1, 2, 9, 4), optional.XY(0, 2), render.RGB(255, 128, 0)},
			`{region: {x: 1, y: 2, width: 9, height: 4}, size: [0, 2], tint: "#ff8000"}`},
		`{region: null, size: null, tint: null}`: {look{}, `{region: nothing, size: nothing, tint: nothing}`},
	} {
		n, err := yamlform.Parse("", strings.NewReader(text))
		codec, got := new(yamlform.Codec), before
		if must.OK(t, err, codec.Decode(n, &got)); got != c.want || codec.Format(got) != c.formatted {
			t.Errorf("%s reads as %v, and is written as %s", text, got, codec.Format(got))
		}
		for _, actual := range []look{c.want, before, {}} {
			differences, err := codec.Diff("look", n, actual, yamlform.DefaultWithin)
			if must.OK(t, err); len(differences) != map[bool]int{true: 0, false: 3}[actual == c.want] {
				t.Errorf("%s against %v: %v", text, actual, differences)
			}
		}
	}
}
