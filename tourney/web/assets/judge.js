"use strict";
// Voting needs no script. This adds the arrow keys, and keeps a tap that was meant for one pair off the next.
const SETTLE_MS = 400;
let shown;

function holdIfNew() {
  const form = document.getElementById("pair");
  if (form === shown) return;
  shown = form;
  const buttons = form?.querySelectorAll("button") ?? [];
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), SETTLE_MS);
}

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  document.querySelector(`[data-key~="${CSS.escape(event.key)}"]`)?.click();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

keepLive(4, holdIfNew);
holdIfNew();
