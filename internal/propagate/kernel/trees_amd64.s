//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "compose_amd64.h"

// This is treesPortable in AVX2. Its speed is bound by the count of instructions, not
// by memory. So the current page's columns stay in registers until a node is in another
// page, and each PageKind has a loop of its own.
//
//	R8   the array of Pages           SI   the end of the tree's nodes
//	R9   RowBits                      DI   the node's index from that end, so negative
//	R10  the tree's slice header      R12  the location of the page's row 0
//	R11  the end of the trees         R13  the page's column of local poses
//	R15  nodes left of nodesPerCall   R14  the page's column of Globals
//	BX   the node's row               CX   the offset of the node's Global from R14
//	DX   the address of the parent's matrix
//
// Y0 holds rows 0 and 1 of the parent's matrix and then of the result, and X1 row 2.

// At 0, a mask that decodes cos and negates sin. At 16 and 32, the shuffles of MUL_ROWS2.
LANE(tables<>, 0, $0, $0, ONE, SIGN)
LANE(tables<>, 16, F0, F1, NONE, F0)
LANE(tables<>, 32, F1, F0, NONE, F1)
GLOBL tables<>(SB), RODATA|NOPTR, $48

// FIND_ROW sets BX to the node's row, or jumps to loadPage if the node is in another page.
#define FIND_ROW \
	MOVL Node_Loc(SI)(DI*8), BX; \
	SUBL R12, BX; \
	CMPL BX, $const_rowMask; \
	JA   loadPage

// LOAD_PARENT_XY sets CX and DX, and loads rows 0 and 1 of the parent's matrix. A Page is three words.
#define LOAD_PARENT_XY \
	MOVL    Node_Parent(SI)(DI*8), DX; \
	SHRXL   R9, DX, AX; \
	ANDL    $const_rowMask, DX; \
	LEAL    (AX)(AX*2), AX; \
	IMUL3L  $Global__size, DX, DX; \
	ADDQ    Page_Global(R8)(AX*8), DX; \
	IMUL3L  $Global__size, BX, CX; \
	VMOVUPS (DX), Y0

// LOAD_PARENT loads all three rows.
#define LOAD_PARENT \
	LOAD_PARENT_XY; \
	VMOVUPS 32(DX), X1

// STORE writes in the same two pieces that LOAD_PARENT reads, so that a child's
// loads are served straight from its parent's stores.
#define STORE \
	VMOVUPS Y0, (R14)(CX*1); \
	VMOVUPS X1, 32(R14)(CX*1)

// START_TREE starts the tree at R10, by jumping to the label node, or to empty if it has no
// nodes. It returns to Go instead if the tree has more nodes than this call has left.
#define START_TREE(node, empty) \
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
	START_TREE(node, empty)

// MUL_ROWS2 is row.times2d. It replaces the parent's rows in p with the result's.
// first and second are the pose's factors, and t and u are scratch.
#define MUL_ROWS2(p, first, second, t, u, pickFirst, pickSecond, zero) \
	VPSHUFB   pickFirst, p, t; /* p0, p1, 0, p0 */ \
	VPSHUFB   pickSecond, p, u; /* p1, p0, 0, p1 */ \
	VBLENDPS  $0x33, zero, p, p; /* 0, 0, p2, p3 */ \
	VMULPS    first, t, t; \
	VMULPS    second, u, u; \
	VADDSUBPS u, t, t; /* subtracts in floats 0 and 2 */ \
	VADDPS    t, p, p

// COMPOSE2_XY computes rows 0 and 1 for a Local2, and leaves its factors in Y2 and Y3.
#define COMPOSE2_XY \
	LEAL           (BX)(BX*2), AX; \
	VBROADCASTF128 Local2_X(R13)(AX*8), Y3; \
	VBROADCASTSD   Local2_SX(R13)(AX*8), Y4; \
	VXORPS         Y13, Y3, Y3; /* x, y, cos, -sin */ \
	VXORPS         Y15, Y4, Y4; /* sx, sy, sx, sy */ \
	VPERMILPS      $0xfa, Y3, Y2; /* cos, cos, -sin, -sin */ \
	VMULPS         Y2, Y4, Y4; /* a, d, -c, -b */ \
	VSHUFPS        $0x24, Y3, Y4, Y2; /* a, d, cos, x */ \
	VSHUFPS        $0x6e, Y3, Y4, Y3; /* -c, -b, cos, y */ \
	MUL_ROWS2(Y0, Y2, Y3, Y4, Y5, Y12, Y11, Y14)

// MUL_ROWS3 is the times function of compose3. It replaces the parent's rows in p with the result's.
// first, second and third are the pose's diagonals, and t, u and v are scratch.
#define MUL_ROWS3(p, first, second, third, t, u, v, zero) \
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

// func treesAVX2(pages *Page, trees [][]Node) (tree, node int, custom bool)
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
	MOVL           $const_nodesPerCall, R15
	START_TREE(loadPage, skipDone)

// Load the node's page into R12 to R14, and enter the loop for its kind. A NoPose node is skipped.
loadPage:
	MOVL  Node_Loc(SI)(DI*8), R12
	MOVL  R12, BX
	SHRXL R9, R12, AX
	ANDL  $const_rowMask, BX
	SUBL  BX, R12
	LEAL  (AX)(AX*2), AX
	MOVQ  Page_Local(R8)(AX*8), R13
	MOVQ  Page_Global(R8)(AX*8), R14
	MOVQ  Page_Kind(R8)(AX*8), AX
	CMPQ  AX, $const_Planar2d
	JE    planarPage
	CMPQ  AX, $const_Pose2d
	JE    pose2dPage
	CMPQ  AX, $const_Pose3d
	JE    pose3dRow
	CMPQ  AX, $const_Custom
	JE    custom
	INCQ  DI
	JNZ   loadPage

skipDone:
	NEXT_TREE(loadPage, skipDone)

// A page of kind Planar2d: only rows 0 and 1 are computed. With at least 64 nodes left, if the
// next node is this one's child, the tree may be a chain, which the Pose2d code does faster.
planarPage:
	CMPQ DI, $-64
	JG   planarRow
	LEAL (R12)(BX*1), DX
	CMPL DX, (Node__size+Node_Parent)(SI)(DI*8)
	JE   pose2dPage
	JMP  planarRow

	PCALIGN $64

planar:
	FIND_ROW

planarRow:
	LOAD_PARENT_XY
	COMPOSE2_XY
	VMOVUPS Y0, (R14)(CX*1)
	INCQ    DI
	JNZ     planar

planarDone:
	NEXT_TREE(planar, planarDone)

// A page of kind Pose2d. Down a chain each node waits for the one before, and half of
// that wait is the trip through memory. With at least 64 nodes left, a tree therefore
// enters each page in the chain loop, which keeps the parent in Y0 for as long as each
// node is the child of the last. Short trees would often mispredict that loop's exit.
pose2dPage:
	CMPQ DI, $-64
	JG   pose2dRow
	LOAD_PARENT
	CMPQ 32(DX), $0
	JNE  pose2dRow

chain:
	COMPOSE2_XY
	STORE
	LEAL   (R12)(BX*1), DX
	INCQ   DI
	JZ     pose2dDone
	FIND_ROW
	CMPL   DX, Node_Parent(SI)(DI*8)
	JNE    pose2dRow
	IMUL3L $Global__size, BX, CX
	JMP    chain

	PCALIGN $64

pose2d:
	FIND_ROW

pose2dRow:
	LOAD_PARENT
	COMPOSE2_XY
	CMPQ 32(DX), $0 // rows.untilted
	JNE  tilted

pose2dStore:
	STORE
	INCQ DI
	JNZ  pose2d

pose2dDone:
	NEXT_TREE(pose2d, pose2dDone)

// The parent is tilted out of the XY plane, so row 2 must be computed too.
tilted:
	MUL_ROWS2(X1, X2, X3, X4, X5, X12, X11, X14)
	JMP pose2dStore

	PCALIGN $64

// A page of kind Pose3d.
pose3d:
	FIND_ROW

pose3dRow:
	LEAL           (BX)(BX*4), AX
	VBROADCASTF128 Local3_Z(R13)(AX*8), Y7
	VBROADCASTF128 Local3_QW(R13)(AX*8), Y8
	DIAGONALS
	VBROADCASTSS   Local3_X(R13)(AX*8), Y5
	VBROADCASTSS   Local3_Y(R13)(AX*8), Y6
	VPALIGNR       $4, Y2, Y5, Y2 // m00, m11, m22, x
	VPALIGNR       $4, Y3, Y6, Y3 // m10, m21, m02, y
	VPALIGNR       $4, Y4, Y7, Y4 // m20, m01, m12, z
	LOAD_PARENT
	MUL_ROWS3(Y0, Y2, Y3, Y4, Y5, Y6, Y7, Y14)
	MUL_ROWS3(X1, X2, X3, X4, X5, X6, X7, X14)
	STORE
	INCQ           DI
	JNZ            pose3d

pose3dDone:
	NEXT_TREE(pose3d, pose3dDone)

// A page of kind Custom: return the node's index to Go.
custom:
	ADDQ 8(R10), DI
	MOVQ DI, node+40(FP)
	MOVB $1, custom+48(FP)
	JMP  leave

done:
	MOVQ $0, node+40(FP)
	MOVB $0, custom+48(FP)

leave:
	// The tree's index is its offset divided by 24, the size of a slice header. Multiply by 2³²/24 instead.
	SUBQ   trees_base+8(FP), R10
	IMUL3Q $0x0aaaaaab, R10, R10
	SHRQ   $32, R10
	MOVQ   R10, tree+32(FP)
	VZEROUPPER
	RET
