// A file of many papers: what was read, the progress, and the finished table.

import { ask, byId, counted, element, latest, pause, show } from "./shared.js";

const PREVIEWED = 4;
// The work goes on without the page, so a page that is opened again picks it up.
const REMEMBERED = "titlesmith-export-1";
const nextExport = latest();
let running = null;

function ends(abstract) {
  const words = abstract.split(" ");
  return words.length > 32 ? `${words.slice(0, 20).join(" ")} … ${words.slice(-10).join(" ")}` : abstract;
}

function open(name) {
  byId("export-name").textContent = name;
  for (const id of ["export-running", "export-downloads", "export-stop"]) byId(id).hidden = true;
  byId("export-close").hidden = false;
  show("export");
}

export const isRunning = () => running !== null;

export function preview(name, papers) {
  open(name);
  const unusable = papers.filter((paper) => paper.error).length;
  const rest = unusable ? ` ${unusable} cannot be titled, and will keep a row with the reason.` : "";
  byId("export-summary").textContent = `${counted(papers.length, "record")} found.${rest} It begins:`;
  const items = papers.slice(0, PREVIEWED).map((paper) => {
    const abstract = element("p", paper.error ?? ends(paper.abstract));
    abstract.className = "hint";
    return element("li", element("strong", paper.title ?? "No title"), abstract);
  });
  byId("export-preview").replaceChildren(...items);
}

export function forget() {
  nextExport();
  localStorage.removeItem(REMEMBERED);
}

function draw({ id, name, state, total, done, failed, seconds_left: left }) {
  const over = state === "done" || state === "stopped";
  running = over ? null : id;
  const titled = `${counted(done - failed, "paper")} titled`;
  const rest = done - failed < total ? " Every other record keeps its row, with the reason." : "";
  const summary = {
    waiting: "Waiting for another export to finish.",
    running: "Titling. You can close this page and come back.",
    done: `Done: ${titled}.${rest}`,
    stopped: `Stopped: ${titled}.${rest}`,
  }[state];
  // Written only when it changes, or a screen reader would say it twice a second.
  if (byId("export-summary").textContent !== summary) byId("export-summary").textContent = summary;
  const time = left < 50 ? "under a minute" : `about ${counted(Math.round(left / 60), "minute")}`;
  byId("export-name").textContent = name;
  byId("export-count").textContent = `${done} of ${total}${over || left === null ? "" : `, ${time} left`}`;
  Object.assign(byId("export-progress"), { max: total, value: done });
  for (const link of byId("export-downloads").children) link.href = `page/exports/${id}/titles.${link.dataset.kind}`;
  byId("export-running").hidden = false;
  byId("export-downloads").hidden = byId("export-close").hidden = !over;
  byId("export-stop").hidden = over;
}

/** Show an export's progress until it is over. */
export async function follow(progress) {
  const signal = nextExport();
  localStorage.setItem(REMEMBERED, progress.id);
  try {
    for (draw(progress); running; draw(await ask(`page/exports/${running}`, null, signal))) await pause(500);
  } finally {
    running = null;
    byId("export-stop").hidden = true;
    byId("export-close").hidden = false;
  }
}

/** The export that this browser last started, if the server still has it. */
export async function remembered() {
  const id = localStorage.getItem(REMEMBERED);
  const progress = id && (await ask(`page/exports/${id}`).catch(forget));
  if (progress) open(progress.name);
  return progress;
}

export const stop = () => ask(`page/exports/${running}/stop`, {});
