// Shows the view on the page.
/* global settings, recording, ALL, OMITTED, isRootward, rankFunctions, rankNeighbours, create, setChildren, remembered, shorten,
   withoutMiddle, Search, Graph, Strip, Table, parts, view, moves, isInView, record, matchesIn, summaryText, figuresOf,
   matchedText */
/* exported page, graph, strip, tables, search, placeAmong, go, render, recordSoon, pointAt, showTip, showNotice */

/** In pixels: what three lists need to show a few rows each. With less, only one shows. */
const THREE_LISTS_HEIGHT = 340;
/** Browsers limit how often the history may change, so moves that come in bursts wait this long. */
const RECORD_MILLISECONDS = 300;
const NOTICE_MILLISECONDS = 2500;

/**
 * What is no part of the view. `pointed` is the frame or the row of a list that the pointer moved to after all else.
 * `tour` has the `matches` that the user is going through, in order as `steps`, and the `place` that was reached. `typing`
 * is how the query last changed, if nothing else has since.
 */
const page = { pointed: null, tour: {}, typing: "", recordTimer: 0, noticeTimer: 0 };

const graph = new Graph(parts);
const strip = settings.time && new Strip(parts);
const search = new Search(() => render());
const pick = (fn) => go(moves.treeOf(fn, view.side || "callees"));
const tables = {
  functions: new Table(parts.functionTable, ["self", "total"], pick, (list) => go({ list })),
  callers: new Table(parts.callerTable, ["total"], pick),
  callees: new Table(parts.calleeTable, ["total"], pick),
};

const ranked = remembered(rankFunctions);
const rankedBy = remembered((whole, key) => Table.sorted(ranked(whole), key));
const neighbours = remembered((whole, fn) => ["callers", "callees"].map((side) => (
  Table.sorted(rankNeighbours(whole, fn, side), "total"))));

const linesOf = (figures) => figures.map(([label, text]) => create("div", "", create("b", "", label), " ", text));

/** The number of the match that the user has stepped to and is still at, or 0. */
function placeAmong(matches) {
  const { steps, place } = page.tour;
  return page.tour.matches === matches && steps[place] === view.chosen && isInView(view.chosen) ? place + 1 : 0;
}

function renderSearch(matches) {
  const { query, isPattern } = view;
  if (parts.search.value !== query) parts.search.value = query;
  parts.search.placeholder = isPattern ? "Search by regular expression" : "Search for text";
  parts.regex.setAttribute("aria-pressed", isPattern);
  parts.matched.textContent = matchedText(search, placeAmong(matches));
  parts.matched.setAttribute("aria-busy", search.isBusy);
  parts.matched.classList.toggle("failed", !search.isBusy && matches?.length === 0);
  parts.previous.disabled = parts.next.disabled = !matches?.length;
}

function renderControls() {
  const { whole, tree, side, subject, zoom, chosen, span, query, list } = view;
  parts.summary.textContent = summaryText();
  parts.reset.disabled = zoom === recording.root && span === zoom.size && !query;
  parts.list.setAttribute("aria-pressed", Boolean(list));
  parts.toCallers.setAttribute("aria-pressed", side === "callers");
  parts.toCallees.setAttribute("aria-pressed", side === "callees");
  parts.callers.disabled = parts.callees.disabled = chosen.fn === ALL || chosen.fn === OMITTED;
  parts.sides.hidden = !subject;
  parts.tables.hidden = !list;
  parts.axis.hidden = !settings.inTime || tree !== whole;
  parts.nothing.hidden = tree.root.size > 0;
  parts.name.textContent = withoutMiddle(chosen.fn.name);
  setChildren(parts.details, ...linesOf(figuresOf(chosen)));
}

function renderTables() {
  const { whole, subject, side, list } = view;
  const hasRoom = parts.tables.clientHeight >= THREE_LISTS_HEIGHT;
  const show = (table, heading, rows, key) => table.show(heading, rows, key, whole.sums, graph.characterWidth);
  const rows = search.result ? rankedBy(whole, list).filter((row) => row.fn.isMatch) : rankedBy(whole, list);
  parts.functionTable.hidden = Boolean(subject) && !hasRoom;
  parts.callerTable.hidden = !subject || !(hasRoom || side === "callers");
  parts.calleeTable.hidden = !subject || !(hasRoom || side === "callees");
  const heading = `${search.result ? "Matching functions" : "Functions"}${whole.hasStubs ? ", outside stubs" : ""}`;
  show(tables.functions, heading, rows, list);
  tables.functions.mark(subject);
  if (!subject) return;
  show(tables.callers, "Direct callers", neighbours(whole, subject)[0], "total");
  show(tables.callees, "Direct callees", neighbours(whole, subject)[1], "total");
}

/** Shows the view. If `room` is given, the chosen frame is brought into sight with that much beyond it. */
function render(room) {
  const hangs = Boolean(settings.inverted) !== (view.subject !== null && isRootward(view.side));
  search.set(view.query, view.isPattern);
  const matches = matchesIn(view.tree, search.result);
  renderSearch(matches);
  renderControls();
  if (strip) strip.show(view, search.result);
  graph.show({ ...view, hangs, matches }, room !== undefined && view.chosen, room);
  graph.outline(parts.cursor, view.chosen.parent && view.chosen);
  pointAt(null);
  const columns = Math.floor(parts.subject.clientWidth / graph.characterWidth);
  parts.subject.textContent = view.subject ? shorten(view.subject, columns) : "";
  if (view.list) renderTables();
}

function recordSoon() {
  clearTimeout(page.recordTimer);
  page.recordTimer = setTimeout(() => record("replaceState", graph.offset), RECORD_MILLISECONDS);
}

/** Changes the view. `step` is the way to record it in the history, or null for a move that comes in bursts. */
function go(changes, step = "pushState") {
  if (step === "pushState") record("replaceState", graph.offset);
  Object.assign(view, changes);
  page.typing = "";
  // Another time or thread leaves the graph scrolled where it is.
  render("during" in changes ? undefined : changes.zoom ? 0.5 : changes.chosen && 0);
  if (step) record(step, graph.offset);
  else recordSoon();
}

/** Shows a heading and figures beside the pointer. */
function showTip(heading, figures, pointer) {
  const { tip } = parts;
  tip.hidden = false;
  setChildren(tip, create("div", "name", heading), ...linesOf(figures));
  const bounds = parts.page.getBoundingClientRect();
  const [x, y] = [pointer.clientX - bounds.left, pointer.clientY - bounds.top];
  tip.style.left = `${Math.max(0, Math.min(x + 12, bounds.width - tip.offsetWidth - 4))}px`;
  tip.style.top = `${y + 22 + tip.offsetHeight < bounds.height ? y + 20 : Math.max(0, y - 14 - tip.offsetHeight)}px`;
}

/** Outlines and describes the frame under the pointer, or with no frame hides the tip. */
function pointAt(frame, pointer) {
  page.pointed = frame || null;
  graph.outline(parts.hover, frame);
  parts.sheet.classList.toggle("pointing", Boolean(frame));
  if (frame) showTip(withoutMiddle(frame.fn.name), figuresOf(frame), pointer);
  else parts.tip.hidden = true;
}

/** Says what has been done with a name, and returns the element that holds the name. */
function showNotice(text, name, lasts = 1) {
  clearTimeout(page.noticeTimer);
  setChildren(parts.notice, create("b", "", text), create("span", "name", name));
  parts.notice.hidden = false;
  page.noticeTimer = setTimeout(() => (parts.notice.hidden = true), NOTICE_MILLISECONDS * lasts);
  return parts.notice.lastChild;
}
