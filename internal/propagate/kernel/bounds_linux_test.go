package kernel

import (
	"os"
	"syscall"
	"testing"
	"unsafe"
)

// guardedRows returns two one-row columns, at the very start and the very end of
// readable memory, so that touching a byte outside either row crashes.
func guardedRows[T any](t *testing.T) [2][]T {
	t.Helper()
	size := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	if err := syscall.Mprotect(memory[size:2*size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	var row T
	at := func(offset int) []T { return unsafe.Slice((*T)(unsafe.Pointer(&memory[offset])), 1) }
	return [2][]T{at(size), at(2*size - int(unsafe.Sizeof(row)))}
}

func TestKernelsStayInsideTheirRows(t *testing.T) {
	parents, globals := guardedRows[Global](t), guardedRows[Global](t)
	locals2, locals3 := guardedRows[Local2](t), guardedRows[Local3](t)
	nodes, blocks := guardedRows[Node](t), guardedRows[[167]byte](t)
	for edge, dst := range globals {
		parents[edge][0].matrix = Identity()
		pages := []Page{
			{Global: unsafe.Pointer(&parents[edge][0])},
			{unsafe.Pointer(&locals2[edge][0]), unsafe.Pointer(&dst[0]), Pose2d},
			{unsafe.Pointer(&locals3[edge][0]), unsafe.Pointer(&dst[0]), Pose3d},
		}
		tree := func(page uint32) {
			nodes[edge][0].Loc = page << RowBits
			Trees(pages, [][]Node{nodes[edge]}, 0)
		}
		for name, run := range map[string]func(){
			"Trees in 2D": func() { tree(1) },
			"Trees in 3D": func() { tree(2) },
			"Flat2":       func() { Flat2(dst, locals2[edge]) },
			"Flat3":       func() { Flat3(dst, locals3[edge]) },
		} {
			dst[0] = Global{}
			if run(); dst[0] != (Global{matrix: Identity()}) {
				t.Errorf("%s gave %v", name, dst[0])
			}
		}
		if block := blocks[edge][0][:]; Mismatch(block, block) != len(block) {
			t.Error("a block differs from itself")
		}
	}
}
