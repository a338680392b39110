package asset

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxInstances bounds the instances that a variable font remembers, since an animation asks for another in each frame.
const maxInstances = 256

// Variations has values for the axes of a variable font, by their four-letter tags.
type Variations map[string]float32

// ParseVariations reads a list such as "wght=700, wdth=80".
func ParseVariations(list string) (Variations, error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	variations := Variations{}
	for item := range strings.SplitSeq(list, ",") {
		tag, number, _ := strings.Cut(item, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(number), 32)
		if tag = strings.TrimSpace(tag); len(tag) != 4 || err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("want an axis of four letters and a number, such as wght=700, got %.40q", item)
		}
		variations[tag] = float32(value)
	}
	return variations, nil
}

// Instance returns a font with its axes set, and clamped to their ranges. Axes that the font lacks are
// ignored, and those that are not listed have their defaults. All instances have the same Metrics.
func (l *Library) Instance(f *Font, variations Variations) (instance *Font, err error) {
	file := f.file
	if len(variations) == 0 || len(file.axes) == 0 {
		return f, nil
	}
	defer file.recoverDamage(&err)
	values := make([]float32, len(file.axes))
	for i, axis := range file.axes {
		value, listed := variations[axis.Tag.String()]
		if !listed {
			value = axis.Default
		}
		values[i] = value
	}
	coords := file.face.NormalizeVariations(values)
	var key []byte
	for _, c := range coords {
		key = binary.BigEndian.AppendUint16(key, uint16(c))
	}
	if instance = file.instances[string(key)]; instance == nil {
		if len(file.instances) == maxInstances {
			clear(file.instances)
		}
		l.fontCount++
		instance = &Font{Metrics: f.Metrics, Space: f.Space, file: file, coords: coords, number: l.fontCount}
		file.instances[string(key)] = instance
	}
	return instance, nil
}
