// Command chart turns the output of BenchmarkLayout, on standard input, into docs/layout.svg, on standard output.
package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
)

var result = regexp.MustCompile(`BenchmarkLayout/read(\d)/(\d+)/([a-z]+)\S*\s+\d+\s+([\d.]+) ns/unit`)

var series = []struct{ name, label, colour string }{
	{"cache", "Diorama cache", "#d1495b"},
	{"structs", "array of structs", "#00798c"},
	{"pointers", "objects behind pointers", "#edae49"},
	{"maps", "arrays behind maps", "#66717e"},
}

// Each panel spans 2⁷ to 2²² entities and 0.1 to 1,000 ns, on logarithmic axes.
const panelWidth, panelHeight, left, top, gap = 190.0, 240.0, 56.0, 56.0, 28.0

func x(panel int, entities float64) float64 {
	return left + float64(panel)*(panelWidth+gap) + (math.Log2(entities)-7)/15*panelWidth
}

func y(ns float64) float64 { return top + (3-math.Log10(ns))/4*panelHeight }

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	results := result.FindAllStringSubmatch(string(input), -1)
	if len(results) == 0 {
		log.Fatal("the input has no results of BenchmarkLayout")
	}
	fmt.Println(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 930 345" font-family="sans-serif" font-size="12" fill="#222">`)
	fmt.Println(`<rect width="930" height="345" fill="white"/>`)
	for i, s := range series {
		fmt.Printf(`<text x="%.0f" y="20" fill="%s" font-style="italic">━ %s</text>`+"\n", 150+float64(i)*175, s.colour, s.label)
	}
	fmt.Println(`<text transform="translate(14 176) rotate(-90)" text-anchor="middle">ns for each entity</text>`)
	fmt.Println(`<text x="478" y="336" text-anchor="middle">entities, of 128 bytes each</text>`)
	for panel, width := range []string{"1", "2", "4", "8"} {
		axes(panel, width)
		for _, s := range series {
			var points []string
			for _, r := range results {
				if r[1] == width && r[3] == s.name {
					points = append(points, fmt.Sprintf("%.1f,%.1f", x(panel, number(r[2])), y(number(r[4]))))
				}
			}
			fmt.Printf(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2.5"/>`+"\n", strings.Join(points, " "), s.colour)
		}
	}
	fmt.Println(`</svg>`)
}

func axes(panel int, width string) {
	from, to := x(panel, 1<<7), x(panel, 1<<22)
	fmt.Printf(`<text x="%.0f" y="46" text-anchor="middle" font-weight="bold">reading %s of 8 components</text>`+"\n", (from+to)/2, width)
	for _, ns := range []float64{0.1, 1, 10, 100, 1000} {
		fmt.Printf(`<path d="M%.0f %.0fH%.0f" stroke="#ddd"/>`+"\n", from, y(ns), to)
		if panel == 0 {
			fmt.Printf(`<text x="%.0f" y="%.0f" text-anchor="end">%v</text>`+"\n", from-6, y(ns)+4, ns)
		}
	}
	for i, label := range []string{"1K", "64K", "4M"} {
		fmt.Printf(`<text x="%.0f" y="314" text-anchor="middle">%s</text>`+"\n", x(panel, math.Exp2(float64(10+6*i))), label)
	}
}

func number(text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		log.Fatal(err)
	}
	return v
}
