import {ask, repeat} from "./api.js";
import {$, make, reconcile, setText, short} from "./dom.js";
import {refreshFrame} from "./frame.js";

// The selection is the address's fragment, so it outlasts a reload and Back returns to the one before.
export const selected = () => location.hash.slice(1);

let edits = 0; // an answer that was asked for before the latest edit is stale

export const refreshEntity = repeat(200, async () => {
  const ID = selected(), before = edits;
  if (!ID) return 0;
  const reply = await ask("entity", {ID}).catch(error => {
    if (error.status === 422 && ID === selected()) setText($("gone"), error.message);
  });
  if (reply && before === edits) show(reply.answer);
  return reply?.rest;
});

export function select() {
  $("details").hidden = true;
  $("nothing").hidden = Boolean(selected());
  $("components").replaceChildren();
  setText($("gone"), "");
  refreshEntity();
}

// rank puts the transform first, and what is derived from it second.
const rank = ({Type}) => Type === "transform.GlobalTransform" ? 1 : Type.startsWith("transform.Transform") ? 0 : 2;

function show(entity) {
  if (entity.ID !== selected()) return;
  $("details").hidden = false;
  setText($("gone"), "");
  setText($("name"), entity.Name || entity.ID);
  setText($("identity"), `${entity.ID}, owned by ${entity.Owner ? `the scene ${entity.Owner}` : "the game"}\n${entity.UUID}`);
  reconcile($("ancestors"), entity.Ancestors?.reverse(), up => up.ID,
    up => make("button", {onclick: () => location.hash = up.ID}, up.Name || up.ID));
  reconcile($("components"), entity.Components?.sort((a, b) => rank(a) - rank(b)), c => c.Type, makeComponent, (card, c) => {
    reconcile(card.children[1], c.Leaves, leaf => leaf.Path, leaf => makeField(entity.ID, c.Type, leaf.Path), showField);
    card.lastChild.hidden = !c.More;
  });
  setText($("missing"), entity.Missing?.join("\n") ?? "");
  const systems = new Set(entity.Systems?.filter(m => m.In).map(m => m.System));
  setText($("member"), systems.size ? `In ${[...systems].join(", ")}` : "In no system");
  reconcile($("memberships"), entity.Systems?.sort((a, b) => b.In - a.In), m => JSON.stringify(m), m =>
    make("div", {className: m.In ? "membership in" : "membership"},
      m.System ? `${m.Scene} / ${m.System}` : m.Scene, make("p", {className: "note"}, m.Why)));
}

const makeComponent = ({Type}) => make("details", {open: true},
  make("summary", {title: Type}, short(Type)), make("div"), make("p", {className: "empty"}, "The rest is not shown."));

// A field follows the game until it is typed in. Enter sends the draft, and Escape or leaving drops it.
function makeField(ID, Type, Path) {
  const input = make("input", {spellcheck: false, name: `${short(Type)}.${Path}`, autocomplete: "off"}), reason = make("output");
  const refuse = why => {
    input.ariaInvalid = String(Boolean(why));
    setText(reason, why);
  };
  const drop = () => {
    input.className = "";
    input.value = input.latest;
    refuse("");
  };
  input.oninput = () => input.className = "draft";
  input.onblur = () => document.hasFocus() && drop();
  input.onkeydown = async event => {
    if (event.key === "Escape") input.blur();
    if (event.key !== "Enter" || input.className !== "draft") return;
    const reply = await ask("edit", {ID, Type, Path, Text: input.value}).catch(error => refuse(error.message));
    if (!reply) return;
    edits++;
    show(reply.answer);
    drop();
    input.blur();
    refreshFrame();
  };
  return make("label", {className: "field"}, make("span", {title: Path}, Path || "value"), input, reason);
}

function showField(field, leaf) {
  const input = field.children[1];
  input.readOnly = leaf.Fixed;
  input.title = input.latest = leaf.Text;
  if (document.activeElement !== input && input.className !== "draft") input.value = leaf.Text;
}
