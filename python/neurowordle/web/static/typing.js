// Typing a guess, on the real keyboard or the one on the screen.
"use strict";

const WORD_LENGTH = 5;

/** Calls `press` with a letter, a digit, "Enter" or "Backspace". `board` takes the focus. */
function listenForKeys(board, press) {
  document.addEventListener("keydown", (event) => {
    const isOurs = /^([a-z1-5]|Enter|Backspace)$/i.test(event.key);
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
    if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
    event.preventDefault();
    board.focus({ preventScroll: true }); // so that the next Enter plays the guess
    press(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  });
  // After a choice with the mouse, letters are meant for the board, and not for the menu.
  let usesPointer = false;
  document.addEventListener("pointerdown", () => (usesPointer = true));
  document.addEventListener("keydown", () => (usesPointer = false));
  document.addEventListener("change", ({ target }) => {
    if (usesPointer && target.matches("select")) board.focus({ preventScroll: true });
  });
  document.addEventListener("click", (event) => {
    const key = event.target.closest("[data-key]")?.dataset.key;
    if (!key) return;
    board.focus({ preventScroll: true });
    press(key);
  });
}

/** The letters being typed, after one more key. */
function typed(draft, key) {
  if (key === "Backspace") return draft.slice(0, -1);
  return /^[a-z]$/.test(key) ? (draft + key).slice(0, WORD_LENGTH) : draft;
}

function showDraft(draft) {
  const row = document.getElementById("draft");
  if (!row) return;
  for (const [at, tile] of [...row.children].entries()) tile.textContent = capitals(draft[at] ?? "");
  row.setAttribute("aria-label", `Your next guess: ${[...draft.toUpperCase()].join(" ") || "empty"}`);
}
