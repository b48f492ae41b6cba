// A switch for each effect, with a diagram of its rays.
import { element } from "./dom.js";
import { EFFECTS, INTRODUCTION } from "./lessons.js";

const SPREAD = [-1, -0.5, 0, 0.5, 1];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function diagramOf({ ground, area, ray, ghost }) {
  const rays = SPREAD.map((t) =>
    shape("path", { class: t === 0 ? "ray" : "ray spread", d: `M${ray(t).join("L")}${ghost?.(t) ?? ""}` }),
  );
  const setting = ghost ? [] : [shape("path", { d: ground }), shape("path", { class: "area spread", d: area })];
  return shape("svg", { viewBox: "0 0 96 48", "aria-hidden": true }, ...setting, ...rays);
}

/** `setWithout(names)` switches those off, and `wipe(name)` compares one's absence with its presence. */
export function effectSwitches({ names, contents, setWithout, wipe }) {
  let values;
  let taught;
  const lesson = element("p", { className: "note lesson" });
  const teach = (name) => {
    taught = name;
    const lack = element("em", {}, EFFECTS[name]?.lack?.(values, contents) || "");
    lesson.replaceChildren(EFFECTS[name]?.lesson ?? INTRODUCTION, " ", lack);
  };

  const switches = names.map((name, i) => {
    const words = [element("b", {}, name), element("small", {}, EFFECTS[name].over)];
    const properties = { role: "switch", ariaLabel: name, title: `Rays spread over ${EFFECTS[name].over} (${i + 1})` };
    return element("button", { ...properties, value: name }, diagramOf(EFFECTS[name]), ...words);
  });
  const turn = (button, isOn) => {
    button.ariaChecked = isOn;
    setWithout(switches.filter((each) => each.ariaChecked === "false").map((each) => each.value));
  };

  const cards = switches.map((button) => {
    const name = button.value;
    const title = `Wipe between no ${name} and ${name}`;
    const compare = element("button", { className: "halves", title, ariaLabel: title });
    button.onclick = () => turn(button, button.ariaChecked !== "true");
    compare.onclick = () => {
      if (button.ariaChecked === "false") turn(button, true);
      wipe(name);
    };
    const card = element("div", {}, button, compare);
    for (const type of ["pointerenter", "focusin", "click"]) card.addEventListener(type, () => teach(name));
    return card;
  });

  return {
    node: element("div", {}, element("div", { className: "effects" }, ...cards), lesson),
    show(latest) {
      values = latest;
      for (const button of switches) {
        button.ariaChecked = !values.without.includes(button.value);
        button.classList.toggle("idle", Boolean(EFFECTS[button.value].lack?.(values, contents)));
      }
      teach(taught);
    },
  };
}
