// Orbit controls: they move the camera, and give each move as keys of the scene file.
import { clamp } from "./dom.js";
import { rounded } from "./words.js";

const add = (a, b, times = 1) => a.map((part, i) => part + times * b[i]);
const scaled = (a, times) => a.map((part) => part * times);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scaled(a, 1 / Math.hypot(...a));

/** Rodrigues' rotation about a unit axis. */
function turned(vector, axis, angle) {
  const along = scaled(axis, dot(axis, vector) * (1 - Math.cos(angle)));
  return add(add(along, vector, Math.cos(angle)), cross(axis, vector), Math.sin(angle));
}

const STEEPEST = (89 * Math.PI) / 180;
const LEVEL = 1e-4;

/** Each move returns the changes that bring it about. Places in the picture are in widths, right and down. */
export class OrbitControls {
  /** The point that was clicked. It stays sharp as the camera moves. */
  subject = null;

  /** The axis of orbits, from the scene as it is before any change. */
  standIn({ camera }) {
    this.vertical = unit(camera.vertical);
  }

  /** Starts from the camera of a described scene. */
  follow({ camera, values }) {
    this.camera = camera;
    this.focusesOnObject = values["camera.focus_on"] !== null;
    this.focus = values["camera.focus_distance"];
    this.forward = camera.forward;
    this.up = camera.up;
    this.distance = camera.distance;
    this.viewWidth = camera.viewWidth;
    this.pivot = add(camera.position, camera.forward, camera.distance);
  }

  get right() {
    return cross(this.forward, this.up);
  }

  get position() {
    return add(this.pivot, this.forward, -this.distance);
  }

  get isParallel() {
    return this.camera.projection === "orthographic";
  }

  #offset(x, y, depth) {
    const width = this.viewWidth * (this.isParallel ? 1 : depth);
    return add(scaled(this.right, x * width), this.up, -y * width);
  }

  #turn(axis, angle) {
    this.forward = turned(this.forward, axis, angle);
    this.up = turned(this.up, axis, angle);
  }

  orbit(x, y) {
    const pitch = Math.asin(clamp(dot(this.forward, this.vertical), -1, 1));
    this.#turn(this.right, clamp(pitch - Math.PI * y, -STEEPEST, STEEPEST) - pitch);
    this.#turn(this.vertical, -Math.PI * x);
    return this.placement();
  }

  pan(x, y) {
    this.pivot = add(this.pivot, this.#offset(x, y, this.distance), -1);
    return this.placement();
  }

  /** A factor below 1 comes closer. */
  zoom(factor) {
    if (this.isParallel) {
      this.viewWidth *= factor;
    } else {
      this.distance *= factor;
      this.focus *= factor;
    }
    return this.placement();
  }

  /** `x` and `y` are from the middle of the picture. */
  focusAt(x, y, depth) {
    const changes = this.focusTo(rounded(depth, 5));
    this.subject = add(add(this.position, this.forward, depth), this.#offset(x, y, depth));
    return changes;
  }

  focusTo(distance) {
    const release = this.focusesOnObject ? { "camera.focus_on": "unset" } : {};
    this.focusesOnObject = false;
    this.subject = null;
    this.focus = Number(distance);
    return { ...release, "camera.focus_distance": distance };
  }

  placement() {
    const decimals = clamp(4 - Math.floor(Math.log10(this.distance)), 0, 20);
    const list = (vector, places = decimals) => `[${vector.map((part) => Number(part.toFixed(places)))}]`;
    const isLevel = Math.abs(dot(this.right, this.vertical)) < LEVEL && dot(this.up, this.vertical) > LEVEL;
    const subjectDepth = this.subject ? dot(add(this.subject, this.position, -1), this.forward) : 0;
    if (subjectDepth > 0) this.focus = subjectDepth;
    return {
      ...this.camera.takenBy,
      "camera.position": list(this.position),
      "camera.look_at": list(this.pivot),
      "camera.up": list(isLevel ? this.vertical : this.up, 6),
      ...(this.focusesOnObject ? {} : { "camera.focus_distance": rounded(this.focus, 5) }),
      ...(this.isParallel ? { view_width: rounded(this.viewWidth, 5) } : {}),
    };
  }
}
