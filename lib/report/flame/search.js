// Finds the functions whose names match, and sets their `isMatch`.
/* global functions */
/* exported Search */

/** A regular expression may take centuries on one name, so it runs in a worker, which is stopped after this long. */
const PATTERN_MILLISECONDS = 3000;
const NO_WORKER = "Where this page is served from, it may not run regular expressions";

/** The worker's program. It is sent the names, and then patterns. */
function testPatterns() {
  let names;
  self.onmessage = ({ data }) => {
    if (Array.isArray(data)) names = data;
    else self.postMessage(Uint8Array.from(names, (name) => data.test(name)));
  };
}

function startWorker() {
  try {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${testPatterns})()`], { type: "text/javascript" })));
    worker.postMessage(functions.map((fn) => fn.name));
    return worker;
  } catch {
    return null;
  }
}

const hasCapital = (text) => text !== text.toLowerCase();

/**
 * `result` is null without a query, and otherwise a new object for each one, with a `fault` that may be empty. While
 * `isBusy`, it is that of the query before; `onFound()` is called, and the promise `finished` kept, once that ends.
 */
class Search {
  constructor(onFound) {
    Object.assign(this, { onFound, text: "", isPattern: false, result: null, isBusy: false, worker: null, finished: null });
  }

  /** Blanks at the ends are dropped, since no name has them and pasted text often does. */
  set(query, isPattern) {
    const text = query.trim();
    if (text === this.text && isPattern === this.isPattern) return;
    this.abandon();
    Object.assign(this, { text, isPattern });
    if (!text) this.result = null;
    else if (isPattern) this.findPattern(text);
    else if (hasCapital(text)) this.mark((fn) => fn.name.includes(text));
    else this.mark((fn) => fn.name.toLowerCase().includes(text));
  }

  mark(test, fault = "") {
    functions.forEach((fn, i) => (fn.isMatch = Boolean(test(fn, i))));
    this.result = { fault };
  }

  fail(fault) {
    this.abandon();
    this.mark(() => false, fault);
  }

  abandon() {
    clearTimeout(this.timer);
    if (!this.isBusy) return;
    this.worker.terminate();
    this.worker.onmessage = this.worker.onerror = null;
    Object.assign(this, { worker: null, isBusy: false, finished: null });
  }

  findPattern(text) {
    let pattern;
    try {
      pattern = new RegExp(text, hasCapital(text.replace(/\\[^]/g, "")) ? "" : "i");
    } catch (error) {
      this.fail(`Not a regular expression: ${error.message.split(": ").pop().toLowerCase()}`);
      return;
    }
    this.worker = this.worker || startWorker();
    if (!this.worker) {
      this.fail(NO_WORKER);
      return;
    }
    this.worker.postMessage(pattern);
    this.isBusy = true;
    this.finished = new Promise((resolve) => this.awaitWorker(resolve)).then(this.onFound);
  }

  awaitWorker(resolve) {
    const giveUp = (fault) => () => resolve(this.fail(fault));
    this.timer = setTimeout(giveUp("The pattern takes too long. Avoid a repeat inside a repeat."), PATTERN_MILLISECONDS);
    this.worker.onerror = giveUp(NO_WORKER);
    this.worker.onmessage = ({ data }) => {
      clearTimeout(this.timer);
      this.isBusy = false;
      resolve(this.mark((fn, i) => data[i]));
    };
  }
}
