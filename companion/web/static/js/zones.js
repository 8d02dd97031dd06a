// Moves and resizes the players' places on the camera page, by finger, mouse or arrow keys.
const KEY_STEP = 0.02;
const SMALLEST = 0.05;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

function shift(zone, points, dx, dy, resizing) {
  const from = boxOf(points);
  const to = resizing
    ? { ...from, width: clamp(from.width + dx, SMALLEST, 1 - from.x), height: clamp(from.height + dy, SMALLEST, 1 - from.y) }
    : { ...from, x: clamp(from.x + dx, 0, 1 - from.width), y: clamp(from.y + dy, 0, 1 - from.height) };
  const percent = (share) => `${share * 100}%`;
  Object.assign(zone.style, { left: percent(to.x), top: percent(to.y), width: percent(to.width), height: percent(to.height) });
  zone.dataset.zone = JSON.stringify(points.map(([x, y]) => [
    to.x + ((x - from.x) / from.width) * to.width,
    to.y + ((y - from.y) / from.height) * to.height,
  ]));
}

function save() {
  const zones = [...document.querySelectorAll("[data-zone]")].map((zone) => JSON.parse(zone.dataset.zone));
  const form = document.getElementById("zones");
  form.elements.zones.value = JSON.stringify(zones.map((points) => points.map((point) => point.map((share) => clamp(share, 0, 1)))));
  form.requestSubmit();
}

document.addEventListener("pointerdown", (down) => {
  const zone = down.target.closest("[data-zone]");
  if (!zone) return;
  const [points, lens] = [JSON.parse(zone.dataset.zone), zone.parentElement.getBoundingClientRect()];
  zone.toggleAttribute("data-keep", true);
  zone.setPointerCapture(down.pointerId);
  zone.onpointermove = (move) =>
    shift(zone, points, (move.x - down.x) / lens.width, (move.y - down.y) / lens.height, down.target.matches(".grip"));
  zone.onlostpointercapture = () => {
    zone.onpointermove = null;
    zone.removeAttribute("data-keep");
    save();
  };
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!step || !event.target.matches("[data-zone]")) return;
  event.preventDefault();
  shift(event.target, JSON.parse(event.target.dataset.zone), step[0] * KEY_STEP, step[1] * KEY_STEP, event.shiftKey);
  save();
});
