//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// MAX_NODES is the most nodes of one tree whose rows are prefetched. The processor's own
// prefetcher takes over in a longer tree.
#define MAX_NODES 32

// func prefetchTrees(pages *Page, trees [][]Node, listsOnly int)
//
//	R8   the pages                     SI  the node
//	R10  the next tree's slice header  CX  how many nodes of the tree are left
//	R11  the end of the trees          R13 where the trees start that have only their lists prefetched
TEXT ·prefetchTrees(SB), NOSPLIT, $0-40
	MOVQ   pages+0(FP), R8
	MOVQ   trees_base+8(FP), R10
	MOVQ   trees_len+16(FP), R11
	IMUL3Q $24, R11, R11
	ADDQ   R10, R11
	MOVQ   listsOnly+32(FP), R12
	IMUL3Q $24, R12, R12
	MOVQ   R11, R13
	SUBQ   R12, R13

tree:
	CMPQ    R10, R11
	JAE     done
	MOVQ    (R10), SI
	MOVQ    8(R10), CX
	ADDQ    $24, R10
	MOVL    $MAX_NODES, AX
	CMPQ    CX, AX
	CMOVQGT AX, CX
	CMPQ    R10, R13
	JA      list
	TESTQ   CX, CX
	JZ      tree

// Prefetch both ends of the node's Global, and its local pose.
node:
	MOVL       Node_Loc(SI), BX
	MOVL       BX, AX
	SHRL       $const_RowBits, AX
	ANDL       $const_rowMask, BX
	LEAL       (AX)(AX*2), AX
	IMUL3L     $Global__size, BX, DX
	ADDQ       Page_Global(R8)(AX*8), DX
	PREFETCHT1 (DX)
	PREFETCHT1 (Global__size-1)(DX)
	MOVL       $Local2__size, DX
	MOVL       $Local3__size, DI
	CMPQ       Page_Kind(R8)(AX*8), $const_Pose3d
	CMOVLEQ    DI, DX
	IMULL      BX, DX
	ADDQ       Page_Local(R8)(AX*8), DX
	PREFETCHT1 12(DX)
	ADDQ       $Node__size, SI
	DECQ       CX
	JNZ        node
	JMP        tree

// Prefetch both ends of the list of nodes.
list:
	PREFETCHT1 (SI)
	PREFETCHT1 -1(SI)(CX*8)
	JMP        tree

done:
	RET
