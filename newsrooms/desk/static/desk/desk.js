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

// A page that refreshes itself must not pass for a quiet one when it cannot.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline")?.toggleAttribute("hidden", true);
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("offline")?.removeAttribute("hidden"));
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!new URL(detail.xhr.responseURL).pathname.endsWith("/login/")) return;
  detail.shouldSwap = false;
  location.reload();
});
