// Progressive preview: drafts for as long as things change, then ever better previews, and last the very picture that
// `sfumato render` makes.
import { clamp } from "./dom.js";
import { ask } from "./server.js";

const DRAFT_MILLISECONDS = 45;
const LEAST_DRAFT_RAYS = 144 * 81;
const FIRST_DRAFT_RAYS = 240 * 135;
const MOST_DRAFT_SAMPLES = 4;
const SETTLING_MILLISECONDS = 120;
const GROWTH = 4;

/** About what the renderer takes when it is left to choose. */
const usualSamples = (isDenoised) => (isDenoised ? 16 : 64);

export function shrunk([width, height], scale) {
  return { width: Math.max(Math.round(width * scale), 1), height: Math.max(Math.round(height * scale), 1) };
}

export class ProgressivePreview {
  #draftRays = FIRST_DRAFT_RAYS;
  #isStale = false;
  #isWorking = false;
  #refining = new AbortController();

  /**
   * `client` has `values()` of the scene, `sides()`: the changes of each picture to make, `describe(signal)`,
   * `show(pictures, stage)`, `progress(share)` and `fail(error)`.
   */
  constructor(client) {
    this.client = client;
  }

  /** Frees the renderer until the next restart. */
  stop() {
    this.#refining.abort();
  }

  /** A draft that is under way is finished first, or a steady drag would never show one. */
  async restart() {
    this.#isStale = true;
    this.stop();
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.#isStale) {
      this.#isStale = false;
      this.#refining = new AbortController();
      await this.#develop(this.#refining.signal).catch((error) => this.client.fail(error));
    }
    this.#isWorking = false;
  }

  async #develop(signal) {
    const sides = this.client.sides();
    this.client.progress(0);
    await this.#draft(sides);
    signal.throwIfAborted();
    await new Promise((resume) => {
      setTimeout(resume, SETTLING_MILLISECONDS);
      signal.addEventListener("abort", resume);
    });
    await this.client.describe(signal);

    const { size, samples: asked } = this.client.values();
    let isDenoised = false;
    const preview = async (scale, samples) => {
      const isWorthIt = samples * scale ** 2 * size[0] * size[1] > GROWTH * this.#draftRays;
      if (!isWorthIt) return;
      [{ isDenoised }] = await this.#make(sides, "preview", { query: { ...shrunk(size, scale), samples }, signal });
    };
    const last = () => asked ?? usualSamples(isDenoised);
    await preview(0.5, Math.min(GROWTH, Math.floor(last())));
    for (let samples = GROWTH; samples * GROWTH <= last(); samples *= GROWTH) await preview(1, samples);
    await this.#make(sides, "done", { signal });
  }

  /** Takes as many rays as keep the drafts coming at a steady rate. */
  async #draft(sides) {
    const { size } = this.client.values();
    const perPixel = this.#draftRays / (size[0] * size[1]);
    const query = { ...shrunk(size, Math.min(Math.sqrt(perPixel), 1)), samples: Math.max(Math.floor(perPixel), 1) };
    const start = performance.now();
    await this.#make(sides, "draft", { query: { ...query, draft: "" } });
    const speedUp = clamp(DRAFT_MILLISECONDS / (performance.now() - start), 0.6, 1.3);
    const most = Math.max(MOST_DRAFT_SAMPLES * size[0] * size[1], LEAST_DRAFT_RAYS);
    this.#draftRays = clamp(this.#draftRays * speedUp, LEAST_DRAFT_RAYS, most);
  }

  async #make(sides, stage, request) {
    const pictures = [];
    for (const changes of sides) {
      const start = performance.now();
      const onProgress = (done) => this.client.progress((pictures.length + done) / sides.length);
      const answer = await ask("picture", changes, { ...request, onProgress });
      const seconds = (performance.now() - start) / 1000;
      const [color, edges, samples] = await Promise.all(answer.files.map((file) => createImageBitmap(file)));
      pictures.push({ ...answer, seconds, color, edges, samples });
    }
    request.signal?.throwIfAborted();
    this.client.show(pictures, stage);
    return pictures;
  }
}
