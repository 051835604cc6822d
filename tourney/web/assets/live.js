"use strict";
// Asks for this page, and gives up on a network that stays silent.
async function askFor(options) {
  const patience = new AbortController(), limit = setTimeout(() => patience.abort(), 15000);
  try {
    const answer = await fetch(location.pathname, { ...options, signal: patience.signal });
    return { answer, page: new DOMParser().parseFromString(await answer.text(), "text/html") };
  } finally {
    clearTimeout(limit);
  }
}

// Keeps a page up to date by asking for it again. Only what changed is replaced, so a half-filled form survives.
function keepLive(seconds, changed) {
  let served = document.documentElement.cloneNode(true);
  let version = "", skew = 0, failures = 0, timer, asking = false, held = false, turn = 0;

  // `before` and `after` are as the server sent them, and `shown` is what the reader may have touched since.
  function merge(shown, before, after) {
    if (before.isEqualNode(after)) return;
    const ids = (parent) => [...parent.children].map((child) => child.id);
    const inParts = after.hasAttribute("data-live") && before.cloneNode().isEqualNode(after.cloneNode());
    if (!inParts || !after.children.length || [...ids(before), ...ids(after)].includes("")) {
      shown.replaceWith(after.cloneNode(true));
      return;
    }
    const part = (parent, id) => [...parent.children].find((child) => child.id === id);
    for (const id of ids(before)) if (!part(after, id)) part(shown, id).remove();
    [...after.children].forEach((child, place) => {
      if (part(before, child.id)) merge(part(shown, child.id), part(before, child.id), child);
      const wanted = part(shown, child.id) ?? child.cloneNode(true);
      if (shown.children[place] !== wanted) shown.insertBefore(wanted, shown.children[place] ?? null);
    });
  }

  function show(page, answer) {
    version = answer.headers.get("ETag");
    failures = 0;
    document.getElementById("offline").hidden = true;
    for (const after of page.querySelectorAll("[data-live]:not([data-live] *)")) {
      merge(document.getElementById(after.id), served.querySelector(`#${after.id}`), after);
    }
    served = page.documentElement;
    document.title = page.title;
    tick();
    changed();
  }

  async function ask() {
    if (asking) return;
    clearTimeout(timer);
    asking = true;
    try {
      const askedIn = turn, { answer, page } = await askFor({ headers: { "If-None-Match": version } });
      if (answer.status === 404) return location.replace(location.pathname);
      if (answer.status !== 200 && answer.status !== 304) throw new Error(answer.statusText);
      skew = Number(answer.headers.get("Server-Clock")) - Date.now();
      if (answer.status === 200 && !held && askedIn === turn) show(page, answer);
      failures = 0;
    } catch {
      failures += 1;
    } finally {
      asking = false;
    }
    document.getElementById("offline").hidden = failures < 2;
    // Spread out, so that a hall of phones does not ask in step.
    if (!document.hidden) timer = setTimeout(ask, seconds * (800 + 400 * Math.random()));
  }

  // While a form is on its way, any other answer may be older than the form's own.
  async function without(work) {
    held = true;
    await work();
    held = false;
    turn += 1;
  }

  function tick() {
    for (const clock of document.querySelectorAll(".clock[data-ends]")) {
      const left = Math.ceil((clock.dataset.ends - Date.now() - skew) / 1000);
      clock.textContent = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time is up";
      clock.classList.toggle("soon", left <= 60);
      clock.classList.toggle("up", left <= 0);
    }
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask());
  setInterval(tick, 250);
  tick();
  ask();
  return { show, without };
}
