// Joins the parts: controls and gestures make changes, the preview renders them, and the screen shows the pictures.
import { Changes, listOf } from "./changes.js";
import { ProgressivePreview, shrunk } from "./preview.js";
import { byId, clamp, element } from "./dom.js";
import { copy, showNotice, showScene, showStatistics, showWarnings } from "./status_overlay.js";
import { listenForGestures } from "./gestures.js";
import { HINTS } from "./lessons.js";
import { controlsFor } from "./panel.js";
import { Screen } from "./screen.js";
import { ask, Refusal, watchEditions } from "./server.js";
import { OrbitControls } from "./orbit_controls.js";
import { segments } from "./widgets.js";
import { differences, rounded } from "./words.js";

const DEPTH_PIXELS = 640 * 360;

const optionsAsked = ask("options");
const changes = new Changes();
const orbitControls = new OrbitControls();
const screen = new Screen();
const faults = { file: "", setting: "" };
let original; // the scene with no changes
let scene; // and with them
let controls = [];
let overlay = "picture";
let warnings = new Set();

function setFault(kind, text) {
  faults[kind] = text;
  showNotice("error", faults.file || faults.setting);
}

function fail(error) {
  if (error.name === "AbortError") return;
  const isRefusal = error instanceof Refusal;
  setFault("setting", isRefusal ? error.message : `No answer (${error.message}). Start the viewer, and reload.`);
  if (isRefusal && changes.revert()) preview.restart();
}

function showHint() {
  byId("hint").textContent = HINTS[overlay](screen.pictures.toReversed().map((each) => each.mostSamples).join(" | "));
}

function adopt(described) {
  scene = described;
  orbitControls.follow(scene);
  screen.setShape(scene.values.size);
  showScene(scene);
}

const preview = new ProgressivePreview({
  values: () => scene.values,
  sides: () => changes.sides(scene.values),
  async describe(signal) {
    const [right, left] = await Promise.all(this.sides().map((side) => ask("scene", side, { signal })));
    signal.throwIfAborted();
    changes.accept();
    adopt(right);
    warnings = new Set();
    for (const control of controls) control.show(scene.values);
    if (!controls[0].node.isConnected) byId("controls").replaceChildren(...controls.map((control) => control.node));
    if (left) screen.setLabels(...differences(left.values, right.values));
  },
  show(pictures, stage) {
    screen.show(pictures);
    showStatistics(pictures, stage);
    showHint();
    showWarnings((warnings = new Set([...warnings, ...pictures[0].warnings])));
    byId("download").disabled = stage === "draft" || pictures[0].width !== scene.values.size[0];
    document.body.dataset.stage = stage;
  },
  progress: (share) => (byId("progress").value = share),
  fail,
});

/** Shows the changes as they now are. */
function develop() {
  setFault("setting", "");
  showNotice("copied", "");
  byId("compare").ariaPressed = changes.isComparing;
  document.body.dataset.stage = "waiting";
  preview.restart();
}

function change(entries) {
  changes.set(entries);
  develop();
}

function move(entries) {
  changes.move(entries);
  develop();
}

function compareWith(other) {
  changes.compareWith(other);
  develop();
}

async function focus(x, y) {
  const [wide, high] = scene.values.size;
  const { width, height } = shrunk([wide, high], Math.min(Math.sqrt(DEPTH_PIXELS / (wide * high)), 1));
  const pixel = (share, side) => clamp(Math.floor(share * side), 0, side - 1);
  const query = { width, height, x: pixel(x, width), y: pixel(y, height) };
  document.body.dataset.stage = "waiting";
  preview.stop();
  const { depth } = await ask("depth", changes.now, { query });
  screen.mark(x, y, depth > 0 ? `${rounded(depth)} m` : "nothing here");
  change(depth > 0 ? orbitControls.focusAt(x - 0.5, ((y - 0.5) * high) / wide, depth) : {});
}

const actions = {
  change,
  setWithout: (names) => change({ without: listOf(names) }),
  wipe: compareWith,
  focusTo: (distance) => change(orbitControls.focusTo(distance)),
  // A camera that frames the geometry would step back from a longer lens.
  zoomLens: (length) => move({ ...(scene.camera.isFraming ? orbitControls.placement() : {}), focal_length: length }),
  lookThrough(camera) {
    changes.dropCamera();
    orbitControls.subject = null;
    change(camera === "unset" ? {} : { ...("view" in original.camera.takenBy ? { view: "unset" } : {}), camera });
  },
};

async function onEdition({ fault }) {
  setFault("file", fault);
  if (fault && original) return;
  const [{ options }, edited] = await Promise.all([optionsAsked, ask("scene")]);
  if (original) changes.dropEdited(original, edited);
  else start(edited);
  if (!changes.now.has("camera.focus_distance")) orbitControls.subject = null;
  original = edited;
  orbitControls.standIn(original);
  controls = controlsFor(options, original, actions);
  develop();
}

function download() {
  const href = URL.createObjectURL(screen.pictures[0].files[0]);
  element("a", { href, download: scene.name.replace(/\.[^.]*$/, ".png") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function addOverlays() {
  const set = (chosen) => {
    screen.setOverlay((overlay = chosen));
    showHint();
  };
  const choices = [["picture", "Picture"], ["edges", "Edge map"], ["samples", "Sample map"]];
  const control = segments({ label: "Show", choices, read: () => overlay, set });
  control.show();
  byId("overlays").append(control.node.lastChild);
}

function onShortcut(event) {
  if (event.target.matches("input[type=text], select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const effects = [...document.querySelectorAll("[role=switch]")].map((button, i) => [i + 1, button]);
  const overlays = [...byId("overlays").querySelectorAll("button")].map((button) => [button.value[0], button]);
  const buttons = { ...Object.fromEntries([...effects, ...overlays]), c: byId("compare"), m: byId("magnify") };
  ({ ...buttons, r: byId("reset") })[event.key]?.click();
}

function start(first) {
  adopt(first);
  listenForGestures(byId("frame"), {
    orbit: (x, y) => move(orbitControls.orbit(x, y)),
    pan: (x, y) => move(orbitControls.pan(x, y)),
    zoom: (factor) => move(orbitControls.zoom(factor)),
    focus: (x, y) => focus(x, y).catch(fail),
  });
  addOverlays();
  byId("compare").onclick = () => compareWith(changes.isComparing ? null : changes.now);
  byId("magnify").onclick = () => (byId("magnify").ariaPressed = screen.loupe.toggle());
  byId("reset").onclick = () => {
    changes.drop([...changes.now.keys()]);
    orbitControls.subject = null;
    adopt(original);
    compareWith(null);
  };
  byId("copy-command").onclick = () => ask("scene", changes.now).then(({ command }) => copy(command), fail);
  byId("copy-scene").onclick = () => ask("scene-file", changes.now).then(({ text }) => copy(text), fail);
  byId("copied").querySelector("button").onclick = () => showNotice("copied", "");
  byId("download").onclick = download;
  document.addEventListener("keydown", onShortcut);
  byId("frame").focus({ focusVisible: false });
}

watchEditions(onEdition, fail);
