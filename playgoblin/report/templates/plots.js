// What the map, the filmstrip, the frame times and the plot of a variable show, and what they share.
const view = { run: byId("run").value, t: null, scene: null, floor: 0, finding: null, zoom: null, variable: null };
const POINTER_PX = 9;
const FINGER_PX = 22;
const darkMode = matchMedia("(prefers-color-scheme: dark)");

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const momentLink = (t) => `#moment-${encodeURIComponent(view.run)}-${t}${view.variable === null ? "" : `?${encodeURIComponent(view.variable)}`}`;

window.nearest = (times, t) => {
  let best = -1;
  times.forEach((time, index) => {
    if (time !== null && (best < 0 || Math.abs(time - t) < Math.abs(times[best] - t))) best = index;
  });
  return best;
};

window.plot = (id, traces, xaxis, yaxis, extra, onRelayout) => {
  const axis = (options) => ({ gridcolor: colour("line"), zeroline: false, automargin: true, ...options, title: { text: options.title, standoff: 6 } });
  const layout = {
    margin: { l: 45, r: 10, t: 35, b: 50 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { color: colour("soft"), family: "system-ui, sans-serif" },
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    hovermode: "closest",
    xaxis: axis(xaxis),
    yaxis: axis(yaxis),
    ...extra,
  };
  const area = byId(id);
  const isNew = !area.data;
  Plotly.react(area, traces, layout, { displayModeBar: false, responsive: true });
  if (!isNew) return;
  area.on("plotly_click", ({ points }) => follow(points[0], area));
  if (onRelayout) area.on("plotly_relayout", onRelayout);
};

// A plot over the run's time, with a line at the chosen moment.
window.plotOverTime = (id, traces, yaxis, { range, ...extra }) => {
  const now = { type: "line", x0: view.t, x1: view.t, yref: "paper", y0: 0, y1: 1, line: { color: colour("route"), dash: "dot" } };
  const dragmode = !matchMedia("(any-pointer: coarse)").matches && "zoom";
  plot(id, traces, { title: "game seconds", range }, yaxis, { shapes: view.t === null ? [] : [now], dragmode, ...extra });
};

// Plotly makes its own click of a touch, while that touch's last event is still under way.
let lastTouch = null;
addEventListener("touchend", (event) => (lastTouch = event), { capture: true, passive: false });

// Findings lie on the route, and Plotly gives a click to the thinner of the two.
function follow({ x, y, xaxis, yaxis, customdata }, { id, data: traces }) {
  const touch = lastTouch?.eventPhase ? lastTouch : null;
  if (touch && !touch.cancelable) return; // It has scrolled the page.
  // Otherwise the browser clicks as well, on whatever the link has brought under the finger.
  touch?.preventDefault();
  const pixelsTo = (trace, i) => Math.hypot(xaxis.c2p(trace.x[i]) - xaxis.c2p(x), yaxis.c2p(trace.y[i]) - yaxis.c2p(y));
  const marks = traces.filter((trace) => trace.meta === "findings").flatMap((trace) => trace.customdata.map((link, i) => [pixelsTo(trace, i), link]));
  const link = marks.filter(([pixels]) => pixels < (touch ? FINGER_PX : POINTER_PX)).sort((a, b) => a[0] - b[0])[0]?.[1] ?? customdata;
  if (link) go(link, id);
}

const optionOfRun = (id) => [...byId("run").options].find((option) => option.value === id);

// Settles once the filmstrip is there. The plots follow, since their library takes seconds to load.
async function draw() {
  const asked = view.run;
  byId("run").value = asked;
  Object.assign(byId("moment"), { hidden: view.t === null, textContent: `At ${view.t} s`, href: momentLink(view.t) });
  const run = await load(`run-${optionOfRun(asked).dataset.number}`);
  if (asked !== view.run) return;
  if (run) {
    drawFilmstrip(run);
    drawPlots(run, asked);
    if (byId("variables")) drawVariable();
  } else {
    explainMissingPlots();
  }
}

async function drawPlots(run, asked) {
  if (!byId("map") && !run.frames.t.length) return;
  const [maps, plotly] = await Promise.all([load("maps"), load("plotly")]);
  if (!maps || !plotly) return explainMissingPlots();
  if (asked !== view.run) return;
  if (byId("map")) drawMap(maps, run);
  if (run.frames.t.length) drawFrames(run);
}

function explainMissingPlots() {
  for (const area of document.querySelectorAll("#map, #frames, #map-tools")) area.hidden = true;
  for (const hint of document.querySelectorAll("#map-hint, #frames-hint")) hint.textContent = "This is drawn from files in the report’s folder, which are missing.";
}

window.redrawOn = (id, type, change) => {
  byId(id).addEventListener(type, (event) => {
    Object.assign(view, change(event.target));
    draw();
  });
};

darkMode.addEventListener("change", draw);
