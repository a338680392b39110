package spritesheet

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// clipsFromLists returns a clip for each list of frames' names, sorted by the clips' names.
func (s *Sheet) clipsFromLists(lists map[string][]string) (clips []*Clip, err error) {
	steps := 0
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if steps += len(lists[name]); steps > MaxSteps {
			return nil, errTooManySteps
		}
		var frames []int
		for _, frame := range lists[name] {
			i, known := s.frameNumbers[frame]
			if !known || i == repeatedName {
				return nil, fmt.Errorf("animation %q needs exactly one frame named %q", name, frame)
			}
			frames = append(frames, i)
		}
		if frames == nil {
			return nil, fmt.Errorf("animation %q has no frames", name)
		}
		clips = append(clips, loopOf(name, frames))
	}
	return clips, nil
}

// numberedName is the name of a frame that ends in a number, such as "run_07.png", taken apart.
type numberedName struct {
	stem      string // "run"
	number    int    // 7
	extension string // "png", or empty
}

var numberedNamePattern = regexp.MustCompile(`^(.*?)[ _./-]*(\d+)(?:\.([A-Za-z]\w*))?$`)

func parseNumberedName(name string) (n numberedName, ok bool) {
	parts := numberedNamePattern.FindStringSubmatch(name)
	if parts == nil {
		return n, false
	}
	number, err := strconv.Atoi(parts[2])
	return numberedName{parts[1], number, parts[3]}, err == nil
}

// clipsFromNumberedNames returns a clip for each stem among the names, with its frames in the order of their numbers.
func clipsFromNumberedNames(names []string) (clips []*Clip) {
	var stems []string
	framesByStem, numbers := map[string][]int{}, make([]int, len(names))
	for i, name := range names {
		if n, ok := parseNumberedName(name); ok && n.stem != "" {
			if framesByStem[n.stem] == nil {
				stems = append(stems, n.stem)
			}
			framesByStem[n.stem], numbers[i] = append(framesByStem[n.stem], i), n.number
		}
	}
	for _, stem := range stems {
		slices.SortStableFunc(framesByStem[stem], func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
		clips = append(clips, loopOf(stem, framesByStem[stem]))
	}
	return clips
}
