// The form, and what its buttons set going.

import * as table from "./export.js";
import { ask, byId, counted, element, latest, pause, show, wordsIn } from "./shared.js";
import { TitleRow } from "./title.js";

const STEP = 5;
const CONSTRAINTS = ["max_words", "max_chars", "require", "avoid", "form", "case"];
// Invented for this page: no such study exists.
const EXAMPLE = {
  title: "A Study of Bumblebee Foraging Under LED Street Lights in Scotland",
  domain: "q-bio.PE",
  abstract:
    "Street lighting is spreading faster than its effects on pollinators are understood. We tracked 1,200 bumblebees " +
    "from 36 colonies with radio tags over two summers, at sites lit by white lamps, amber lamps or none. Colonies " +
    "under white light began foraging 40 minutes earlier, but their workers made shorter trips and brought back a " +
    "fifth less pollen. These colonies grew more slowly and produced fewer queens. Amber light had no measurable " +
    "effect. Our results show that artificial light at night disrupts the foraging rhythm of bumblebees, and that " +
    "amber lamps are a cheap way to protect urban pollinators.",
};

const choices = ask("page/choices");
const nextRead = latest();
const nextWork = latest();
let dropped = null; // the last file, for reading again with a column named
let collection = null; // the upload of an export that is waiting to be titled
let shown = null; // the question that the list answers, and its rows

function wishes() {
  const value = (id) => byId(id).value.trim() || null;
  const number = (id) => value(id) && Number(value(id));
  const terms = (id) => byId(id).value.split(/[,;]/).map((term) => term.trim()).filter(Boolean);
  return {
    domain: value("domain"), venue: value("venue"), form: value("form"), case: value("case"),
    max_words: number("max_words"), max_chars: number("max_chars"), require: terms("require"), avoid: terms("avoid"),
  };
}

function describeForm() {
  const abstract = byId("abstract").value.trim();
  const constraints = CONSTRAINTS.filter((id) => byId(id).value.trim()).length;
  byId("word-count").textContent = wordsIn(abstract);
  byId("word-count").hidden = !abstract;
  byId("example").hidden = Boolean(abstract);
  byId("constraint-count").textContent = constraints ? `${constraints} set` : "length, words, form";
}

function fill({ title, abstract, domain }) {
  byId("abstract").value = abstract;
  byId("title").value = title ?? "";
  const known = new Set([...byId("domain").options].map((option) => option.value));
  byId("domain").value = [domain].flat().find((code) => known.has(code)) ?? "";
  describeForm();
}

function setBusy(busy, message = "") {
  byId("results").classList.toggle("working", busy);
  // Not `disabled`, which would throw the keyboard's focus away.
  for (const id of ["submit", "more"]) byId(id).setAttribute("aria-disabled", busy);
  byId("status").textContent = message;
}

/** Do one thing that needs the model. What `task` returns is announced; what it throws is shown. */
async function work(message, task) {
  if (byId("results").classList.contains("working")) return;
  const signal = nextWork();
  byId("problem").textContent = "";
  try {
    setBusy(true, message);
    while (!(await ask("healthz", null, signal).catch((error) => error.status !== 503))) {
      setBusy(true, "Loading the model. The first time, this takes a few minutes…");
      await pause(1000);
    }
    signal.throwIfAborted();
    setBusy(true, message);
    setBusy(false, await task(signal));
  } catch (error) {
    if (signal.aborted) return;
    setBusy(false);
    byId("problem").textContent = error.message;
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

/** Ask for titles. Rows already `kept` stay as they are, edits included, and new ones are ranked in among them. */
async function suggest(question, kept, signal) {
  const answer = await ask("api/suggest", question, signal);
  const { abstract, title: _own, n: _count, ...options } = question;
  const paper = { abstract, options };
  const fresh = answer.suggestions
    .filter(({ title }) => !kept.some((row) => row.original.title === title))
    .map((suggestion) => new TitleRow(suggestion, paper));
  const rows = [...kept, ...fresh];
  if (kept.length) rows.sort((first, second) => second.original.score - first.original.score);
  else {
    const own = answer.current && new TitleRow(answer.current, paper);
    own?.name("Yours", "Your own title");
    byId("current").replaceChildren(...(own ? [own.item] : []));
  }
  rows.forEach((row, place) => {
    row.name(place + 1, `Title ${place + 1}`);
    row.item.classList.toggle("new", kept.length > 0 && fresh.includes(row));
  });
  shown = { question, rows };
  byId("suggestions").replaceChildren(...rows.map((row) => row.item));
  byId("warnings").replaceChildren(...answer.warnings.map((warning) => element("li", warning)));
  byId("more").hidden = answer.suggestions.length < question.n || question.n >= (await choices).max_titles;
  show("titles");
  (kept.length && fresh.length ? fresh[0].box : byId("results-heading")).focus({ preventScroll: !kept.length });
  if (!kept.length) revealResults();
  const count = counted(rows.length, "title");
  return kept.length ? `${count}, ${fresh.length || "none"} of them new` : `${count}, best first`;
}

/** On a phone the results are below the form, out of sight. */
function revealResults() {
  const { top } = byId("results-heading").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("results-heading").scrollIntoView();
}

async function follow(progress) {
  byId("results-heading").focus({ preventScroll: true });
  revealResults();
  await table.follow(progress);
}

async function titleCollection(signal) {
  collection.set("wishes", JSON.stringify(wishes()));
  await follow(await ask("page/exports", collection, signal));
}

/** Clear the results, and set the form up for one paper, or for an export under a button with this label. */
function reset(exportLabel = null) {
  nextWork();
  setBusy(false);
  collection = null;
  byId("problem").textContent = byId("read-status").textContent = "";
  byId("single").hidden = byId("single").disabled = exportLabel !== null;
  byId("submit").textContent = exportLabel ?? "Suggest titles";
  byId("submit").hidden = false;
  byId("domain").options[0].text = exportLabel === null ? "Any field" : "Each paper’s own";
  show("welcome");
}

async function readFile(file, abstractColumn = "") {
  const signal = nextRead();
  const upload = new FormData();
  upload.set("file", (dropped = file));
  if (abstractColumn) upload.set("column", `abstract=${abstractColumn}`);
  byId("read-problem").textContent = "";
  byId("read-status").textContent = `Reading ${file.name}…`;
  try {
    const limit = (await choices).max_upload_bytes;
    if (table.isRunning()) throw new Error("An export is being titled. Wait for it, or stop it, before the next file.");
    if (file.size > limit) throw new Error(`${file.name} is larger than the limit of ${limit / 1e6} MB.`);
    const papers = await ask("api/read", upload, signal);
    byId("columns").hidden = true;
    table.forget();
    if (papers.length === 1) {
      reset();
      fill(papers[0]);
      const advice = `Read from ${file.name}. Check it below, and correct anything that is wrong.`;
      byId("read-status").textContent = [advice, ...papers[0].warnings].join("\n");
      byId("abstract").setSelectionRange(0, 0);
      byId("abstract").focus();
    } else {
      reset(`Suggest titles for ${counted(papers.filter((paper) => !paper.error).length, "paper")}`);
      collection = upload;
      byId("domain").value = "";
      byId("read-status").textContent = `Read ${counted(papers.length, "record")} from ${file.name}.`;
      table.preview(file.name, papers);
      byId("submit").focus();
    }
  } catch (error) {
    if (signal.aborted) return;
    byId("read-status").textContent = "";
    byId("read-problem").textContent = error.message;
    byId("columns").hidden = !/--column "?abstract=/.test(error.message);
  }
}

byId("paper").addEventListener("submit", (event) => {
  event.preventDefault();
  if (collection) return work("Titling the export…", titleCollection);
  const question = { ...wishes(), abstract: byId("abstract").value, title: byId("title").value, n: STEP };
  work("Writing titles…", (signal) => suggest(question, [], signal));
});
byId("paper").addEventListener("input", describeForm);
// A field that is out of sight cannot show what is wrong with it.
byId("constraints").addEventListener("invalid", () => (byId("constraints").open = true), true);
byId("paper").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  if (event.target.id === "abstract-column") byId("read-again").click();
  else if (event.ctrlKey || event.metaKey || event.target.id === "title") byId("submit").click();
  else return;
  event.preventDefault();
});
byId("more").addEventListener("click", () => {
  work("Writing more titles…", (signal) => suggest({ ...shown.question, n: shown.question.n + STEP }, shown.rows, signal));
});
byId("example").addEventListener("click", () => {
  fill(EXAMPLE);
  byId("submit").focus();
});
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) readFile(target.files[0]);
  target.value = ""; // so that the same file, saved again, can be chosen again
});
byId("read-again").addEventListener("click", () => readFile(dropped, byId("abstract-column").value.trim()));
byId("export-stop").addEventListener("click", () => table.stop().catch(({ message }) => (byId("problem").textContent = message)));
byId("export-close").addEventListener("click", () => {
  table.forget();
  reset();
  byId("abstract").focus();
});

// The whole page takes a drop, or a near miss would make the browser leave it for the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind !== "drop") return;
    const { files, items } = event.dataTransfer;
    if (files.length === 1 && !items[0].webkitGetAsEntry()?.isDirectory) readFile(files[0]);
    else byId("read-problem").textContent = "Drop one file at a time. For a LaTeX project, drop a zip of its folder.";
  });
}

describeForm();
const { fields, venues } = await choices;
const options = (pairs) => pairs.map(([value, name]) => new Option(name, value));
for (const [label, categories] of Object.entries(fields)) {
  byId("domain").append(Object.assign(element("optgroup", ...options(categories)), { label }));
}
byId("venue").append(...options(venues));

const unfinished = await table.remembered();
if (unfinished) {
  reset("");
  byId("submit").hidden = true;
  show("export");
  work("Titling the export…", () => follow(unfinished));
}
