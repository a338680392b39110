package ecs

import "unsafe"

// lanes cuts a page's quick columns into strips of two fixed widths, so that a
// row is copied by two short loops that call nothing and never test a size.
// The last strip of a value may overlap the one before.
type lanes struct{ wide, narrow []lane }

type (
	wide   = [16]byte
	narrow = [4]byte
)

type lane struct {
	base   unsafe.Pointer // the strip in row 0
	stride uintptr
	kind   *ComponentInfo
	offset uintptr // of the strip in a value
}

func (l *lane) at(row uint32) unsafe.Pointer { return unsafe.Add(l.base, uintptr(row)*l.stride) }

func (ls *lanes) add(k *ComponentInfo, base unsafe.Pointer) {
	list, width := &ls.wide, unsafe.Sizeof(wide{})
	if k.size < width {
		list, width = &ls.narrow, unsafe.Sizeof(narrow{})
	}
	for at := uintptr(0); at < k.size; at += width {
		offset := min(at, k.size-width)
		*list = append(*list, lane{unsafe.Add(base, offset), k.size, k, offset})
	}
}

// copyLanes copies a row between two pages of one table.
func copyLanes[T any](dst, src []lane, to, from uint32) {
	src = src[:len(dst)]
	for i := range dst {
		*(*T)(dst[i].at(to)) = *(*T)(src[i].at(from))
	}
}

// pullLanes copies to a row what the one at a location, in any table, has of the same kinds.
func pullLanes[T any](dst []lane, to uint32, page int, from uintptr) {
	for i := range dst {
		l := &dst[i]
		if slots := l.kind.slots; page < len(slots) && slots[page].base != nil {
			*(*T)(unsafe.Add(l.base, uintptr(to)*l.stride)) = *(*T)(unsafe.Add(slots[page].base, from*l.stride+l.offset))
		}
	}
}
