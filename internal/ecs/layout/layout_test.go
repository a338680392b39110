package layout_test

import (
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"github.com/diorama/diorama/internal/ecs/layout"
)

type inventory struct {
	Gold  int
	Items []int
}

func TestCopyWritesExactlyOneValueOfAnySize(t *testing.T) {
	for size := 1; size <= 80; size++ {
		typ := layout.Of(reflect.ArrayOf(size, reflect.TypeFor[byte]()))
		src, dst := typ.Allocate(1), typ.Allocate(3)
		for i := range size {
			typ.Bytes(src, 1)[i] = byte(i + 1)
		}
		typ.Copy(typ.Elem(dst, 1), src)
		if want := slices.Concat(make([]byte, size), typ.Bytes(src, 1), make([]byte, size)); !slices.Equal(typ.Bytes(dst, 3), want) {
			t.Errorf("size %d: got %v, want %v", size, typ.Bytes(dst, 3), want)
		}
	}
}

func TestACloneSharesNoSlice(t *testing.T) {
	typ := layout.Of(reflect.TypeFor[inventory]())
	original, clone := inventory{5, []int{1}}, inventory{}
	typ.Clone(unsafe.Pointer(&clone), unsafe.Pointer(&original))
	if original.Items[0] = 9; clone.Gold != 5 || clone.Items[0] != 1 {
		t.Errorf("the clone is %v", clone)
	}
}

func TestSnapshotsShareOnlyUnchangedSlices(t *testing.T) {
	typ := layout.Of(reflect.TypeFor[inventory]())
	live := [2]inventory{{Items: []int{1}}, {Items: []int{2}}}
	var first, second [2]inventory
	var ref weak.Pointer[layout.SnapshotCache]
	previous := typ.EnsureCache(&ref, 2)
	typ.CloneSharing(unsafe.Pointer(&first), unsafe.Pointer(&live), 2, previous, 0)
	live[1].Items[0] = 3
	typ.CloneSharing(unsafe.Pointer(&second), unsafe.Pointer(&live), 2, typ.EnsureCache(&ref, 2), 0)
	runtime.KeepAlive(previous)

	if &second[0].Items[0] != &first[0].Items[0] || &second[0].Items[0] == &live[0].Items[0] {
		t.Error("the unchanged slice must be shared between the snapshots, and not with the live value")
	}
	if first[1].Items[0] != 2 || second[1].Items[0] != 3 {
		t.Errorf("the snapshots are %v and %v", first, second)
	}
}
