package schema_test

import (
	"testing"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

func BenchmarkHash(b *testing.B) {
	type unit struct {
		X, Y   float32
		Health int32
		Alive  bool
	}
	b.Run("ints", hashColumn([4]int32{}))
	b.Run("floats", hashColumn([6]float32{}))
	b.Run("mixed", hashColumn(unit{}))
	b.Run("nested", hashColumn(padded{}))
	b.Run("strings", hashColumn(record{Name: "goblin"}))
}

func hashColumn[T any](v T) func(*testing.B) {
	return func(b *testing.B) {
		column, h := make([]T, 16384), new(schema.Hasher)
		for i := range column {
			column[i] = v
		}
		b.SetBytes(int64(len(column)) * int64(unsafe.Sizeof(v)))
		for b.Loop() {
			schema.For[T]().Hash(h, unsafe.Pointer(&column[0]), len(column))
		}
	}
}

func BenchmarkDeepCopy(b *testing.B) {
	b.Run("ints", deepCopy([]int{1, 2, 3, 4}))
	b.Run("strings", deepCopy([]string{"a", "b"}))
	b.Run("structs with strings", deepCopy([]struct{ Name string }{{"a"}, {"b"}}))
	b.Run("map", deepCopy(map[string]int{"a": 1, "b": 2}))
	b.Run("clone", deepCopy(owned{new(1)}))
}

func deepCopy[T any](v T) func(*testing.B) {
	return func(b *testing.B) {
		t := schema.For[T]()
		b.ReportAllocs()
		for b.Loop() {
			t.DeepCopyInPlace(unsafe.Pointer(&v))
		}
	}
}
