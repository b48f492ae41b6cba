// The status overlay: settings, statistics and notices around the picture.
import { byId, element } from "./dom.js";
import { count, fStop, rounded, shutterTime, stops } from "./words.js";

export function showScene({ name, values, camera, contents }) {
  document.title = `${name} – Sfumato`;
  byId("name").textContent = name;
  const amounts = ["triangles", "shapes"].filter((kind) => contents[kind] > 0);
  byId("contents").textContent = amounts
    .map((kind) => `${count(contents[kind])} ${contents[kind] === 1 ? kind.slice(0, -1) : kind}`)
    .join(", ");
  const settings = [
    camera.projection === "perspective" ? `${rounded(values.focal_length)} mm` : camera.projection,
    fStop(values.f_stop),
    `${shutterTime(values.shutter)} s`,
    `${stops(values.exposure)} EV`,
  ];
  byId("settings").replaceChildren(...settings.map((words) => element("span", {}, words)));
}

/** Of each side, from the left. */
export function showStatistics(pictures, stage) {
  const figures = {
    "rays a pixel": ({ cameraRays, width, height }) => rounded(cameraRays / (width * height)),
    "rays in all": ({ rays }) => count(rays),
    noise: ({ noise }) => (noise === null ? "–" : `${rounded(100 * noise, 2)}%`),
    seconds: ({ seconds }) => rounded(seconds, 2),
    [stage === "done" && pictures[0].isDenoised ? "denoised" : stage]: ({ width, height }) => `${width}×${height}`,
  };
  const entries = Object.entries(figures).map(([name, read]) => {
    const words = [...new Set(pictures.toReversed().map(read))].join(" | ");
    return element("div", {}, element("dt", {}, name), element("dd", {}, words));
  });
  byId("statistics").replaceChildren(...entries);
}

/** Hides the notice if there is no text. */
export function showNotice(id, text, heading) {
  const notice = byId(id);
  notice.hidden = !text;
  notice.querySelector("pre").textContent = text;
  if (heading) notice.firstElementChild.textContent = heading;
}

export function showWarnings(warnings) {
  showNotice("warnings", [...warnings].join("\n\n"), warnings.size === 1 ? "1 warning" : `${warnings.size} warnings`);
}

/** The text is shown too, for a browser that keeps pages from the clipboard. */
export async function copy(text) {
  const heading = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Select this and copy it");
  showNotice("copied", text, heading);
}
