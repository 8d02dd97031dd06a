// Keeps the ring on the stamp page and its two sliders in step, so that a finger and a keyboard both move it.
function placeRing() {
  const { across, down } = document.getElementById("stamp-form").elements;
  Object.assign(document.getElementById("stamp-ring").style, { left: `${across.value}%`, top: `${down.value}%` });
}

document.addEventListener("click", (event) => {
  const card = event.target.closest("[data-stamp-card]")?.getBoundingClientRect();
  if (!card) return;
  const { across, down } = document.getElementById("stamp-form").elements;
  across.value = (100 * (event.x - card.x)) / card.width;
  down.value = (100 * (event.y - card.y)) / card.height;
  placeRing();
});

document.addEventListener("input", ({ target }) => target.closest("#stamp-form") && placeRing());
