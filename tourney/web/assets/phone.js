"use strict";
// Reordering a bundle. Reporting a match needs no script.
function enableButtons() {
  document.getElementById("hand-in")?.removeAttribute("disabled");
  for (const entry of document.querySelectorAll("form .bundle li")) {
    entry.querySelector("[data-move=up]").disabled = !entry.previousElementSibling;
    entry.querySelector("[data-move=down]").disabled = !entry.nextElementSibling;
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move]");
  if (!button) return;
  const entry = button.closest("li"), top = entry.getBoundingClientRect().top;
  // The neighbour moves, so that the button keeps the focus.
  if (button.dataset.move === "up") entry.after(entry.previousElementSibling);
  else entry.before(entry.nextElementSibling);
  for (const other of entry.parentNode.children) other.classList.toggle("moved", other === entry);
  scrollBy(0, entry.getBoundingClientRect().top - top);
  enableButtons();
});

document.addEventListener("change", (event) => {
  if (event.target.name === "unjudged") event.target.closest("li").classList.toggle("unjudged", event.target.checked);
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A refusal is about the page as it was, so it goes at the next news. The first answer is not news.
let answers = 0;
keepLive(4, () => {
  if (answers++) document.getElementById("refusal")?.remove();
  enableButtons();
});
enableButtons();
