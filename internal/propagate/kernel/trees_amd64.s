//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "compose_amd64.h"

// The loops are bound by their count of instructions, not by memory, so the
// page of the latest node stays in registers, and each kind of page has a loop
// of its own.
//
//	R8   the pages              SI, DI  the end of the tree, and the node's negative index
//	R9   RowBits                R12     the page's first location
//	R10  the tree               R13     its column of locals
//	R11  the end of the trees   R14     its column of globals
//	R15  nodes left in budget   BX      the node's row
//	CX   its offset in R14      DX      the parent's matrix
//
// Y0 holds rows 0 and 1 of the parent and then of the result, and X1 row 2.

LANE(tables<>, 0, $0, $0, ONE, SIGN)
LANE(tables<>, 16, F0, F1, NONE, F0)
LANE(tables<>, 32, F1, F0, NONE, F1)
GLOBL tables<>(SB), RODATA|NOPTR, $48

// ROW finds the node's row, unless it is in another page.
#define ROW \
	MOVL Node_At(SI)(DI*8), BX; \
	SUBL R12, BX; \
	CMPL BX, $const_rowMask; \
	JA   turnPage

// UPPER finds the node's matrix and loads two rows of its parent's. A Page is three words.
#define UPPER \
	MOVL    Node_Parent(SI)(DI*8), DX; \
	SHRXL   R9, DX, AX; \
	ANDL    $const_rowMask, DX; \
	LEAL    (AX)(AX*2), AX; \
	IMUL3L  $Global__size, DX, DX; \
	ADDQ    Page_Global(R8)(AX*8), DX; \
	IMUL3L  $Global__size, BX, CX; \
	VMOVUPS (DX), Y0

#define MATRICES \
	UPPER; \
	VMOVUPS 32(DX), X1

// STORE writes in the same two pieces that MATRICES reads, so that a child's
// loads are served straight from its parent's stores.
#define STORE \
	VMOVUPS Y0, (R14)(CX*1); \
	VMOVUPS X1, 32(R14)(CX*1)

// TREE starts the tree at R10, unless it is over budget.
#define TREE(node, empty) \
	MOVQ (R10), SI; \
	MOVQ 8(R10), DI; \
	SUBQ DI, R15; \
	JB   done; \
	LEAQ (SI)(DI*8), SI; \
	NEGQ DI; \
	JNZ  node; \
	JMP  empty

#define NEXT_TREE(node, empty) \
	ADDQ $24, R10; \
	CMPQ R10, R11; \
	JAE  done; \
	TREE(node, empty)

// ROWS2 is the row function of compose2, on the rows in p.
#define ROWS2(p, first, second, t, u, pickFirst, pickSecond, zero) \
	VPSHUFB   pickFirst, p, t; /* p0, p1, 0, p0 */ \
	VPSHUFB   pickSecond, p, u; /* p1, p0, 0, p1 */ \
	VBLENDPS  $0x33, zero, p, p; /* 0, 0, p2, p3 */ \
	VMULPS    first, t, t; \
	VMULPS    second, u, u; \
	VADDSUBPS u, t, t; /* subtracts in floats 0 and 2 */ \
	VADDPS    t, p, p

// UPPER2 computes rows 0 and 1 for a Local2, and leaves its factors in Y2 and Y3.
#define UPPER2 \
	LEAL           (BX)(BX*2), AX; \
	VBROADCASTF128 Local2_X(R13)(AX*8), Y3; \
	VBROADCASTSD   Local2_SX(R13)(AX*8), Y4; \
	VXORPS         Y13, Y3, Y3; /* x, y, cos, -sin */ \
	VXORPS         Y15, Y4, Y4; /* sx, sy, sx, sy */ \
	VPERMILPS      $0xfa, Y3, Y2; /* cos, cos, -sin, -sin */ \
	VMULPS         Y2, Y4, Y4; /* a, d, -c, -b */ \
	VSHUFPS        $0x24, Y3, Y4, Y2; /* a, d, cos, x */ \
	VSHUFPS        $0x6e, Y3, Y4, Y3; /* -c, -b, cos, y */ \
	ROWS2(Y0, Y2, Y3, Y4, Y5, Y12, Y11, Y14)

// ROWS3 is the row function of compose3, on the rows in p.
#define ROWS3(p, first, second, third, t, u, v, zero) \
	VPERMILPS $0x24, p, t; /* p0, p1, p2, p0 */ \
	VPERMILPS $0x49, p, u; /* p1, p2, p0, p1 */ \
	VPERMILPS $0x92, p, v; /* p2, p0, p1, p2 */ \
	VBLENDPS  $0x77, zero, p, p; /* 0, 0, 0, p3 */ \
	VMULPS    first, t, t; \
	VMULPS    second, u, u; \
	VMULPS    third, v, v; \
	VADDPS    u, t, t; \
	VADDPS    v, p, p; \
	VADDPS    t, p, p

// func treesAVX2(pages *Page, trees [][]Node) (tree, node int, other bool)
TEXT ·treesAVX2(SB), NOSPLIT, $0-49
	CONSTANTS
	VBROADCASTF128 tables<>+0(SB), Y13
	VBROADCASTF128 tables<>+16(SB), Y12
	VBROADCASTF128 tables<>+32(SB), Y11
	MOVQ           pages+0(FP), R8
	MOVL           $const_RowBits, R9
	MOVQ           trees_base+8(FP), R10
	MOVQ           trees_len+16(FP), R11
	IMUL3Q         $24, R11, R11
	ADDQ           R10, R11
	XORL           R12, R12
	MOVL           $const_rowsPerCall, R15
	TREE(turnPage, skipDone)

turnPage:
	MOVL  Node_At(SI)(DI*8), R12
	MOVL  R12, BX
	SHRXL R9, R12, AX
	ANDL  $const_rowMask, BX
	SUBL  BX, R12
	LEAL  (AX)(AX*2), AX
	MOVQ  Page_Local(R8)(AX*8), R13
	MOVQ  Page_Global(R8)(AX*8), R14
	MOVQ  Page_Kind(R8)(AX*8), AX
	CMPQ  AX, $const_Level
	JE    levelPage
	CMPQ  AX, $const_Plane
	JE    planePage
	CMPQ  AX, $const_Space
	JE    spaceRow
	CMPQ  AX, $const_Other
	JE    other
	INCQ  DI
	JNZ   turnPage

skipDone:
	NEXT_TREE(turnPage, skipDone)

levelPage:
	CMPQ DI, $-64
	JG   levelRow
	LEAL (R12)(BX*1), DX // a long tree in which the next node is this one's child may be a chain
	CMPL DX, (Node__size+Node_Parent)(SI)(DI*8)
	JE   planePage
	JMP  levelRow

	PCALIGN $64

level:
	ROW

levelRow:
	UPPER
	UPPER2
	VMOVUPS Y0, (R14)(CX*1)
	INCQ    DI
	JNZ     level

levelDone:
	NEXT_TREE(level, levelDone)

planePage:
	// Down a chain each node waits for the last, and half of that wait is the
	// trip through memory. A long tree therefore enters each page in a loop that
	// keeps the parent in Y0. Short trees would often mispredict its exit.
	CMPQ DI, $-64
	JG   planeRow
	MATRICES
	CMPQ 32(DX), $0
	JNE  planeRow

chain:
	UPPER2
	STORE
	LEAL   (R12)(BX*1), DX
	INCQ   DI
	JZ     planeDone
	ROW
	CMPL   DX, Node_Parent(SI)(DI*8)
	JNE    planeRow
	IMUL3L $Global__size, BX, CX
	JMP    chain

	PCALIGN $64

plane:
	ROW

planeRow:
	MATRICES
	UPPER2
	CMPQ 32(DX), $0 // Affine.level
	JNE  tilted

planeStore:
	STORE
	INCQ DI
	JNZ  plane

planeDone:
	NEXT_TREE(plane, planeDone)

tilted:
	ROWS2(X1, X2, X3, X4, X5, X12, X11, X14)
	JMP planeStore

	PCALIGN $64

space:
	ROW

spaceRow:
	LEAL           (BX)(BX*4), AX
	VBROADCASTF128 Local3_Z(R13)(AX*8), Y7
	VBROADCASTF128 Local3_QW(R13)(AX*8), Y8
	DIAGONALS
	VBROADCASTSS   Local3_X(R13)(AX*8), Y5
	VBROADCASTSS   Local3_Y(R13)(AX*8), Y6
	VPALIGNR       $4, Y2, Y5, Y2 // m00, m11, m22, x
	VPALIGNR       $4, Y3, Y6, Y3 // m10, m21, m02, y
	VPALIGNR       $4, Y4, Y7, Y4 // m20, m01, m12, z
	MATRICES
	ROWS3(Y0, Y2, Y3, Y4, Y5, Y6, Y7, Y14)
	ROWS3(X1, X2, X3, X4, X5, X6, X7, X14)
	STORE
	INCQ           DI
	JNZ            space

spaceDone:
	NEXT_TREE(space, spaceDone)

other:
	ADDQ 8(R10), DI
	MOVQ DI, node+40(FP)
	MOVB $1, other+48(FP)
	JMP  leave

done:
	MOVQ $0, node+40(FP)
	MOVB $0, other+48(FP)

leave:
	// The offset of the tree, divided by 24 as a product with 2³²/24.
	SUBQ   trees_base+8(FP), R10
	IMUL3Q $0x0aaaaaab, R10, R10
	SHRQ   $32, R10
	MOVQ   R10, tree+32(FP)
	VZEROUPPER
	RET
