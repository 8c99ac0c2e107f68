// The Advice screen. The address holds the board, which is drawn here; the server gives the advice.
"use strict";

const ROWS = 6;
const NEXT_COLOUR = { b: "y", y: "g", g: "b" };
const MILLISECONDS_TO_SETTLE = 250; // colouring a row takes several taps

const [board, result, message, answers, hard, undo] = ["board", "result", "message", "answers", "hard", "undo"].map(
  (id) => document.getElementById(id),
);
let rows = []; // each { guess, tiles }
let draft = "";
let answer = ""; // of a lost game
let latestRequest = 0;
let settling;

const boardText = () => rows.map(({ guess, tiles }) => `${guess}:${tiles}`).join(",");
const isOver = () => rows.length === ROWS || rows.at(-1)?.tiles === "ggggg";

function queryFor(text) {
  return new URLSearchParams({
    ...(text && { board: text }),
    ...(answers.selectedIndex > 0 && { answers: answers.value }),
    ...(hard.checked && { hard: "1" }),
    ...(answer && { answer }),
  });
}

function drawBoard() {
  const focused = board.contains(document.activeElement) && document.activeElement.id;
  const played = rows.map(({ guess, tiles }, row) => {
    const buttons = [...guess.toUpperCase()].map((letter, at) => {
      const label = `Row ${row + 1}, tile ${at + 1}: ${letter}, ${COLOUR_NAMES[tiles[at]]}`;
      const tile = element("button", { id: `tile-${row}-${at}`, class: tiles[at], "aria-label": label }, letter);
      tile.addEventListener("click", () => recolour(row, at));
      return tile;
    });
    return element("span", { class: "row" }, ...buttons);
  });
  const empty = Array.from({ length: ROWS - rows.length }, (_, at) => {
    const role = at === 0 && !isOver() ? { id: "draft", role: "img" } : { "aria-hidden": "true" };
    return element("span", { class: "row empty", ...role }, ...Array.from({ length: WORD_LENGTH }, () => element("i")));
  });
  board.replaceChildren(...played, ...empty);
  if (focused) (document.getElementById(focused) ?? board).focus({ preventScroll: true });
  undo.disabled = !rows.length;
  showDraft(draft);
}

/** Takes the board that the server read from share text or from an address written by hand. */
function adopt(read) {
  rows = rowsOf(read.board);
  hard.checked = "hard" in read;
}

function rowsOf(text) {
  const found = [...text.matchAll(/\b([a-z]{5}):([gyb]{5})\b/g)].slice(0, ROWS);
  return found.map(([, guess, tiles]) => ({ guess, tiles }));
}

async function advise(text) {
  const request = ++latestRequest;
  const part = await fetchPart(`/parts/advice?${queryFor(text)}`);
  if (request !== latestRequest) return;
  result.removeAttribute("aria-busy");
  if (part) morph(result, part.html);
  const read = part && document.getElementById("read")?.dataset;
  message.textContent = read?.message ?? (part ? "Something on the board is amiss." : "");
  if (read && read.board !== boardText()) {
    adopt(read);
    drawBoard();
  }
}

function changed(remember = "pushState") {
  if (rows.length < ROWS) answer = "";
  const address = `?${queryFor(boardText())}`.replaceAll("%3A", ":").replaceAll("%2C", ",");
  history[remember](null, "", address);
  drawBoard();
  result.setAttribute("aria-busy", "true");
  message.textContent = "Thinking…";
  latestRequest++;
  clearTimeout(settling);
  settling = setTimeout(() => advise(boardText()), MILLISECONDS_TO_SETTLE);
}

function recolour(row, at) {
  const { tiles } = rows[row];
  rows[row].tiles = tiles.slice(0, at) + NEXT_COLOUR[tiles[at]] + tiles.slice(at + 1);
  changed("replaceState");
}

/** A letter that was green in the same place must be green again. */
function addRow(guess) {
  if (isOver()) return;
  const wasGreen = (at) => rows.some((row) => row.guess[at] === guess[at] && row.tiles[at] === "g");
  rows.push({ guess, tiles: [...guess].map((_, at) => (wasGreen(at) ? "g" : "b")).join("") });
  draft = "";
  changed();
}

function keepRows(count) {
  [rows, draft] = [rows.slice(0, count), ""];
  changed();
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  const text = query.get("board") ?? "";
  [rows, draft, answer] = [rowsOf(text), "", query.get("answer") ?? ""];
  answers.value = query.get("answers") ?? answers.options[0].value;
  hard.checked = query.has("hard");
  drawBoard();
  advise(text);
}

listenForKeys(board, (key) => {
  if (/^\d$/.test(key)) return rows.length && recolour(rows.length - 1, key - 1);
  if (key === "Enter" && draft.length === WORD_LENGTH) return addRow(draft);
  if (key === "Enter") message.textContent = "A guess has five letters.";
  showDraft((draft = isOver() ? "" : typed(draft, key)));
});
result.addEventListener("click", ({ target }) => {
  const { guess, row, tiles } = target.dataset;
  if (guess) addRow(guess);
  if (tiles && rows[row]) {
    rows[row].tiles = tiles;
    changed();
  }
  if (guess || tiles) board.focus();
});
result.addEventListener("submit", (event) => {
  event.preventDefault();
  answer = event.target.answer.value;
  changed();
});
document.querySelector("#paste form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { squares, guesses } = event.target;
  const words = guesses.value || rows.map((row) => row.guess).join(" ");
  const part = await fetchPart(`/parts/advice?${queryFor(`${squares.value}\n${words}`)}`);
  const reply = new DOMParser().parseFromString(part?.html ?? "", "text/html");
  const read = reply.getElementById("read")?.dataset;
  document.getElementById("paste-problem").textContent = read ? "" : reply.querySelector("[data-problem]")?.textContent;
  if (!read) return;
  adopt(read);
  changed();
});
undo.addEventListener("click", () => keepRows(-1));
document.getElementById("clear").addEventListener("click", () => keepRows(0));
for (const option of [answers, hard]) option.addEventListener("change", () => changed("replaceState"));
addEventListener("popstate", readAddress);
readAddress();
