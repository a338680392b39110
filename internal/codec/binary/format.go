package binary

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// longest is about how many bytes Format returns at most.
const longest = 120

// Format returns the i-th value as text, cut short if it is long.
func (t *Tree) Format(i int) string {
	var b strings.Builder
	t.format(&b, i)
	return b.String()
}

func (t *Tree) format(b *strings.Builder, i int) {
	switch k := t.shape.Kind; {
	case k == kindNil, t.isNil(i):
		b.WriteString("nil")
	case k == kindTime:
		var at time.Time
		_ = at.UnmarshalBinary(t.text(i)) // the zero time will do for a bad one
		b.WriteString(at.Format(time.RFC3339Nano))
	case k == kindString, k == kindBinary:
		fmt.Fprintf(b, "%.*q", longest, t.text(i))
	case k.width() > 0:
		b.WriteString(t.number(i))
	default:
		b.WriteByte('{')
		for j := range t.len(i) {
			if j > 0 {
				b.WriteString(", ")
			}
			if b.Len() > longest {
				b.WriteString("…")
				break
			}
			if k == kindStruct || k == kindMap {
				b.WriteString(t.label(i, j) + ": ")
			}
			inner, at := t.member(i, j)
			inner.format(b, at)
		}
		b.WriteByte('}')
	}
}

func (t *Tree) number(i int) string {
	switch k := t.shape.Kind; {
	case k == "bool":
		return strconv.FormatBool(t.data[i] == 1)
	case k.signed():
		return strconv.FormatInt(int64(bits(t.data, k, i)), 10)
	case k.unsigned():
		return strconv.FormatUint(bits(t.data, k, i), 10)
	case k[0] == 'c':
		return fmt.Sprint(complex(float(t.data, k.half(), i), float(t.data, k.half(), t.n+i)))
	default:
		return strconv.FormatFloat(float(t.data, k, i), 'g', -1, 8*k.width())
	}
}
