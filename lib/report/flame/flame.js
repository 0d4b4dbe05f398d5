// Zoom and search. Names come from the document and go back only as text, never as markup.
"use strict";
(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const SEARCH_WIDTH = 220;
  const LEAST_LABEL_COLUMNS = 3;
  const FIRST_WIDE_CHARACTER = 0x2e80;

  const group = document.getElementById("frames");
  const header = document.getElementById("header");
  const details = document.getElementById("details");
  const characterWidth = Number(group.dataset.characterWidth);
  const inset = Number(group.dataset.inset);
  const rowHeight = Number(group.dataset.rowHeight);
  if (!group.firstElementChild) return;

  /**
   * @typedef {object} Frame
   * @property {Element} element
   * @property {Element} rect
   * @property {string} tooltip
   * @property {string} name
   * @property {number} x
   * @property {number} y
   * @property {number} width
   * @property {number} index In preorder, so its descendants are those up to `end`.
   * @property {number} end
   */

  /** @returns {Frame[]} */
  function readFrames() {
    const all = Array.from(group.children, (element, index) => {
      const tooltip = element.firstElementChild.textContent;
      const rect = element.children[1];
      const figures = tooltip.lastIndexOf(" (", tooltip.lastIndexOf(` ${group.dataset.unit}, `) - 1);
      const [x, y, width] = ["x", "y", "width"].map((key) => Number(rect.getAttribute(key)));
      return { element, rect, tooltip, name: tooltip.slice(0, figures), x, y, width, index, end: 0 };
    });
    const path = [];
    for (const frame of all) {
      const depth = Math.round(Math.abs(frame.y - all[0].y) / rowHeight);
      while (path.length > depth) path.pop().end = frame.index;
      path.push(frame);
    }
    for (const frame of path) frame.end = all.length;
    return all;
  }

  const frames = readFrames();
  const root = frames[0];
  const right = root.x + root.width;
  const frameOf = new Map(frames.map((frame) => [frame.element, frame]));
  const hint = details.textContent || "Click a frame to zoom. / searches, Esc resets.";
  let zoomed = root;

  /** @type {(parent: Element, space: string, tag: string, attributes: object) => Element} */
  function create(parent, space, tag, attributes) {
    const element = parent.appendChild(document.createElementNS(space, tag));
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  const box = create(header, SVG, "foreignObject", { x: right - SEARCH_WIDTH, y: 8, width: SEARCH_WIDTH, height: 24 });
  const input = create(box, HTML, "input", { id: "search", placeholder: "Search (regular expression)", spellcheck: false });
  const reset = create(header, SVG, "text", { id: "reset", class: "hidden", x: right - SEARCH_WIDTH - 12, y: 24 });
  const matched = create(header, SVG, "text", { id: "matched", x: right, y: details.getAttribute("y") });
  reset.textContent = "Reset";

  /** @type {(text: string, columns: number) => string} */
  function fit(text, columns) {
    let used = 0;
    let fitting = "";
    for (const character of text) {
      used += character.codePointAt(0) >= FIRST_WIDE_CHARACTER ? 2 : 1;
      if (used > columns) return columns < LEAST_LABEL_COLUMNS ? "" : `${fitting}\u2026`;
      if (used < columns) fitting += character;
    }
    return text;
  }

  /** @type {(frame: Frame, x: number, width: number) => void} */
  function place(frame, x, width) {
    const text = fit(frame.name, Math.floor((width - 2 * inset) / characterWidth));
    let label = frame.element.children[2];
    frame.rect.setAttribute("x", x);
    frame.rect.setAttribute("width", width);
    if (!label && text) label = create(frame.element, SVG, "text", { y: frame.y + 12.5 });
    if (!label) return;
    label.setAttribute("x", x + inset);
    label.textContent = text;
  }

  /** Shows the hint, or a frame's figures with as much of its name as fits. @param {Frame=} frame */
  function describe(frame) {
    const columns = Math.floor(root.width / characterWidth) - matched.textContent.length - 2;
    const figures = frame ? frame.tooltip.slice(frame.name.length) : "";
    details.textContent = fit(frame ? frame.name : hint, columns - figures.length) + figures;
  }

  /** Lower case matches either case; what is no regular expression is plain text. @returns {RegExp} */
  function searchPattern() {
    const flags = input.value === input.value.toLowerCase() ? "i" : "";
    try {
      return new RegExp(input.value, flags);
    } catch {
      return new RegExp(input.value.replace(/[^\w\s]/g, "\\$&"), flags);
    }
  }

  function search() {
    const pattern = input.value ? searchPattern() : null;
    let width = 0;
    let countedUpTo = 0;
    for (const frame of frames) {
      const isMatch = pattern !== null && frame !== root && pattern.test(frame.name);
      frame.element.classList.toggle("match", isMatch);
      if (isMatch && frame.index >= countedUpTo) {
        width += frame.width;
        countedUpTo = frame.end;
      }
    }
    // Frames too narrow to draw may match as well.
    const bound = group.dataset.omits === "1" && width < root.width ? "at least " : "";
    matched.textContent = pattern ? `Matched: ${bound}${((100 * width) / root.width).toFixed(2)}%` : "";
    group.classList.toggle("searching", pattern !== null);
    reset.classList.toggle("hidden", zoomed === root && !pattern);
    describe();
  }

  /** @param {Frame} target */
  function zoom(target) {
    const scale = root.width / target.width;
    zoomed = target;
    for (const frame of frames) {
      const isInside = frame.index >= target.index && frame.index < target.end;
      const isAncestor = frame.index < target.index && frame.end > target.index;
      frame.element.classList.toggle("hidden", !isInside && !isAncestor);
      frame.element.classList.toggle("ancestor", isAncestor);
      if (isInside) place(frame, root.x + (frame.x - target.x) * scale, frame.width * scale);
      if (isAncestor) place(frame, root.x, root.width);
    }
    reset.classList.toggle("hidden", zoomed === root && !input.value);
  }

  function resetAll() {
    input.value = "";
    input.blur();
    if (zoomed !== root) zoom(root);
    search();
  }

  /** @type {(event: Event) => Frame | undefined} */
  const frameAt = (event) => frameOf.get(event.target.closest("g"));

  group.addEventListener("click", (event) => frameAt(event)?.width && zoom(frameAt(event)));
  group.addEventListener("mouseover", (event) => describe(frameAt(event)));
  group.addEventListener("mouseout", () => describe());
  input.addEventListener("input", search);
  reset.addEventListener("click", resetAll);
  window.addEventListener("scroll", () => header.setAttribute("transform", `translate(0 ${window.scrollY})`));
  window.addEventListener("keydown", (event) => {
    const asksToSearch = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
    if (event.key === "Escape") resetAll();
    if (!asksToSearch || (event.key === "/" && document.activeElement === input)) return;
    event.preventDefault();
    input.focus();
    input.select();
  });

  describe();
  // A tall graph opens at its root.
  if (window === window.top) window.scrollTo(0, root.y + 2 * rowHeight - window.innerHeight);
})();
