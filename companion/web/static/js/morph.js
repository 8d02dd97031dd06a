// Makes one element match another with the fewest changes, so that focus, typing and animations survive a snapshot.
// Children are matched by id, else by position. An element marked data-keep belongs to a script, and is left alone.
const USERS_OWN = new Set(["open", "aria-busy"]);

const idOf = (node) => node.getAttribute?.("id") ?? null;
const alike = (one, other) => one.nodeName === other.nodeName && idOf(one) === idOf(other);

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep")) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !USERS_OWN.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const wanted = new Set([...fresh.children].map(idOf));
  for (const child of [...old.children]) {
    if (idOf(child) && !wanted.has(idOf(child))) child.remove();
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let match = next;
    while (idOf(child) && match && !alike(match, child)) match = match.nextSibling;
    if (match && alike(match, child)) {
      while (next !== match) next = displace(next);
      next = match.nextSibling;
      morph(match, child);
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next) next = displace(next);
}

function displace(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}
