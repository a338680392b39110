package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
)

func TestAnInspectedScriptWaitsForThePageAndStaysAfterItsEnd(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer out.Close()
		const text = "scenes: [{id: s}]\nsteps: [activate: s, tick: 3, expect: {active: [s]}]"
		c := command{headless: true, stdout: out}
		_, err := script.Play("short", strings.NewReader(text), c.inspectorOptions(ctx)...)
		ended <- err
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	type clock struct {
		Tick   int
		Paused bool
	}
	control := func(command string) (now clock) {
		response, err := http.Post(url+"api/control", "", strings.NewReader(command))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(&now); err != nil {
			t.Fatal(err)
		}
		return now
	}
	now := control(`{"Do": "speed", "Speed": 1}`)
	if now != (clock{0, true}) {
		t.Errorf("it starts at %+v", now)
	}
	for now = control(`{"Do": "resume"}`); !now.Paused && now.Tick <= 3; {
		now = control(`{"Do": "speed", "Speed": 1}`)
	}
	interrupt()
	if err := <-ended; err != nil || now != (clock{3, true}) {
		t.Errorf("it ends at %+v: %v", now, err)
	}
}
