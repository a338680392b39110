package flex

// cache holds what was computed for a node since it was last dirty. Each entry depends only on the node's
// subtree and on the entry's key, so a hit gives the same bits as computing it again.
type cache struct {
	widths   recent[limits, widthRange] // by the node's height
	sizes    recent[constraint, Size]
	arranged arrangement

	searched, wrappingColumn bool // whether hasWrappingColumn has run, and its result
}

// widthRange is CSS's min-content and max-content widths.
type widthRange struct{ narrowest, widest float32 }

// constraint is the box that a node's content is laid out in.
type constraint struct {
	width   float32
	heights limits
}

// arrangement is the input and the result of the last pass.arrange.
type arrangement struct {
	size     Size
	definite bool
	content  Size
}

// recent maps the last few keys to their values. One layout measures a node in several boxes
// when an ancestor is a column that wraps.
type recent[K comparable, V any] struct {
	keys   [4]K
	values [4]V
	stored int // how many were ever stored; the oldest is replaced
}

func (r *recent[K, V]) find(key K) (value V, ok bool) {
	for i := range min(r.stored, len(r.keys)) {
		if r.keys[i] == key {
			return r.values[i], true
		}
	}
	return value, false
}

func (r *recent[K, V]) store(key K, value V) {
	i := r.stored % len(r.keys)
	r.keys[i], r.values[i] = key, value
	r.stored++
}
