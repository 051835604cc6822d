"use strict";
// Voting needs no script. This adds the keys, and keeps a tap that was meant for one pair off the next.
const SETTLE_MS = 400, RETRY_MS = 3000;
// The pair that the judge has in mind. It outlasts the page, since a phone may reload that in its owner's pocket.
const shelf = `pair-${location.pathname.slice(-6)}`;
let inMind = "", shown, settled = false, settling;
try {
  inMind = localStorage.getItem(shelf) ?? "";
} catch {} // A browser that refuses storage still remembers it until the page is left.

function keepInMind(pair) {
  inMind = pair;
  try {
    localStorage.setItem(shelf, pair);
  } catch {}
}

// A pair that goes without the judge's answer is not replaced until they have said that they saw it go.
function showPair() {
  const form = document.getElementById("pair"), notice = document.getElementById("changed");
  const pair = form?.dataset.pair ?? "", votingIsOver = document.getElementById("result-link") !== null;
  const gone = inMind !== "" && inMind !== pair && !votingIsOver;
  const answered = document.getElementById("latest")?.dataset.pair === inMind;
  if (gone && notice.hidden) scrollTo(0, 0);
  notice.hidden = !gone;
  notice.className = `card ${answered ? "answered" : "lapsed"}`;
  document.getElementById("own").hidden = gone;
  if (!gone) keepInMind(pair);
  const inView = gone ? null : form;
  if (inView !== shown) {
    shown = inView;
    settled = false;
    clearTimeout(settling);
    settling = setTimeout(() => {
      settled = true;
      enableButtons();
    }, SETTLE_MS);
  }
  enableButtons();
}

// Nobody can vote on a picture that has not arrived, but they can skip the pair.
function enableButtons() {
  const seen = [...document.querySelectorAll("#pair img")].every((picture) => picture.naturalWidth > 0);
  for (const button of document.querySelectorAll("#pair button")) {
    button.disabled = !shown || !settled || (!seen && button.matches("[data-verdict]"));
  }
}

function isReading() {
  return !getSelection().isCollapsed || document.activeElement.closest(".side, details") || visualViewport.scale > 1;
}

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key.startsWith("Arrow") && (event.shiftKey || isReading())) return;
  document.querySelector(`[data-key~="${CSS.escape(event.key)}"]`)?.click();
});

document.querySelector("#changed button").addEventListener("click", () => {
  keepInMind("");
  document.getElementById("refusal")?.remove();
  showPair();
});

document.addEventListener("load", enableButtons, true);
setInterval(() => {
  for (const picture of document.querySelectorAll("#pair img")) {
    if (picture.complete && !picture.naturalWidth) picture.src = picture.getAttribute("src");
  }
}, RETRY_MS);

keepSending(4, showPair, (form) => form.id === "pair" && keepInMind(""));
showPair();
