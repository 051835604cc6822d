"use strict";
// Sends a form without leaving the page, so that a phone that loses the network keeps it and can send it again.
// Sending twice is safe: each form has a stamp, by which the server knows a repeat.
function keepSending(seconds, changed, taken = () => {}) {
  const NO_ANSWER = "Not sent: the event cannot be reached. Check your Wi-Fi, then send it again. It cannot count twice.";
  const unsent = document.getElementById("unsent");
  const stampOf = (form) => [...form.querySelectorAll("[type=hidden]:not([name=entry])")].map((input) => input.value).join();
  let sending = false, unsentStamp;

  const live = keepLive(seconds, () => {
    // A refusal is about the page as it was, and a form that has gone is no longer waiting to be sent.
    document.getElementById("refusal")?.remove();
    if (![...document.forms].some((form) => stampOf(form) === unsentStamp)) unsent.hidden = true;
    changed();
  });

  function failed(form, words) {
    unsentStamp = stampOf(form);
    unsent.textContent = words;
    unsent.hidden = false;
  }

  async function send(form, body) {
    const { answer, page } = await askFor({ method: "POST", body });
    if (answer.status === 404) return location.replace(location.pathname);
    // A page without the player's own part is a notice, such as that the event's file is busy.
    if (!page.getElementById("own")) return failed(form, page.querySelector("[role=alert]")?.textContent ?? NO_ANSWER);
    if (answer.ok) taken(form);
    live.show(page, answer);
    const refusal = page.getElementById("refusal");
    if (refusal) document.getElementById("own").before(refusal.cloneNode(true));
    scrollTo(0, 0);
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target, button = event.submitter;
    const question = button?.dataset.confirm ?? form.dataset.confirm;
    if (sending || (question && !confirm(question))) return event.preventDefault();
    if (button === undefined) return; // An old browser does not say which button it was, and so sends the form itself.
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.append(button.name, button.value);
    sending = unsent.hidden = true;
    document.getElementById("refusal")?.remove();
    form.setAttribute("aria-busy", "true");
    await live.without(() => send(form, body).catch(() => failed(form, NO_ANSWER)));
    form.removeAttribute("aria-busy");
    sending = false;
  });
}
