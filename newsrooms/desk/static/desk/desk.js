const COPIED_SHOWN_FOR = 1500;

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers offer the clipboard only to HTTPS and to this machine.
  const box = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
  box.select();
  document.execCommand("copy");
  box.remove();
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await copy(button.dataset.copy);
  button.textContent = button.dataset.copied = "Copied";
  setTimeout(() => {
    button.textContent = "Copy";
    delete button.dataset.copied;
  }, COPIED_SHOWN_FOR);
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("#filters [type=search], #searchbar");
  if (event.key !== "/" || !search || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});

// The theme hides the page until it has started, and a hidden field cannot take the focus.
document.addEventListener("alpine:initialized", () => requestAnimationFrame(() => {
  if (document.activeElement === document.body) document.querySelector("[autofocus]")?.focus();
}));

// Now asks this before it refreshes, so that nothing moves under the keyboard.
function mayRefresh() {
  return !document.hidden && !document.querySelector("#now :is(:focus-visible, [data-copied])");
}

// A page that refreshes itself must not pass for a quiet one when it cannot.
function showOffline(isOffline) {
  document.getElementById("offline")?.toggleAttribute("hidden", !isOffline);
}
document.addEventListener("htmx:error", () => showOffline(true));

// htmx would put an error page, or the log-in form, in place of what is shown.
document.addEventListener("htmx:before:response", (event) => {
  const { ok, url } = event.detail.ctx.response.raw;
  const isLoggedOut = new URL(url).pathname.endsWith("/login/");
  showOffline(!ok);
  if (!ok || isLoggedOut) event.preventDefault();
  if (isLoggedOut) location.reload();
});
