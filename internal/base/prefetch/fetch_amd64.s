//go:build !purego

#include "textflag.h"

// func fetch(items unsafe.Pointer, size uintptr, indexes unsafe.Pointer, n int)
TEXT ·fetch(SB), NOSPLIT, $0-32
	MOVQ  items+0(FP), DI
	MOVQ  size+8(FP), DX
	MOVQ  indexes+16(FP), SI
	MOVQ  n+24(FP), CX
	LEAQ  -1(DI)(DX*1), R8 // the last byte of element 0
	TESTQ CX, CX
	JZ    done

next:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT1 (DI)(AX*1)
	PREFETCHT1 (R8)(AX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        next

done:
	RET
