package schema_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/diorama/diorama/internal/codec/schema"
)

// randomType returns a type of numbers, strings, slices, arrays and structs, with padding and unhashed fields.
func randomType(r *rand.Rand, depth int) reflect.Type {
	leaves := []any{false, int8(0), uint16(0), int32(0), int64(0), float32(0), float32(0), float64(0), complex64(0), ""}
	switch choice := r.IntN(10); {
	case depth == 0 || choice < 3:
		return reflect.TypeOf(leaves[r.IntN(len(leaves))])
	case choice == 3:
		return reflect.SliceOf(randomType(r, depth-1))
	case choice == 4:
		return reflect.ArrayOf([]int{0, 3, 8, 9, 41}[r.IntN(5)], randomType(r, depth-1))
	}
	fields := make([]reflect.StructField, 1+r.IntN(6))
	for i := range fields {
		if fields[i] = (reflect.StructField{Name: fmt.Sprint("F", i), Type: randomType(r, depth-1)}); r.IntN(8) == 0 {
			fields[i].Tag = `entity:"unhashed"`
		}
	}
	return reflect.StructOf(fields)
}

func fillRandomly(r *rand.Rand, v reflect.Value) {
	float := func() float64 {
		return []float64{r.Float64(), -r.Float64(), 0, 1, math.Inf(-1), math.Inf(1), math.Float64frombits(r.Uint64() | 0x7ff4<<48)}[r.IntN(7)]
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(r.Int64())
	case v.CanUint():
		v.SetUint(r.Uint64())
	case v.CanFloat():
		v.SetFloat(float())
	case v.CanComplex():
		v.SetComplex(complex(float(), float()))
	case kind == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString("a string that is longer than thirty-two bytes"[:r.IntN(45)])
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fillRandomly(r, v.Field(i))
		}
	default:
		if n := r.IntN(5) - 1; kind == reflect.Slice && n >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			fillRandomly(r, v.Index(i))
		}
	}
}

// Recordings store hashes, so the bytes that are hashed for each layout must never change.
func TestTheHashesOfRandomLayoutsKeepTheirBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var h schema.Hasher
	for range 1500 {
		typ, n := randomType(r, 3), 1+r.IntN(5)
		values := reflect.MakeSlice(reflect.SliceOf(typ), n, n)
		for i := range n {
			fillRandomly(r, values.Index(i))
		}
		schema.Of(typ).Hash(&h, values.UnsafePointer(), n)
	}
	if got, want := h.Sum(), uint64(0x55970943c3508d7e); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}
