// Draws zones and masks on a camera's picture. Corners are fractions of it.
import { post } from "./live.js";

const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const camera = canvas.dataset.camera;
const shapes = Object.entries(JSON.parse(canvas.dataset.area)).flatMap(([kind, all]) => all.map((it) => [kind, it]));
const within = (share) => Math.round(Math.min(Math.max(share, 0), 1) * 1000) / 1000;
let draft = [];
let cursor = null;

function drawn(tag, kind, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries({ class: kind, ...attributes })) element.setAttribute(...pair);
  return element;
}

function draw(said = "Not saved yet.") {
  const dots = [...draft, ...(cursor ? [cursor] : [])];
  canvas.querySelector("svg").replaceChildren(
    ...[...shapes, ["draft", draft]].map(([kind, corners]) => drawn("polygon", kind, { points: corners.join(" ") })),
    ...dots.map(([x, y]) => drawn("line", "draft", { x1: x, x2: x, y1: y, y2: y })),
  );
  byId("zones").disabled = byId("masks").disabled = draft.length < 3;
  byId("said").textContent = said;
}

canvas.onclick = (event) => {
  const box = canvas.getBoundingClientRect();
  draft.push([within((event.clientX - box.left) / box.width), within((event.clientY - box.top) / box.height)]);
  draw();
};
canvas.onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0] }[event.key];
  if (!step) return;
  event.preventDefault();
  cursor = (cursor ?? [0.5, 0.5]).map((share, axis) => within(share + 0.025 * step[axis]));
  if (event.key === "Enter") draft.push(cursor);
  draw();
};
for (const kind of ["zones", "masks"]) {
  byId(kind).onclick = () => {
    shapes.push([kind, draft]);
    draft = [];
    draw();
  };
}
byId("undo").onclick = () => {
  (draft.length ? draft : shapes).pop();
  draw();
};
byId("save").onclick = async () => {
  if (draft.length) return draw("First add the shape as a zone or a mask, or undo it.");
  const of = (wanted) => shapes.filter(([kind]) => kind === wanted).map(([, corners]) => corners);
  const area = { zones: of("zones"), masks: of("masks"), motion_masks: of("motion_masks") };
  if (await post("/api/cameras/area", { camera, ...area })) draw("Saved.");
};
byId("reset").onclick = async () => (await post("/api/cameras/area", { camera, reset: true })) && location.reload();
draw("");
