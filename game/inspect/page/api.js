// ask resolves to the answer, and to the milliseconds to wait before asking again unprompted.
// It rejects with the reason, which has a status if the game's process answered.
export async function ask(what, question = {}, signal = undefined) {
  const response = await fetch(`api/${what}`, {method: "POST", body: JSON.stringify(question), signal});
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), {status: response.status});
  const answer = await (what === "frame" ? response.blob() : response.json());
  return {answer, rest: Number(response.headers.get("Rest-Ms"))};
}

// repeat runs a task while the page is visible, one run at a time. Between runs it waits for
// the period, or for the lesser of the last two rests that the task returned, since one slow answer
// may be chance. It returns a function that ends the wait.
export function repeat(period, task) {
  let wake, woken, before = 0;
  (async () => {
    for (;;) {
      woken = false;
      const rest = document.hidden ? 0 : await task() ?? 0, wait = Math.max(period, Math.min(rest, before));
      before = rest;
      if (woken) continue;
      await new Promise(resolve => setTimeout(wake = resolve, wait));
    }
  })();
  return () => {
    woken = true;
    wake?.();
  };
}
