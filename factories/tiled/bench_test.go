package tiled_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

const benchLayers = 4

// terrain is a square of tiles, each of which repeats for run cells on average.
func terrain(side, run int, seed uint64) []uint32 {
	random, cells := rand.New(rand.NewPCG(seed, 1)), make([]uint32, side*side)
	for i := range cells {
		if i == 0 || random.IntN(run) == 0 {
			cells[i] = 1 + random.Uint32N(256)
		} else {
			cells[i] = cells[i-1]
		}
	}
	return cells
}

// largeMap is written as zlib, csv, json or chunks.
func largeMap(side, run int, encoding string) string {
	var layers []string
	for i := range uint64(benchLayers) {
		switch cells := terrain(side, run, i); encoding {
		case "json":
			layers = append(layers, `{"type": "tilelayer", "data": [`+encode(cells, "csv")+`]}`)
		case "chunks":
			layers = append(layers, `<layer><data encoding="csv">`)
			for at := range len(cells) / 256 {
				layers = append(layers, fmt.Sprintf(`<chunk x="%d" y="%d" width="16" height="16">%s</chunk>`, at%(side/16)*16, at/(side/16)*16, encode(cells[at*256:][:256], "csv")))
			}
			layers = append(layers, `</data></layer>`)
		default:
			layers = append(layers, `<layer>`+dataTag(encoding)+encode(cells, encoding)+`</data></layer>`)
		}
	}
	if encoding == "json" {
		return tmj(fmt.Sprintf(`"width": %d, "height": %[1]d, %s, "layers": [%s]`, side, jsonSheet, strings.Join(layers, ",")))
	}
	return tmx(fmt.Sprintf(`width="%d" height="%[1]d"`, side), sheet(1, ""), strings.Join(layers, ""))
}

// decodeAlone is the baseline: the standard library's decoding, and decompression into a buffer of the right size.
func decodeAlone(file []byte, encoding string, cells int) {
	var doc struct {
		Layers []struct {
			Data []uint32 `xml:"-"`
			Text struct {
				Whole  []byte   `xml:",chardata"`
				Chunks [][]byte `xml:"chunk"`
			} `xml:"data"`
			Objects []struct {
				ID int     `xml:"id,attr"`
				X  float32 `xml:"x,attr"`
				Y  float32 `xml:"y,attr"`
			} `xml:"object"`
			Properties []struct{} `xml:"properties>property"`
		} `xml:",any"`
	}
	if encoding == "json" {
		must.Get(0, json.Unmarshal(file, &doc))
		return
	}
	must.Get(0, xml.Unmarshal(file, &doc))
	for _, l := range doc.Layers {
		for _, text := range append(l.Text.Chunks, l.Text.Whole) {
			if len(text) > 0 && encoding == "zlib" {
				packed := bytes.NewReader(must.Get(base64.StdEncoding.AppendDecode(nil, text)))
				must.Get(io.ReadFull(must.Get(zlib.NewReader(packed)), make([]byte, 4*cells/benchLayers)))
			} else if len(text) > 0 {
				for number := range strings.SplitSeq(string(text), ",") {
					must.Get(strconv.ParseUint(number, 10, 32))
				}
			}
		}
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools let go at the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// retainedBytes returns the bytes that a loaded map and one spawned copy keep alive.
func retainedBytes(files fstest.MapFS) float64 {
	g, known, before := game.New(), library(), heap()
	m := must.Get(tiled.Load(files, "m", known))
	must.Get(m.Spawn(g.GameHome()))
	defer runtime.KeepAlive([]any{g, m, files})
	return float64(heap() - before)
}

func TestAMapAndItsEntitiesHoldAtMostEightBytesATile(t *testing.T) {
	if got := retainedBytes(filesOf(largeMap(512, 8, "zlib"))) / (benchLayers * 512 * 512); got > 8 || got < 4 {
		t.Errorf("they hold %.2f bytes a tile", got)
	}
}

func benchLoad(b *testing.B, m, encoding string, items int, unit string) {
	files, known := filesOf(m), library()
	each := func(b *testing.B) { b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/"+unit) }
	b.Run("decode", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); {
			decodeAlone(files["m"].Data, encoding, items)
		}
		each(b)
	})
	b.Run("load", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); {
			must.Get(tiled.Spawn(game.New().GameHome(), files, "m", known))
		}
		each(b)
		b.ReportMetric(retainedBytes(files)/float64(items), "held-B/"+unit)
	})
}

// Loading goes from the file to the entities. A side of 3248 has ten times the cells of 1024.
func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct {
		name, encoding string
		run            int
	}{{"zlib", "zlib", 8}, {"zlib-plain", "zlib", 1000}, {"csv", "csv", 8}, {"chunks", "chunks", 8}, {"json", "json", 8}} {
		for _, side := range []int{1024, 3248} {
			b.Run(fmt.Sprint(c.name, "/", side), func(b *testing.B) {
				benchLoad(b, largeMap(side, c.run, c.encoding), c.encoding, benchLayers*side*side, "tile")
			})
		}
	}
}

func BenchmarkObjects(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			all := make([]string, n)
			for i := range all {
				all[i] = fmt.Sprintf(`<object id="%d" type="Enemy" gid="1" x="%d" y="%d">%s</object>`, i+1, i*7%999, i*13%997,
					properties(property("hp", "int", "5"), property("target", "object", fmt.Sprint(n-i))))
			}
			benchLoad(b, tmx("", sheet(1, ""), objects(all...)), "", n, "object")
		})
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, side := range []int{64, 1024} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			l := play(b, filesOf(largeMap(side, 8, "zlib")))
			must.Get(l.Spawn("level", render.Camera2d{}, transform.Transform2d{Position: [2]float32{float32(side * 8), float32(-side * 8)}}))
			d := render.DisplayOf(l.World())
			frame := func() { l.ok(l.Step(1)); must.Get(d.Draw(l.Game, 0)) }
			frame()
			for b.ReportAllocs(); b.Loop(); {
				frame()
			}
		})
	}
}
