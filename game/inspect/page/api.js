// ask posts a query to an endpoint of the API. It resolves to the answer and to `rest`, the milliseconds that the
// server wants the page to wait before it polls again. It rejects with an Error, which has a status if the server responded.
export async function ask(endpoint, query = {}, signal = undefined) {
  const response = await fetch(`api/${endpoint}`, {method: "POST", body: JSON.stringify(query), signal});
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), {status: response.status});
  const answer = await (endpoint === "frame" ? response.blob() : response.json());
  return {answer, rest: Number(response.headers.get("Rest-Ms"))};
}

// repeat runs a task while the page is visible, one run at a time. Between runs it waits for
// the period, or longer if the task's last two runs both returned a longer delay; one slow answer
// may be chance. It returns a function that cuts the wait short.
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
