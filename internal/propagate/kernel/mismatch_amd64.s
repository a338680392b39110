//go:build !purego

#include "textflag.h"

// func mismatchAVX2(a, b *byte, n int) int
//
// It skips equal blocks of 128 bytes, then looks for the difference 32 bytes at a time, and
// does the last few bytes one by one. SI and DI are a and b, CX is n, and AX is the offset.
TEXT ·mismatchAVX2(SB), NOSPLIT, $0-32
	MOVQ    a+0(FP), SI
	MOVQ    b+8(FP), DI
	MOVQ    n+16(FP), CX
	XORL    AX, AX
	LEAQ    -128(CX), DX
	JMP     moreBlocks
	PCALIGN $64

block:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU 32(SI)(AX*1), Y1
	VMOVDQU 64(SI)(AX*1), Y2
	VMOVDQU 96(SI)(AX*1), Y3
	VPXOR   (DI)(AX*1), Y0, Y0
	VPXOR   32(DI)(AX*1), Y1, Y1
	VPXOR   64(DI)(AX*1), Y2, Y2
	VPXOR   96(DI)(AX*1), Y3, Y3
	VPOR    Y1, Y0, Y0
	VPOR    Y3, Y2, Y2
	VPOR    Y2, Y0, Y0
	VPTEST  Y0, Y0
	JNZ     vectors
	ADDQ    $128, AX

moreBlocks:
	CMPQ AX, DX
	JLE  block

vectors:
	LEAQ      32(AX), DX
	CMPQ      DX, CX
	JG        bytes
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  (DI)(AX*1), Y0, Y0
	VPMOVMSKB Y0, BX
	XORL      $-1, BX
	JNZ       found
	MOVQ      DX, AX
	JMP       vectors

found:
	TZCNTL BX, BX
	ADDQ   BX, AX
	JMP    done

bytes:
	CMPQ AX, CX
	JGE  done
	MOVB (SI)(AX*1), BX
	CMPB BX, (DI)(AX*1)
	JNE  done
	INCQ AX
	JMP  bytes

done:
	MOVQ AX, ret+24(FP)
	VZEROUPPER
	RET
