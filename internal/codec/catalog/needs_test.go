package catalog

import (
	"reflect"
	"strings"
	"testing"
)

func TestEveryBuiltInComponentHasOneRowOfNeeds(t *testing.T) {
	rows := map[reflect.Type]int{}
	for _, n := range needs() {
		for _, component := range n.components {
			typ := reflect.TypeOf(component)
			rows[typ]++
			if pkg, _, _ := strings.Cut(typ.String(), "."); len(n.systems) > 0 && n.systems[0].Name() != pkg {
				t.Errorf("%v needs the system %q, which is not its package's", typ, n.systems[0].Name())
			}
		}
	}
	for _, typ := range New().Components() {
		if rows[typ] != 1 {
			t.Errorf("%v is in %d rows of needs(): give it one, with its system or among those that need none", typ, rows[typ])
		}
	}
}
