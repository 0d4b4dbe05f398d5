// The page's elements, which take the picture's place, and how they show the view.
/* global settings, byId, whole, ALL, OMITTED, isRootward, rankFunctions, rankNeighbours, search, weightsWithin,
   create, grouped, share, weightsText, shorten, withoutMiddle, Graph, Table, view, moves, addressOf */
/* exported parts, graph, tables, found, go, render, showTip */

/** In pixels: the most that the controls need beyond the heading of the picture. */
const CONTROLS_HEIGHT = 150;

// No name ever goes into markup.
const MARKUP = `<div xmlns="http://www.w3.org/1999/xhtml" id="page">
  <header>
    <h1 id="heading"/>
    <div id="finder">
      <input id="search" type="text" placeholder="Search: text or regular expression" aria-label="Search" spellcheck="false" autocomplete="off"/>
      <button id="previous" title="Previous match (Shift-N)" aria-label="Previous match">‹</button>
      <button id="next" title="Next match (N)" aria-label="Next match">›</button>
    </div>
    <div class="buttons">
      <button id="reset" title="Show the whole profile (Esc)">Reset</button>
      <button id="list" title="Rank the functions (F)">Functions</button>
      <button id="keys" title="Keys (?)" aria-label="Keys">?</button>
    </div>
  </header>
  <div id="status"><span id="summary"/><span id="matched" role="status"/></div>
  <main>
    <section id="graph">
      <div id="sides">
        <div class="buttons"><button id="toWhole">Whole profile</button><button id="toCallers">Callers</button><button id="toCallees">Callees</button></div>
        <span id="subject" class="name"/>
      </div>
      <div id="axis"/><canvas id="ruler"/>
      <div id="scroller" tabindex="0" role="application" aria-label="Flame graph. Arrow keys move between frames.">
        <div id="sheet"><div id="rows"><canvas id="canvas"/><div id="labels"/></div><div id="cursor"/><div id="hover"/><div id="band"/></div>
      </div>
    </section>
    <aside id="tables"><div id="functionTable"/><div id="callerTable"/><div id="calleeTable"/></aside>
  </main>
  <footer>
    <div id="name" class="name"/>
    <div class="buttons">
      <button id="copy" title="Copy the whole name (C)">Copy</button>
      <button id="callers" title="Merge this function's callers (R)">Callers</button>
      <button id="callees" title="Merge this function's callees (E)">Callees</button>
    </div>
    <div id="details" role="status"/>
  </footer>
  <div id="tip"/><span id="gauge" class="name" aria-hidden="true">0123456789</span>
  <dl id="help">
    <dt>Click, Enter</dt><dd>Zoom to a frame</dd>
    <dt>Drag, + −</dt><dd>Zoom to a range</dd>
    <dt>Backspace</dt><dd>Zoom out one level</dd>
    <dt>← → ↑ ↓</dt><dd>Choose another frame</dd>
    <dt>/</dt><dd>Search</dd>
    <dt>N, Shift-N</dt><dd>Next and previous match</dd>
    <dt>F</dt><dd>Rank the functions</dd>
    <dt>R, E, W</dt><dd>Callers, callees, whole profile</dd>
    <dt>C</dt><dd>Copy the name</dd>
    <dt>Esc</dt><dd>Reset zoom and search</dd>
  </dl>
</div>`;

/** Returns the new elements by id. */
function replacePicture() {
  const svg = byId("picture").parentNode;
  const holder = document.createElementNS(svg.namespaceURI, "foreignObject");
  const texts = ["title", "summary"].map((id) => byId(id).textContent);
  holder.setAttribute("width", "100%");
  holder.setAttribute("height", "100%");
  holder.append(new DOMParser().parseFromString(MARKUP, "application/xhtml+xml").documentElement);
  byId("picture").replaceWith(holder);
  svg.removeAttribute("viewBox");
  // An <object> with no size of its own takes this one.
  svg.setAttribute("height", svg.height.baseVal.value + CONTROLS_HEIGHT);
  svg.style.height = "100vh";
  if (!settings.keepsWidth) svg.style.width = "100%";
  const parts = Object.fromEntries(Array.from(holder.querySelectorAll("[id]"), (element) => [element.id, element]));
  [parts.heading.textContent, parts.summary.textContent] = texts;
  if (whole.hasStubs) {
    const omitted = whole.frames.reduce((sum, frame) => sum + (frame.fn === OMITTED ? frame.size : 0), 0);
    parts.summary.append(` ${share(omitted, whole.root.size)} ends in grey stubs, for frames that the file omits.`);
  }
  for (const id of ["tip", "help", "hover", "band"]) parts[id].hidden = true;
  return parts;
}

/** Wraps a function, so that it runs again only if its arguments have changed. */
function remembered(compute) {
  let last = null;
  let result;
  return (...values) => {
    if (!last || values.some((value, i) => value !== last[i])) result = compute(...values);
    last = values;
    return result;
  };
}

const parts = replacePicture();
const graph = new Graph(parts);
const pick = (fn) => go(moves.treeOf(fn, view.side || "callees"));
const tables = {
  functions: new Table(parts.functionTable, ["self", "total"], pick, (list) => go({ list })),
  callers: new Table(parts.callerTable, ["total"], pick),
  callees: new Table(parts.calleeTable, ["total"], pick),
};

const searched = remembered((tree, query) => query && search(tree, query));
const found = () => searched(view.tree, view.query);
const ranked = remembered(rankFunctions);
const rankedBy = remembered((key) => Table.sorted(ranked(), key));
const neighbours = remembered((fn) => ["callers", "callees"].map((side) => Table.sorted(rankNeighbours(fn, side), "total")));

/** Stubs hide frames, and so may hide some of any function's weight. */
const atLeast = (tree) => (!tree.hasStubs && !whole.hasStubs ? "" : settings.columns > 1 ? "outside stubs, " : "at least ");

const shareOfZoom = ({ total }) => share(total, settings.compares ? Math.abs(view.zoom.total) : view.zoom.size);

function figuresOf(frame) {
  const { zoom, tree, side } = view;
  const lines = [["Total", weightsText(frame)]];
  if (frame.fn === OMITTED) lines.push(["Omitted", "frames past the limit, which folded2svg --max-frames sets"]);
  else if (frame.fn !== ALL && !isRootward(side || "callees")) lines.push(["Self", weightsText(frame.self)]);
  if (zoom !== whole.root && frame.depth > zoom.depth) {
    lines.push([zoom === tree.root ? "Of the function" : "Of the zoomed frame", shareOfZoom(frame)]);
  }
  return lines.map(([label, text]) => create("div", "", create("b", "", label), " ", text));
}

function setChildren(element, ...children) {
  element.textContent = "";
  element.append(...children);
}

function matchedText() {
  const result = found();
  if (!result) return "";
  if (result.fault) return `No name has this text, and it is not a regular expression: ${result.fault}`;
  const count = result.frames.length;
  if (!count) return whole.hasStubs ? "No match outside stubs" : "No match";
  const place = result.steps ? result.steps.indexOf(view.chosen) + 1 : 0;
  const frames = `${place ? `${place} of ` : ""}${grouped(count, 0)} ${count > 1 ? "frames" : "frame"}`;
  const { tree, zoom } = view;
  const kind = result.isPattern ? " by regular expression" : "";
  const inZoom = zoom === tree.root || place ? "" : `, ${shareOfZoom(weightsWithin(zoom, result.frames))} of the zoomed frame`;
  return `${frames}${kind}: ${atLeast(tree)}${weightsText(weightsWithin(tree.root, result.frames))}${inZoom}`;
}

function renderControls() {
  const { tree, side, subject, zoom, chosen, span, query, list } = view;
  const hasMatches = Boolean(query && found().frames.length);
  if (parts.search.value !== query) parts.search.value = query;
  parts.matched.textContent = matchedText();
  parts.matched.classList.toggle("failed", Boolean(query) && !hasMatches);
  parts.previous.disabled = parts.next.disabled = !hasMatches;
  parts.reset.disabled = zoom === whole.root && span === zoom.size && !query;
  parts.list.setAttribute("aria-pressed", Boolean(list));
  parts.toCallers.setAttribute("aria-pressed", side === "callers");
  parts.toCallees.setAttribute("aria-pressed", side === "callees");
  parts.callers.disabled = parts.callees.disabled = chosen.fn === ALL || chosen.fn === OMITTED;
  parts.sides.hidden = parts.callerTable.hidden = parts.calleeTable.hidden = !subject;
  parts.tables.hidden = !list;
  parts.axis.hidden = !settings.inTime || tree !== whole;
  parts.copy.textContent = "Copy";
  parts.name.textContent = withoutMiddle(chosen.fn.name);
  setChildren(parts.details, ...figuresOf(chosen));
}

function renderTables() {
  const { subject, query, list } = view;
  const rows = query ? rankedBy(list).filter((row) => row.fn.isMatch) : rankedBy(list);
  const heading = `${query ? "Matching functions" : "Functions"}${whole.hasStubs ? ", outside stubs" : ""}`;
  tables.functions.show(heading, rows, list, graph.characterWidth);
  tables.functions.mark(subject);
  if (!subject) return;
  tables.callers.show("Direct callers", neighbours(subject)[0], "total", graph.characterWidth);
  tables.callees.show("Direct callees", neighbours(subject)[1], "total", graph.characterWidth);
}

/** Shows the view. If `room` is given, the chosen frame is brought into sight with that much beyond it. */
function render(room) {
  const hangs = Boolean(settings.inverted) !== (view.subject !== null && isRootward(view.side));
  renderControls();
  graph.show({ ...view, hangs, matches: view.query && found().frames }, room !== undefined && view.chosen, room);
  graph.outline(parts.cursor, view.chosen.parent && view.chosen);
  showTip(null);
  const columns = Math.floor(parts.subject.clientWidth / graph.characterWidth);
  parts.subject.textContent = view.subject ? shorten(view.subject, columns) : "";
  if (view.list) renderTables();
}

/** Changes the view. `step` is the way to record it in the history, or null not to. */
function go(changes, step = "pushState") {
  Object.assign(view, changes);
  render(changes.zoom ? 0.5 : changes.chosen && 0);
  const address = addressOf(view);
  try {
    if (step && address !== (location.hash || "#")) history[step](null, "", location.href.replace(/#.*|$/, () => address));
  } catch {
    // A sandboxed frame has no history, and the page works without it.
  }
}

/** Describes a frame beside the pointer, or with no frame hides the description. */
function showTip(frame, pointer) {
  const { tip, page } = parts;
  graph.outline(parts.hover, frame);
  parts.sheet.classList.toggle("pointing", Boolean(frame));
  tip.hidden = !frame;
  if (!frame) return;
  setChildren(tip, create("div", "name", withoutMiddle(frame.fn.name)), ...figuresOf(frame));
  const bounds = page.getBoundingClientRect();
  const [x, y] = [pointer.clientX - bounds.left, pointer.clientY - bounds.top];
  tip.style.left = `${Math.max(0, Math.min(x + 12, bounds.width - tip.offsetWidth - 4))}px`;
  tip.style.top = `${y + 22 + tip.offsetHeight < bounds.height ? y + 20 : Math.max(0, y - 14 - tip.offsetHeight)}px`;
}
