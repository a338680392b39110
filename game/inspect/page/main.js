import {ask, repeat} from "./api.js";
import {$, count, setText} from "./dom.js";
import {refreshEntity, select} from "./entity.js";
import {lastEvent, showEvents} from "./events.js";
import {refreshFrame} from "./frame.js";
import {showSystems} from "./systems.js";
import {startTree} from "./tree.js";

let clock = {}, run;

function showStatus(text, className = "") {
  setText($("status"), text);
  $("status").className = className;
}

function showClock(now) {
  if (now.Paused !== clock.Paused || now.Paused && now.Tick !== clock.Tick) {
    refreshEntity();
    refreshFrame();
  }
  clock = now;
  setText($("tick"), count(now.Tick));
  setText($("play"), now.Paused ? "Play" : "Pause");
  const speed = $("speed"), value = String(now.Speed);
  if (![...speed.options].some(option => option.value === value)) speed.add(new Option(`${value}×`, value));
  if (document.activeElement !== speed) speed.value = value;
}

const refreshState = repeat(200, async () => {
  const reply = await ask("state", {Since: lastEvent()}).catch(error => showStatus(error.status ? error.message : "disconnected"));
  if (!reply) return 1000;
  const state = reply.answer, status = state.Failure ? "failed" : state.Paused ? "paused" : "running";
  if ((run ??= state.Run) !== state.Run) location.reload();
  showStatus(status, status);
  showClock(state);
  setText($("count"), count(state.Entities));
  setText($("failure"), state.Failure);
  $("failure").hidden = !state.Failure;
  showSystems(state);
  showEvents(state);
  return reply.rest;
});

async function control(command) {
  await ask("control", command).then(reply => showClock(reply.answer), error => showStatus(error.message));
  setTimeout(refreshState, 1000 / clock.Rate); // a step runs in the next frame
}

$("play").onclick = () => control({Do: clock.Paused ? "resume" : "pause"});
$("step").onclick = () => control({Do: "step"});
$("speed").onchange = () => control({Do: "speed", Speed: Number($("speed").value)});

addEventListener("keydown", event => {
  const action = {" ": () => $("play").click(), ".": () => $("step").click(), "/": () => $("search").select()}[event.key];
  const taken = event.target.matches(event.key === " " ? "input, select, summary, button:not(.pick, #step)" : "input, select");
  if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

startTree();
addEventListener("hashchange", select);
select();
