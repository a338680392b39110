package ecs

import "unsafe"

// strips is a plan for copying one row of a page, which is most of the cost of a structural change.
//
// Each Small component (4 to 64 bytes, with no pointers) is cut into pieces of 16 bytes, or of 4 if it is
// shorter than 16. A strip is one such piece in every row.
// So a row is copied by two short loops that call nothing and never test a size.
// If a size is no multiple of the width, the last piece overlaps the one before it.
// A loop over columns is as quick while entities share an archetype, but up to a quarter slower when they are spread over many.
type strips struct{ strips16, strips4 []strip }

type strip struct {
	base   unsafe.Pointer // the piece in row 0
	stride uintptr        // the size of the component
	info   *ComponentInfo
	offset uintptr // of the piece within the component
}

func (s *strip) at(row uint32) unsafe.Pointer { return unsafe.Add(s.base, uintptr(row)*s.stride) }

// cutStrips cuts a Small component into pieces. It appends what describe returns for the offset of each piece
// to the list for that width.
func cutStrips[S any](list16, list4 *[]S, size uintptr, describe func(offset uintptr) S) {
	list, width := list16, uintptr(16)
	if size < width {
		list, width = list4, 4
	}
	for start := uintptr(0); start < size; start += width {
		*list = append(*list, describe(min(start, size-width)))
	}
}

// addStrips cuts up the column that starts at base.
func (s *strips) addStrips(c *ComponentInfo, base unsafe.Pointer) {
	cutStrips(&s.strips16, &s.strips4, c.Size, func(offset uintptr) strip { return strip{unsafe.Add(base, offset), c.Size, c, offset} })
}

// copyWithinArchetype copies a row between two pages of one archetype, whose strips therefore correspond.
// Piece is the type from package layout that has the strips' width.
func copyWithinArchetype[Piece any](dst, src []strip, dstRow, srcRow uint32) {
	src = src[:len(dst)]
	for i := range dst {
		*(*Piece)(dst[i].at(dstRow)) = *(*Piece)(src[i].at(srcRow))
	}
}

// copyAcrossArchetypes copies a row from a page of any archetype. It skips the components that the source page lacks.
func copyAcrossArchetypes[Piece any](dst []strip, dstRow uint32, srcPage int, srcRow uintptr) {
	for i := range dst {
		s := &dst[i]
		if columns := s.info.columns; srcPage < len(columns) && columns[srcPage].base != nil {
			*(*Piece)(unsafe.Add(s.base, uintptr(dstRow)*s.stride)) = *(*Piece)(unsafe.Add(columns[srcPage].base, srcRow*s.stride+s.offset))
		}
	}
}
