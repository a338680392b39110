//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "compose_amd64.h"

// At 0, shuffles from (x, y, cos, sin) to (cos, sin, 0, x) and (sin, cos, 0, y). At 32, masks that decode
// each cos and negate the first sin. At 64, the identity's last row.
LANE(tables<>, 0, F2, F3, NONE, F0)
LANE(tables<>, 16, F3, F2, NONE, F1)
LANE(tables<>, 32, ONE, SIGN, $0, $0)
LANE(tables<>, 48, $0, ONE, $0, $0)
LANE(tables<>, 64, $0, $0, ONE, $0)
GLOBL tables<>(SB), RODATA|NOPTR, $80

// func flat2AVX2(dst *Global, src *Local2, n int)
//
// It is flat2Portable. SI and DI step through src and dst, and CX counts down.
TEXT ·flat2AVX2(SB), NOSPLIT, $0-24
	CONSTANTS
	VMOVUPS tables<>+0(SB), Y13
	VMOVUPS tables<>+32(SB), Y12
	VMOVUPS tables<>+64(SB), X1
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	TESTQ   CX, CX
	JZ      done
	PCALIGN $64

row:
	VBROADCASTF128 Local2_X(SI), Y0
	VBROADCASTSD   Local2_SX(SI), Y2
	VPSHUFB        Y13, Y0, Y0
	VXORPS         Y12, Y0, Y0 // cos, -sin, 0, x and sin, cos, 0, y
	VBLENDPS       $0xcc, Y14, Y2, Y2
	VXORPS         Y15, Y2, Y2 // sx, sy, 1, 1
	VMULPS         Y2, Y0, Y0
	VADDPS         Y14, Y0, Y0
	VMOVUPS        Y0, (DI)
	VMOVUPS        X1, 32(DI)
	ADDQ           $Local2__size, SI
	ADDQ           $Global__size, DI
	DECQ           CX
	JNZ            row

done:
	VZEROUPPER
	RET

// LOAD_PAIR loads four floats of each of two poses, one to a lane.
#define LOAD_PAIR(field, x, y) \
	VMOVUPS     field(SI), x; \
	VINSERTF128 $1, field(SI)(R8*1), y, y

// STORE_ROW takes one float from each diagonal and the lowest of position, and
// stores them as a row of each of the two matrices.
#define STORE_ROW(first, second, third, position, at) \
	VBLENDPS     $0x44, second, first, Y0; \
	VBLENDPS     $0x88, third, Y0, Y0; \
	VPALIGNR     $4, Y0, position, Y0; \
	VADDPS       Y14, Y0, Y0; \
	VMOVUPS      X0, at(DI); \
	VEXTRACTF128 $1, Y0, at(DI)(R9*1)

// func flat3AVX2(dst *Global, src *Local3, n int)
//
// It is flat3Portable, for two entities at a time. The second one's pose is R8 bytes
// after the first's, and its matrix R9 bytes. For an odd last entity both are 0, so
// it is paired with itself.
TEXT ·flat3AVX2(SB), NOSPLIT, $0-24
	CONSTANTS
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVL    $Local3__size, R8
	MOVL    $Global__size, R9
	JMP     more
	PCALIGN $64

pair:
	LOAD_PAIR(Local3_X, X9, Y9)
	LOAD_PAIR(Local3_Z, X7, Y7)
	LOAD_PAIR(Local3_QW, X8, Y8)
	DIAGONALS
	VPSRLDQ $4, Y9, Y10
	STORE_ROW(Y2, Y4, Y3, Y9, 0)
	STORE_ROW(Y3, Y2, Y4, Y10, 16)
	STORE_ROW(Y4, Y3, Y2, Y7, 32)
	ADDQ    $(2*Local3__size), SI
	ADDQ    $(2*Global__size), DI
	SUBQ    $2, CX

more:
	CMPQ CX, $1
	JG   pair
	MOVL $0, R8
	MOVL $0, R9
	CMPQ CX, $1
	JE   pair
	VZEROUPPER
	RET
