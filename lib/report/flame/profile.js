// The profile: its call tree, and what is worked out from it. data.h describes the data.
/* exported settings, byId, functions, recording, ALL, OMITTED, reweighedTree, counterpart, outermost, isRootward, mergedTree,
   rankFunctions, rankNeighbours, weightsWithin */

/** A tree of callers may have more frames than the profile, so it is cut to about this many. */
const MOST_MERGED_FRAMES = 500000;

const byId = (id) => document.getElementById(id);
const settings = { ...JSON.parse(byId("settings").textContent), noun: byId("settings").dataset.noun };

/** `size` is the width: the sum of absolute weights, or in a comparison of each stack's larger one. */
const noWeights = () => ({ total: 0, before: 0, size: 0 });
const NOTHING = noWeights();

function addTo(sum, { total, before, size }) {
  sum.total += total;
  sum.before += before;
  sum.size += size;
}

/** A function. `first` is its first frame in the recording. */
const newFunction = (name, colour) => ({ name, colour, first: null, isMatch: false, bare: null });
const ALL = newFunction("all", settings.unchanged);
const OMITTED = newFunction("[omitted]", 0);
const functions = byId("names").textContent.split("\n").slice(1)
  .map((line) => newFunction(line.slice(7), parseInt(line.slice(1, 7), 16)));

/** Frames in preorder, so that those above a frame run from its `index` up to its `end`. */
class Tree {
  constructor(fn) {
    this.frames = [];
    this.top = null;
    this.width = 0;
    this.hasStubs = false;
    this.root = this.open(fn);
  }

  open(fn) {
    const parent = this.top;
    this.top = {
      fn, parent, index: this.frames.length, end: 0, depth: parent ? parent.depth + 1 : 0, height: 0,
      left: this.width, total: 0, before: 0, size: 0, self: NOTHING,
    };
    this.frames.push(this.top);
    if (fn === OMITTED) this.hasStubs = true;
    if (!fn.first) fn.first = this.top;
    return this.top;
  }

  /** Adds a stack that ends at the latest open frame. */
  add(weights) {
    if (this.top.self === NOTHING) this.top.self = noWeights();
    addTo(this.top.self, weights);
    addTo(this.top, weights);
    this.width += weights.size;
  }

  closeTo(depth) {
    for (; this.top && this.top.depth > depth; this.top = this.top.parent) {
      const { parent, height } = this.top;
      this.top.end = this.frames.length;
      if (!parent) continue;
      addTo(parent, this.top);
      parent.height = Math.max(parent.height, height + 1);
    }
    return this;
  }
}

/** A tree of a whole profile also has `sums`, which are what shares are of. `tips` are the frames where the rows end. */
function readTree() {
  const tree = Object.assign(new Tree(ALL), { sums: { total: settings.whole, before: settings.wholeBefore }, tips: [] });
  for (const row of JSON.parse(byId("stacks").textContent)) {
    const end = row.length - settings.columns;
    tree.closeTo(row[0]);
    for (let i = 1; i < end; i++) tree.open(row[i] ? functions[row[i] - 1] : OMITTED);
    tree.add({ total: row[end], before: row[end + 1] || 0, size: row[end + 2] || row[end] });
    tree.tips.push(tree.top);
  }
  return tree.closeTo(-1);
}

/** All that the file has, whatever the time and the thread. */
const recording = readTree();

/** The recording's tree with another weight for each row, and without the frames that then have none. */
function reweighedTree(weights) {
  const tree = new Tree(ALL);
  const opened = [recording.root];
  const path = [];
  recording.tips.forEach((tip, row) => {
    if (!weights[row]) return;
    let frame = tip;
    for (; frame.depth > tree.top.depth || opened[frame.depth] !== frame; frame = frame.parent) path.push(frame);
    for (tree.closeTo(frame.depth); path.length; tree.open(frame.fn)) {
      frame = path.pop();
      opened[frame.depth] = frame;
    }
    tree.add({ total: weights[row], before: 0, size: weights[row] });
  });
  return Object.assign(tree.closeTo(-1), { sums: tree.root });
}

/** The frame of `tree` with the same callers as a frame of another tree, or else the last of those callers that it has. */
function counterpart({ root, frames }, frame) {
  const path = [];
  for (let at = frame; at.parent; at = at.parent) path.push(at.fn);
  let found = root;
  for (let i = 1; path.length && i < found.end; ) {
    if (frames[i].fn === path[path.length - 1]) {
      path.pop();
      found = frames[i++];
    } else {
      i = frames[i].end;
    }
  }
  return found;
}

/** Of frames in preorder, those that are not above another, so that each stack counts once. */
function outermost(frames) {
  let end = 0;
  return frames.filter((frame) => frame.index >= end && (end = frame.end));
}

/** True if that side of a function, "callers" or "callees", lies toward the root. */
const isRootward = (side) => (side === "callers") !== Boolean(settings.reversed);

/**
 * Builds a tree under `fn` by merging walks through the whole tree. `step(walk, goOn)` calls
 * `goOn(fn, walk)` for each frame that comes next, and returns the weights that end where it is.
 */
function mergeWalks(fn, walks, step) {
  const tree = new Tree(fn);
  const waiting = [{ fn, walks, depth: 0 }];
  while (waiting.length) {
    const group = waiting.pop();
    // A frame's own weight comes after its children, as in the whole tree.
    if (group.self) {
      tree.closeTo(group.depth).add(group.self);
      continue;
    }
    if (group.depth) tree.closeTo(group.depth - 1).open(group.fn);
    const next = new Map();
    const goOn = (fn, walk) => {
      if (!next.has(fn)) next.set(fn, { fn, walks: [], depth: group.depth + 1, size: 0, self: null });
      next.get(fn).walks.push(walk);
      next.get(fn).size += walk.size;
    };
    group.self = noWeights();
    for (const walk of group.walks) addTo(group.self, step(walk, goOn));
    if (group.self.size) waiting.push(group);
    for (const child of [...next.values()].sort((a, b) => a.size - b.size)) waiting.push(child);
  }
  return tree.closeTo(-1);
}

function mergeAway(whole, fn, frames) {
  return mergeWalks(fn, frames, (frame, goOn) => {
    for (let i = frame.index + 1; i < frame.end; i = whole.frames[i].end) goOn(whole.frames[i].fn, whole.frames[i]);
    return frame.self;
  });
}

function mergeRootward(fn, frames) {
  const needed = frames.reduce((sum, frame) => sum + frame.depth, 0);
  const mostSteps = needed > MOST_MERGED_FRAMES ? MOST_MERGED_FRAMES / frames.length : Infinity;
  const walks = frames.map((start) => ({ start, at: start, size: start.size }));
  return mergeWalks(fn, walks, (walk, goOn) => {
    if (!walk.at || walk.at.depth === 1) return walk.start;
    walk.at = walk.start.depth - walk.at.depth < mostSteps ? walk.at.parent : null;
    goOn(walk.at ? walk.at.fn : OMITTED, walk);
    return NOTHING;
  });
}

/** The callers or the callees of a function, merged over the whole profile. */
function mergedTree(whole, fn, side) {
  const frames = outermost(whole.frames.filter((frame) => frame.fn === fn));
  return isRootward(side) ? mergeRootward(fn, frames) : mergeAway(whole, fn, frames);
}

/** Sums frames under the function that `keyOf` gives, if any. A stack counts once for each. */
function sumBy(whole, keyOf) {
  const rows = new Map();
  for (const frame of whole.frames) {
    const fn = frame.parent && keyOf(frame);
    if (!fn || fn === ALL) continue;
    if (!rows.has(fn)) rows.set(fn, { fn, total: 0, before: 0, size: 0, self: noWeights(), end: 0 });
    const row = rows.get(fn);
    if (!settings.reversed) addTo(row.self, frame.self);
    else if (frame.depth === 1) addTo(row.self, frame);
    if (frame.index < row.end) continue;
    addTo(row, frame);
    row.end = frame.end;
  }
  return [...rows.values()];
}

const rankFunctions = (whole) => sumBy(whole, (frame) => frame.fn);

/** The direct callers or callees of a function. */
const rankNeighbours = (whole, fn, side) => sumBy(whole, isRootward(side)
  ? (frame) => frame.fn === fn && frame.parent.fn
  : (frame) => frame.parent.fn === fn && frame.fn);

/** The weights of the stacks that have both the frame `within` and one of `frames`. */
function weightsWithin(within, frames) {
  const sum = noWeights();
  for (const frame of outermost(frames)) {
    if (frame.end > within.index && frame.index < within.end) addTo(sum, frame.depth < within.depth ? within : frame);
  }
  return sum;
}
