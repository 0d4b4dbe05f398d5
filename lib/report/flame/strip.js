// Draws the strip of activity over time, and the menu of threads.
/* global recording, create, setChildren, remembered, grouped, counted, share, roundStep, sliceCount, threads, timeOf,
   activityOf, weighThreads */
/* exported Strip, rangeText */

/** A slice that has anything at all is drawn with at least this part of the height. */
const LEAST_BAR = 0.05;
/** In pixels. */
const LEAST_TICK_GAP = 90;

const secondsText = (seconds) => `${grouped(seconds, 9)} s`;
const rangeText = (during) => during.map(timeOf).map(secondsText).join(" to ");

/** The outline of a bar for each weight, in a box that is 1 high. */
function outlineOf(weights, largest) {
  const steps = Array.from(weights, (weight) => `V${(1 - (weight && Math.max(LEAST_BAR, weight / largest))).toFixed(3)}h1`);
  return `M0 1${steps.join("")}V1z`;
}

class Strip {
  constructor(parts) {
    this.parts = parts;
    // Each is done again only if its arguments have changed.
    for (const step of ["drawBars", "drawClock", "fillMenu"]) this[step] = remembered(this[step].bind(this));
    parts.bars.setAttribute("viewBox", `0 0 ${sliceCount} 1`);
    for (let i = 0; i <= threads.length; i++) parts.thread.append(create("option"));
    parts.thread.hidden = threads.length < 2;
  }

  /** `found` is the result of a search, if there is one. */
  show({ during, thread }, found) {
    const { selection, range, allTime, strip } = this.parts;
    const [first, end] = (during || [0, 0]).map((slice) => (100 * slice) / sliceCount);
    this.drawBars(thread, found);
    this.drawClock(strip.clientWidth);
    this.fillMenu(during);
    this.parts.thread.selectedIndex = threads.indexOf(thread) + 1;
    selection.hidden = allTime.hidden = !during;
    selection.style.cssText = `left:${first}%;width:${end - first}%`;
    range.textContent = during ? rangeText(during) : "Drag below to choose a time";
    range.classList.toggle("hint", !during);
  }

  drawBars(thread, found) {
    this.weights = activityOf(thread);
    this.matches = found && activityOf(thread, recording.frames.filter((frame) => frame.fn.isMatch));
    const largest = Math.max(...this.weights);
    this.parts.activity.setAttribute("d", outlineOf(this.weights, largest));
    this.parts.matchActivity.setAttribute("d", outlineOf(this.matches || [], largest));
  }

  /** Ticks are at the edges of slices. */
  drawClock(width) {
    const ticks = [];
    const least = ((timeOf(sliceCount) - timeOf(0)) * LEAST_TICK_GAP) / (width || 1);
    const nanoseconds = (slice) => Math.round(timeOf(slice) * 1e9);
    const step = roundStep(least * 1e9);
    for (let slice = 0; (width * (sliceCount - slice)) / sliceCount > LEAST_TICK_GAP / 2; slice++) {
      const start = nanoseconds(slice);
      if (slice ? Math.floor(start / step) === Math.floor(nanoseconds(slice - 1) / step) : start % step) continue;
      ticks.push(create("span", "", secondsText(timeOf(slice))));
      ticks[ticks.length - 1].style.left = `${(100 * slice) / sliceCount}%`;
    }
    setChildren(this.parts.clock, ...ticks);
  }

  fillMenu(during) {
    const [all, ...options] = this.parts.thread.children;
    weighThreads(during);
    const sum = threads.reduce((sum, { total }) => sum + total, 0);
    all.textContent = `All ${grouped(threads.length, 0)} threads`;
    threads.forEach(({ name, total }, i) => (options[i].textContent = `${name} (${share(total, sum)})`));
  }

  /** The slice under the pointer, or the nearest. */
  sliceAt({ clientX }) {
    const { left, width } = this.parts.strip.getBoundingClientRect();
    return Math.max(0, Math.min(sliceCount - 1, Math.floor(((clientX - left) / width) * sliceCount)));
  }

  /** Pairs of a label and a figure. */
  figuresOf(slice) {
    const lines = [["Total", counted(this.weights[slice])]];
    return this.matches ? [...lines, ["Matches", counted(this.matches[slice])]] : lines;
  }
}
