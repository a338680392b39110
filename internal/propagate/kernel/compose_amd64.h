// Macros that the assembly files share. A vector register holds one matrix row in
// each 128-bit lane, and comments list a lane's four floats from the lowest.

// The bits of 1.0, and the sign bit. XOR with ONE decodes a Biased.
#define ONE  $0x3f800000
#define SIGN $0x80000000

// VPSHUFB selectors for one of a lane's floats, or for zero.
#define F0   $0x03020100
#define F1   $0x07060504
#define F2   $0x0b0a0908
#define F3   $0x0f0e0d0c
#define NONE $0x80808080

// LANE declares 16 bytes of a table of constants.
#define LANE(name, at, a, b, c, d) \
	DATA name+(at+0)(SB)/4, a; \
	DATA name+(at+4)(SB)/4, b; \
	DATA name+(at+8)(SB)/4, c; \
	DATA name+(at+12)(SB)/4, d

// CONSTANTS sets each float of Y15 to 1.0, and of Y14 to 0. It changes AX.
#define CONSTANTS \
	MOVL         ONE, AX; \
	VMOVD        AX, X15; \
	VBROADCASTSS X15, Y15; \
	VXORPS       Y14, Y14, Y14

// VPERMILPS selectors that rotate a lane's upper three floats.
#define YZX $0x78
#define ZXY $0x9c

// DIAGONALS is the function axis, for all three axes. It takes (z, qx, qy, qz) in Y7
// and (qw, sx, sy, sz) in Y8, as they lie in a Local3. It leaves the 3×3 matrix as
// its three wrapped diagonals, whose elements are named here by row and column:
//
//	Y2 = (junk, m00, m11, m22)
//	Y3 = (junk, m10, m21, m02)
//	Y4 = (junk, m20, m01, m12)
//
// It changes Y5, Y6 and Y8.
#define DIAGONALS \
	VXORPS    Y15, Y8, Y8; \
	VPERMILPS $0, Y8, Y3; \
	VADDPS    Y7, Y7, Y4; \
	VPERMILPS YZX, Y4, Y5; \
	VPERMILPS ZXY, Y4, Y6; \
	VMULPS    Y7, Y4, Y4; /* xx, yy, zz */ \
	VMULPS    Y7, Y5, Y5; /* xy, yz, zx */ \
	VMULPS    Y3, Y6, Y6; /* wz, wx, wy */ \
	VPERMILPS YZX, Y4, Y2; \
	VPERMILPS ZXY, Y4, Y4; \
	VADDPS    Y4, Y2, Y2; \
	VSUBPS    Y2, Y15, Y2; \
	VADDPS    Y6, Y5, Y3; \
	VSUBPS    Y6, Y5, Y4; \
	VPERMILPS ZXY, Y4, Y4; \
	VMULPS    Y8, Y2, Y2; \
	VMULPS    Y8, Y3, Y3; \
	VMULPS    Y8, Y4, Y4
