// Follows the pointer, the keys and the address.
/* global threads, rangeText, Table, parts, view, moves, readAddress, record, page, graph, strip, go, render, recordSoon, pointAt,
   showTip, commands, goInGraph, commandFor */

/** The pointer must move this many pixels for a press to be a drag. */
const LEAST_DRAG = 6;

/** Some browsers say that the pointer has moved when only the page has, which must not take the keys from what was chosen. */
function ignoreStillPointer() {
  let last = {};
  window.addEventListener("pointermove", (event) => {
    if (event.clientX === last.clientX && event.clientY === last.clientY) event.stopPropagation();
    last = event;
  }, true);
}

function followGraph() {
  const { sheet, band, scroller } = parts;
  let press = null;
  let pressed = null;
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
    pointAt(band.hidden && graph.frameAt(event), event);
    if (band.hidden) return;
    const [from, to] = [press, event].map((end) => graph.xOf(graph.positionAt(end)));
    band.style.cssText = `left:${Math.min(from, to)}px;width:${Math.abs(to - from)}px`;
  });
  sheet.addEventListener("pointerup", (event) => {
    pressed = press && !isDrag(event) && graph.frameAt(press);
    if (isDrag(event)) goInGraph(moves.range(graph.positionAt(press), graph.positionAt(event)));
    release();
  });
  // The first click of two puts another frame under the pointer.
  sheet.addEventListener("click", ({ detail }) => pressed && detail < 2 && goInGraph(moves.zoomTo(pressed)));
  sheet.addEventListener("pointercancel", release);
  sheet.addEventListener("pointerleave", () => pointAt(null));
  scroller.addEventListener("scroll", () => pointAt(null));
  scroller.addEventListener("scroll", recordSoon);
}

function followLists() {
  const { tables } = parts;
  tables.addEventListener("pointermove", ({ target }) => (page.pointed = Table.rowAt(target)));
  for (const type of ["pointerleave", "focusin"]) tables.addEventListener(type, () => pointAt(null));
}

/** The graph follows a drag as it goes, and all of the drag is one step in the history. */
function followStrip() {
  let drag = null;
  const reach = (slice, step) => {
    drag.last = slice;
    go(moves.select([Math.min(drag.first, slice), Math.max(drag.first, slice) + 1], view.thread, drag.view), step);
  };
  parts.strip.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    parts.strip.setPointerCapture(event.pointerId);
    drag = { first: strip.sliceAt(event), view: { ...view } };
    reach(drag.first, "pushState");
  });
  parts.strip.addEventListener("pointermove", (event) => {
    const slice = strip.sliceAt(event);
    if (!drag) showTip(rangeText([slice, slice + 1]), strip.figuresOf(slice), event);
    else if (slice !== drag.last) reach(slice, null);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    parts.strip.addEventListener(type, () => {
      drag = null;
      record("replaceState", graph.offset);
    });
  }
  parts.strip.addEventListener("pointerleave", () => pointAt(null));
  parts.thread.addEventListener("change", () => go(moves.select(view.during, threads[parts.thread.selectedIndex - 1] || null)));
}

function followKeys() {
  window.addEventListener("keydown", (event) => {
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    command(event);
  });
  // A search is one step in the history, however many keys it takes. The next starts when its text is replaced or cut back.
  parts.search.addEventListener("input", () => {
    const query = parts.search.value;
    const isCutBack = view.query.startsWith(query);
    const goesOn = page.typing === "cut" || (page.typing === "added" && query.startsWith(view.query));
    go({ query }, goesOn ? "replaceState" : "pushState");
    page.typing = isCutBack ? "cut" : "added";
  });
}

function followAddress() {
  Object.assign(view, readAddress(location.hash));
  page.typing = "";
  graph.offset = history.state?.scroll ?? graph.offset;
  render(history.state ? undefined : 0.5);
}

for (const [id, command] of Object.entries(commands)) parts[id].addEventListener("click", command);
ignoreStillPointer();
followGraph();
followLists();
if (strip) followStrip();
followKeys();
followAddress();
window.addEventListener("popstate", followAddress);
window.addEventListener("resize", () => render());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => render());
if (window === window.top) parts.scroller.focus({ preventScroll: true });
