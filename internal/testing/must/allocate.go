package must

import "testing"

// NotAllocate fails the test if the function that setup returns allocates on its second call. The first call
// is a warm-up.
//
// Allocations are counted for the whole process, and the runtime now and then adds one of its own. So it fails
// only if each of five fresh setups allocates. Deterministic code allocates in all of them or in none.
func NotAllocate(t testing.TB, setup func() (work func())) {
	t.Helper()
	var n float64
	for range 5 {
		if n = testing.AllocsPerRun(1, setup()); n == 0 {
			return
		}
	}
	t.Errorf("%v allocations", n)
}
