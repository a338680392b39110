package main

import (
	"os"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/gametest"
)

func demo(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(args, &out, &errs)
	return code, out.String(), errs.String()
}

func TestTheStoryIsToldTheSameWayEachTime(t *testing.T) {
	want, err := os.ReadFile("testdata/desert.txt")
	if err != nil {
		t.Fatal(err)
	}
	for range 20 {
		if code, got, stderr := demo(); code != 0 || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Fatalf("exit %d\n%s%s", code, got, stderr)
		}
	}
}

func TestTheStoryPassesTheAudit(t *testing.T) {
	gametest.RunScripts(t, ".", names(&eventLog{out: t.Output(), quiet: true})...)
}

func TestExitCodes(t *testing.T) {
	t.Chdir(t.TempDir())
	const start = "scenes: [{id: s}]\nentities: [{name: a}]\nsteps:\n- say: hello\n- activate: s\n- "
	for name, step := range map[string]string{
		"good": "expect: {entity: a, layer: 0}", "unmet": "expect: {entity: a, layer: 1}", "bad": "tik: 1",
	} {
		if err := os.WriteFile(name, []byte(start+step), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"good", 0, "hello\nok   good: expectations met: 1", ""},
		{"-v good", 0, "Activated", ""},
		{"-h", 0, "Usage:", ""},
		{"unmet good", 1, "ok   good", `unmet:6: tick 0: entity "a": layer: expected 1, actual 0`},
		{"bad unmet good", 2, "ok   good", "FAIL unmet"},
		{"unmet bad", 2, "", `bad:6: unknown step "tik"`},
		{"missing", 2, "", "missing"},
		{".", 2, "", "FAIL ."},
		{"-x", 2, "", "Usage:"},
	} {
		t.Run(c.args, func(t *testing.T) {
			code, stdout, stderr := demo(strings.Fields(c.args)...)
			if code != c.code || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) || code == 0 && stderr != "" {
				t.Errorf("exit %d\nstdout: %s\nstderr: %s", code, stdout, stderr)
			}
		})
	}
}
