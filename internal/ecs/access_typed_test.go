package ecs

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/diorama/diorama/internal/event/dispatch"
)

type (
	plainValue    struct{ N int }
	observedValue struct{ N int }
	poseValue     struct{ N int }
	layerValue    struct{ N int }
	otherPose     struct{ N int }
	derivedValue  struct{ N int }
)

// twins are two worlds that get the same calls: fast through the typed functions, and general through the untyped ones.
type twins struct{ fast, general *World }

func (ws twins) each(f func(*World)) {
	f(ws.fast)
	f(ws.general)
}

// step makes one random call for T in both worlds, and compares the results and the record of writes.
func step[T ~struct{ N int }](t *testing.T, ws twins, id ID, random *rand.Rand) {
	t.Helper()
	fast, general, value := ws.fast, ws.general, T{random.Int()}
	fastInfo, info := fast.registry.InfoOf(reflect.TypeFor[T]()), general.registry.InfoOf(reflect.TypeFor[T]())
	switch random.IntN(8) {
	case 0:
		ws.each(func(w *World) { _ = w.RemoveComponent(w.registry.InfoOf(reflect.TypeFor[T]()), id) })
	case 1, 2, 3:
		if got, want := Set(fast, id, value), general.Set(info, id, unsafe.Pointer(&value)); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("Set returned %v, want %v", got, want)
		}
	default:
		got, want := Get[T](fast, CachedInfo[T](fast), id), (*T)(general.Read(info, id))
		if (got == nil) != (want == nil) {
			t.Fatalf("Get returned %v, want %v", got, want)
		}
		if got != nil {
			*got, *want = value, value
			recordNaively(general, info, general.locOf(id))
		}
	}
	got, ok := Find[T](fast, CachedInfo[T](fast), id)
	if want := (*T)(general.Read(info, id)); ok != (want != nil) || ok && *got != *want || !ok && *got != (T{}) {
		t.Fatalf("Find returned %v, %v, want %v", *got, ok, want)
	}
	if !reflect.DeepEqual(fastInfo.writes, info.writes) || fast.changes.markedAt != general.changes.markedAt {
		t.Fatalf("the writes to %s were logged differently", info)
	}
	for page, column := range info.columns {
		if column.base != nil && (column.stamp != fastInfo.columns[page].stamp ||
			!reflect.DeepEqual(fast.storage.pages[page].dirty, general.storage.pages[page].dirty)) {
			t.Fatalf("page %d of %s has another stamp or other dirty rows", page, info)
		}
	}
}

// recordNaively is ChangeTracker.recordWrite with no shortcuts.
func recordNaively(w *World, c *ComponentInfo, loc uint32) {
	if c.At(loc) == nil {
		return
	}
	w.changes.StampRow(c, loc)
	if p := w.storage.PageAt(loc); c.dirtyLevel != 0 && p.dirty != nil {
		w.changes.markRow(p, loc&rowMask, c.dirtyLevel)
	}
}

func TestTypedAccessAgreesWithTheGeneralPath(t *testing.T) {
	for _, slotsTaken := range []bool{false, true} {
		t.Run(fmt.Sprint("slots taken ", slotsTaken), func(t *testing.T) {
			ws, random := twins{New(new(dispatch.Dispatcher), 0), New(new(dispatch.Dispatcher), 0)}, rand.New(rand.NewPCG(1, 2))
			if r := &ws.fast.registry; slotsTaken {
				for i := range r.cache {
					r.cache[i] = r.InfoOf(reflect.TypeFor[plainValue]())
				}
			}
			ws.each(func(w *World) {
				pose := w.registry.InfoOf(reflect.TypeFor[poseValue]())
				Derive(w.registry.InfoOf(reflect.TypeFor[derivedValue]()), [2]*ComponentInfo{pose, w.registry.InfoOf(reflect.TypeFor[otherPose]())})
				pose.SetDirtyLevel(DirtyPose)
				w.registry.InfoOf(reflect.TypeFor[layerValue]()).SetDirtyLevel(DirtyLayer)
			})
			ids := make([]ID, 60)
			steps := []func(*testing.T, twins, ID, *rand.Rand){
				step[plainValue], step[observedValue], step[poseValue], step[layerValue], step[derivedValue],
			}
			for range 300 {
				ws.each(func(w *World) { w.dispatcher.Epoch += EpochStep })
				if random.IntN(2) == 0 {
					ws.each(func(w *World) { w.dispatcher.Enter() })
				}
				for range 30 {
					switch id := &ids[random.IntN(len(ids))]; random.IntN(40) {
					case 0:
						ws.each(func(w *World) { _ = w.RemoveEntity(*id) })
					case 1, 2, 3:
						ws.each(func(w *World) {
							*id, _ = w.scenes.game.Spawn(&SpawnRequest{Components: []any{plainValue{}, poseValue{}}})
						})
					case 4:
						ws.each(func(w *World) {
							watched := []Field{{Component: w.registry.InfoOf(reflect.TypeFor[observedValue]())}}
							w.scenes.GetOrCreate("scene").Membership("system").NewQuery(nil, "", watched, nil).BeginChanges(Writes)
						})
					default:
						steps[random.IntN(len(steps))](t, ws, *id, random)
					}
				}
				ws.each(func(w *World) {
					w.dispatcher.Leave(0)
					w.changes.ClearDirty(false)
				})
			}
		})
	}
}

func TestFindGivesZeroForAMissingComponentOfAnySize(t *testing.T) {
	type huge [2 * len(zeros)]uint64
	w := New(new(dispatch.Dispatcher), 0)
	if got, ok := Find[huge](w, CachedInfo[huge](w), 0); ok || *got != (huge{}) {
		t.Error("Find gave a value that is not zero")
	}
}
