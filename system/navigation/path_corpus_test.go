package navigation_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/navigation"
)

// benchmarkMap is a map of the Moving AI Lab's grid benchmarks, with its problems and their published lengths.
type benchmarkMap struct {
	name    string
	grid    *navigation.Grid
	queries []navigation.PathQuery
	lengths []float64
}

func pathCorpus(tb testing.TB) (maps []benchmarkMap) {
	tb.Helper()
	files, _ := filepath.Glob("../../../shared/corpus/paths/*.map")
	if len(files) == 0 {
		tb.Skip("the paths corpus is not beside the repository")
	}
	lines := func(file string) []string {
		text, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
	}
	for _, file := range files {
		rows, name := lines(file)[4:], strings.TrimSuffix(file, ".map")
		m := benchmarkMap{name: filepath.Base(name), grid: &navigation.Grid{Width: len(rows[0]), Height: len(rows), CellSize: 1}}
		for y, row := range rows {
			for x, cell := range row {
				if cell != '.' {
					m.grid.Set(x, y, navigation.Blocked)
				}
			}
		}
		for _, line := range lines(name + ".scen")[1:] {
			var fromX, fromY, toX, toY int
			var length float64
			if _, err := fmt.Sscan(strings.Join(strings.Fields(line)[4:], " "), &fromX, &fromY, &toX, &toY, &length); err != nil {
				tb.Fatal(err)
			}
			m.queries = append(m.queries, navigation.PathQuery{From: m.grid.Center(fromX, fromY), To: m.grid.Center(toX, toY)})
			m.lengths = append(m.lengths, length)
		}
		maps = append(maps, m)
	}
	return maps
}

func TestCorpusProblemsGetTheirPublishedLengths(t *testing.T) {
	var finder navigation.Pathfinder
	problems := 0
	for _, m := range pathCorpus(t) {
		for i, q := range m.queries {
			problems++
			smooth, err := finder.FindPath(nil, m.grid, q)
			if err != nil || !smooth.Found || float64(smooth.Length) > m.lengths[i]+1e-3 {
				t.Errorf("%s, problem %d: the smoothed length is %v (%v), want at most %v", m.name, i, smooth.Length, err, m.lengths[i])
			}
			q.Raw = true
			raw, err := finder.FindPath(nil, m.grid, q)
			if err != nil || !raw.Found || math.Abs(float64(raw.Length)-m.lengths[i]) > 1e-4 {
				t.Errorf("%s, problem %d: the length is %v (%v), want %v", m.name, i, raw.Length, err, m.lengths[i])
			}
		}
	}
	if problems < 800 {
		t.Errorf("the corpus has %d problems, want 800", problems)
	}
}
