package yamlform_test

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/transform"
)

type base struct{ Level uint8 }

type item struct {
	Kind  string `key:"required"`
	Count int
}

type sample struct {
	base
	MaxSpeed float32
	HPBar    bool
	Big      int64
	Label    string `yaml:"title"`
	Hidden   int    `yaml:"-"`
	Items    []item
	Stock    map[string]int
	Floors   map[int]string
	Offset   mgl32.Vec2
	Spin     float32 `unit:"radians"`
	Facing   transform.Rotation2d
	Tilt     transform.Rotation3d
	Size     transform.Scale2d
	Bulk     transform.Scale3d
	Target   entity.ID
	Wait     time.Duration
	Serial   uuid.UUID
	Next     *sample
	Anything any
}

const (
	bob    entity.ID = 7
	serial           = "5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17"
)

func newCodec() *yamlform.Codec {
	return &yamlform.Codec{
		ResolveEntity: func(n yamlform.Node) (entity.ID, error) {
			if n.Text() != "bob" {
				return 0, n.Unknown("entity", []string{"bob"})
			}
			return bob, nil
		},
		EntityName: func(id entity.ID) string { return map[entity.ID]string{bob: "bob"}[id] },
	}
}

func TestValuesDecodeAndThenMatch(t *testing.T) {
	for src, want := range map[string]sample{
		"{}":                              {},
		"max_speed: 1.5":                  {MaxSpeed: 1.5},
		"maxSpeed: 045":                   {MaxSpeed: 45},
		"MaxSpeed: 1_000":                 {MaxSpeed: 1000},
		"max-speed: 1e-3":                 {MaxSpeed: 0.001},
		"hp_bar: yes":                     {HPBar: true},
		"level: 0xff":                     {base: base{255}},
		"level: 010":                      {base: base{10}},
		"big: 1e3":                        {Big: 1000},
		"big: -9223372036854775808":       {Big: math.MinInt64},
		"title: 007":                      {Label: "007"},
		"items: [{kind: key}]":            {Items: []item{{Kind: "key"}}},
		"stock: {a: 1, b: 2}":             {Stock: map[string]int{"a": 1, "b": 2}},
		"offset: [1, -2]":                 {Offset: mgl32.Vec2{1, -2}},
		"spin: 180":                       {Spin: math.Pi},
		"facing: 270":                     {Facing: transform.Degrees(270)},
		"tilt: [0, 0, 2, 0]":              {Tilt: transform.Quat(mgl32.Quat{V: mgl32.Vec3{0, 0, 1}})},
		"{size: [0, 2], bulk: [1, 2, 3]}": {Size: transform.Scaled(0, 2), Bulk: transform.Scaled3d(1, 2, 3)},
		"target: bob":                     {Target: bob},
		"{target: null, next: null}":      {},
		"wait: 1.5s":                      {Wait: 1500 * time.Millisecond},
		"serial: " + serial:               {Serial: uuid.MustParse(serial)},
		"next: {big: 2}":                  {Next: &sample{Big: 2}},
	} {
		t.Run(src, func(t *testing.T) {
			var got sample
			n := parse(t, src)
			if err := newCodec().Decode(n, &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v and error %v, want %+v", got, err, want)
			}
			if found, err := newCodec().Diff("s", n, want, 0); len(found) > 0 || err != nil {
				t.Errorf("the value differs from its own source: %v, %v", found, err)
			}
		})
	}
}

func TestPatchingKeepsTheRestAndLeavesTheOriginalAlone(t *testing.T) {
	original := func() sample { return sample{Stock: map[string]int{"a": 1}, Next: &sample{Big: 2}} }
	codec, before := yamlform.Codec{Partial: true}, original()
	got, want := before, sample{Stock: map[string]int{"a": 1, "b": 2}, Next: &sample{Big: 2, HPBar: true}}
	err := codec.Decode(parse(t, "{stock: {b: 2}, next: {hp_bar: true}}"), &got)
	if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(before, original()) {
		t.Errorf("got %+v from %+v, and the error %v", got, before, err)
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for src, want := range map[string]string{
		"big: 1\nmax_sped: 1":            `f.yaml:2: unknown key "max_sped" (did you mean "max_speed"?)`,
		"hpbr: true":                     `did you mean "hp_bar"?`,
		"hidden: 1":                      `unknown key "hidden"`,
		"{max_speed: 1, maxSpeed: 2}":    "duplicate key",
		"max_speed: .nan":                "max_speed: want a finite number, got .nan",
		"max_speed: NaN":                 "want a finite number",
		"max_speed: -.inf":               "want a finite number",
		"max_speed: Infinity":            "want a finite number",
		"max_speed: 1e39":                "1e39 is too large for a float32",
		"max_speed: '1'":                 `want a finite number, got "1"`,
		"max_speed: 1,5":                 "want a finite number",
		"max_speed:":                     "got nothing",
		"level: 256":                     "from 0 to 255",
		"level: -1":                      "from 0 to 255",
		"big: 1.5":                       "want a whole number",
		"big: 9223372036854775808":       "to 9223372036854775807",
		"hp_bar: 2":                      "want true or false",
		"title: [a]":                     "want text",
		"items: {kind: a}":               "want a list",
		"items:\n- kind: a\n- count: 1":  `f.yaml:3: items: missing key "kind"`,
		"stock: {a: x}":                  "stock: a: want a whole number",
		"floors: {1: a, 01: b}":          "duplicate key: 01 is another spelling of 1",
		"offset: [1, 2, 3]":              "offset: want a list of 2, got [1, 2, 3]",
		"size: 2":                        "want a list of 2",
		"facing: [0, 0, 0, 1]":           "want a finite number",
		"tilt: 90":                       "want a list of 4",
		"tilt: [0, -0.0, 0, 0]":          "zero quaternion",
		"target: bib":                    `unknown entity "bib" (did you mean "bob"?)`,
		"target: [bob]":                  "want a name",
		"wait: 16":                       "want a duration",
		"serial: 12":                     "not a valid uuid.UUID",
		"anything: 1":                    "cannot be written in a file",
		"[1]":                            "want a mapping",
		"? " + strings.Repeat("k", 5000): `kkk…"`,
	} {
		t.Run(src[:min(len(src), 40)], func(t *testing.T) {
			wantError(t, newCodec().Decode(parse(t, src), new(sample)), want)
		})
	}
}

func TestDiffFindsWhatDiffers(t *testing.T) {
	nan := float32(math.NaN())
	ring := &sample{}
	ring.Next = ring
	for _, c := range []struct {
		src    string
		actual sample
		want   string // path and actual value; empty for a match
	}{
		{"max_speed: 1", sample{MaxSpeed: 1.009, Big: 5}, ""},
		{"max_speed: 1", sample{MaxSpeed: 1.011}, "s.max_speed 1.011"},
		{"max_speed: 1", sample{MaxSpeed: nan}, "s.max_speed NaN"},
		{"big: 9007199254740993", sample{Big: 9007199254740992}, "s.big 9007199254740992"},
		{"big: 9223372036854775807", sample{Big: math.MinInt64}, "s.big -9223372036854775808"},
		{"level: 1", sample{}, "s.level 0"},
		{"title: a", sample{Label: "b"}, `s.title "b"`},
		{"offset: [1, 2]", sample{Offset: mgl32.Vec2{1, 3}}, "s.offset [1, 3]"},
		{"spin: 90", sample{Spin: math.Pi}, "s.spin 180"},
		{"facing: -180", sample{Facing: transform.Degrees(179.999)}, ""},
		{"facing: 0", sample{Facing: transform.Degrees(90)}, "s.facing 90"},
		{"facing: 0", sample{Facing: transform.Degrees(nan)}, "s.facing NaN"},
		{"tilt: [0, 0, 0, -1]", sample{}, ""},
		{"tilt: [1, 0, 0, 0]", sample{}, "s.tilt [0, 0, 0, 1]"},
		{"size: [2, 2]", sample{}, "s.size [1, 1]"},
		{"bulk: [1, 1, 1]", sample{Bulk: transform.Scaled3d(1, 1, nan)}, "s.bulk [1, 1, NaN]"},
		{"items: [{kind: a}]", sample{Items: []item{{"a", 3}}}, ""},
		{"items: [{kind: a}]", sample{Items: []item{{"b", 3}}}, `s.items[0].kind "b"`},
		{"items: []", sample{Items: []item{{"a", 3}}}, `s.items [{kind: "a", count: 3}]`},
		{"stock: {a: 1}", sample{Stock: map[string]int{"a": 2}}, "s.stock.a 2"},
		{"stock: {a: 1}", sample{Stock: map[string]int{"b": 2, "a": 1}}, "s.stock {a: 1, b: 2}"},
		{"stock: {a: 1}", sample{Stock: map[string]int{"b": 1}}, "s.stock {b: 1}"},
		{"target: bob", sample{}, "s.target nothing"},
		{"target: null", sample{Target: bob}, "s.target bob"},
		{"wait: 1s", sample{Wait: time.Minute}, "s.wait 1m0s"},
		{"serial: " + serial, sample{}, "s.serial " + uuid.Nil.String()},
		{"next: {}", sample{}, "s.next nothing"},
		{"next: {next: {big: 1}}", *ring, "s.next.next.big 0"},
	} {
		t.Run(c.src, func(t *testing.T) {
			found, err := newCodec().Diff("s", parse(t, c.src), c.actual, 0.01)
			got := ""
			for _, d := range found {
				got += d.Path + " " + d.Actual
			}
			if got != c.want || err != nil {
				t.Errorf("got %q and error %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestDiffPairsMembersThatAFileSpellsAlike(t *testing.T) {
	type stats struct {
		HP, Hp  int
		Threats map[entity.ID]int
	}
	const otherBob = bob - 1
	codec := newCodec()
	codec.EntityName = func(entity.ID) string { return "bob" }
	n := parse(t, "{Hp: 2, threats: {bob: 1}}")
	for key, want := range map[entity.ID]int{bob: 0, otherBob: 1} {
		found, err := codec.Diff("s", n, stats{HP: 1, Hp: 2, Threats: map[entity.ID]int{key: 1}}, 0)
		if len(found) != want || err != nil {
			t.Errorf("with the key %v: got %v and error %v, want %d differences", key, found, err, want)
		}
	}
}

func TestFormatEndsOnACycle(t *testing.T) {
	type ring struct{ Left, Right *ring }
	r := &ring{}
	r.Left, r.Right = r, r
	if got := newCodec().Format(r); !strings.HasPrefix(got, "{left: {left: ") || !strings.HasSuffix(got, "…") {
		t.Errorf("got %s", got)
	}
}

func TestFormattedValuesDecodeToThemselves(t *testing.T) {
	type plain struct {
		F float32
		D float64
		I int64
		U uint64
		S string
	}
	proptest.Check(t, func(t *rapid.T) {
		want := plain{
			rapid.Float32().Draw(t, "f"), rapid.Float64().Draw(t, "d"), rapid.Int64().Draw(t, "i"),
			rapid.Uint64().Draw(t, "u"), rapid.StringN(0, 8, -1).Draw(t, "s"),
		}
		var c yamlform.Codec
		n, err := yamlform.Parse("f.yaml", strings.NewReader(c.Format(want)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.New(n, reflect.TypeFor[plain]()); err != nil || got != want {
			t.Fatalf("got %+v and error %v, want %+v", got, err, want)
		}
	})
}
