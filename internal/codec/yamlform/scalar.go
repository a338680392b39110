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

// Numbers are read from their text, because the YAML library takes 045 for
// octal and 1e999 for a string.

func (n Node) digits() (string, bool) { return strings.ReplaceAll(n.Text(), "_", ""), n.isPlain() }

// isPlain reports whether n is a scalar without quotes. Only such a one is a number or a boolean.
func (n Node) isPlain() bool { return n.isScalar() && n.y.Style == 0 }

// decodePlain reads a number or a boolean, and says so if only its quotes are wrong.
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
	if !plain || len(text) > shown {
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

// Name returns the text of a scalar that is neither null nor empty.
func (n Node) Name() (string, error) {
	if n.IsNull() || !n.isScalar() || n.Text() == "" {
		return "", n.want("a name")
	}
	return n.Text(), nil
}

func (c *Codec) decodeString(n Node, v reflect.Value) error {
	v.SetString(n.Text())
	if check := c.Names[v.Type()]; check != nil {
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
