// Each control is `{ node, show(values) }`, where `values` are those of the scene as it is.
import { clamp, element } from "./dom.js";

const NOTCHES = 240;

export const linear = (least, most) => ({
  valueAt: (share) => least + (most - least) * share,
  shareOf: (value) => (value - least) / (most - least),
});

export const logarithmic = (least, most) => ({
  valueAt: (share) => least * (most / least) ** share,
  shareOf: (value) => Math.log(value / least) / Math.log(most / least),
});

const row = (label, help, ...parts) =>
  element("div", { className: "row", title: help ?? "" }, element("span", {}, label), ...parts);

/**
 * A slider, with a field for typing any value. `read(values)` gives the number and its text, `textAt(number, share)`
 * the text of a place on the slider, and `set(text)` takes either.
 */
export function slider({ label, help, unit = "", scale, read, textAt, set }) {
  const range = element("input", { type: "range", min: 0, max: NOTCHES, ariaLabel: label });
  const field = element("input", { type: "text", ariaLabel: `${label} value`, spellcheck: false });
  range.oninput = () => {
    const share = range.value / NOTCHES;
    set((range.ariaValueText = field.value = textAt(scale.valueAt(share), share)));
  };
  let isTyping = false;
  field.oninput = () => (isTyping = true);
  field.onchange = () => {
    isTyping = false;
    set(field.value.trim());
  };
  return {
    node: row(label, help, range, element("label", { className: "field" }, field, element("small", {}, unit))),
    show(values) {
      const [number, text] = read(values);
      // Rounding must not pull the thumb back from a notch that the keys have moved it to.
      if (range.ariaValueText !== `${text}`) range.value = NOTCHES * clamp(scale.shareOf(number), 0, 1);
      range.ariaValueText = text;
      if (!isTyping) field.value = text;
    },
  };
}

/** `choices` are pairs of a value and its words. */
export function segments({ label, help, choices, read, set }) {
  const buttons = choices.map(([value, words]) => element("button", { value }, words));
  const press = (value) => buttons.forEach((button) => (button.ariaPressed = button.value === `${value}`));
  for (const button of buttons) {
    button.onclick = () => {
      press(button.value);
      set(button.value);
    };
  }
  const group = element("div", { className: "segments", role: "group", ariaLabel: label }, ...buttons);
  return { node: row(label, help, group), show: (values) => press(read(values)) };
}

/** As segments(), for many choices or long ones. */
export function menu({ label, help, choices, read, set }) {
  const options = choices.map(([value, words]) => element("option", { value }, words));
  const select = element("select", { ariaLabel: label, onchange: () => set(select.value) }, ...options);
  return { node: row(label, help, select), show: (values) => (select.value = read(values)) };
}

export function note(read) {
  const node = element("p", { className: "note" });
  return { node, show: (values) => (node.textContent = read(values)) };
}

/** Leaves out the controls that are false. */
export function section(title, ...parts) {
  const controls = parts.filter(Boolean);
  const nodes = controls.map((control) => control.node);
  return {
    node: element("details", { open: true }, element("summary", {}, title), ...nodes),
    show: (values) => controls.forEach((control) => control.show(values)),
  };
}
