// Everything from the game enters the document through these, as text.

export const $ = id => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// setText leaves a text that is right alone, so that it stays selected.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// reconcile gives a parent a child for each item, and keeps those whose keys it had, with their focus.
export function reconcile(parent, items, keyOf, create, update = () => {}) {
  const old = new Map([...parent.children].map(child => [child.key, child]));
  const children = (items ?? []).map(item => {
    const key = keyOf(item), child = old.get(key) ?? Object.assign(create(item), {key});
    old.delete(key);
    update(child, item);
    return child;
  });
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let at = parent.firstElementChild;
  for (const child of children) {
    if (child === at) at = at.nextElementSibling;
    else parent.insertBefore(child, at);
  }
}

// short drops the package from the name of a type.
export const short = type => type.replace(/^\w+\./, "");

export const count = n => n.toLocaleString("en");

export function duration(ns) {
  if (ns === 0) return "–";
  return ns < 1e6 ? `${(ns / 1e3).toFixed(ns < 1e5 ? 1 : 0)} µs` : `${(ns / 1e6).toFixed(ns < 1e7 ? 2 : 0)} ms`;
}
