package asset_test

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/bmp"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/testing/must"
)

// The files in testdata have four squares of 16 pixels, in these colours. Where a file has alpha, that of the last square is 128.
// They were made with "cwebp -lossless", "cwebp -q 100" and img2webp.
var (
	opaqueSquares = [4]color.RGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {255, 0, 0, 255}, {40, 120, 200, 255}}
	glassSquares  = [4]color.RGBA{opaqueSquares[0], opaqueSquares[1], opaqueSquares[2], {20, 60, 100, 128}}
)

// squaresFiles returns those files, and the same picture as BMP files.
func squaresFiles() fstest.MapFS {
	var palette color.Palette
	for _, c := range opaqueSquares {
		palette = append(palette, c)
	}
	paletted, direct := image.NewPaletted(image.Rect(0, 0, 32, 32), palette), image.NewRGBA(image.Rect(0, 0, 32, 32))
	for i := range 32 * 32 {
		x, y := i%32, i/32
		paletted.Set(x, y, opaqueSquares[x/16+y/16*2])
		direct.Set(x, y, opaqueSquares[x/16+y/16*2])
	}
	files := fstest.MapFS{"8-bit.bmp": file(paletted, bmp.Encode), "24-bit.bmp": file(direct, bmp.Encode)}
	for _, name := range []string{"lossless.webp", "lossy.webp", "lossy-alpha.webp"} {
		files[name] = &fstest.MapFile{Data: must.Get(os.ReadFile("testdata/" + name))}
	}
	return files
}

func TestWebPAndBMPKeepTheirColours(t *testing.T) {
	files := squaresFiles()
	for name, c := range map[string]struct {
		want   [4]color.RGBA
		within int
	}{
		"8-bit.bmp": {opaqueSquares, 0}, "24-bit.bmp": {opaqueSquares, 0}, "lossless.webp": {glassSquares, 0},
		"lossy.webp": {opaqueSquares, 2}, "lossy-alpha.webp": {glassSquares, 2},
	} {
		pixels, err := asset.ReadImage(files, name)
		size, sizeErr := asset.ReadSize(files, name)
		if must.OK(t, err, sizeErr); size != image.Pt(32, 32) || pixels.Rect.Size() != size {
			t.Errorf("%s: the size is %v, and the pixels are %v", name, size, pixels.Rect)
		}
		for i, want := range c.want {
			got := pixels.RGBAAt(8+i%2*16, 8+i/2*16)
			near := func(a, b uint8) bool { return int(max(a, b)-min(a, b)) <= c.within }
			if !near(got.R, want.R) || !near(got.G, want.G) || !near(got.B, want.B) || got.A != want.A {
				t.Errorf("%s: square %d is %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestADamagedWebPOrBMPIsAnErrorThatNamesIt(t *testing.T) {
	for name, whole := range squaresFiles() {
		read := func(data []byte) (*image.RGBA, error) { return asset.ReadImage(fstest.MapFS{name: {Data: data}}, name) }
		for length := range len(whole.Data) - 1 { // the last byte may be padding
			if _, err := read(whole.Data[:length]); err == nil || !strings.Contains(err.Error(), name) {
				t.Fatalf("the first %d bytes of %s give the error %v", length, name, err)
			}
		}
		// Neither format has a checksum, so a changed byte may give another picture.
		for i := range whole.Data {
			changed := slices.Clone(whole.Data)
			changed[i] ^= 0xff
			if pixels, err := read(changed); err == nil && pixels.Rect.Empty() || err != nil && !strings.Contains(err.Error(), name) {
				t.Fatalf("with byte %d changed, %s gives the error %v", i, name, err)
			}
		}
	}
}

func TestAnOversizedBMPIsRefusedFromItsHeader(t *testing.T) {
	files := squaresFiles()
	binary.LittleEndian.PutUint32(files["24-bit.bmp"].Data[18:], asset.MaxSide+1)
	if _, err := asset.ReadImage(files, "24-bit.bmp"); !errors.Is(err, assetfs.ErrTooLarge) {
		t.Errorf("got the error %v", err)
	}
}

func TestAnAnimatedWebPIsRefusedWithTheReason(t *testing.T) {
	if _, err := asset.ReadImage(os.DirFS("testdata"), "animated.webp"); err == nil || !strings.Contains(err.Error(), "animated WebP") {
		t.Errorf("got the error %v", err)
	}
}
