// Talking to the server, and putting text on the page. Nothing here, or anywhere, writes HTML from a string.

export const byId = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const wordsIn = (text) => counted(text.split(/\s+/).filter(Boolean).length, "word");
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** GET, or POST a form or JSON. A refusal is thrown, with the server's own words and its `status`. */
export async function ask(path, body, signal) {
  const request = { signal };
  if (body instanceof FormData) Object.assign(request, { method: "POST", body });
  else if (body) {
    Object.assign(request, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  }
  const response = await fetch(path, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new Error("Titlesmith does not answer. Start it again with “titlesmith serve”; your text is still here.");
  if (response.ok) return answer;
  const message = answer?.detail ?? `Titlesmith could not do that (error ${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

/** Each call gives a fresh signal and aborts the one before, so a slow answer never replaces a newer one. */
export function latest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function show(panel) {
  for (const id of ["welcome", "titles", "export"]) byId(id).hidden = id !== panel;
}
