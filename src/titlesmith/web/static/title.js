// One title in the list: its marks, its score, editing and copying.

import { ask, byId, counted, element, latest, pause, wordsIn } from "./shared.js";

const RULE_NAMES = { geography: "Place", suboptimal_nouns: "Empty noun", abbreviations: "Abbreviation" };
const TYPING_PAUSE = 350;

/** The title as text and <mark>s. A fault of the whole title, such as its length, marks no word. */
function marked(title, violations) {
  const atFault = new Array(title.length).fill(false);
  for (const { text } of violations) {
    if (!text || text === title.trim()) continue;
    const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const before = /^[\p{L}\p{N}]/u.test(text) ? "(?<![\\p{L}\\p{N}])" : "";
    const after = /[\p{L}\p{N}]$/u.test(text) ? "(?![\\p{L}\\p{N}])" : "";
    const whole = [...title.matchAll(new RegExp(before + literal + after, "gu"))];
    for (const { index } of whole.length ? whole : title.matchAll(new RegExp(literal, "gu"))) {
      atFault.fill(true, index, index + text.length);
    }
  }
  const pieces = [];
  for (let start = 0, end; start < title.length; start = end) {
    end = atFault.indexOf(!atFault[start], start);
    if (end < 0) end = title.length;
    pieces.push(atFault[start] ? element("mark", title.slice(start, end)) : title.slice(start, end));
  }
  return pieces;
}

function advice(title, { rule, text, advice }) {
  const name = RULE_NAMES[rule] ?? rule[0].toUpperCase() + rule.slice(1);
  return element("li", element("b", text === title.trim() ? name : `${name} “${text.trim()}”`), " ", advice);
}

export class TitleRow {
  /** `paper` is the abstract and options that the title was made for, whatever the form has come to hold since. */
  constructor(suggestion, paper) {
    this.original = suggestion;
    this.paper = paper;
    this.item = byId("title-row").content.firstElementChild.cloneNode(true);
    this.box = this.part("textarea");
    this.nextEdit = latest();
    this.box.addEventListener("input", () => this.rescore());
    this.box.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") event.preventDefault();
      if (event.key === "Escape") this.restore();
    });
    this.part(".undo").addEventListener("click", () => {
      this.restore();
      this.box.focus();
    });
    this.part(".copy").addEventListener("click", () => this.copy(Promise.resolve(this.box.value.trim())));
    this.part(".latex").addEventListener("click", () => {
      this.copy(ask("page/latex", { title: this.box.value.trim(), abstract: paper.abstract }));
    });
    this.restore();
  }

  part(selector) {
    return this.item.querySelector(selector);
  }

  name(rank, label) {
    this.part(".rank").textContent = rank;
    this.box.setAttribute("aria-label", label);
    this.part(".copy").setAttribute("aria-label", `Copy: ${label}`);
    this.part(".latex").setAttribute("aria-label", `Copy LaTeX: ${label}`);
  }

  restore() {
    this.nextEdit();
    this.box.value = this.original.title;
    this.part(".undo").hidden = true;
    this.part(".note").replaceChildren();
    this.draw(this.original);
  }

  draw({ score, ranker_probability: fit, linguistic_score: style, violations }) {
    const title = this.box.value;
    const figure = (value) => value?.toFixed(2) ?? "–";
    this.item.classList.remove("stale");
    this.part(".marked").replaceChildren(...marked(title, violations));
    this.part(".score strong").textContent = figure(score);
    this.part("meter").value = score ?? 0;
    this.part(".violations").replaceChildren(...violations.map((violation) => advice(title, violation)));
    const length = `${wordsIn(title)}, ${counted([...title.trim()].length, "character")}`;
    this.part(".facts").textContent = `Fit ${figure(fit)} × style ${figure(style)} · ${length}`;
  }

  async rescore() {
    if (this.box.value.includes("\n")) this.box.value = this.box.value.replace(/\s*\n\s*/g, " ");
    const title = this.box.value;
    const signal = this.nextEdit();
    this.item.classList.add("stale");
    this.part(".marked").textContent = title;
    this.part(".undo").hidden = title === this.original.title;
    this.part(".note").replaceChildren();
    try {
      await pause(TYPING_PAUSE);
      this.draw(await ask("api/check", { title, ...this.paper }, signal));
    } catch (error) {
      if (signal.aborted) return;
      this.draw({ violations: [] });
      this.part(".note").textContent = error.message;
    }
  }

  async copy(coming) {
    const note = this.part(".note");
    let copied = true;
    try {
      // Safari allows the write only during the click, so the clipboard is handed a promise.
      const blob = coming.then((text) => new Blob([text], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    } catch {
      copied = false; // there is no clipboard on a page served from another machine without HTTPS
    }
    try {
      const text = element("code", await coming);
      for (const other of document.querySelectorAll(".note:has(code)")) other.replaceChildren();
      note.replaceChildren(copied ? "Copied: " : "Copy this: ", text);
      if (!copied) getSelection().selectAllChildren(text);
    } catch (error) {
      note.textContent = error.message;
    }
  }
}
