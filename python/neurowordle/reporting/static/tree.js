// <decision-tree data-tree="..."> unfolds what `Node.as_json` in tree.py gives, and looks words up.
"use strict";

/** A board with a guess, or else with the answers that are lost there. */
function treeNode([tiles, guess, answers, total, lost, couldWin, branches]) {
  if (Array.isArray(guess)) return { tiles, lostWords: guess, branches: [] };
  return { tiles, guess, answers, total, lost, couldWin, branches: branches.map(treeNode) };
}

/** The nodes from this one to the end of the game on `word`, or null if it is no answer. */
function pathTo(node, word) {
  if (node.lostWords?.includes(word) || (node.couldWin && node.guess === word)) return [node];
  for (const branch of node.branches) {
    const rest = pathTo(branch, word);
    if (rest) return [node, ...rest];
  }
  return null;
}

class DecisionTree extends HTMLElement {
  static observedAttributes = ["data-tree"];

  /** The lines that are open, each as the tiles that lead to it. They stay open as a run goes on. */
  opened = new Set([""]);

  connectedCallback() {
    if (!this.search) {
      this.search = element("input", { type: "search", autocomplete: "off", spellcheck: "false" });
      this.search.addEventListener("input", () => this.lookUp());
      this.found = element("p", { class: "found", role: "status" });
      this.branches = element("div", { class: "branches" });
      this.append(element("label", {}, "Look up an answer", this.search), this.found, this.branches);
    }
    this.attributeChangedCallback();
  }

  attributeChangedCallback() {
    if (!this.search) return;
    this.root = treeNode(JSON.parse(this.dataset.tree));
    const focused = this.branches.contains(document.activeElement) && document.activeElement.dataset.key;
    this.branches.replaceChildren(this.line(this.root, null, ""));
    this.branches.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
    this.lookUp();
  }

  line(node, lastGuess, key) {
    const clue = lastGuess ? [tileRow(lastGuess, node.tiles), " "] : [];
    if (node.lostWords) {
      const words = capitals(node.lostWords.join(" "));
      return element("p", {}, ...clue, element("b", { class: "lost" }, "lost: "), words);
    }
    const guess = `${capitals(node.guess)} `;
    if (!node.branches.length) return element("p", {}, ...clue, guess, element("small", {}, "wins"));

    const facts = [
      `${node.answers.toLocaleString("en-US")} ${node.answers === 1 ? "answer fits" : "answers fit"}`,
      `${(node.total / node.answers).toFixed(2)} guesses a game`,
      ...(node.couldWin ? ["could be the answer"] : []),
    ];
    const losses = node.lost ? [", ", element("b", { class: "lost" }, `${node.lost} lost`)] : [];
    const small = element("small", {}, facts.join(", "), ...losses);
    const details = element("details", {}, element("summary", { "data-key": key }, ...clue, guess, small));
    const unfold = () => {
      this.opened[details.open ? "add" : "delete"](key);
      if (details.open && details.children.length === 1) {
        details.append(...node.branches.map((next) => this.line(next, node.guess, `${key}/${next.tiles}`)));
      }
    };
    details.open = this.opened.has(key);
    details.addEventListener("toggle", unfold);
    unfold();
    return details;
  }

  lookUp() {
    const word = this.search.value.trim().toLowerCase().normalize();
    const length = [...(this.root.guess ?? "")].length;
    const path = pathTo(this.root, word);
    if (!path) {
      this.found.textContent = [...word].length < length ? "" : `${capitals(word)} is not among these answers.`;
      return;
    }
    const moves = path.filter((node) => node.guess);
    const rows = moves.map((node, turn) => tileRow(node.guess, path[turn + 1]?.tiles ?? "g".repeat(length)));
    this.found.replaceChildren(...rows, path.at(-1).lostWords ? "Lost." : `Won in ${rows.length}.`);
  }
}

customElements.define("decision-tree", DecisionTree);
