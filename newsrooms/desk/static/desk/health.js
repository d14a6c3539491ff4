// Keeps the page current. One that could not be refreshed must not go on saying that all is well.
setInterval(async () => {
  const shown = document.getElementById("health");
  let fresh = null;
  try {
    const answer = await fetch(location.pathname, { signal: AbortSignal.timeout(10000) });
    fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("health");
  } catch {
    // The notice below says so.
  }
  document.getElementById("health-lost").hidden = Boolean(fresh);
  const isInUse = shown.querySelector(":focus-visible") || !getSelection().isCollapsed;
  if (fresh && !isInUse) shown.replaceWith(fresh);
}, 15000);
