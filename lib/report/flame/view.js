// What the page shows, the moves that change it, and its form in the address.
/* global whole, ALL, OMITTED, mergedTree, COLUMNS */
/* exported view, moves, addressOf, readAddress */

/** A match that is stepped to gets at least one part in this many of the width. */
const MATCH_MAGNIFICATION = 12;

const zoomTo = (zoom) => ({ zoom, chosen: zoom, left: zoom.left, span: zoom.size });

/**
 * `tree` is the whole one, or that `side` of the function `subject`. The graph shows the part of the
 * frame `zoom` from `left` for `span`. `list` is the column that sorts the functions, if they show.
 */
const view = { tree: whole, side: "", subject: null, ...zoomTo(whole.root), query: "", list: "" };

function treeOf(subject, side) {
  if (!subject) return { tree: whole, side: "", subject, ...zoomTo(whole.root) };
  const tree = subject === view.subject && side === view.side ? view.tree : mergedTree(subject, side);
  return { tree, side, subject, ...zoomTo(tree.root) };
}

/** A part of the frame `zoom`, as near to `middle` as fits. */
function rangeOf(zoom, middle, wanted) {
  const span = Math.max(zoom.size / 1e12, Math.min(wanted, zoom.size));
  return { span, left: Math.max(zoom.left, Math.min(middle - span / 2, zoom.left + (zoom.size - span))) };
}

const middleOf = ({ left, size }) => left + size / 2;

function choose(chosen) {
  if (!chosen) return {};
  const isAside = chosen.left >= view.left + view.span || chosen.left + chosen.size <= view.left;
  return { chosen, ...(isAside && rangeOf(view.zoom, middleOf(chosen), view.span)) };
}

/** Each gives the changes to the view. */
const moves = {
  zoomTo,
  treeOf,
  reset: () => ({ ...treeOf(null), query: "" }),
  zoomOut: () => zoomTo(view.span < view.zoom.size ? view.zoom : view.zoom.parent || view.zoom),
  range: (from, to) => rangeOf(view.zoom, (from + to) / 2, Math.abs(to - from)),
  toParent: () => choose(view.chosen.parent),

  magnify(factor) {
    const { zoom, chosen, left, span } = view;
    if (factor < 1 && span >= zoom.size) return moves.zoomOut();
    return rangeOf(zoom, chosen.depth > zoom.depth ? middleOf(chosen) : left + span / 2, span / factor);
  },

  /** To the widest child, or on the way back to the zoomed frame. */
  toChild() {
    const { tree: { frames }, zoom, chosen } = view;
    let widest = null;
    for (let i = chosen.index + 1; i < chosen.end; i = frames[i].end) {
      if (frames[i].end > zoom.index && i < zoom.end && (!widest || frames[i].size > widest.size)) widest = frames[i];
    }
    return choose(widest);
  },

  along(step) {
    const { tree: { frames }, zoom, chosen } = view;
    for (let i = chosen.index + step; i > zoom.index && i < zoom.end; i += step) {
      if (frames[i].depth === chosen.depth) return choose(frames[i]);
    }
    return {};
  },

  /** Chooses a frame, and zooms only as far as it takes to read it. */
  reveal(chosen) {
    const most = chosen.size * MATCH_MAGNIFICATION;
    let zoom = chosen.parent || chosen;
    while (zoom.parent && zoom.parent.size <= most) zoom = zoom.parent;
    return { zoom, chosen, ...rangeOf(zoom, middleOf(chosen), most) };
  },

  /** To that side of the chosen frame's function, or of the one whose other side shows. */
  toSide(side) {
    const { fn } = view.chosen;
    return fn === ALL || fn === OMITTED ? {} : { ...treeOf(fn, side), list: view.list || "self" };
  },
};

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

function addressOf({ side, subject, zoom, chosen, left, span, query, list }) {
  const fields = new URLSearchParams();
  if (subject) fields.set(side, referTo(subject.first));
  if (zoom.parent) fields.set("zoom", referTo(zoom));
  if (span < zoom.size) fields.set("range", [left - zoom.left, span].map((part) => part / zoom.size).join(" "));
  if (chosen !== zoom) fields.set("frame", referTo(chosen));
  if (query) fields.set("search", query);
  if (list) fields.set("list", list);
  return `#${fields}`;
}

/** The view in an address. What does not fit this profile is ignored. */
function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const side = fields.has("callers") ? "callers" : "callees";
  const { fn } = lookUp(whole.frames, fields.get(side)) || whole.root;
  const start = treeOf(fn === ALL || fn === OMITTED ? null : fn, side);
  const zoom = lookUp(start.tree.frames, fields.get("zoom")) || start.zoom;
  const chosen = lookUp(start.tree.frames, fields.get("frame")) || zoom;
  const [from, span] = (fields.get("range") || "").split(" ").map((part) => part * zoom.size);
  return {
    ...start,
    ...zoomTo(zoom),
    ...(span > 0 && Number.isFinite(from + span) && rangeOf(zoom, zoom.left + from + span / 2, span)),
    chosen,
    query: fields.get("search") || "",
    list: Object.keys(COLUMNS).includes(fields.get("list")) ? fields.get("list") : "",
  };
}
