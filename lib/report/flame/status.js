// What the page says of the profile, of a frame and of a search.
/* global settings, recording, ALL, OMITTED, isRootward, weightsWithin, remembered, grouped, counted, exactText, isShownExactly,
   share, weightsText, rangeText, summary, view */
/* exported matchesIn, summaryText, figuresOf, matchedText */

const framesMatching = (tree, found) => found && tree.frames.filter((frame) => frame.fn.isMatch);

/** The frames of a tree that match the result of a search, or null if there is none. */
const matchesIn = remembered(framesMatching);
const matchesInWhole = remembered(framesMatching);

const omittedFrom = remembered(({ frames }) => frames.reduce((sum, frame) => sum + (frame.fn === OMITTED ? frame.size : 0), 0));

function summaryText() {
  const { whole, during, thread } = view;
  const where = `${during ? ` from ${rangeText(during)}` : ""}${thread ? ` on ${thread.name}` : ""}`;
  const part = where && ` Showing ${counted(whole.root.total)} (${share(whole.root.total, recording.root.total)})${where}.`;
  const stubs = whole.hasStubs && share(omittedFrom(whole), whole.root.size);
  return `${summary}${part}${stubs ? ` ${stubs} ends in grey stubs, for frames that the file omits.` : ""}`;
}

/** In a comparison, it is given for each side that has the zoomed frame. */
function shareOfZoom({ total, before }) {
  const { zoom } = view;
  if (!settings.compares) return share(total, zoom.size);
  const [was, now] = [share(before, Math.abs(zoom.before)), share(total, Math.abs(zoom.total))];
  return !zoom.total ? `${was} before` : !zoom.before ? `${now} after` : `${was} → ${now}`;
}

/** Pairs of a label and a figure. */
function figuresOf(frame) {
  const { whole, zoom, tree, side } = view;
  const hasSelf = frame.fn !== OMITTED && frame.fn !== ALL && !isRootward(side || "callees");
  const lines = [["Total", weightsText(frame, whole.sums)]];
  if (frame.fn === OMITTED) lines.push(["Omitted", "frames past the limit, which folded2svg --max-frames sets"]);
  if (hasSelf) lines.push(["Self", weightsText(frame.self, whole.sums)]);
  if (zoom !== whole.root && frame.depth > zoom.depth) {
    lines.push([zoom === tree.root ? "Of the function" : "Of the zoomed frame", shareOfZoom(frame)]);
  }
  if (!isShownExactly(frame) || (hasSelf && !isShownExactly(frame.self))) {
    const label = whole.root.size > Number.MAX_SAFE_INTEGER ? "About" : "Exactly";
    lines.push([label, `${exactText(frame)}${hasSelf ? `, self ${exactText(frame.self)}` : ""}`]);
  }
  return lines;
}

function sumText(tree, frames) {
  const { whole } = view;
  // Stubs hide frames, and so may hide some of any function's weight.
  const bound = !tree.hasStubs && !whole.hasStubs ? "" : settings.columns > 1 ? "outside stubs, " : "at least ";
  return bound + weightsText(weightsWithin(tree.root, frames), whole.sums);
}

/** `place` is the number of the match that the user has stepped to, or 0. */
function matchedText({ result, text, isPattern, isBusy }, place) {
  if (isBusy) return "Searching…";
  if (!result || result.fault) return result ? result.fault : "";
  const { whole, tree, zoom, side } = view;
  const [frames, inWhole] = [matchesIn(tree, result), matchesInWhole(whole, result)];
  if (!inWhole.length) {
    const where = `${whole === recording ? "" : " in this selection"}${whole.hasStubs ? " outside stubs" : ""}`;
    return `No match${where}${!isPattern && /[|^$\\]|\.[*+]/.test(text) ? ". For a regular expression, switch on .*" : ""}`;
  }
  const scope = side && ` among these ${side}`;
  const elsewhere = side && `. Whole profile: ${sumText(whole, inWhole)}`;
  if (!frames.length) return `No match${scope}${elsewhere}`;
  const count = `${place ? `${place} of ` : ""}${grouped(frames.length, 0)} ${frames.length > 1 ? "frames" : "frame"}`;
  const inZoom = zoom === tree.root || place ? "" : `, ${shareOfZoom(weightsWithin(zoom, frames))} of the zoomed frame`;
  return `${count}${scope}: ${sumText(tree, frames)}${inZoom}${elsewhere}`;
}
