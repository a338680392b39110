package must

import "testing"

// NotAllocate fails the test if the second call of the function that setup returns allocates even once.
// The count is of the whole process, where the runtime now and then adds one of its
// own, so each of a few fresh setups must show it. Deterministic code allocates in all or in none.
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
