package yamlform

import (
	"fmt"
	"reflect"
)

// DefaultWithin is the tolerance of an expectation that gives none.
const DefaultWithin = 0.001

// Difference is a place where a value is not as a file says.
type Difference struct {
	Path     string // the name given to Diff, then fields, as in Health.current
	Expected Node
	Actual   string
}

// Diff compares actual with n, which must decode as a value of its type. Struct
// fields that n leaves out may hold anything, and numbers may differ by within.
func (c *Codec) Diff(name string, n Node, actual any, within float64) ([]Difference, error) {
	d := differ{Codec: c, within: within}
	err := d.compare(name, n, reflect.ValueOf(actual))
	return d.found, err
}

type differ struct {
	*Codec
	within float64
	found  []Difference
}

func (d *differ) report(path string, n Node, got reflect.Value) {
	d.found = append(d.found, Difference{path, n, d.Format(got.Interface())})
}

func (d *differ) compare(path string, n Node, got reflect.Value) error {
	want := reflect.New(got.Type())
	_, special := form(got.Interface())
	_, text := textForm(n, want)
	switch kind := got.Kind(); {
	case special:
		want.Elem().Set(got) // if its form is a mapping, the keys that n leaves out may hold anything
	case text:
	case kind == reflect.Struct:
		return d.eachField(n, got.Type(), func(f field, value Node) error {
			return d.compare(path+"."+f.name, value, f.written(got))
		})
	case kind == reflect.Array, kind == reflect.Slice:
		return d.compareList(path, n, got)
	case kind == reflect.Map:
		return d.compareMap(path, n, got)
	case kind == reflect.Pointer && !got.IsNil() && !n.IsNull():
		return d.compare(path, n, got.Elem())
	}
	if err := d.decode(n, want.Elem()); err != nil {
		return err
	}
	if !d.same(want.Elem(), got, text) {
		d.report(path, n, got)
	}
	return nil
}

// same compares values that are not taken apart. Those read from text must be equal.
func (d *differ) same(want, got reflect.Value, text bool) bool {
	if written, special := form(want.Interface()); special {
		actual, _ := form(got.Interface())
		return sameForm(written, actual, d.within)
	}
	switch {
	case text:
	case got.CanFloat():
		return near(want.Float(), got.Float(), d.within)
	case got.CanInt():
		return float64(uint64(max(want.Int(), got.Int())-min(want.Int(), got.Int()))) <= d.within
	case got.CanUint():
		return float64(max(want.Uint(), got.Uint())-min(want.Uint(), got.Uint())) <= d.within
	}
	return reflect.DeepEqual(want.Interface(), got.Interface())
}

func (d *differ) compareList(path string, n Node, got reflect.Value) error {
	items, err := n.Items()
	if err != nil {
		return err
	}
	if len(items) != got.Len() {
		d.report(path, n, got)
		return nil
	}
	before := len(d.found)
	for i, item := range items {
		if err := d.compare(fmt.Sprintf("%s[%d]", path, i), item, got.Index(i)); err != nil {
			return err
		}
	}
	if len(d.found) > before && got.Type().Elem().Kind() != reflect.Struct && len(items) <= wholeList {
		d.found = d.found[:before]
		d.report(path, n, got)
	}
	return nil
}

// wholeList is the length up to which a list, such as a vector, is reported whole.
const wholeList = 4

func (d *differ) compareMap(path string, n Node, got reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	sameKeys := len(entries) == got.Len()
	for _, e := range entries {
		key := reflect.New(got.Type().Key()).Elem()
		if err := d.decode(e.Key, key); err != nil {
			return err
		}
		if value := got.MapIndex(key); !value.IsValid() {
			sameKeys = false
		} else if err := d.compare(path+"."+e.Key.String(), e.Value, value); err != nil {
			return err
		}
	}
	if !sameKeys {
		d.report(path, n, got)
	}
	return nil
}
