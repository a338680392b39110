import {$, count, make, reconcile, setText, short} from "./dom.js";

const kept = 1000, shown = 200;
const muted = new Set();
let events = [], last = 0;

export const lastEvent = () => last;

function showLog() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  const wanted = e => !muted.has(e.Name) && words.every(word => `${e.Name} ${e.Text}`.toLowerCase().includes(word));
  reconcile($("log"), events.filter(wanted).slice(-shown).reverse(), e => e.Serial, e =>
    make("div", {className: "event"}, String(e.Tick), make("b", {title: e.Name}, short(e.Name)), e.Text));
}

function makeChip({Name}) {
  const chip = make("button", {className: "chip", title: `Show or hide ${Name}`, ariaPressed: String(!muted.has(Name))});
  chip.onclick = () => {
    if (!muted.delete(Name)) muted.add(Name);
    chip.ariaPressed = String(!muted.has(Name));
    showLog();
  };
  return chip;
}

export function showEvents({Events, Counts}) {
  reconcile($("kinds"), Counts, c => c.Name, makeChip, (chip, c) => setText(chip, `${short(c.Name)} ${count(c.Count)}`));
  if (!Events) return;
  last = Events.at(-1).Serial;
  events = events.concat(Events.filter(e => !muted.has(e.Name))).slice(-kept);
  showLog();
}

$("filter").oninput = showLog;
$("clear").onclick = () => {
  events = [];
  showLog();
};
