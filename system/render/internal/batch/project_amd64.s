//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// PAIR loads two floats into both halves of a register.
#define PAIR(from, to) MOVQ from, to; MOVLHPS to, to

// LERP is geom.Interpolate with the lag in X12. It leaves current alone unless the mask X4 is set.
#define LERP(previous, current) SUBPS current, previous; MULPS X12, previous; ANDPS X4, previous; ADDPS previous, current

// AHEAD is how many slots before its use a node is prefetched.
#define AHEAD 96

// func projectBlock(p *Projection, quads []displaylist.Quad, slots []uint32, nodes []extract.Node, rects []extract.SpriteRect) uint64
TEXT ·projectBlock(SB), NOSPLIT, $0-112
	MOVQ    p+0(FP), AX
	MOVQ    quads_base+8(FP), DI
	MOVQ    quads_len+16(FP), CX
	MOVQ    slots_base+32(FP), SI
	MOVQ    slots_len+40(FP), R9
	MOVQ    nodes_base+56(FP), R8
	CMPQ    R9, CX
	CMOVQLT R9, CX
	LEAQ    (-4*AHEAD)(SI)(R9*4), R9 // from here on there is no slot to prefetch

	PAIR((Projection_View+asmView_Affine+asmAffine_AX)(AX), X8)
	PAIR((Projection_View+asmView_Affine+asmAffine_BX)(AX), X9)
	PAIR((Projection_View+asmView_Affine+asmAffine_X)(AX), X11)
	PAIR((Projection_View+asmView_Centre)(AX), X10)
	MOVSS  Projection_Lag(AX), X12
	SHUFPS $0, X12, X12
	MOVL   Projection_Tick(AX), R12
	MOVL   Projection_Lag(AX), R13
	MOVUPS Projection_Viewport(AX), X13
	ADDPS  X13, X13                 // twice the viewport, to save halving each quad
	MOVQ   $0x7fffffff7fffffff, BX
	PAIR(BX, X14)                   // all but the signs
	MOVQ   $0x7f8000007f800000, BX
	PAIR(BX, X7)                    // infinity
	XORL   R10, R10                 // the result
	MOVL   $1, R11                  // the current quad's bit in the result
	TESTQ  CX, CX
	JZ     done

next:
	CMPQ       SI, R9
	JAE        fetched
	MOVL       (4*AHEAD)(SI), AX
	IMUL3Q     $asmNode__size, AX, AX
	PREFETCHT1 (R8)(AX*1)

fetched:
	MOVL   (SI), AX
	CMPQ   AX, nodes_len+64(FP)
	JAE    done
	IMUL3Q $asmNode__size, AX, AX
	ADDQ   R8, AX
	MOVL   asmNode_SpriteRect(AX), DX
	CMPQ   DX, rects_len+88(FP)
	JAE    done
	IMUL3Q $asmRect__size, DX, DX
	ADDQ   rects_base+80(FP), DX

	// X4 is set if the node moved in this tick and there is a lag.
	XORL    BX, BX
	CMPL    asmNode_MovedTick(AX), R12
	CMOVLEQ R13, BX
	NEGL    BX
	SBBL    BX, BX
	MOVL    BX, X4
	PSHUFD  $0, X4, X4

	MOVUPS (asmNode_Pose+asmAffine_AX)(AX), X0
	MOVUPS (asmNode_Previous+asmAffine_AX)(AX), X1
	MOVQ   (asmNode_Pose+asmAffine_X)(AX), X2
	MOVQ   (asmNode_Previous+asmAffine_X)(AX), X3
	LERP(X1, X0)
	LERP(X3, X2)

	// The corner, in the world and then on the screen.
	MOVUPS  asmRect_Left(DX), X5 // left, top, width, height
	PSHUFD  $0x50, X5, X6
	MULPS   X0, X6
	SUBPS   X10, X2
	ADDPS   X6, X2
	MOVHLPS X6, X6
	ADDPS   X6, X2
	PSHUFD  $0x00, X2, X3
	PSHUFD  $0x55, X2, X2
	MULPS   X8, X3
	MULPS   X9, X2
	ADDPS   X3, X2
	ADDPS   X11, X2
	MOVQ    X2, asmQuad_X(DI)

	// The two edges.
	PSHUFD $0xa0, X0, X1
	PSHUFD $0xf5, X0, X0
	PSHUFD $0xfa, X5, X5
	MULPS  X8, X1
	MULPS  X9, X0
	ADDPS  X1, X0
	MULPS  X5, X0
	MOVUPS X0, asmQuad_AX(DI)

	MOVQ (asmRect_Picture+asmPicture_U0)(DX), BX
	MOVL asmNode_Color(AX), DX
	MOVQ BX, asmQuad_U0(DI)
	MOVL DX, asmQuad_Color(DI)

	// X2 becomes twice the centre, and X0 the size, of the rectangle round the quad.
	PSHUFD $0x4e, X0, X1
	ADDPS  X2, X2
	MOVAPS X0, X3
	ADDPS  X1, X3
	ADDPS  X3, X2
	ANDPS  X14, X0
	ANDPS  X14, X1
	ADDPS  X1, X0

	// The quad is visible if (Viewport.Min, its own min) < (its own max, Viewport.Max), and its size is finite.
	MOVAPS   X2, X3
	SUBPS    X0, X3
	ADDPS    X0, X2
	MOVAPS   X13, X1
	MOVLHPS  X3, X1
	SHUFPS   $0xe4, X13, X2
	CMPPS    X2, X1, $1
	CMPPS    X7, X0, $1
	ANDPS    X0, X1
	MOVMSKPS X1, BX
	LEAQ     (R10)(R11*1), DX
	CMPL     BX, $15
	CMOVQEQ  DX, R10

	ADDQ $4, SI
	ADDQ $asmQuad__size, DI
	ADDQ R11, R11
	JZ   done
	DECQ CX
	JNZ  next

done:
	MOVQ R10, ret+104(FP)
	RET
