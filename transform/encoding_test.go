package transform_test

import (
	"encoding/json"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

func TestHandWrittenJSONGivesAValidTransform(t *testing.T) {
	for text, want := range map[string]transform.Transform2d{
		`{"Position": [1, 2], "Rotation": {}, "Scale": {}}`: {Position: mgl32.Vec2{1, 2}},
		`{"Rotation": null, "Scale": {"Y": 0}}`:             {Scale: transform.Scaled(1, 0)},
		`{"Rotation": {"Cos": 0, "Sin": 5}}`:                {Rotation: transform.Degrees(90)},
		`{"Rotation": {"Cos": 0, "Sin": 0}}`:                {},
	} {
		var got transform.Transform2d
		if must.OK(t, json.Unmarshal([]byte(text), &got)); got != want {
			t.Errorf("%s gave %v, want %v", text, got, want)
		}
	}
}

func TestBinaryOfTheWrongLengthIsRefused(t *testing.T) {
	for _, size := range []int{0, 7, 9} {
		if s := transform.Scaled(2, 3); s.UnmarshalBinary(make([]byte, size)) == nil || s != transform.Scaled(2, 3) {
			t.Errorf("%d bytes gave %v", size, s)
		}
	}
}
