//go:build !purego

#include "textflag.h"

// func fetch(items unsafe.Pointer, size uintptr, length int, indexes []uint32)
TEXT ·fetch(SB), NOSPLIT, $0-48
	MOVQ  items+0(FP), DI
	MOVQ  size+8(FP), DX
	MOVQ  indexes_base+24(FP), SI
	MOVQ  indexes_len+32(FP), CX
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
