// Loads the parts of a screen, and keeps those marked data-live up to date.
"use strict";

const MILLISECONDS_BETWEEN_POLLS = 1200;
const MILLISECONDS_OUT_OF_VIEW = 8000; // between polls of a part marked data-costly
const OFFLINE =
  "The app is not answering, so this page is no longer up to date. If you stopped it, start it " +
  "again with “neurowordle serve”.";

/** Changes only what differs, so that focus, ticks and open sections stay as the reader left them. */
function morph(container, html) {
  Idiomorph.morph(container, html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeAttributeUpdated: (name) => name !== "open" && name !== "checked",
      beforeNodeMorphed(old, fresh) {
        if (!old.matches?.("line-chart, decision-tree")) return !old.isEqualNode(fresh);
        // These draw their own contents from their attributes.
        for (const { name, value } of fresh.attributes) {
          if (old.getAttribute(name) !== value) old.setAttribute(name, value);
        }
        return false;
      },
    },
  });
}

/** Gives `{ html, tag }`, or null if the part has not changed or could not be had. */
async function fetchPart(address, tag = null) {
  let trouble = OFFLINE;
  try {
    const headers = tag ? { "If-None-Match": tag } : {};
    const response = await fetch(address, { headers, cache: "no-store" });
    const html = await response.text();
    trouble = response.ok || response.status === 304 ? "" : html;
    return response.ok ? { html, tag: response.headers.get("ETag") } : null;
  } catch {
    return null;
  } finally {
    const notice = document.getElementById("offline");
    if (notice.textContent !== trouble) notice.textContent = trouble;
    notice.hidden = !trouble;
  }
}

/** A hidden tab asks for nothing, and a costly part that is out of view asks seldom. */
function isDue(container, lastAsked) {
  const mayWait = "costly" in container.dataset && container.getBoundingClientRect().top > innerHeight;
  return !document.hidden && (!mayWait || performance.now() - lastAsked > MILLISECONDS_OUT_OF_VIEW);
}

/** Resolves after the first load, and goes on polling. */
async function follow(container, known = null, lastAsked = 0) {
  const started = performance.now();
  if (!known || isDue(container, lastAsked)) {
    const part = await fetchPart(container.dataset.live, known?.tag);
    if (part && part.html !== known?.html) morph(container, part.html);
    [known, lastAsked] = [part ?? known, started];
  }
  const wait = Math.max(MILLISECONDS_BETWEEN_POLLS - (performance.now() - started), 200);
  setTimeout(() => follow(container, known, lastAsked), wait);
}

// One after another, so that what is at the top of the page comes first.
document.addEventListener("DOMContentLoaded", async () => {
  for (const container of document.querySelectorAll("[data-live]")) await follow(container);
});
