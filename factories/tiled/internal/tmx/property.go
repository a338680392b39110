package tmx

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ParseColor reads #RRGGBB or #AARRGGBB, with or without the #.
func ParseColor(text string) (color.NRGBA, error) {
	switch b, err := hex.DecodeString(strings.TrimPrefix(text, "#")); {
	case err == nil && len(b) == 3:
		return color.NRGBA{b[0], b[1], b[2], 255}, nil
	case err == nil && len(b) == 4:
		return color.NRGBA{b[1], b[2], b[3], b[0]}, nil
	}
	return color.NRGBA{}, fmt.Errorf("want a colour such as #ff8000 or #80ff8000, got %.40q", text)
}

// properties converts custom properties, and sorts them by name. If two share a name, the later one wins.
func (r *reader) properties(raws rawProperties) ([]Property, error) { return r.members(raws, false, 1) }

// members converts properties at some depth of nesting. The items of a list keep their order; others are sorted by name.
func (r *reader) members(raws rawProperties, list bool, depth int) ([]Property, error) {
	if len(raws) == 0 {
		return nil, nil
	}
	if err := cmp.Or(checkDepth("properties", depth), r.budget.Spend(len(raws))); err != nil {
		return nil, err
	}
	all := make([]Property, len(raws))
	for i := range raws {
		var err error
		if all[i], err = r.property(&raws[i], depth); err != nil && depth == 1 {
			return nil, fmt.Errorf("property %.200q: %w", raws[i].Name, err)
		} else if err != nil {
			return nil, err
		}
	}
	if list {
		return all, nil
	}
	return sortKeepingLast(all, func(a, b Property) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// sortKeepingLast sorts items in place, and keeps only the last of any that compare equal.
func sortKeepingLast[T any](items []T, compare func(a, b T) int) []T {
	slices.Reverse(items)
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}

func (r *reader) property(raw *rawProperty, depth int) (p Property, err error) {
	p = Property{Name: raw.Name, Type: cmp.Or(raw.Type, "string"), Text: cmp.Or(raw.Value, raw.Lines)}
	switch p.Type {
	case "string":
	case "int", "float", "object":
		p.Text = cmp.Or(strings.TrimSpace(p.Text), "0")
		p.Number, err = strconv.ParseFloat(p.Text, 64)
		if err != nil || math.IsNaN(p.Number) || math.IsInf(p.Number, 0) || p.Type != "float" && p.Number != math.Trunc(p.Number) {
			return p, fmt.Errorf("%.40q is not a valid %s", p.Text, p.Type)
		}
	case "bool":
		b, err := strconv.ParseBool(cmp.Or(strings.TrimSpace(p.Text), "false"))
		if err != nil {
			return p, fmt.Errorf("%.40q is not a valid bool", p.Text)
		}
		if p.Text = strconv.FormatBool(b); b {
			p.Number = 1
		}
	case "color":
		p.Text, p.Blank = cmp.Or(p.Text, "#00000000"), p.Text == ""
		_, err = ParseColor(p.Text)
	case "file":
		if p.Text != "" {
			p.Text = r.resolvePath(p.Text)
		}
	case "class":
		p.Text = ""
		p.Members, err = r.members(raw.Members, false, depth+1)
	case "list":
		p.Text = ""
		p.Members, err = r.members(raw.Items, true, depth+1)
	default:
		err = fmt.Errorf("the type %.40q is %w", p.Type, ErrUnsupported)
	}
	return p, err
}

// inherit returns the base properties that own does not override, followed by own.
func (r *reader) inherit(base, own []Property) ([]Property, error) {
	if len(base) == 0 {
		return own, nil
	}
	replaced := make(map[string]bool, len(own))
	for _, p := range own {
		replaced[p.Name] = true
	}
	kept := slices.DeleteFunc(slices.Clone(base), func(p Property) bool { return replaced[p.Name] })
	return append(kept, own...), r.budget.Spend(budgetCost(base))
}

// budgetCost returns how many items a copy of some properties counts as. Long text counts as one more for each 64 bytes.
func budgetCost(properties []Property) int {
	n := len(properties)
	for _, p := range properties {
		n += budgetCost(p.Members) + len(p.Text)/64
	}
	return n
}
