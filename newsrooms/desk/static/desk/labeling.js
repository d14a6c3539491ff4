// The labeling screen. Cards are fetched ahead and answers are sent behind, so no key waits
// for the server. Requests go one at a time, so an undo never overtakes its grade.

const FETCH_AHEAD_AT = 5; // cards
const RETRY_AFTER = 2000; // milliseconds
const PATIENCE = 20000;

const byId = (id) => document.getElementById(id);
const screen = byId("labeler");
const buttons = [...screen.querySelectorAll("button[data-answer]")];

const deck = []; // the first is on screen
const answered = []; // { card, button }, for undoing
const unsent = []; // { offer, answer }
let isExhausted = false;
let isSending = false;
let more = null; // pairs beyond the deck, if the queue has an end
let hasSkipped = false;

function press(button) {
  const { answer } = button.dataset;
  const card = answer === "undo" ? answered.pop().card : deck.shift();
  if (answer === "undo") deck.unshift(card);
  else answered.push({ card, button });
  unsent.push({ offer: card.dataset.offer, answer });
  isExhausted &&= deck.length > 0; // look once more before saying that it is finished
  show();
  screen.firstElementChild.scrollIntoView({ block: "end" }); // back to the top of the page
  send();
}

function show() {
  if (byId("card").firstChild !== deck[0]) byId("card").replaceChildren(...deck.slice(0, 1));
  byId("waiting").hidden = deck.length > 0 || isExhausted;
  byId("finished").hidden = deck.length > 0 || !isExhausted;
  byId("unskip").hidden = !hasSkipped;
  for (const button of buttons) {
    button.disabled = (button.dataset.answer === "undo" ? answered : deck).length === 0;
  }
  const graded = answered.filter(({ button }) => button.dataset.answer !== "skip").length;
  const left = more === null ? "" : `, ${(more + deck.length).toLocaleString()} left`;
  byId("progress").textContent = `${graded} graded${left}`;
  const last = answered.at(-1);
  byId("last").textContent = last
    ? `${last.button.querySelector("span").textContent}: ${last.card.dataset.tag}`
    : "";
}

async function send() {
  if (isSending) return;
  isSending = true;
  while (unsent.length || (deck.length < FETCH_AHEAD_AT && !isExhausted)) {
    try {
      await (unsent.length ? sendAnswer() : fetchCards());
      byId("trouble").hidden = true;
    } catch (error) {
      const isRefused = error.cause === "refused";
      byId("logged-out").hidden = !isRefused;
      byId("unreachable").hidden = isRefused;
      byId("trouble").hidden = false;
      await new Promise((resume) => setTimeout(resume, RETRY_AFTER));
    }
  }
  isSending = false;
}

async function sendAnswer() {
  await post(screen.dataset.answer, unsent[0]);
  unsent.shift();
}

async function fetchCards() {
  const holding = deck.map((card) => card.dataset.offer);
  const reply = await (await post(screen.dataset.cards, { holding })).json();
  const template = document.createElement("template");
  template.innerHTML = reply.html;
  const cards = [...template.content.children];
  cards.forEach(markTag);
  deck.push(...cards);
  // An answer given meanwhile may have been a skip, which the reply does not know of.
  isExhausted = cards.length === 0 && unsent.length === 0;
  more = reply.more;
  hasSkipped = reply.skipped > 0;
  show();
}

// So that the eye finds it among a post's other tags.
function markTag(card) {
  const tag = card.dataset.tag.toLowerCase();
  for (const text of card.querySelectorAll("blockquote p:not(:has(*))")) {
    const parts = text.textContent.split(/(#[\p{L}\p{M}\p{N}_]+)/u);
    const mark = (part) => Object.assign(document.createElement("mark"), { textContent: part });
    text.replaceChildren(...parts.map((part) => (part.toLowerCase() === tag ? mark(part) : part)));
  }
}

async function post(url, fields) {
  const response = await fetch(url, {
    method: "POST",
    // Read afresh, because logging in again changes it.
    headers: { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] },
    body: new URLSearchParams({ ...fields, day: screen.dataset.day }),
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (response.redirected || response.status === 403) throw new Error("", { cause: "refused" });
  // An offer is not found if its article has been deleted, and then there is nothing to save.
  if (!response.ok && response.status !== 404) throw new Error(response.statusText);
  return response;
}

for (const button of buttons) button.addEventListener("click", () => press(button));

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  // A key that is held down would grade pairs unseen.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  buttons.find((button) => button.getAttribute("aria-keyshortcuts") === event.key.toLowerCase())?.click();
});

window.addEventListener("beforeunload", (event) => {
  if (unsent.length) event.preventDefault();
});

show();
send();
