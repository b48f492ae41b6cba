// All that the user has changed, as overrides of the scene file, and what that is compared with.

/** Keys that say where the camera stands. Both sides of a wipe share them, and the size. */
const PLACING = [
  ...["position", "look_at", "up", "rotate", "keys", "spin"].map((key) => `camera.${key}`),
  ...["view", "camera", "rvec", "tvec", "view_width", "projection", "studio"],
];
const SHARED = [...PLACING, "size", "focal_length"];
const FOCUS = ["camera.focus_distance", "camera.focus_on"];

export const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);

export const listOf = (names) => (names.length > 0 ? names.join(",") : "[]");

export class Changes {
  now = new Map();
  #accepted = new Map();
  /** The changes of the wipe's left side, or the effect that it lacks. */
  #other = null;

  get isComparing() {
    return this.#other !== null;
  }

  set(entries) {
    this.now = new Map([...this.now, ...Object.entries(entries)]);
  }

  /** As set(), for a move of the camera. The other side's focus goes along, unless that is what is compared. */
  move(entries) {
    const focusOf = (side) => FOCUS.map((key) => side.get(key));
    if (this.#other instanceof Map && !differ(focusOf(this.#other), focusOf(this.now))) {
      for (const key of FOCUS) if (key in entries) this.#other.set(key, entries[key]);
    }
    this.set(entries);
  }

  drop(keys) {
    this.now = new Map([...this.now].filter(([key]) => !keys.includes(key)));
  }

  dropCamera() {
    this.drop([...PLACING, ...FOCUS, "focal_length"]);
  }

  /** What the user has just edited in the file wins over what was set on the page. */
  dropEdited(before, after) {
    this.drop(Object.keys(after.values).filter((key) => differ(before.values[key], after.values[key])));
    const poseOf = ({ camera }) => [camera.position, camera.forward, camera.up];
    if (after.camera.isPlaced && differ(poseOf(before), poseOf(after))) this.drop([...PLACING, ...FOCUS]);
    if (differ(before.values["camera.focus_on"], after.values["camera.focus_on"])) this.drop(FOCUS);
  }

  accept() {
    this.#accepted = this.now;
  }

  /** Goes back to the changes that last made a scene. False if there is nothing to take back. */
  revert() {
    const isNew = this.now !== this.#accepted;
    this.now = this.#accepted;
    return isNew;
  }

  /** With the present settings, with the absence of an effect, or with nothing if null. */
  compareWith(other) {
    this.#other = other instanceof Map ? new Map(other) : other;
  }

  /** The present changes, and then those of the wipe's left side. */
  sides(values) {
    if (this.#other === null) return [this.now];
    if (typeof this.#other === "string") {
      const without = this.now.get("without")?.match(/\w+/g) ?? (this.now.has("without") ? [] : values.without);
      return [this.now, new Map(this.now).set("without", listOf([...new Set([...without, this.#other])]))];
    }
    const kept = [...this.#other].filter(([key]) => !SHARED.includes(key));
    return [this.now, new Map([...kept, ...[...this.now].filter(([key]) => SHARED.includes(key))])];
  }
}
