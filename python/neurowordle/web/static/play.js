// The Play screen. The address holds the game, and the server draws it.
"use strict";

const [game, message, player, watch] = ["game", "message", "player", "watch"].map((id) =>
  document.getElementById(id),
);
let draft = "";
let lastStep = Promise.resolve();

/** Keys that come while the server is answering wait their turn, so none is lost. */
const inTurn = (step) => (lastStep = lastStep.then(step));
const currentGame = () => Object.fromEntries(new URLSearchParams(location.search));
const freshSeed = () => String(Math.floor(Math.random() * 1e6));

/** Gives false if the game could not be had, or its last guess was refused. */
async function show(wanted, remember) {
  const waiting = setTimeout(() => (message.textContent = "The player is thinking…"), 300);
  const part = await fetchPart(`/parts/play?${new URLSearchParams(wanted)}`);
  clearTimeout(waiting);
  message.textContent = "";
  if (!part) return false;
  morph(game, part.html);
  const shown = game.querySelector(".duel")?.dataset ?? {};
  message.textContent = shown.message ?? "";
  message.className = `centred ${"refused" in shown ? "lost" : "over" in shown ? "outcome" : ""}`;
  player.value = wanted.player;
  const kept = "guesses" in shown ? { ...wanted, guesses: shown.guesses } : wanted;
  history[remember](null, "", `?${new URLSearchParams(kept)}`);
  return !("refused" in shown);
}

function start(wanted, remember = "pushState") {
  return inTurn(() => {
    draft = "";
    return show("word" in wanted ? wanted : { seed: freshSeed(), ...wanted }, remember);
  });
}

async function press(key) {
  if (!document.getElementById("draft")) return;
  if (key !== "Enter") {
    draft = typed(draft, key);
  } else if (draft.length < WORD_LENGTH) {
    message.textContent = "A guess has five letters.";
  } else {
    const now = currentGame();
    const guesses = now.guesses ? `${now.guesses},${draft}` : draft;
    if (await show({ ...now, guesses }, "replaceState")) draft = "";
  }
  showDraft(draft);
}

const resume = () => start({ player: "evolved", ...currentGame() }, "replaceState");
const newGame = () => start({ player: player.value || "evolved" }).then(() => game.focus({ preventScroll: true }));

listenForKeys(game, (key) => inTurn(() => press(key)));
document.getElementById("new-game").addEventListener("click", newGame);
game.addEventListener("click", (event) => event.target.matches("[data-again]") && newGame());
player.addEventListener("change", () => {
  const { word } = currentGame();
  start({ player: player.value, ...(word && { word }) });
});
watch.addEventListener("submit", (event) => {
  event.preventDefault();
  start({ player: player.value || "evolved", word: watch.word.value });
});
addEventListener("popstate", resume);
resume();
