//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// ROWS is the most that are fetched of one tree. The processor runs ahead through a longer one by itself.
#define ROWS 32

// func fetchTrees(pages *Page, trees [][]Node, later int)
TEXT ·fetchTrees(SB), NOSPLIT, $0-40
	MOVQ   pages+0(FP), R8
	MOVQ   trees_base+8(FP), R10
	MOVQ   trees_len+16(FP), R11
	IMUL3Q $24, R11, R11
	ADDQ   R10, R11
	MOVQ   later+32(FP), R12
	IMUL3Q $24, R12, R12
	MOVQ   R11, R13
	SUBQ   R12, R13                   // from this tree on, only the lists are fetched

tree:
	CMPQ    R10, R11
	JAE     done
	MOVQ    (R10), SI
	MOVQ    8(R10), CX
	ADDQ    $24, R10
	MOVL    $ROWS, AX
	CMPQ    CX, AX
	CMOVQGT AX, CX
	CMPQ    R10, R13
	JA      list
	TESTQ   CX, CX
	JZ      tree

node:
	MOVL       Node_At(SI), BX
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
	CMPQ       Page_Kind(R8)(AX*8), $const_Space
	CMOVLEQ    DI, DX
	IMULL      BX, DX
	ADDQ       Page_Local(R8)(AX*8), DX
	PREFETCHT1 12(DX)
	ADDQ       $Node__size, SI
	DECQ       CX
	JNZ        node
	JMP        tree

list:
	PREFETCHT1 (SI)
	PREFETCHT1 -1(SI)(CX*8)
	JMP        tree

done:
	RET
