// What every page needs: building elements, rows of tiles, and the reader's preferences.
"use strict";

const COLOUR_NAMES = { g: "green", y: "yellow", b: "grey" };

/** Children that are strings become text, never markup. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A letter such as ß, whose capital is two letters, stays as it is. */
function capitals(text) {
  return [...text].map((letter) => (letter.toUpperCase().length > letter.length ? letter : letter.toUpperCase())).join("");
}

function tileRow(guess, tiles) {
  const letters = [...capitals(guess)];
  const spoken = letters.map((letter, at) => `${letter} ${COLOUR_NAMES[tiles[at]]}`).join(", ");
  return element(
    "span",
    { class: "row", role: "img", "aria-label": `${letters.join("")}: ${spoken}` },
    ...letters.map((letter, at) => element("i", { class: tiles[at] }, letter)),
  );
}

const preferences = {
  systemIsDark: matchMedia("(prefers-color-scheme: dark)"),

  isOn(name) {
    const chosen = document.documentElement.dataset[name];
    return chosen ? chosen === "true" : name === "theme" && this.systemIsDark.matches;
  },

  /** A browser may refuse storage, and a choice then lasts only as long as the page. */
  withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  },

  toggle(name) {
    const value = (document.documentElement.dataset[name] = String(!this.isOn(name)));
    this.withStorage((storage) => storage.setItem(`neurowordle-${name}`, value));
    this.show();
  },

  show() {
    for (const button of document.querySelectorAll("[data-preference]")) {
      button.setAttribute("aria-pressed", this.isOn(button.dataset.preference));
      button.onclick = () => this.toggle(button.dataset.preference);
    }
    document.dispatchEvent(new Event("themechange"));
  },
};

for (const name of ["theme", "contrast"]) {
  preferences.withStorage((storage) => {
    const value = storage.getItem(`neurowordle-${name}`);
    if (value) document.documentElement.dataset[name] = value;
  });
}
preferences.systemIsDark.addEventListener("change", () => preferences.show());
document.addEventListener("DOMContentLoaded", () => preferences.show());
