// The view's form in the address, and its steps in the browser's history.
/* global recording, ALL, OMITTED, threads, timeOf, slicesBetween, COLUMNS, view, moves, rangeOf */
/* exported readAddress, record */

// A frame is written as NUMBER.NAME. If the file has been made again since, the widest frame of
// that name stands in for it.
const startOf = (fn) => fn.name.match(/^[^]{0,200}/u)[0];
const referTo = (frame) => `${frame.index}.${startOf(frame.fn)}`;

function lookUp(frames, reference) {
  const [, index, name] = (reference || "").match(/^(\d*)\.([^]*)/) || [];
  const fits = (frame) => frame && frame.fn.name.startsWith(name) && startOf(frame.fn) === name;
  if (name === undefined) return null;
  if (fits(frames[index])) return frames[index];
  return frames.filter(fits).reduce((widest, frame) => (widest && widest.size >= frame.size ? widest : frame), null);
}

function addressOf({ during, thread, side, subject, zoom, chosen, left, span, query, isPattern, list }) {
  const fields = new URLSearchParams();
  if (during) fields.set("during", during.map(timeOf).join(".."));
  if (thread) fields.set("thread", thread.name);
  if (subject) fields.set(side, referTo(subject.first));
  if (zoom.parent) fields.set("zoom", referTo(zoom));
  if (span < zoom.size) fields.set("range", [left - zoom.left, span].map((part) => part / zoom.size).join(" "));
  if (chosen !== zoom) fields.set("frame", referTo(chosen));
  if (query) fields.set("search", query);
  if (isPattern) fields.set("regex", 1);
  if (list) fields.set("list", list);
  return `#${fields}`;
}

/** The view in an address. What does not fit this profile is ignored. */
function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const side = fields.has("callers") ? "callers" : "callees";
  const { fn } = lookUp(recording.frames, fields.get(side)) || recording.root;
  const during = slicesBetween(...(fields.get("during") || "").split("..").map(parseFloat));
  const thread = threads.find(({ name }) => name === fields.get("thread")) || null;
  const start = moves.select(during, thread, { ...view, subject: fn === ALL || fn === OMITTED ? null : fn, side });
  const zoom = lookUp(start.tree.frames, fields.get("zoom")) || start.tree.root;
  const chosen = lookUp(start.tree.frames, fields.get("frame")) || zoom;
  const [from, span] = (fields.get("range") || "").split(" ").map((part) => part * zoom.size);
  return {
    ...start,
    ...moves.zoomTo(zoom),
    ...(span > 0 && Number.isFinite(from + span) && rangeOf(zoom, zoom.left + from + span / 2, span)),
    chosen,
    query: fields.get("search") || "",
    isPattern: fields.has("regex"),
    list: Object.keys(COLUMNS).includes(fields.get("list")) ? fields.get("list") : "",
  };
}

/** Puts the view in the history by "pushState" or "replaceState". `scroll` is kept there too, but is no part of a link. */
function record(step, scroll) {
  const address = addressOf(view);
  const isSame = address === (location.hash || "#");
  try {
    history[isSame ? "replaceState" : step]({ scroll }, "", isSame ? null : location.href.replace(/#.*|$/, () => address));
  } catch {
    // A sandboxed frame has no history, and the page works without it.
  }
}
