// What the buttons and the keys do.
/* global settings, sliceCount, Table, parts, view, moves, isInView, matchesIn, page, graph, tables, search, placeAmong, go,
   showNotice */
/* exported commands, goInGraph, commandFor */

/** The frame or the row of a list that the user is looking at. */
const lookedAt = () => page.pointed || Table.rowAt(document.activeElement) || view.chosen;

const isFrame = (target) => "depth" in target;

/** Makes a move in the graph, which then has the keys. */
function goInGraph(changes, step) {
  parts.help.hidden = true;
  go(changes, step);
  parts.scroller.focus({ preventScroll: true });
}

/** A command that makes a move from the frame that the user is looking at. */
const fromFrame = (move, step) => (event) => {
  if (page.pointed && isFrame(page.pointed)) view.chosen = page.pointed;
  goInGraph(move(event), step);
};

/** In a chart, matches are in time order. Otherwise those in view come first, and the widest first among them. */
function orderSteps(matches) {
  return settings.inTime ? matches : [...matches].sort((a, b) => isInView(b) - isInView(a) || b.size - a.size);
}

/** The place among the steps that is next in this direction, when the user starts to go through them. */
function firstPlace(steps, direction) {
  const { zoom, chosen, left } = view;
  const last = isInView(chosen) ? chosen : zoom;
  if (steps.includes(last)) return steps.indexOf(last) + direction;
  const ahead = settings.inTime ? steps.findIndex((frame) => frame.index > last.index && frame.left + frame.size > left) : 0;
  return Math.max(ahead, 0) - (direction < 0);
}

async function stepThroughMatches(direction) {
  if (search.isBusy) await search.finished;
  const matches = matchesIn(view.tree, search.result);
  if (!matches?.length) return;
  const goesOn = placeAmong(matches) > 0;
  const steps = goesOn ? page.tour.steps : orderSteps(matches);
  const place = ((goesOn ? page.tour.place + direction : firstPlace(steps, direction)) + steps.length) % steps.length;
  page.tour = { matches, steps, place };
  go(moves.reveal(steps[place]), goesOn ? "replaceState" : "pushState");
}

async function copyName({ name }) {
  try {
    await navigator.clipboard.writeText(name);
    showNotice("Copied", name);
  } catch {
    // Only a secure page may write to the clipboard.
    getSelection().selectAllChildren(showNotice("Press Ctrl-C to copy", name, 4));
  }
}

function focusSearch() {
  parts.search.focus();
  parts.search.select();
}

function togglePattern() {
  go({ isPattern: !view.isPattern });
  parts.search.focus();
}

function toggleList() {
  goInGraph({ list: view.list ? "" : "self" });
  if (view.list) tables.functions.focus();
}

function toggleHelp() {
  parts.help.hidden = !parts.help.hidden;
}

function showAllTime() {
  go(moves.select(null, view.thread));
  parts.strip.focus();
}

/** By the id of their button. Those at the foot of the page are for the frame that is named there. */
const commands = {
  regex: togglePattern,
  previous: () => stepThroughMatches(-1),
  next: () => stepThroughMatches(1),
  reset: () => goInGraph(moves.reset()),
  list: toggleList,
  keys: toggleHelp,
  allTime: showAllTime,
  copy: () => copyName(view.chosen.fn),
  callers: () => goInGraph(moves.toSide(view.chosen.fn, "callers")),
  callees: () => goInGraph(moves.toSide(view.chosen.fn, "callees")),
  toWhole: () => goInGraph(moves.treeOf(null)),
  toCallers: () => goInGraph(moves.treeOf(view.subject, "callers")),
  toCallees: () => goInGraph(moves.treeOf(view.subject, "callees")),
};

const climb = (isDown) => fromFrame(() => (isDown === graph.scene.hangs ? moves.toChild() : moves.toParent()), null);
const sidestep = (step) => fromFrame(({ shiftKey }) => moves.along(step, shiftKey ? [0] : graph.leastSizes()), null);
const magnify = (factor) => fromFrame(() => moves.magnify(factor));

const keys = {
  Enter: () => goInGraph(isFrame(lookedAt()) ? moves.zoomTo(lookedAt()) : moves.toSide(lookedAt().fn, view.side || "callees")),
  Backspace: () => goInGraph(moves.zoomOut()),
  Escape: () => (parts.help.hidden ? commands.reset() : toggleHelp()),
  ArrowLeft: sidestep(-1),
  ArrowRight: sidestep(1),
  ArrowUp: climb(false),
  ArrowDown: climb(true),
  "+": magnify(2),
  "=": magnify(2),
  "-": magnify(0.5),
  "/": focusSearch,
  "?": toggleHelp,
  n: commands.next,
  N: commands.previous,
  f: toggleList,
  c: () => copyName(lookedAt().fn),
  r: () => goInGraph(moves.toSide(lookedAt().fn, "callers")),
  e: () => goInGraph(moves.toSide(lookedAt().fn, "callees")),
  w: commands.toWhole,
  t: () => parts.strip.focus(),
  T: () => parts.thread.focus(),
};

const searchKeys = {
  Enter: ({ shiftKey }) => stepThroughMatches(shiftKey ? -1 : 1),
  Escape: () => goInGraph({ query: "" }),
  ArrowUp: keys.ArrowUp,
  ArrowDown: keys.ArrowDown,
};

/** A command that moves the range by some slices, or with Shift its end. The first one makes a range. */
const slide = (slices) => ({ shiftKey }) => {
  const [first, end] = view.during || [0, 1];
  const by = view.during || Math.abs(slices) > 1 ? slices : 0;
  const start = shiftKey ? first : Math.max(0, Math.min(first + by, sliceCount - (end - first)));
  const stop = shiftKey ? Math.max(first + 1, Math.min(end + by, sliceCount)) : start + end - first;
  go(moves.select([start, stop], view.thread), view.during ? null : "pushState");
};

const stripKeys = {
  ArrowLeft: slide(-1),
  ArrowRight: slide(1),
  PageUp: slide(-Math.ceil(sliceCount / 10)),
  PageDown: slide(Math.ceil(sliceCount / 10)),
  Home: slide(-sliceCount),
  End: slide(sliceCount),
  Escape: () => (view.during ? showAllTime() : goInGraph({}, null)),
  Enter: () => goInGraph({}, null),
};

/** What a key does where it was pressed, if anything. */
function commandFor({ key, code, target, ctrlKey, metaKey, altKey, isComposing }) {
  if (isComposing) return null;
  if (altKey) return code === "KeyR" && !ctrlKey && !metaKey && togglePattern;
  if (ctrlKey || metaKey) return key === "f" && focusSearch;
  if (target === parts.search) return searchKeys[key];
  if (target === parts.thread) return key === "Escape" && stripKeys.Enter;
  if (target === parts.strip && stripKeys[key]) return stripKeys[key];
  return !(key === "Enter" && target.localName === "button" && !page.pointed) && keys[key];
}
