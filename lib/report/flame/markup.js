// The page's elements, which take the picture's place.
/* global settings, byId, create */
/* exported parts, summary */

/** In pixels: the most that the controls need beyond the heading of the picture. */
const CONTROLS_HEIGHT = settings.time ? 250 : 150;

// No name ever goes into markup.
const MARKUP = `<div xmlns="http://www.w3.org/1999/xhtml" id="page">
  <header>
    <h1 id="heading"/>
    <div id="finder">
      <input id="search" type="text" aria-label="Search" spellcheck="false" autocomplete="off" autocapitalize="off"/>
      <button id="regex" title="Search by regular expression (Alt-R)" aria-label="Regular expression">.*</button>
      <button id="previous" title="Previous match (Shift-N)" aria-label="Previous match">‹</button>
      <button id="next" title="Next match (N)" aria-label="Next match">›</button>
    </div>
    <div class="buttons">
      <button id="reset" title="Show the whole profile (Esc)">Reset</button>
      <button id="list" title="Rank the functions (F)">Functions</button>
      <button id="keys" title="Keys (?)" aria-label="Keys">?</button>
    </div>
  </header>
  <div id="status"><span id="summary"/><span id="matched" role="status"/></div>
  <section id="time">
    <div id="timeControls">
      <select id="thread" title="Show one thread (Shift-T)" aria-label="Thread"/>
      <span id="range" role="status"/><button id="allTime" title="Show all of the time">All time</button>
    </div>
    <div id="strip" tabindex="0" role="application" aria-label="Activity over time. Arrow keys move the range, and with Shift its end.">
      <svg xmlns="http://www.w3.org/2000/svg" id="bars" preserveAspectRatio="none"><path id="activity"/><path id="matchActivity"/></svg>
      <div id="selection"/>
    </div>
    <div id="clock" class="axis"/>
  </section>
  <main>
    <section id="graph">
      <div id="sides">
        <div class="buttons"><button id="toWhole">Whole profile</button><button id="toCallers">Callers</button><button id="toCallees">Callees</button></div>
        <span id="subject" class="name"/>
      </div>
      <div id="axis" class="axis"/><canvas id="ruler"/><p id="nothing">No samples in this selection</p>
      <div id="scroller" tabindex="0" role="application" aria-label="Flame graph. Arrow keys move between frames.">
        <div id="sheet"><div id="rows"><canvas id="canvas"/><div id="labels"/></div><div id="cursor"/><div id="hover"/><div id="band"/></div>
      </div>
    </section>
    <aside id="tables"><div id="functionTable"/><div id="callerTable"/><div id="calleeTable"/></aside>
  </main>
  <footer>
    <div id="name" class="name"/>
    <div class="buttons">
      <button id="copy" title="Copy the whole name (C)">Copy</button>
      <button id="callers" title="Merge this function's callers (R)">Callers</button>
      <button id="callees" title="Merge this function's callees (E)">Callees</button>
    </div>
    <div id="details" role="status"/>
  </footer>
  <div id="tip"/><div id="notice" role="status"/><span id="gauge" class="name" aria-hidden="true">0123456789</span>
  <dl id="help">
    <dt>Click, Enter</dt><dd>Zoom to a frame</dd>
    <dt>Drag, + −</dt><dd>Zoom to a range</dd>
    <dt>Backspace</dt><dd>Zoom out one level</dd>
    <dt>← → ↑ ↓</dt><dd>Choose another frame</dd>
    <dt>Shift-← →</dt><dd>Stop at narrow frames too</dd>
    <dt>/, Alt-R</dt><dd>Search, by regular expression</dd>
    <dt>N, Shift-N</dt><dd>Next and previous match</dd>
    <dt>F</dt><dd>Rank the functions</dd>
    <dt>R, E, W</dt><dd>Callers, callees, whole profile</dd>
    <dt>C</dt><dd>Copy the name</dd>
    <dt class="timed">T</dt><dd class="timed">Time: ← → move, Shift-← → resize</dd>
    <dt class="timed">Shift-T</dt><dd class="timed">Choose a thread</dd>
    <dt>Esc</dt><dd>Reset zoom and search</dd>
  </dl>
</div>`;

/** Returns the new elements by id. */
function replacePicture() {
  const svg = byId("picture").parentNode;
  const holder = document.createElementNS(svg.namespaceURI, "foreignObject");
  holder.setAttribute("width", "100%");
  holder.setAttribute("height", "100%");
  holder.append(new DOMParser().parseFromString(MARKUP, "application/xhtml+xml").documentElement);
  byId("picture").replaceWith(holder);
  // Without this, a phone lays the page out for a desktop and shrinks it.
  holder.append(Object.assign(create("meta"), { name: "viewport", content: "width=device-width, initial-scale=1" }));
  svg.removeAttribute("viewBox");
  // An <object> with no size of its own takes this one.
  svg.setAttribute("height", svg.height.baseVal.value + CONTROLS_HEIGHT);
  svg.style.cssText = `height: 100vh; height: 100dvh; ${settings.keepsWidth ? "" : "width: 100%"}`;
  const parts = Object.fromEntries(Array.from(holder.querySelectorAll("[id]"), (element) => [element.id, element]));
  parts.heading.textContent = byId("title").textContent;
  for (const id of ["tip", "notice", "help", "hover", "band"]) parts[id].hidden = true;
  for (const element of holder.querySelectorAll("#time, .timed")) element.hidden = !settings.time;
  return parts;
}

/** What the picture says of the profile. */
const summary = byId("summary").textContent;
const parts = replacePicture();
