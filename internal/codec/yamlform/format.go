package yamlform

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/diorama/diorama/entity"
)

// Format writes a value for a message: as a file would have it, on one line, clipped.
func (c *Codec) Format(value any) string {
	var b strings.Builder
	c.write(&b, value)
	return Clip(b.String())
}

func (c *Codec) write(b *strings.Builder, value any) {
	value, _ = form(value)
	v := reflect.ValueOf(value)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		b.WriteString("nothing")
		return
	}
	if text, ok := c.text(value); ok {
		b.WriteString(text)
		return
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		b.WriteString(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case reflect.String:
		b.WriteString(strconv.Quote(Clip(v.String())))
	case reflect.Pointer:
		c.write(b, v.Elem().Interface())
	case reflect.Array, reflect.Slice:
		writeEach(b, "[]", v.Len(), func(i int) { c.write(b, v.Index(i).Interface()) })
	case reflect.Struct:
		fields := c.fieldsOf(v.Type())
		writeEach(b, "{}", len(fields), func(i int) {
			b.WriteString(fields[i].name + ": ")
			c.write(b, fields[i].written(v).Interface())
		})
	case reflect.Map:
		c.writeMap(b, v)
	default:
		fmt.Fprint(b, value)
	}
}

// text writes the values that are one word in a file.
func (c *Codec) text(value any) (string, bool) {
	switch v := value.(type) {
	case entity.ID:
		if v == 0 {
			return "nothing", true
		}
		if c.Name != nil {
			if name := c.Name(v); name != "" {
				return name, true
			}
		}
		return fmt.Sprint(v), true
	case time.Duration:
		return v.String(), true
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		return string(text), err == nil
	}
	return "", false
}

func (c *Codec) writeMap(b *strings.Builder, v reflect.Value) {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		entries = append(entries, entry{strings.Trim(c.Format(key.Interface()), `"`), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	writeEach(b, "{}", len(entries), func(i int) {
		b.WriteString(entries[i].key + ": ")
		c.write(b, entries[i].value.Interface())
	})
}
