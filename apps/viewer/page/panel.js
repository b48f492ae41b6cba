// Which controls a scene gets. Their help, choices and limits come from the program's table of options.
import { shrunk } from "./preview.js";
import { clamp, element } from "./dom.js";
import { effectSwitches } from "./effects.js";
import { CHOICES } from "./lessons.js";
import { ask } from "./server.js";
import { linear, logarithmic, menu, note, section, segments, slider } from "./widgets.js";
import { fStop, rounded, shutterTime, stops } from "./words.js";

const WIDEST_LENS = 0.15; // of the distance of focus, so that a model in any units can be blurred
const BLADES = [[0, "round"], [3, 3], [5, 5], [6, 6], [8, 8]];

/** The points of the pattern, their spectrum, and a zone plate sampled with them. */
function patternPicture() {
  const canvas = element("canvas", { width: 3, height: 1 });
  const captions = ["64 points", "their spectrum", "fine rings"].map((words) => element("span", {}, words));
  const node = element("figure", { className: "pattern" }, canvas, element("figcaption", {}, ...captions));
  let shown;
  const draw = async (sampler) => {
    const picture = await createImageBitmap((await ask("pattern", new Map([["sampler", sampler]]))).files[0]);
    if (sampler !== shown) return;
    Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d").drawImage(picture, 0, 0);
  };
  return { node, show: ({ sampler }) => sampler !== shown && draw((shown = sampler)).catch(() => (shown = null)) };
}

/** Makes the controls of one scene, as it is before any change. */
class Builder {
  constructor(options, scene, actions) {
    Object.assign(this, { options, actions }, scene);
  }

  /** What every control of a key has. */
  #basics(key, label) {
    return { label, help: this.options[key]?.help, set: (value) => this.actions.change({ [key]: value }) };
  }

  /** A slider's scale takes in the scene's own value, and keeps within the option's limits. */
  number(key, label, unit, scaleOf, [least, most], more = {}) {
    const limits = this.options[key];
    const own = this.values[key] || least;
    const ends = [Math.min(least, own), Math.max(most, own)];
    return slider({
      ...this.#basics(key, label),
      unit,
      scale: scaleOf(...ends.map((end) => clamp(end, limits?.least ?? -Infinity, limits?.most ?? Infinity))),
      read: (values) => [values[key], rounded(values[key], 4)],
      textAt: (value) => rounded(value),
      ...more,
    });
  }

  choice(key, label, choices = this.options[key].choices.map((name) => [name, name]), more = {}) {
    return segments({ ...this.#basics(key, label), choices, read: (values) => values[key], ...more });
  }

  /** Among a model's own cameras, clips or variants, by number. */
  pick(key, label, usual, more = {}) {
    const names = this.contents[key];
    const choices = [["unset", usual], ...names.map((name, i) => [i, name || `${label} ${i}`])];
    const read = ({ [key]: chosen }) => (names.includes(chosen) ? names.indexOf(chosen) : (chosen ?? "unset"));
    return names.length > 0 && menu({ ...this.#basics(key, label), choices, read, ...more });
  }

  aperture() {
    const widest = this.values.focal_length / 1000 / (WIDEST_LENS * this.values["camera.focus_distance"]);
    return this.number("f_stop", "Aperture", "", logarithmic, [Math.min(widest, 1), 32], {
      read: ({ f_stop }) => [f_stop ?? Infinity, fStop(f_stop)],
      textAt: (value, share) => fStop(share === 1 ? null : rounded(value, 2)),
      set: (text) => this.actions.change({ f_stop: text === "pinhole" ? "unset" : text.replace("f/", "") }),
    });
  }

  shutter() {
    const [open] = this.values.shutter;
    const secondsIn = (text) => `${text}`.split("/").reduce((above, below) => above / below);
    return slider({
      ...this.#basics("shutter", "Shutter"),
      unit: "s",
      scale: logarithmic(1 / 2000, 2),
      read: ({ shutter }) => [shutter[1] - shutter[0], shutterTime(shutter)],
      textAt: (value, share) => (share === 0 ? 0 : shutterTime([0, 1 / rounded(1 / value, 2)])),
      set: (text) => this.actions.change({ shutter: open ? `[${open},${rounded(open + +secondsIn(text), 9)}]` : text }),
    });
  }

  lens() {
    const focus = this.values["camera.focus_distance"];
    const zooms = this.camera.projection === "perspective" && !this.camera.isCalibrated;
    return section(
      "Camera",
      this.pick("camera", "Camera", "as in the scene", { set: this.actions.lookThrough }),
      zooms &&
        this.number("focal_length", "Focal length", "mm", logarithmic, [12, 300], { set: this.actions.zoomLens }),
      this.camera.projection !== "panorama" && this.aperture(),
      this.number("camera.focus_distance", "Focus", "m", logarithmic, [focus / 6, focus * 6], {
        help: this.options.focus.help,
        set: this.actions.focusTo,
      }),
      this.shutter(),
      this.contents.duration > 0 &&
        this.number("at", "Time", "s", linear, [0, this.contents.duration], { textAt: (value) => +value.toFixed(3) }),
      this.number("exposure", "Exposure", "EV", linear, [-6, 6], {
        read: ({ exposure }) => [exposure, stops(exposure)],
        textAt: (value) => stops(+value.toFixed(2)),
      }),
      this.choice("blades", "Blades", BLADES),
    );
  }

  effects() {
    const { setWithout, wipe } = this.actions;
    const names = this.options.without.choices;
    return section("Rays spread over", effectSwitches({ names, contents: this.contents, setWithout, wipe }));
  }

  light() {
    const { sky } = this.contents;
    const hasOwn = sky === "map" || sky === "color";
    return section(
      "Environment",
      sky === "studio" && this.choice("look", "Studio"),
      sky === "none" && this.number("environment.color", "Sky", "", linear, [0, 2]),
      hasOwn && this.number("environment.strength", "Strength", "×", logarithmic, [1 / 16, 16]),
      sky === "map" && this.number("environment.rotate", "Turn", "°", linear, [-180, 180], { textAt: Math.round }),
      this.choice("tonemap", "Tone map"),
      this.contents.clip.length > 1 && this.pick("clip", "Clip", "as in the scene"),
      this.pick("variant", "Variant", "none"),
    );
  }

  sampling() {
    const sizes = [0.25, 0.5, 1, 2].map((scale) => Object.values(shrunk(this.values.size, scale)));
    const taught = (key, label) => [this.choice(key, label), note((values) => CHOICES[values[key]] ?? "")];
    return section(
      "Sampling",
      this.number("samples", "Rays a pixel", "", logarithmic, [1, 1024], {
        read: ({ samples }) => [samples ?? Infinity, samples ?? "auto"],
        textAt: (value, share) => (share === 1 ? "auto" : Math.round(rounded(value, 2))),
        set: (text) => this.actions.change({ samples: text === "auto" ? "unset" : text }),
      }),
      this.choice("denoise", "Denoise", [["unset", "auto"], [true, "on"], [false, "off"]], {
        read: ({ denoise }) => denoise ?? "unset",
      }),
      note(({ denoise }) => (denoise === false ? "" : "Switch it off to see what the choices below do to the noise.")),
      ...taught("sampler", "Pattern"),
      patternPicture(),
      ...taught("method", "Method"),
      ...taught("adaptive", "Adaptive"),
      !this.camera.isCalibrated &&
        menu({
          ...this.#basics("size", "Size"),
          choices: sizes.map((size) => [size.join("x"), size.join(" × ")]),
          read: ({ size }) => size.join("x"),
        }),
    );
  }
}

/** The sections of the panel. */
export function controlsFor(options, scene, actions) {
  const builder = new Builder(options, scene, actions);
  return [builder.lens(), builder.effects(), builder.sampling(), builder.light()];
}
