package yamlform

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
)

// This file decodes numbers, booleans and strings. Numbers are parsed from their
// text, because the YAML library takes 045 for octal and 1e999 for a string.

// digits returns a scalar's text without the underscores that may group its digits, and whether it is unquoted.
func (n Node) digits() (text string, plain bool) {
	return strings.ReplaceAll(n.Text(), "_", ""), n.isPlain()
}

// decodePlain calls decode for a number or a boolean. If that fails only because the value is in quotes, the error says so.
func decodePlain(n Node, v reflect.Value, decode func(Node, reflect.Value) error) error {
	err := decode(n, v)
	if err == nil || n.IsNull() || !n.isScalar() || n.isPlain() {
		return err
	}
	unquoted := *n.y
	unquoted.Style, unquoted.Tag = 0, ""
	if decode(Node{n.file, &unquoted}, reflect.New(v.Type()).Elem()) == nil {
		return n.Errorf("%w, which is text; remove the quotes", errors.Unwrap(err))
	}
	return err
}

func decodeFloat(n Node, v reflect.Value) error {
	text, plain := n.digits()
	bits := v.Type().Bits()
	f, err := strconv.ParseFloat(text, bits)
	switch {
	case plain && errors.Is(err, strconv.ErrRange):
		return n.Errorf("%v is too large for a float%d", n, bits)
	case !plain || err != nil || math.IsNaN(f) || math.IsInf(f, 0):
		return n.want("a finite number")
	}
	v.SetFloat(f)
	return nil
}

func decodeInteger(n Node, v reflect.Value) error {
	i, ok := n.integer()
	switch {
	case ok && v.CanInt() && i.IsInt64() && !v.OverflowInt(i.Int64()):
		v.SetInt(i.Int64())
	case ok && v.CanUint() && i.IsUint64() && !v.OverflowUint(i.Uint64()):
		v.SetUint(i.Uint64())
	case !ok:
		return n.want("a whole number")
	case v.CanInt():
		most := int64(math.MaxInt64) >> (64 - v.Type().Bits())
		return n.want(fmt.Sprintf("a whole number from %d to %d", -most-1, most))
	default:
		return n.want(fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-v.Type().Bits())))
	}
	return nil
}

// integer accepts 255, 0xff, 0o377, 0b11111111, 255.0 and 2.55e2.
func (n Node) integer() (*big.Int, bool) {
	text, plain := n.digits()
	if !plain || len(text) > maxQuoted {
		return nil, false
	}
	base := 10
	if strings.ContainsAny(text, "xXoObB") {
		base = 0
	}
	if i, ok := new(big.Int).SetString(text, base); ok {
		return i, true
	}
	f, err := strconv.ParseFloat(text, 64)
	return big.NewInt(int64(f)), err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53
}

func decodeBool(n Node, v reflect.Value) error {
	var b bool
	if word := Plain(n.Text()); !n.isPlain() || word.IsNull() || word.y.Load(&b) != nil {
		return n.want("true or false")
	}
	v.SetBool(b)
	return nil
}

// decodeString reads any scalar as text. If v is one of the types in c.NameChecks, it also checks the name.
func (c *Codec) decodeString(n Node, v reflect.Value) error {
	v.SetString(n.Text())
	if check := c.NameChecks[v.Type()]; check != nil {
		if _, err := n.Name(); err != nil {
			return err
		}
		return check(n)
	}
	if n.IsNull() || !n.isScalar() {
		return n.want("text")
	}
	return nil
}
