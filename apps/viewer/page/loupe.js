// A magnifier that lies on the picture, and shows the same pixels of each side.
import { byId, clamp, element, makeMovable } from "./dom.js";

const PIXELS = 15;
const EXACT_UP_TO = 127; // rays that the 256 greys of a sample map tell apart

function pixelOf(bitmap, x, y) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, -x, -y);
  return context.getImageData(0, 0, 1, 1).data;
}

function raysAt({ samples, mostSamples }, x, y) {
  if (!samples) return "draft";
  const rays = Math.round((pixelOf(samples, x, y)[0] / 255) * mostSamples);
  return `${mostSamples > EXACT_UP_TO ? "≈" : ""}${rays} ${rays === 1 ? "ray" : "rays"}`;
}

function paneOf(picture, place) {
  const [x, y] = [picture.width, picture.height].map((side, i) => Math.min(Math.floor(place[i] * side), side - 1));
  const canvas = element("canvas", { width: PIXELS, height: PIXELS });
  canvas.getContext("2d").drawImage(picture.color, (PIXELS - 1) / 2 - x, (PIXELS - 1) / 2 - y);
  const color = pixelOf(picture.color, x, y).slice(0, 3).join(" ");
  const words = [`${x}, ${y}`, raysAt(picture, x, y), `RGB ${color}`].map((text) => element("span", {}, text));
  return element("figure", {}, element("div", {}, canvas), element("figcaption", {}, ...words));
}

export class Loupe {
  #place = [0.25, 0.25];
  #pictures = [];
  #glass = byId("loupe");

  constructor(frame) {
    makeMovable(
      this.#glass,
      (dx, dy) => this.#move(dx / frame.clientWidth, dy / frame.clientHeight),
      (dx, dy) => this.#move(dx / this.#pictures[0].width, dy / this.#pictures[0].height),
    );
  }

  #move(...by) {
    this.#place = this.#place.map((share, i) => clamp(share + by[i], 0, 1));
    this.show(this.#pictures);
  }

  /** Returns whether it is now in use. */
  toggle() {
    this.#glass.hidden = !this.#glass.hidden;
    this.show(this.#pictures);
    return !this.#glass.hidden;
  }

  show(pictures) {
    this.#pictures = pictures;
    if (this.#glass.hidden) return;
    const [x, y] = this.#place;
    Object.assign(this.#glass.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    this.#glass.style.setProperty("--across", x);
    this.#glass.classList.toggle("above", y > 0.5);
    this.#glass.replaceChildren(element("div", {}, ...pictures.map((picture) => paneOf(picture, this.#place))));
  }
}
