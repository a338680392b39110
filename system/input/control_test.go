package input_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/input"
)

// describeEntry is all that a record says of a name, as in "1 down pressed".
func describeEntry(r *input.Record, name string) string {
	words := []string{fmt.Sprintf("%.2g", r.Value(name))}
	for i, is := range []bool{r.Down(name), r.Pressed(name), r.Released(name)} {
		if is {
			words = append(words, []string{"down", "pressed", "released"}[i])
		}
	}
	return strings.Join(words, " ")
}

func (r *fixture) expectReading(record *input.Record, name, want string) {
	r.Helper()
	if got := describeEntry(record, name); got != want {
		r.Errorf("tick %d: %s reads %q, want %q", r.Engine().Tick(), name, got, want)
	}
}

func TestAControlIsReadByName(t *testing.T) {
	type tick struct {
		reports []input.Report
		want    string
	}
	one := func(r input.Report, want string) tick { return tick{[]input.Report{r}, want} }
	trigger := func(v float32) input.Report { return input.Report{Held: []input.Level{pad(2, "PadLeftTrigger", v)}} }
	for _, c := range []struct {
		control string
		player  int
		ticks   []tick
	}{
		{"MouseLeft", 1, []tick{one(keys("MouseLeft"), "1 down pressed"), {nil, "1 down"}, one(keys(), "0 released"), {nil, "0"}}},
		{"Q", 1, []tick{
			{[]input.Report{keys("Q"), keys()}, "0 pressed released"},
			one(keys("Q"), "1 down pressed"),
			{[]input.Report{keys(), keys("Q")}, "1 down pressed released"},
		}},
		{"WheelUp", 1, []tick{one(input.Report{Wheel: mgl32.Vec2{0, 1}}, "0 pressed released"), {nil, "0"}}},
		{"Touch", 1, []tick{one(input.Report{Touches: []input.Touch{{}}}, "1 down pressed")}},
		{"PadLeftTrigger", 2, []tick{
			one(trigger(0.1), "0"), one(trigger(0.56), "0.45"), one(trigger(0.8), "0.75 down pressed"),
			one(trigger(0.56), "0.45 down"), one(trigger(0.4), "0.25 released"),
		}},
	} {
		t.Run(c.control, func(t *testing.T) {
			r := newFixture(t)
			own, other := r.spawn(c.player), r.spawn(3-c.player)
			r.must(r.AddSystem("menu", input.System()), r.Enter("menu", own), r.ActivateScene("menu"))
			for _, tick := range c.ticks {
				for _, report := range tick.reports {
					r.frame(0, report)
				}
				r.must(r.Step(1))
				r.expectReading(r.in.Player(c.player), c.control, tick.want)
				r.expectReading(&r.controller(own).Record, c.control, tick.want)
				r.expectReading(&r.controller(other).Record, c.control, "0")
			}
		})
	}
}

func TestACopiedRecordRepeatsAControlAcrossASave(t *testing.T) {
	r, loaded := newFixture(t), newFixture(t)
	copier := r.spawn(0)
	r.frame(1, keys("Q"))
	r.controller(copier).Next = r.controller(r.hero).Record
	r.controller(copier).Next.Swap("Q", "E")
	var file bytes.Buffer
	r.must(save.Write(&file, r.Game), save.Read(&file, loaded.Game), loaded.Step(1))
	loaded.expectReading(&loaded.controller(copier).Record, "E", "1 down pressed")
	loaded.controller(copier).Release("E")
	r.must(loaded.Step(1))
	loaded.expectReading(&loaded.controller(copier).Record, "E", "0 released")
}

func TestAControlLetGoDuringAPauseIsReleasedOnResume(t *testing.T) {
	r := newFixture(t)
	r.frame(1, keys("Q"))
	r.must(r.PushScene("menu"))
	r.frame(2, keys("E"))
	r.must(r.PopScene(), r.Step(1))
	r.expectReading(&r.controller(r.hero).Record, "Q", "0 released")
	r.expectReading(&r.controller(r.hero).Record, "E", "1 down")
}
