// Draws the rows that are in sight. A canvas with one line of pixels for each row has every frame,
// however narrow, and each frame that has room for a label is an element on top of that.
/* global settings, OMITTED, create, roundStep, counted, changeOf, fateOf, shorten */
/* exported Graph */

// In pixels.
const ROW_HEIGHT = 18;
const TEXT_INSET = 3;
const LEAST_LABELLED_WIDTH = 24;
const LEAST_VISIBLE_WIDTH = 2;

/** Rows that are drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 4;
/** The opacity, of 255, of a frame that covers next to nothing of its pixel. */
const FAINTEST = 70;

function blend(from, to, share) {
  const channel = (shift) => (((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

function colourOf(frame) {
  if (!settings.compares) return frame.total < 0 ? settings.shrank : frame.fn.colour;
  if (fateOf(frame) === "gone") return settings.gone;
  const change = changeOf(frame) / Math.max(Math.abs(frame.total), Math.abs(frame.before)) || 0;
  const size = Math.min(Math.abs(change), 1);
  return blend(settings.unchanged, change < 0 ? settings.shrank : settings.grew, size * (2 - size));
}

/** Lines of pixels. Each pixel shows, and remembers, the frame that covers most of it. */
class Pixels {
  constructor(canvas, width, count) {
    this.canvas = canvas;
    this.ratio = window.devicePixelRatio;
    this.image = new ImageData(Math.max(1, Math.round(width * this.ratio)), count);
    this.owners = new Int32Array(this.image.width * count).fill(-1);
    this.covers = new Float32Array(this.owners.length);
  }

  paint(line, left, right, frame, colour) {
    const { data, width } = this.image;
    const start = left * this.ratio;
    const end = Math.min(width, right * this.ratio);
    const inkEnd = end - start > 3 * this.ratio ? end - 1 : end;
    for (let x = Math.floor(start); x < end; x++) {
      const at = line * width + x;
      const cover = Math.min(inkEnd, x + 1) - Math.max(start, x);
      if (cover > 0) data[4 * at + 3] = Math.max(FAINTEST, data[4 * at + 3] + 255 * cover);
      if (cover < this.covers[at] && this.owners[at] >= 0) continue;
      this.covers[at] = cover;
      this.owners[at] = frame.index;
      data[4 * at] = colour >> 16;
      data[4 * at + 1] = (colour >> 8) & 255;
      data[4 * at + 2] = colour & 255;
    }
  }

  ownerAt(line, x) {
    const column = Math.floor(x * this.ratio);
    return column >= 0 && column < this.image.width ? this.owners[line * this.image.width + column] : -1;
  }

  show() {
    Object.assign(this.canvas, { width: this.image.width, height: this.image.height });
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
  }
}

/** Shows a scene: a `tree`, the part of its `zoom` frame from `left` for `span`, and `matches`. */
class Graph {
  constructor(parts) {
    this.parts = parts;
    this.offset = 0; // how far the root is scrolled out of sight
    this.width = 0;
    const { scroller } = parts;
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollTop === this.scrollTop) return;
      this.offset = this.scene.hangs ? scroller.scrollTop : this.height - scroller.clientHeight - scroller.scrollTop;
      this.scrollTop = scroller.scrollTop;
      this.drawRows();
    });
  }

  /** Draws the scene, and scrolls to the frame `sought`, if any, and `room` of the view beyond it. */
  show(scene, sought, room) {
    const { scroller, sheet } = this.parts;
    const sight = scroller.clientHeight;
    this.scene = scene;
    this.height = Math.max(sight, (scene.zoom.depth + scene.zoom.height + 1) * ROW_HEIGHT);
    if (sought) {
      const start = (sought.depth - 1) * ROW_HEIGHT;
      this.offset = Math.min(start, Math.max(this.offset, start + 3 * ROW_HEIGHT - sight * (1 - room)));
    }
    this.offset = Math.max(0, Math.min(this.offset, this.height - sight));
    sheet.style.height = `${this.height}px`;
    scroller.scrollTop = scene.hangs ? this.offset : this.height - sight - this.offset;
    this.scrollTop = scroller.scrollTop;
    this.width = sheet.clientWidth;
    this.scale = this.width / (scene.span || 1);
    this.characterWidth = this.parts.gauge.getBoundingClientRect().width / this.parts.gauge.textContent.length;
    const style = getComputedStyle(scroller);
    const themed = (name) => parseInt(style.getPropertyValue(name).trim().slice(1), 16);
    this.colours = { stub: themed("--stub"), muted: themed("--muted"), match: themed("--accent") };
    this.drawRows();
    this.drawRuler();
    this.drawAxis();
  }

  xOf(position) {
    return Math.max(0, Math.min(this.width, (position - this.scene.left) * this.scale));
  }

  topOf(depth) {
    return this.scene.hangs ? depth * ROW_HEIGHT : this.height - (depth + 1) * ROW_HEIGHT;
  }

  /** The least sizes of a frame that has a label, and of one that can be seen. */
  leastSizes() {
    return [LEAST_LABELLED_WIDTH / this.scale, LEAST_VISIBLE_WIDTH / this.scale];
  }

  isInSight(frame) {
    const { zoom, left, span } = this.scene;
    return frame.end > zoom.index && frame.index < zoom.end && frame.left <= left + span && frame.left + frame.size >= left;
  }

  /** The name of a frame's class, unless it has its own colour. */
  lookOf(frame) {
    if (frame.fn === OMITTED) return "stub";
    const { tree, zoom, matches } = this.scene;
    if (matches && frame.fn.isMatch) return "match";
    // A function that was found by a search keeps the colours of its callers and callees.
    return (matches && !tree.root.fn.isMatch) || frame.depth < zoom.depth ? "muted" : "";
  }

  drawRows() {
    const { scroller, rows, canvas, labels } = this.parts;
    const { tree: { frames }, hangs, matches } = this.scene;
    const first = Math.max(0, Math.floor(this.offset / ROW_HEIGHT) - SPARE_ROWS);
    const last = Math.floor((this.offset + scroller.clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    const lineOf = (frame) => (hangs ? frame.depth - first : last - frame.depth);
    const elements = new DocumentFragment();
    this.pixels = new Pixels(canvas, this.width, last - first + 1);
    for (let i = 0; i < frames.length; i++) {
      const frame = frames[i];
      if (frame.depth > last || !this.isInSight(frame)) i = frame.end - 1;
      else if (frame.depth >= first) this.drawFrame(frame, lineOf(frame), elements);
    }
    for (const frame of matches || []) {
      if (frame.depth >= first && frame.depth <= last) this.drawMatch(this.pixels, frame, lineOf(frame));
    }
    this.pixels.show();
    rows.style.cssText = `top:${this.topOf(hangs ? first : last)}px;height:${(last - first + 1) * ROW_HEIGHT}px`;
    labels.textContent = "";
    labels.append(elements);
  }

  drawFrame(frame, line, elements) {
    const left = this.xOf(frame.left);
    const right = this.xOf(frame.left + frame.size);
    const look = this.lookOf(frame);
    const colour = look ? this.colours[look] : colourOf(frame);
    this.pixels.paint(line, left, right, frame, colour);
    if (right - left < LEAST_LABELLED_WIDTH) return;
    const columns = Math.floor((right - left - 2 * TEXT_INSET) / this.characterWidth);
    const label = create("div", look || fateOf(frame), shorten(frame.fn, columns));
    const x = Math.floor(left);
    const fill = look ? "" : `background:#${colour.toString(16).padStart(6, "0")}`;
    label.style.cssText = `left:${x}px;top:${line * ROW_HEIGHT}px;width:${Math.floor(right + 0.01) - x}px;${fill}`;
    elements.append(label);
  }

  drawMatch(pixels, frame, line) {
    if (!this.isInSight(frame)) return;
    const left = Math.min(this.xOf(frame.left), this.width - LEAST_VISIBLE_WIDTH);
    const right = Math.max(left + LEAST_VISIBLE_WIDTH, this.xOf(frame.left + frame.size));
    pixels.paint(line, Math.max(0, left), right, frame, this.colours.match);
  }

  /** The bar along the top shows where the matches are, including those scrolled out of sight. */
  drawRuler() {
    const pixels = new Pixels(this.parts.ruler, this.width, 1);
    let end = 0;
    for (const frame of this.scene.matches || []) {
      if (frame.index < end) continue;
      this.drawMatch(pixels, frame, 0);
      end = frame.end;
    }
    this.parts.ruler.style.width = `${this.width}px`;
    pixels.show();
  }

  drawAxis() {
    const { axis } = this.parts;
    const { left, span } = this.scene;
    const gap = Math.max(12, counted(left + span, span / 100).length + 2) * this.characterWidth;
    const step = roundStep(gap / this.scale);
    axis.textContent = "";
    for (let i = 0; !axis.hidden && i < this.width / gap; i++) {
      const position = (Math.ceil(left / step) + i) * step;
      const tick = create("span", "", counted(position, step));
      tick.style.left = `${this.xOf(position)}px`;
      if (this.xOf(position) + (tick.textContent.length + 1) * this.characterWidth < this.width) axis.append(tick);
    }
  }

  /** Puts an outline round a frame, or hides it. */
  outline(element, frame) {
    element.hidden = !frame || !this.isInSight(frame);
    if (element.hidden) return;
    const left = Math.floor(this.xOf(frame.left));
    const width = Math.max(2, Math.floor(this.xOf(frame.left + frame.size)) - left - 1);
    element.style.cssText = `left:${left}px;top:${this.topOf(frame.depth)}px;width:${width}px`;
  }

  /** The frame under the pointer, if any. */
  frameAt({ clientX, clientY }) {
    const { left, top } = this.parts.rows.getBoundingClientRect();
    return this.scene.tree.frames[this.pixels.ownerAt(Math.floor((clientY - top) / ROW_HEIGHT), clientX - left)];
  }

  /** How far along the tree the pointer is. */
  positionAt({ clientX }) {
    const x = clientX - this.parts.rows.getBoundingClientRect().left;
    return this.scene.left + Math.max(0, Math.min(this.width, x)) / this.scale;
  }
}
