"use strict";
// Reordering a bundle, and keeping what is filled in but not yet sent. Reporting a match needs no script.
// Players may share a phone, so each has their own drafts, under too little of the link to be of use to anyone.
const shelf = `drafts-${location.pathname.slice(-6)}`, restored = new WeakSet();
let drafts = {};
try {
  drafts = JSON.parse(localStorage.getItem(shelf)) ?? {};
} catch {} // A browser that refuses storage still keeps the drafts until the page is left.

function store() {
  try {
    localStorage.setItem(shelf, JSON.stringify(drafts));
  } catch {}
}

function remember(form) {
  if (!form?.dataset.draft) return;
  drafts[form.dataset.draft] = [...new FormData(form)];
  store();
}

function restore(form, draft) {
  const values = (name) => draft.filter(([key]) => key === name).map(([, value]) => value);
  for (const input of form.querySelectorAll("input:not([type=hidden]), select")) {
    if (input.matches("select") || input.type === "text") input.value = values(input.name)[0] ?? "";
    else input.checked = values(input.name).includes(input.value);
  }
  // An entry that has left is passed over, and one that has come back goes last.
  const entries = [...form.querySelectorAll("[name=entry]")];
  for (const code of values("entry").reverse()) {
    const entry = entries.find((input) => input.value === code)?.closest("li");
    entry?.parentNode.prepend(entry);
  }
  form.closest("details")?.setAttribute("open", "");
}

function restoreNewForms() {
  const forms = [...document.querySelectorAll("form[data-draft]")];
  for (const form of forms.filter((form) => !restored.has(form))) {
    restored.add(form);
    if (form.hasAttribute("data-refused")) remember(form);
    else if (drafts[form.dataset.draft]) restore(form, drafts[form.dataset.draft]);
  }
  // A ranking that is in is not left lying on the phone.
  if (document.querySelector(".bundle.done") && drafts.bundle) {
    delete drafts.bundle;
    store();
  }
  enableButtons();
}

function enableButtons() {
  document.getElementById("hand-in")?.removeAttribute("disabled");
  for (const entry of document.querySelectorAll("form .bundle li")) {
    entry.querySelector("[data-move=up]").disabled = !entry.previousElementSibling;
    entry.querySelector("[data-move=down]").disabled = !entry.nextElementSibling;
    entry.classList.toggle("unjudged", entry.querySelector("[name=unjudged]").checked);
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
  remember(button.form);
  enableButtons();
});

document.addEventListener("input", (event) => {
  remember(event.target.form);
  enableButtons();
});

keepSending(4, restoreNewForms);
restoreNewForms();
