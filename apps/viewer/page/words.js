// Settings as a photographer writes them.
import { differ } from "./changes.js";

export const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

export const count = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

export const fStop = (value) => (value === null ? "pinhole" : `f/${rounded(value)}`);

export const stops = (value) => `${value > 0 ? "+" : ""}${rounded(value)}`;

/** How long a shutter is open, in a form that the scene file takes too. */
export function shutterTime([open, close]) {
  const seconds = close - open;
  return seconds > 0 && seconds <= 0.26 ? `1/${Math.round(rounded(1 / seconds))}` : `${rounded(seconds)}`;
}

const WORDS = { true: "on", false: "off", null: "auto" };

const titleOf = (key) => key.replace("camera.", "").replace(/[._]/g, " ");

/** Words for what tells two scenes apart: for the first, and for the second. */
export function differences(first, second) {
  const keys = Object.keys(first).filter((key) => key !== "camera.focus_on" && differ(first[key], second[key]));
  if (keys.length === 0) return ["kept", "now change a setting"];
  const wordsFor = (values, other) => (key) => {
    const value = values[key];
    if (key === "shutter") return `shutter ${shutterTime(value)} s`;
    if (key === "f_stop") return fStop(value);
    if (typeof value === "number") return `${titleOf(key)} ${rounded(value)}`;
    if (key !== "without") return `${titleOf(key)} ${WORDS[value] ?? value}`;
    const only = (a, b) => a.filter((name) => !b.includes(name));
    return [...only(value, other[key]).map((name) => `no ${name}`), ...only(other[key], value)].join(", ");
  };
  return [keys.map(wordsFor(first, second)).join(", "), keys.map(wordsFor(second, first)).join(", ")];
}
