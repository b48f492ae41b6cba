// Mouse, touch and keys on the picture.
import { ARROWS } from "./dom.js";

const CLICK_SLACK = 4; // CSS pixels
const KEY_STEP = 1 / 36; // of the picture's width: 5 degrees of an orbit
const KEY_ZOOM = { "+": 0.9, "=": 0.9, "-": 1 / 0.9 };
const WHEEL_ZOOM = [0.0012, 0.04, 0.4]; // for each pixel, line and page

function middleAndSpread(pointers) {
  const [a, b = a] = pointers.values();
  return {
    x: (a.clientX + b.clientX) / 2,
    y: (a.clientY + b.clientY) / 2,
    spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY),
  };
}

/** `orbit` and `pan` get moves in widths of the frame, `zoom` a factor of distance, and `focus` shares of each side. */
export function listenForGestures(frame, { orbit, pan, zoom, focus }) {
  const pointers = new Map();
  let isClick = false;

  frame.addEventListener("pointerdown", (event) => {
    frame.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    isClick = pointers.size === 1 && event.button === 0;
  });

  frame.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    if (isClick && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < CLICK_SLACK) return;
    isClick = false;
    const before = middleAndSpread(pointers);
    const after = middleAndSpread(pointers.set(event.pointerId, event));
    const pans = pointers.size > 1 || event.shiftKey || event.buttons > 1;
    (pans ? pan : orbit)((after.x - before.x) / frame.clientWidth, (after.y - before.y) / frame.clientWidth);
    if (before.spread > 0 && after.spread > 0) zoom(before.spread / after.spread);
  });

  frame.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || !isClick) return;
    const box = frame.getBoundingClientRect();
    focus((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  });
  frame.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  frame.addEventListener("contextmenu", (event) => event.preventDefault());

  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(event.deltaY * WHEEL_ZOOM[event.deltaMode]));
  });

  frame.addEventListener("keydown", (event) => {
    if (event.target !== frame || event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) (event.shiftKey ? pan : orbit)(...ARROWS[event.key].map((way) => way * KEY_STEP));
    else if (KEY_ZOOM[event.key]) zoom(KEY_ZOOM[event.key]);
    else if (event.key === "Enter") focus(0.5, 0.5);
    else return;
    event.preventDefault();
  });
}
