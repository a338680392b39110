package asset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func file(img image.Image, encode func(io.Writer, image.Image) error) *fstest.MapFile {
	var b bytes.Buffer
	if err := encode(&b, img); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: b.Bytes()}
}

// coordinateImage is an image in which each pixel's colour encodes its position and the id.
func coordinateImage(width, height, id int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			img.SetRGBA(x, y, color.RGBA{uint8(x), uint8(y), uint8(id), 255})
		}
	}
	return img
}

// checkPicture reports where a picture or its border differs from a part of an image.
func checkPicture(p asset.Picture, img *image.RGBA, part image.Rectangle) error {
	if p.Rect.Size() != part.Size() {
		return fmt.Errorf("the picture %v is not the size of %v", p.Rect, part)
	}
	for y := -1; y <= part.Dy(); y++ {
		for x := -1; x <= part.Dx(); x++ {
			want := img.RGBAAt(part.Min.X+min(max(x, 0), part.Dx()-1), part.Min.Y+min(max(y, 0), part.Dy()-1))
			if got := p.Page.Image.RGBAAt(p.Rect.Min.X+x, p.Rect.Min.Y+y); got != want {
				return fmt.Errorf("pixel (%d, %d) of %v is %v, want %v", x, y, part, got, want)
			}
		}
	}
	return nil
}

func TestEveryFormatLoadsPremultiplied(t *testing.T) {
	box := image.Rect(0, 0, 8, 8)
	filled := func(img draw.Image, c color.Color) image.Image {
		draw.Draw(img, img.Bounds(), image.NewUniform(c), image.Point{}, draw.Src)
		return img
	}
	glass, half, grey := color.NRGBA{255, 0, 255, 128}, color.RGBA{128, 0, 128, 128}, color.RGBA{99, 99, 99, 255}
	inCorner := func(w io.Writer, img image.Image) error {
		return gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{img.(*image.Paletted)}, Delay: []int{0}, Config: image.Config{Width: 8, Height: 8}})
	}
	for name, c := range map[string]struct {
		file *fstest.MapFile
		want color.RGBA
	}{
		"8-bit PNG":       {file(filled(image.NewNRGBA(box), glass), png.Encode), half},
		"16-bit PNG":      {file(filled(image.NewNRGBA64(box), glass), png.Encode), half},
		"paletted PNG":    {file(image.NewPaletted(box, color.Palette{glass}), png.Encode), half},
		"grey PNG":        {file(filled(image.NewGray(box), grey), png.Encode), grey},
		"16-bit grey PNG": {file(filled(image.NewGray16(box), grey), png.Encode), grey},
		"JPEG":            {file(filled(image.NewRGBA(box), grey), func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 100}) }), grey},
		"GIF whose frame is smaller than its canvas": {file(image.NewPaletted(image.Rect(6, 6, 8, 8), color.Palette{grey}), inCorner), grey},
	} {
		p, err := asset.New(fstest.MapFS{"a": c.file}).Image("a")
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := p.Page.Image.RGBAAt(p.Rect.Max.X-1, p.Rect.Max.Y-1); got != c.want || p.Rect.Size() != box.Max {
			t.Errorf("%s: %v pixels that end in %v, want %v", name, p.Rect.Size(), got, c.want)
		}
	}
}

// pngWithHeaderSize returns a PNG of a few bytes whose header claims a size.
func pngWithHeaderSize(width, height uint32) *fstest.MapFile {
	f := file(coordinateImage(1, 1, 0), png.Encode)
	binary.BigEndian.PutUint32(f.Data[16:], width)
	binary.BigEndian.PutUint32(f.Data[20:], height)
	binary.BigEndian.PutUint32(f.Data[29:], crc32.ChecksumIEEE(f.Data[12:29]))
	return f
}

func TestABadImageIsAnErrorThatNamesIt(t *testing.T) {
	whole := file(coordinateImage(40, 40, 0), png.Encode).Data
	l := asset.New(fstest.MapFS{
		"cut.png": {Data: whole[:len(whole)/2]}, "notes.png": {Data: []byte("hello")}, "empty.png": {}, "art/a.png": {Data: whole},
		"wide.png": pngWithHeaderSize(asset.MaxSide+1, 1), "vast.png": pngWithHeaderSize(8193, 8192), "pipe.png": {Mode: fs.ModeNamedPipe},
	})
	for name, cause := range map[string]error{
		"gone.png": fs.ErrNotExist, "cut.png": nil, "notes.png": image.ErrFormat, "empty.png": image.ErrFormat, "art": nil, "pipe.png": nil,
		"wide.png": assetfs.ErrTooLarge, "vast.png": assetfs.ErrTooLarge, "../a.png": fs.ErrInvalid, "/art/a.png": fs.ErrInvalid,
	} {
		if _, err := l.Image(name); err == nil || !strings.Contains(err.Error(), name) || cause != nil && !errors.Is(err, cause) {
			t.Errorf("%s: got %v, want its name and %v", name, err, cause)
		}
	}
	for _, part := range []image.Rectangle{{}, image.Rect(30, 0, 41, 5), image.Rect(-1, 0, 4, 4)} {
		if _, err := l.SubImage("art/a.png", part, asset.FreeRect); err == nil || !strings.Contains(err.Error(), "art/a.png") {
			t.Errorf("part %v: got %v", part, err)
		}
	}
}

func TestAFileIsReadOnceUnderAnySpelling(t *testing.T) {
	files := fstest.MapFS{"art/a.png": file(coordinateImage(4, 4, 0), png.Encode)}
	l := asset.New(files)
	first, err := l.Image("art/a.png")
	clear(files)
	if again, err2 := l.Image("./art/../art/a.png"); err != nil || err2 != nil || again != first {
		t.Errorf("got %v, %v and then %v, %v", first, err, again, err2)
	}
}

func TestPicturesKeepTheirPixelsAndBordersWhateverIsPackedLater(t *testing.T) {
	files, images := fstest.MapFS{}, []*image.RGBA{}
	for i, size := range []image.Point{{1, 1}, {16, 16}, {90, 7}, {5, 130}, {asset.PageSide - 2, 3}, {asset.PageSide - 1, 2}, {2, asset.PageSide - 2}, {2, 3000}} {
		images = append(images, coordinateImage(size.X, size.Y, i))
		files[fmt.Sprint(i)] = file(images[i], png.Encode)
	}
	proptest.Check(t, func(t *rapid.T) {
		l := asset.New(files)
		var checks []func() error
		for range rapid.IntRange(1, 10).Draw(t, "pictures") {
			i := rapid.IntRange(0, len(images)-1).Draw(t, "image")
			part := images[i].Rect
			if rapid.Bool().Draw(t, "part") {
				part.Min = image.Pt(rapid.IntRange(0, part.Dx()-1).Draw(t, "x"), rapid.IntRange(0, part.Dy()-1).Draw(t, "y"))
				part.Max = part.Min.Add(image.Pt(rapid.IntRange(1, part.Dx()).Draw(t, "w"), rapid.IntRange(1, part.Dy()).Draw(t, "h")))
			}
			p, err := l.SubImage(fmt.Sprint(i), part, asset.FreeRect)
			if err != nil {
				t.Fatal(err)
			}
			checks = append(checks, func() error { return checkPicture(p, images[i], part) })
		}
		for _, check := range checks {
			if err := check(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestASheetsCellsShareAPageAndASlidingPartStopsTakingRoom(t *testing.T) {
	sheet := coordinateImage(256, 256, 0)
	l := asset.New(fstest.MapFS{"sheet": file(sheet, png.Encode)})
	for i := range 32 * 32 {
		cell := image.Rect(0, 0, 8, 8).Add(image.Pt(i%32*8, i/32*8))
		p, err := l.SubImage("sheet", cell, asset.GridCell)
		if err = errors.Join(err, checkPicture(p, sheet, cell)); err != nil || p.Page != l.White().Page {
			t.Fatalf("cell %d: %v, on page %p", i, err, p.Page)
		}
	}
	for i := range 100 * 100 {
		part := image.Rect(0, 0, 100, 100).Add(image.Pt(i%100, i/100))
		p, err := l.SubImage("sheet", part, asset.FreeRect)
		if err != nil || p.Page != l.White().Page || p.Page.Image.At(p.Rect.Min.X, p.Rect.Min.Y) != sheet.At(part.Min.X, part.Min.Y) {
			t.Fatalf("part %v: got %v, %v", part, p.Rect, err)
		}
	}
}
