// Talks to the program. routes.hpp describes the requests.

/** A fault in the scene or in a setting, in the program's own words. */
export class Refusal extends Error {}

const NEWLINE = 10;

async function* messagesIn(stream) {
  const reader = stream.getReader();
  let bytes = new Uint8Array();
  const readMore = async () => {
    const { value, done } = await reader.read();
    if (done) throw new TypeError("the answer was cut short");
    const longer = new Uint8Array(bytes.length + value.length);
    longer.set(bytes);
    longer.set(value, bytes.length);
    bytes = longer;
  };
  const take = async (length) => {
    while (bytes.length < length) await readMore();
    const taken = bytes.subarray(0, length);
    bytes = bytes.subarray(length);
    return taken;
  };
  for (;;) {
    while (!bytes.includes(NEWLINE)) await readMore();
    const message = JSON.parse(new TextDecoder().decode(await take(bytes.indexOf(NEWLINE) + 1)));
    const files = [];
    for (const length of message.files ?? []) files.push(new Blob([await take(length)], { type: "image/png" }));
    yield { ...message, files };
  }
}

/** `changes` maps keys of the scene file to values. Resolves to the answer's last message. */
export async function ask(route, changes = new Map(), { query = {}, signal, onProgress } = {}) {
  const body = [...changes].map(([key, value]) => `${key}=${value}`).join("\n");
  const response = await fetch(`${route}?${new URLSearchParams(query)}`, { method: "POST", body, signal });
  if (!response.ok) throw new Refusal(`error: the request was refused with status ${response.status}`);
  for await (const message of messagesIn(response.body)) {
    if (message.error) throw new Refusal(message.error);
    if (message.progress === undefined) return message;
    onProgress?.(message.progress);
  }
}

/** Calls back with each new edition of the input. A page that is out of sight lets go of its connection. */
export function watchEditions(onEdition, onFailure) {
  let after = -1;
  let watching;
  const watch = async () => {
    watching?.abort();
    if (document.hidden && after >= 0) return;
    const { signal } = (watching = new AbortController());
    try {
      for (;;) {
        const edition = await ask("edition", new Map(), { query: { after }, signal });
        after = edition.number;
        await onEdition(edition).catch(onFailure);
      }
    } catch (error) {
      onFailure(error);
    }
  };
  document.addEventListener("visibilitychange", watch);
  watch();
}
