import {ask, repeat} from "./api.js";
import {$, count, make, reconcile, setText, short} from "./dom.js";
import {selected} from "./entity.js";

const pageRows = 100;

// A list shows one page of the roots, of a search's results or of an entity's children.
function makeList(question) {
  const starts = [""];
  let next, request;
  const turn = change => () => {
    change();
    back.disabled = forward.disabled = true;
    list.load();
  };
  const rows = make("div"), note = make("p", {className: "empty"}, "Looking…"), range = make("span");
  const back = make("button", {onclick: turn(() => starts.pop())}, "Previous");
  const forward = make("button", {onclick: turn(() => starts.push(next))}, "Next");
  const pager = make("div", {className: "pager", hidden: true}, back, forward, range);
  const list = make("div", {className: "list"}, rows, note, pager);
  list.abort = () => request?.abort();
  list.load = async () => {
    list.abort();
    const {signal} = request = new AbortController();
    list.loading = true;
    try {
      const {answer, rest} = await ask("entities", {...question, From: starts.at(-1)}, signal);
      reconcile(rows, answer.Rows, row => row.ID, makeNode, showNode);
      const first = (starts.length - 1) * pageRows;
      setText(range, `${count(first + 1)}–${count(first + rows.children.length)}`);
      setText(note, answer.Rows ? "" : "No entities.");
      next = answer.Next;
      return rest;
    } catch (error) {
      if (error.status === 422) setText(note, error.message);
      return 0;
    } finally {
      if (!signal.aborted) {
        list.loading = false;
        back.disabled = starts.length === 1;
        forward.disabled = !next;
        pager.hidden = back.disabled && forward.disabled;
        note.hidden = !note.textContent;
      }
    }
  };
  list.load();
  return list;
}

function makeNode({ID}) {
  const fold = make("button", {className: "fold", ariaLabel: "Children", ariaExpanded: "false"});
  const pick = make("button", {className: "pick"}, make("span", {className: "name"}), make("span", {className: "types"}));
  const node = make("div", {}, make("div", {className: "row"}, fold, pick));
  node.firstChild.dataset.id = ID;
  pick.onclick = () => location.hash = ID;
  fold.onclick = () => {
    const open = node.children[1];
    if (open) open.remove();
    else node.append(makeList({Parent: ID}));
    fold.ariaExpanded = String(!open);
  };
  return node;
}

function showNode(node, row) {
  const [fold, pick] = node.firstChild.children;
  const types = (row.Types ?? []).filter(type => type !== "transform.GlobalTransform").map(short).join(" · ");
  if (!row.Children && node.children[1]) fold.click();
  fold.disabled = !row.Children;
  setText(pick.firstChild, row.Name || row.ID);
  setText(pick.lastChild, types);
  pick.title = `${row.ID}: ${types}`;
  mark(node.firstChild);
}

const mark = row => row.classList.toggle("selected", row.dataset.id === selected());

function moveSelection(event) {
  const by = {ArrowUp: -1, ArrowDown: 1}[event.key], row = event.target.closest(".row");
  if (by) {
    event.preventDefault();
    const picks = [...$("tree").querySelectorAll(".pick")], pick = picks[picks.indexOf(row?.lastChild) + by];
    pick?.focus();
    pick?.click();
  } else if (row && event.key === (row.firstChild.ariaExpanded === "true" ? "ArrowLeft" : "ArrowRight")) {
    row.firstChild.click();
  }
}

export function startTree() {
  const tree = $("tree"), roots = makeList({});
  tree.append(roots);
  $("search").oninput = () => {
    const Search = $("search").value.trim();
    if (tree.firstChild !== roots) tree.firstChild.abort();
    tree.replaceChildren(Search ? makeList({Search}) : roots);
  };
  $("entities").onkeydown = moveSelection;
  addEventListener("hashchange", () => tree.querySelectorAll(".row").forEach(mark));
  repeat(1000, async () => {
    let rest = 0;
    for (const list of tree.querySelectorAll(".list")) {
      const box = list.getBoundingClientRect(), view = tree.getBoundingClientRect();
      if (!list.loading && box.bottom > view.top && box.top < view.bottom) rest += await list.load();
    }
    return rest;
  });
}
