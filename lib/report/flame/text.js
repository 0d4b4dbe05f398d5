// Figures and names for people. Figures follow the rules of figures.c and unit.c.
/* global settings */
/* exported create, setChildren, remembered, roundStep, grouped, amount, counted, exactText, isShownExactly, share, changeOf,
   changeText, fateOf, weightsText, shorten, withoutMiddle */

/** A change of less than one part in this many is only the rounding of a scaled profile. */
const ROUNDING_NOISE = 1e6;
const LEAST_LABEL_COLUMNS = 3;
/** In less room than this, the end of a word would only make its start harder to read. */
const BOTH_ENDS_COLUMNS = 11;
const SCALES = {
  time: [["ns", 1], ["µs", 1e3], ["ms", 1e6], ["s", 1e9], ["h", 3600e9]],
  size: ["B", "KiB", "MiB", "GiB", "TiB"].map((symbol, power) => [symbol, 1024 ** power]),
};

/** Makes an HTML element. Strings among the children stay text, whatever they hold. */
function create(tag, className, ...children) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function setChildren(element, ...children) {
  element.textContent = "";
  element.append(...children);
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

const placesFor = (value, digits) => digits - 1 - Math.floor(Math.log10(Math.abs(value) || 1));

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
const roundStep = (least) => [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);

const formats = [];

function grouped(value, wantedPlaces) {
  const places = Math.max(0, Math.min(9, wantedPlaces));
  if (!formats[places]) formats[places] = new Intl.NumberFormat("en", { maximumFractionDigits: places });
  return formats[places].format(value || 0);
}

/** "2.5 s", "7.4 MiB" or "12,345". With a `step`, it is exact enough to tell steps apart. */
function amount(value, step = Infinity) {
  const scales = SCALES[settings.quantity];
  if (!scales || !value) return grouped(value, Math.max(placesFor(value, 4), placesFor(step, 1)));
  const base = value * settings.factor;
  const [symbol, size] = scales.filter(([, size], i) => !i || Math.abs(base) >= 0.9995 * size).pop();
  const places = Math.max(placesFor(base / size, 3), placesFor((step * settings.factor) / size, 1));
  return `${grouped(base / size, places)} ${symbol}`;
}

/** An amount that always says what it is of. */
const counted = (value, step) => amount(value, step) + (SCALES[settings.quantity] ? "" : ` ${settings.noun}`);

const digitsOf = (value) => grouped(value, placesFor(value, 13));

/** A weight with every digit, in the profile's own unit: "2,500,000 microseconds", or in a comparison "12 → 15 samples". */
const exactText = ({ total, before }) =>
  `${settings.compares ? `${digitsOf(before)} → ` : ""}${digitsOf(total)} ${settings.noun}`;

const isShownExactly = ({ total, before }) => amount(total) === digitsOf(total) && amount(before) === digitsOf(before);

const share = (part, of) => `${(of ? (100 * part) / of : 0).toFixed(2)}%`;

function changeOf({ total, before }) {
  const isScaled = !Number.isInteger(total) || !Number.isInteger(before);
  return isScaled && Math.abs(total - before) < Math.abs(total) / ROUNDING_NOISE ? 0 : total - before;
}

const changeText = (change) => (change > 0 ? "+" : "") + amount(change);

/** "new" or "gone" for what only one side of a comparison has, and otherwise "". */
const fateOf = ({ total, before }) => (!settings.compares || !total === !before ? "" : total ? "new" : "gone");

/** "3 s (25.00%)", or in a comparison "2 s (20.00%) → 3 s (25.00%), +1 s (+50.0%)". */
function weightsText(weights, sums) {
  const { total, before } = weights;
  const now = `${counted(total)} (${share(total, sums.total)})`;
  if (!settings.compares) return now;
  const change = changeOf(weights);
  const percent = `${change > 0 ? "+" : ""}${((100 * change) / Math.abs(before)).toFixed(1)}%`;
  const verdict = change ? `${changeText(change)} (${fateOf(weights) || percent})` : "unchanged";
  return `${amount(before)} (${share(before, sums.before)}) → ${now}, ${verdict}`;
}

const withoutMiddle = (name) => (name.length > 600 ? `${name.slice(0, 200)}…${name.slice(-200)}` : name);

/**
 * The characters of a name without its argument lists, and where each of its parts starts:
 *
 *     std::vector<int>::push_back(int const&)    std::vector<…>::push_back(…)
 */
function bareName(name) {
  const characters = [];
  const starts = [0];
  let level = 0;
  let listLevel = Infinity;
  // A path after the name, as in py::price:/srv/shop.py, has no packages in it.
  const path = name.search(/[: ]\/|$/);
  for (const { 0: token, index } of name.matchAll(/operator[<>=-]*|->|[^]/gu)) {
    if (">)]".includes(token) && level) level--;
    if (level < listLevel) listLevel = Infinity;
    if (listLevel === Infinity) characters.push(...token);
    else if (characters[characters.length - 1] !== "…") characters.push("…");
    if ("<([".includes(token) && ++level < listLevel && /[\w>)\]<=]/.test(name[index - 1] || "")) listLevel = level;
    if (!level && index < path && /^[:./`#][^\s\d:-@]/.test(name.substr(index, 2))) starts.push(characters.length);
  }
  return { characters, starts };
}

const columnsOf = (text) => text.replace(/[\u2e80-\u{10ffff}]/gu, "  ").length;

/** A function's name in so many columns. Arguments go first, then packages, then the middle of what is left. */
function shorten(fn, columns) {
  if (fn.name.length <= columns && columnsOf(fn.name) <= columns) return fn.name;
  if (columns < LEAST_LABEL_COLUMNS) return "";
  if (!fn.bare) fn.bare = bareName(withoutMiddle(fn.name));
  const { characters, starts } = fn.bare;
  const { length } = characters;
  const part = (first, end) => characters.slice(first, end).join("");
  const room = Math.floor((columns * length) / columnsOf(part(0)));
  if (length <= room) return part(0);
  const start = starts.find((start) => length - start < room);
  if (start) return `…${part(start)}`;
  const own = starts[starts.length - 1];
  if (length - own <= room) return part(own);
  const ending = room < BOTH_ENDS_COLUMNS ? 0 : Math.floor((room - 1) / 2);
  return `${part(own, own + room - 1 - ending)}…${part(length - ending)}`;
}
