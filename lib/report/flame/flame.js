// What the pointer, the keys and the address do.
/* global settings, view, moves, readAddress, parts, graph, tables, found, go, render, showTip */

/** The pointer must move this many pixels for a press to be a drag. */
const LEAST_DRAG = 6;

/** Goes to the next or the previous match: in time order in a chart, and otherwise widest first. */
function stepThroughMatches(direction) {
  const result = found();
  if (!result || !result.frames.length) return;
  if (!result.steps) result.steps = settings.inTime ? result.frames : [...result.frames].sort((a, b) => b.size - a.size);
  const { steps } = result;
  const place = steps.indexOf(view.chosen);
  const next = place < 0 && direction > 0 ? 0 : (Math.max(place, 0) + direction + steps.length) % steps.length;
  go(moves.reveal(steps[next]), place < 0 ? "pushState" : "replaceState");
}

async function copyName() {
  const { name } = view.chosen.fn;
  try {
    await navigator.clipboard.writeText(name);
    parts.copy.textContent = "Copied";
  } catch {
    // Only a secure page may write to the clipboard.
    parts.name.textContent = name;
    getSelection().selectAllChildren(parts.name);
    parts.copy.textContent = "Press Ctrl-C";
  }
}

function focusSearch() {
  parts.search.focus();
  parts.search.select();
}

/** Makes a move in the graph, which then has the keys. */
function goInGraph(changes, step) {
  parts.help.hidden = true;
  go(changes, step);
  parts.scroller.focus({ preventScroll: true });
}

function toggleList() {
  goInGraph({ list: view.list ? "" : "self" });
  if (view.list) tables.functions.focus();
}

function toggleHelp() {
  parts.help.hidden = !parts.help.hidden;
}

/** By the id of their button. */
const commands = {
  previous: () => stepThroughMatches(-1),
  next: () => stepThroughMatches(1),
  reset: () => goInGraph(moves.reset()),
  list: toggleList,
  keys: toggleHelp,
  copy: copyName,
  callers: () => goInGraph(moves.toSide("callers")),
  callees: () => goInGraph(moves.toSide("callees")),
  toWhole: () => goInGraph(moves.treeOf(null)),
  toCallers: () => goInGraph(moves.treeOf(view.subject, "callers")),
  toCallees: () => goInGraph(moves.treeOf(view.subject, "callees")),
};

const climb = (isDown) => goInGraph(isDown === graph.scene.hangs ? moves.toChild() : moves.toParent(), null);

const keys = {
  Enter: () => goInGraph(moves.zoomTo(view.chosen)),
  Backspace: () => goInGraph(moves.zoomOut()),
  Escape: () => (parts.help.hidden ? commands.reset() : toggleHelp()),
  ArrowLeft: () => goInGraph(moves.along(-1), null),
  ArrowRight: () => goInGraph(moves.along(1), null),
  ArrowUp: () => climb(false),
  ArrowDown: () => climb(true),
  "+": () => goInGraph(moves.magnify(2)),
  "=": () => goInGraph(moves.magnify(2)),
  "-": () => goInGraph(moves.magnify(0.5)),
  "/": focusSearch,
  "?": toggleHelp,
  n: commands.next,
  N: commands.previous,
  f: toggleList,
  c: copyName,
  r: commands.callers,
  e: commands.callees,
  w: commands.toWhole,
};

function commandFor({ key, target, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
  if (ctrlKey || metaKey || altKey || isComposing) return key === "f" && !altKey && focusSearch;
  if (target !== parts.search) return !(key === "Enter" && target.localName === "button") && keys[key];
  if (key === "Enter") return shiftKey ? commands.previous : commands.next;
  return ["Escape", "ArrowUp", "ArrowDown"].includes(key) && keys[key];
}

function followPointer() {
  const { sheet, band } = parts;
  let press = null;
  const isDrag = (event) => press && Math.abs(event.clientX - press.clientX) >= LEAST_DRAG;
  const release = () => {
    press = null;
    band.hidden = true;
  };
  sheet.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    press = event;
    sheet.setPointerCapture(event.pointerId);
  });
  sheet.addEventListener("pointermove", (event) => {
    band.hidden = !isDrag(event);
    showTip(band.hidden && graph.frameAt(event), event);
    if (band.hidden) return;
    const [from, to] = [press, event].map((end) => graph.xOf(graph.positionAt(end)));
    band.style.cssText = `left:${Math.min(from, to)}px;width:${Math.abs(to - from)}px`;
  });
  sheet.addEventListener("pointerup", (event) => {
    const frame = press && graph.frameAt(press);
    if (isDrag(event)) goInGraph(moves.range(graph.positionAt(press), graph.positionAt(event)));
    else if (frame) goInGraph(moves.zoomTo(frame));
    release();
  });
  sheet.addEventListener("pointercancel", release);
  sheet.addEventListener("pointerleave", () => showTip(null));
  parts.scroller.addEventListener("scroll", () => showTip(null));
}

function followKeys() {
  window.addEventListener("keydown", (event) => {
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  // A search is one step in the history, however many keys it takes.
  parts.search.addEventListener("input", () => go({ query: parts.search.value }, view.query ? "replaceState" : "pushState"));
}

const followAddress = () => go(readAddress(location.hash), null);

for (const [id, command] of Object.entries(commands)) parts[id].addEventListener("click", command);
followPointer();
followKeys();
followAddress();
window.addEventListener("popstate", followAddress);
window.addEventListener("resize", () => render());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => render());
if (window === window.top) parts.scroller.focus({ preventScroll: true });
