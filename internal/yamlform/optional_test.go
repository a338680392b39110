package yamlform_test

import (
	"math"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/must"
	"github.com/diorama/diorama/internal/yamlform"
	"github.com/diorama/diorama/system/optional"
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
