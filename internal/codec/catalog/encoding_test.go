package catalog_test

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"encoding/json"
	"errors"
	"go/token"
	"image"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// builtInTypes lists the exported components, events and resources of a game that runs every built-in system.
func builtInTypes(t *testing.T) []reflect.Type {
	result, err := script.Play("all.yaml", strings.NewReader(`
scenes: [{id: s, systems: [input, ability, motion, collision, render, sound, debug]}]
steps: [{activate: s}, {frame: 50ms}]`))
	must.OK(t, err)
	types := slices.Concat(result.Game.Types(), slices.Collect(maps.Values(catalog.New().Components())), []reflect.Type{
		reflect.TypeFor[tiled.Object](), reflect.TypeFor[tiled.Properties](), reflect.TypeFor[ability.Timer](),
		reflect.TypeFor[render.View](), reflect.TypeFor[render.View3d](), reflect.TypeFor[transform.Ray3d](),
		reflect.TypeFor[input.RawControl](), reflect.TypeFor[input.RawPointer](),
	})
	slices.SortFunc(types, func(a, b reflect.Type) int { return strings.Compare(a.String(), b.String()) })
	return slices.DeleteFunc(slices.Compact(types), func(t reflect.Type) bool { return !token.IsExported(t.Name()) })
}

// randomValues makes random values of any plain type.
type randomValues struct {
	*rand.Rand
	t *testing.T
}

func (f randomValues) number() float32 { return float32(f.IntN(4)) * float32(f.NormFloat64()*100) }

func (f randomValues) vector() mgl32.Vec3 { return mgl32.Vec3{f.number(), f.number(), f.number()} }

func (f randomValues) pose() transform.Transform3d {
	return transform.Transform3d{
		Position: f.vector(), Rotation: transform.AxisAngle(f.vector(), f.number()), Scale: transform.Scaled3d(f.vector().Elem()),
	}
}

// opaque makes a value of a type with unexported fields, through its constructors. It returns nil for any other type.
func (f randomValues) opaque(zero any) any {
	switch zero.(type) {
	case input.RawDone: // the raw events also point to the game that publishes them, which is not part of their value
		return input.RawDone{Tick: f.Uint64()}
	case input.RawControl:
		return input.RawControl{Name: "A", Pad: f.Int(), Phase: input.ControlUp}
	case input.RawPointer:
		return input.RawPointer{Pointer: input.Pointer{Touch: true, ID: f.Int()}, Phase: input.PointerMove, Position: f.vector().Vec2()}
	case transform.Rotation2d:
		return transform.Degrees(f.number()).Mul(transform.Radians(f.number()))
	case transform.Rotation3d:
		return f.pose().Rotation.Inverse()
	case transform.Scale2d:
		return transform.Scaled(f.number(), f.number())
	case transform.Scale3d:
		return f.pose().Scale
	case transform.GlobalTransform:
		g := game.New()
		global, _ := transform.Global(g.World(), must.Get(g.AddEntity(f.pose(), transform.DrawLayer(f.number()))))
		return global
	case render.View3d:
		g := game.New()
		return render.View3dOf(g.World(), must.Get(g.AddEntity(f.pose(), render.Camera3d{})), image.Pt(320, 200))
	case render.Color:
		return render.RGBA(uint8(f.IntN(3)), 0, uint8(f.IntN(2)*255), uint8(f.IntN(2)*200))
	case render.Region:
		return render.Crop(f.Int32N(2), f.Int32N(2), f.Int32N(2), f.Int32N(2))
	case render.SpanList:
		return render.Spans([]render.Span{{Value: "é", Color: render.RGB(1, 2, 3)}, {}}[:f.IntN(3)]...)
	case optional.Int:
		return optional.OfInt(f.IntN(3))
	case optional.Bits:
		return optional.OfBits(f.Uint32N(3))
	case optional.Float:
		return optional.Of(f.number())
	}
	return nil
}

func (f randomValues) fill(v reflect.Value, depth int) {
	if value := f.opaque(v.Interface()); value != nil {
		v.Set(reflect.ValueOf(value))
		return
	}
	_, isEnum := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr())
	switch kind := v.Kind(); {
	case isEnum && v.CanUint():
		v.SetUint(f.Uint64N(3))
	case v.CanUint():
		v.SetUint(f.Uint64())
	case v.CanInt():
		v.SetInt(int64(f.Uint64()))
	case v.CanFloat():
		v.SetFloat(float64(f.number()))
	case kind == reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString("é")
	case kind == reflect.Struct:
		for field, member := range v.Fields() {
			if field.IsExported() {
				f.fill(member, depth)
			} else if field.Name != "_" {
				f.t.Fatalf("%v has the unexported field %s: give it JSON and binary marshalling, and a case in opaque", v.Type(), field.Name)
			}
		}
	case kind == reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), depth)
		}
	case depth == 0:
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		f.fill(v.Index(0), depth-1)
	case kind == reflect.Map:
		key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key, depth-1)
		f.fill(elem, depth-1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, elem)
	default:
		f.t.Fatalf("%v is not a plain value", v.Type())
	}
}

var codecs = map[string]func(from, to any) error{
	"JSON": func(from, to any) error {
		data, err := json.Marshal(from)
		return errors.Join(err, json.Unmarshal(data, to))
	},
	"CBOR": func(from, to any) error {
		data, err := cbor.Marshal(from)
		return errors.Join(err, cbor.Unmarshal(data, to))
	},
	"gob": func(from, to any) error {
		var data bytes.Buffer
		return errors.Join(gob.NewEncoder(&data).Encode(from), gob.NewDecoder(&data).Decode(to))
	},
}

func TestEveryBuiltInTypeSurvivesJSONCBORAndGob(t *testing.T) {
	for _, typ := range builtInTypes(t) {
		t.Run(typ.String(), func(t *testing.T) {
			f, want := randomValues{rand.New(rand.NewPCG(1, 2)), t}, reflect.New(typ).Elem()
			for range 30 { // the first is the zero value
				for name, copyThrough := range codecs {
					got := reflect.New(typ)
					if err := copyThrough(want.Interface(), got.Interface()); err != nil || !reflect.DeepEqual(got.Elem().Interface(), want.Interface()) {
						t.Fatalf("%s turned %+v into %+v; error %v", name, want, got.Elem(), err)
					}
				}
				f.fill(want, 5)
			}
		})
	}
}
