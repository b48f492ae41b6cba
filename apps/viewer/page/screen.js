// Draws the pictures, with an overlay and a wipe between them.
import { byId, clamp, makeMovable } from "./dom.js";
import { Loupe } from "./loupe.js";

const HEAT = [[12, 8, 38], [87, 16, 110], [188, 55, 84], [249, 142, 9], [252, 255, 164]];

function heat(share) {
  const place = Math.min(share, 0.9999) * (HEAT.length - 1);
  const [from, to] = HEAT.slice(Math.floor(place));
  return from.map((part, i) => part + (to[i] - part) * (place % 1));
}

/** RGBA for each grey of a map. The square root of the rays tells low counts apart. */
const paletteOf = (color) => Uint8ClampedArray.from({ length: 1024 }, (_, i) => color((i >> 2) / 255)[i % 4]);
const PALETTES = {
  edges: paletteOf((grey) => (grey > 0.5 ? [255, 200, 110, 255] : [0, 0, 0, 170])),
  samples: paletteOf((grey) => [...heat(Math.sqrt(grey)), 225]),
};

function colored(map, palette) {
  const context = new OffscreenCanvas(map.width, map.height).getContext("2d", { willReadFrequently: true });
  context.drawImage(map, 0, 0);
  const image = context.getImageData(0, 0, map.width, map.height);
  const pixels = new Uint32Array(image.data.buffer);
  const colors = new Uint32Array(palette.buffer);
  for (let i = 0; i < pixels.length; ++i) pixels[i] = colors[image.data[4 * i]];
  context.putImageData(image, 0, 0);
  return context.canvas;
}

export class Screen {
  /** The picture of the present settings, and then any that it is compared with. */
  pictures = [];
  #overlay = "picture";
  #wipe = 0.5;
  #frame = byId("frame");
  loupe = new Loupe(this.#frame);

  constructor() {
    const slide = (by) => this.#setWipe(this.#wipe + by);
    makeMovable(byId("wipe"), (dx) => slide(dx / this.#frame.clientWidth), (dx) => slide(dx / 50));
    slide(0);
  }

  #setWipe(share) {
    this.#wipe = clamp(share, 0, 1);
    this.#frame.style.setProperty("--wipe", `${100 * this.#wipe}%`);
    byId("wipe").ariaValueNow = Math.round(100 * this.#wipe);
  }

  setShape([width, height]) {
    this.#frame.style.setProperty("--aspect", width / height);
  }

  /** "picture", "edges" or "samples". */
  setOverlay(overlay) {
    this.#overlay = overlay;
    this.show(this.pictures);
  }

  setLabels(left, right) {
    byId("left-label").textContent = left;
    byId("right-label").textContent = right;
  }

  show(pictures) {
    this.pictures = pictures;
    pictures.forEach((picture, side) => {
      const canvas = Object.assign(byId(["right", "left"][side]), { width: picture.width, height: picture.height });
      const context = canvas.getContext("2d");
      context.drawImage(picture.color, 0, 0);
      if (picture[this.#overlay]) context.drawImage(colored(picture[this.#overlay], PALETTES[this.#overlay]), 0, 0);
    });
    for (const id of ["left", "wipe", "left-label", "right-label"]) byId(id).hidden = pictures.length < 2;
    this.loupe.show(pictures.toReversed());
  }

  /** Flashes a focusing mark at shares of the picture's sides. */
  mark(x, y, words) {
    const reticle = Object.assign(byId("reticle"), { hidden: false });
    Object.assign(reticle.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    reticle.dataset.words = words;
    reticle.animate({ opacity: [1, 1, 0], offset: [0, 0.8, 1] }, 1800);
  }
}
