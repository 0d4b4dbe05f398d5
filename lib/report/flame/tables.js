// The ranked lists: all functions, and the direct callers and callees of one.
/* global settings, recording, OMITTED, create, amount, exactText, share, changeOf, changeText, fateOf, shorten, withoutMiddle */
/* exported Table, COLUMNS */

/** Rows are added in batches of this many, as a list is scrolled. */
const ROW_BATCH = 60;
/** The room that "new" or "gone" takes before a name. */
const FATE_COLUMNS = 6;

/** A column shows a weight, or in a comparison its change, as an amount and as a share. */
function column(title, weightsOf) {
  const figure = (text) => create("span", "figure", text);
  const cells = (row, texts) => [Object.assign(figure(texts[0]), { title: exactText(weightsOf(row)) }), figure(texts[1])];
  if (!settings.compares) {
    const value = (row) => weightsOf(row).total;
    const texts = (weight, sums) => [amount(weight), share(weight, sums.total)];
    return { title, shareTitle: "of all", value, cells: (row, sums) => cells(row, texts(value(row), sums)) };
  }
  const value = (row) => changeOf(weightsOf(row));
  const texts = (change, sums) => [changeText(change), (change > 0 ? "+" : "") + share(change, sums.before)];
  return { title: `Δ ${title}`, shareTitle: "of before", value, cells: (row, sums) => cells(row, texts(value(row), sums)) };
}

const COLUMNS = { self: column("Self", (row) => row.self), total: column("Total", (row) => row) };

class Table {
  /** `keys` name its columns. It calls `onPick(fn)`, and `onSort(key)` if that is given. */
  constructor(element, keys, onPick, onSort) {
    Object.assign(this, { element, keys, onPick, heading: create("span", "name"), body: create("div", "rows"), rows: [] });
    this.titles = keys.map((key) => create(onSort ? "button" : "span", "figure", COLUMNS[key].title));
    if (onSort) keys.forEach((key, i) => this.titles[i].addEventListener("click", () => onSort(key)));
    const titles = this.titles.flatMap((title, i) => [title, create("span", "figure", COLUMNS[keys[i]].shareTitle)]);
    element.append(create("div", "head", ...titles, this.heading), this.body);
    element.style.setProperty("--amount", `${Math.max(10, amount(-recording.root.size).length + 1)}ch`);
    element.addEventListener("scroll", () => {
      if (element.scrollHeight - element.scrollTop < 2 * element.clientHeight) this.extend();
    });
    this.body.addEventListener("keydown", (event) => this.moveFocus(event));
  }

  /** The row of any list that an element is part of, if any. */
  static rowAt(element) {
    return element?.closest(".row")?.row;
  }

  /** Largest first, whatever the sign. */
  static sorted(rows, key) {
    const sizes = rows.map((row) => Math.abs(COLUMNS[key].value(row)));
    const byName = (a, b) => (rows[a].fn.name < rows[b].fn.name ? -1 : 1);
    return rows.map((row, i) => i).sort((a, b) => sizes[b] - sizes[a] || byName(a, b)).map((i) => rows[i]);
  }

  show(heading, rows, key, sums, characterWidth) {
    this.heading.textContent = heading;
    this.titles.forEach((title, i) => title.classList.toggle("sorted", this.keys[i] === key));
    const columns = Math.floor(this.heading.clientWidth / characterWidth) - 1;
    if (columns === this.columns && rows.length === this.rows.length && rows.every((row, i) => row === this.rows[i])) return;
    const hadFocus = this.body.contains(document.activeElement);
    Object.assign(this, { rows, key, sums, columns });
    this.body.textContent = "";
    this.element.scrollTop = 0;
    this.extend();
    if (hadFocus) this.focus();
  }

  extend() {
    const first = this.body.childElementCount;
    const { value } = COLUMNS[this.key];
    this.rows.slice(first, first + ROW_BATCH).forEach((row, i) => {
      const fate = fateOf(row);
      const name = create("span", "name", shorten(row.fn, this.columns - (fate ? FATE_COLUMNS : 0)));
      const line = create("button", "row", ...this.keys.flatMap((key) => COLUMNS[key].cells(row, this.sums)), name);
      if (fate) name.prepend(create("span", `fate ${fate}`, fate));
      line.style.setProperty("--length", share(Math.abs(value(row)), Math.abs(value(this.rows[0]))));
      line.classList.toggle("fell", value(row) < 0);
      Object.assign(line, { title: withoutMiddle(row.fn.name), tabIndex: first + i ? -1 : 0, row });
      // The first click of two may put another row under the pointer.
      if (row.fn !== OMITTED) line.addEventListener("click", ({ detail }) => detail < 2 && this.onPick(row.fn));
      this.body.append(line);
    });
    this.mark(this.marked);
  }

  mark(fn) {
    this.marked = fn;
    Array.from(this.body.children, (line, i) => line.setAttribute("aria-current", this.rows[i].fn === fn));
  }

  focus() {
    if (this.body.firstChild) this.body.firstChild.focus();
  }

  moveFocus(event) {
    const sibling = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
    if (!sibling) return;
    if (!event.target.nextSibling) this.extend();
    (event.target[sibling] || event.target).focus();
    event.preventDefault();
    event.stopPropagation();
  }
}
