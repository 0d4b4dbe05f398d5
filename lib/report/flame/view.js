// What the page shows, and the moves that change it.
/* global recording, ALL, OMITTED, counterpart, mergedTree, remembered, treeDuring */
/* exported view, moves, rangeOf, isInView */

/** A match that is stepped to gets at least one part in this many of the width. */
const MATCH_MAGNIFICATION = 12;

const zoomTo = (zoom) => ({ zoom, chosen: zoom, left: zoom.left, span: zoom.size });

/**
 * `whole` is the profile of the slices `during` and of `thread`, either of which is null for all. `tree` is that one, or
 * that `side` of the function `subject`. The graph shows the part of the frame `zoom` from `left` for `span`. `list` is
 * the column that sorts the functions, if they show.
 */
const view = {
  during: null, thread: null, whole: recording, tree: recording, side: "", subject: null, ...zoomTo(recording.root),
  query: "", isPattern: false, list: "",
};

const merged = remembered(mergedTree);

function treeOf(subject, side, whole = view.whole) {
  const tree = subject ? merged(whole, subject, side) : whole;
  return { whole, tree, side: subject ? side : "", subject, ...zoomTo(tree.root) };
}

/** A part of the frame `zoom`, as near to `middle` as fits. */
function rangeOf(zoom, middle, wanted) {
  const span = Math.max(zoom.size / 1e12, Math.min(wanted, zoom.size));
  return { span, left: Math.max(zoom.left, Math.min(middle - span / 2, zoom.left + (zoom.size - span))) };
}

const middleOf = ({ left, size }) => left + size / 2;

/** True for the zoomed frame and those above it, unless they are beside the range. */
function isInView({ index, left, size }) {
  return index >= view.zoom.index && index < view.zoom.end && left < view.left + view.span && left + size > view.left;
}

function choose(chosen) {
  if (!chosen) return {};
  const isAside = chosen.depth > view.zoom.depth && !isInView(chosen);
  return { chosen, ...(isAside && rangeOf(view.zoom, middleOf(chosen), view.span)) };
}

/** Each gives the changes to the view. */
const moves = {
  zoomTo,
  treeOf,
  zoomOut: () => zoomTo(view.span < view.zoom.size ? view.zoom : view.zoom.parent || view.zoom),
  range: (from, to) => rangeOf(view.zoom, (from + to) / 2, Math.abs(to - from)),
  toParent: () => choose(view.chosen.parent),

  /** Leaves the zoom and the search, or if there is neither, the time and the thread. */
  reset() {
    const { whole, zoom, span, query } = view;
    return zoom === whole.root && span === zoom.size && !query ? moves.select(null, null) : { ...treeOf(null), query: "" };
  },

  /** To other slices or another thread, with as much of the zoom of the view `from` as they have. */
  select(during, thread, from = view) {
    const start = treeOf(from.subject, from.side, treeDuring(during, thread));
    return { ...start, during, thread, ...zoomTo(counterpart(start.tree, from.zoom)) };
  },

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

  /** To the next frame in the row that has the first of `leastSizes`, or failing that the second, and so on. */
  along(step, leastSizes) {
    const { tree: { frames }, zoom, chosen } = view;
    for (const least of leastSizes) {
      for (let i = chosen.index + step; i > zoom.index && i < zoom.end; i += step) {
        if (frames[i].depth === chosen.depth && frames[i].size >= least) return choose(frames[i]);
      }
    }
    return {};
  },

  /** Chooses a frame, and zooms only as far as it takes to read it. */
  reveal(chosen) {
    const most = chosen.size * MATCH_MAGNIFICATION;
    if (isInView(chosen) && view.span <= most) return { chosen };
    let zoom = chosen.parent || chosen;
    while (zoom.parent && zoom.parent.size <= most) zoom = zoom.parent;
    return { zoom, chosen, ...rangeOf(zoom, middleOf(chosen), most) };
  },

  toSide: (fn, side) => (fn === ALL || fn === OMITTED ? {} : { ...treeOf(fn, side), list: view.list || "self" }),
};
