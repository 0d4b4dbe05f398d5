// When the recording's stacks ran, and on which thread. times.h describes the data.
/* global settings, byId, recording, reweighedTree, outermost */
/* exported sliceCount, threads, timeOf, slicesBetween, treeDuring, activityOf, weighThreads */

const sliceCount = settings.time ? settings.time.slices : 0;
const threads = sliceCount ? byId("threads").textContent.split("\n").slice(1).map((name) => ({ name })) : [];

/** The start of a slice, in seconds. The recording may have been cut inside its first and last ones. */
function timeOf(slice) {
  const { start, step, from, to } = settings.time;
  return Number((Math.max(from, Math.min(start + slice * step, to)) / 1e9).toPrecision(15));
}

/** A range is its first slice and the one after its last. This gives the one that covers two times, or null for all. */
function slicesBetween(early, late) {
  let [first, end] = [0, sliceCount];
  while (first < sliceCount && timeOf(first + 1) <= early) first++;
  while (end > 0 && timeOf(end - 1) >= late) end--;
  return first < end && end - first < sliceCount ? [first, end] : null;
}

/** A moment is one thread in one slice. It has `rows`, and the `counts` of grains that they weighed then. */
function readMoments(text) {
  const moments = [];
  let at = 0;
  const next = () => {
    let number = 0;
    for (let scale = 1, digit = 32; digit >= 32; scale *= 32) {
      digit = text.charCodeAt(at++) - 63;
      number += (digit & 31) * scale;
    }
    return number;
  };
  for (let slice = 0; at < text.length; ) {
    slice += next();
    const moment = { slice, thread: threads[next()], rows: [], counts: [] };
    for (let left = next(), row = 0; left; left--) {
      const code = next();
      row += Math.floor(code / 2);
      moment.rows.push(row);
      moment.counts.push(code % 2 ? next() : 1);
    }
    moments.push(moment);
  }
  return moments;
}

const moments = readMoments(sliceCount ? byId("moments").textContent : "");

/** Calls `take(moment, row, count)` for all that ran in a range and on a thread, either of which may be null. */
function forEachCount(during, thread, take) {
  const [first, end] = during || [0, sliceCount];
  for (const moment of moments) {
    if (moment.slice < first || moment.slice >= end || (thread && moment.thread !== thread)) continue;
    for (let i = 0; i < moment.rows.length; i++) take(moment, moment.rows[i], moment.counts[i]);
  }
}

const weightOf = (count) => count * settings.time.grain;

function treeDuring(during, thread) {
  if (!during && !thread) return recording;
  const sums = new Float64Array(recording.tips.length);
  forEachCount(during, thread, (moment, row, count) => (sums[row] += count));
  return reweighedTree(sums.map(weightOf));
}

/** The weight of each slice. With `frames` of the recording, it is only that of the stacks that have one. */
function activityOf(thread, frames = [recording.root]) {
  const isCounted = new Uint8Array(recording.frames.length);
  const sums = new Float64Array(sliceCount);
  for (const { index, end } of outermost(frames)) isCounted.fill(1, index, end);
  forEachCount(null, thread, ({ slice }, row, count) => (sums[slice] += isCounted[recording.tips[row].index] * count));
  return sums.map(weightOf);
}

/** Sets each thread's `total` to its weight in a range. */
function weighThreads(during) {
  for (const thread of threads) thread.total = 0;
  if (threads.length) forEachCount(during, null, ({ thread }, row, count) => (thread.total += weightOf(count)));
}

weighThreads(null);
threads.sort((a, b) => b.total - a.total);
