// The map of one scene: its ground, the route of one run, and the findings.
const GROUND = [
  { name: "Visited", hue: 140, saturation: 42 },
  { name: "Walkable, not visited", hue: 38, saturation: 58 },
  { name: "Seen, out of reach" },
];
const ZOOM_STEP = 1.6;
const PAN_SHARE = 0.15;
// The place of the finding or the moment that a link led to.
let chosenPlace = null;

// Plotly reads its labels as HTML, and these come from the game.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function groundTraces(map, onFloor) {
  const named = new Set();
  return map.regions.filter(onFloor).map((region) => {
    const { name, hue, saturation } = GROUND[region.status];
    const lightness = darkMode.matches ? 24 + 30 * region.shade : 52 + 32 * region.shade;
    const showlegend = !named.has(name);
    named.add(name);
    return {
      x: region.x, y: region.y, name, legendgroup: name, showlegend, mode: "lines", fill: "toself", hoverinfo: "skip",
      fillcolor: hue ? `hsl(${hue}, ${saturation}%, ${lightness}%)` : colour("far"),
      line: { width: 0.6, color: hue ? `hsl(${hue}, ${saturation}%, ${lightness - 14}%)` : colour("far") },
    };
  });
}

// Where the player was at the chosen moment, if it was on this route.
function placeOfMoment(route) {
  const now = route && view.t !== null ? nearest(route.t, view.t) : -1;
  return now >= 0 && Math.abs(route.t[now] - view.t) < 2 ? { x: route.x[now], y: route.y[now] } : null;
}

function routeTraces(route) {
  const only = (values) => values.map((value, i) => (!view.floor || route.floor[i] === view.floor ? value : null));
  const traces = [{
    x: only(route.x), y: only(route.y), name: "Route", mode: "lines", opacity: 0.55,
    line: { width: 1, color: colour("route") },
    text: route.t.map((t) => `${t} s`), hoverinfo: "text", customdata: route.t.map(momentLink),
  }];
  const now = placeOfMoment(route);
  if (now) {
    traces.push({
      x: [now.x], y: [now.y], name: `At ${view.t} s`, mode: "markers", hoverinfo: "skip",
      marker: { size: 22, symbol: "circle-open", color: colour("route"), line: { width: 3 } },
    });
  }
  return traces;
}

function dropTrace(drops) {
  return {
    x: drops.map((drop) => drop.x), y: drops.map((drop) => drop.y), name: "One-way drop", mode: "markers", hoverinfo: "name",
    marker: { size: 6, symbol: "triangle-down", color: colour("soft") },
  };
}

function lostTrace(tiles) {
  return {
    x: tiles.map((tile) => tile.x), y: tiles.map((tile) => tile.y), name: "Reached last time, not now", mode: "markers", hoverinfo: "name",
    marker: { size: 11, symbol: "square", opacity: 0.6, color: colour("critical") },
  };
}

function deathTrace(deaths) {
  return {
    x: deaths.map((death) => death.x), y: deaths.map((death) => death.y), name: "Deaths", mode: "markers", hoverinfo: "name",
    marker: { size: 9, opacity: 0.35, color: colour("high") },
  };
}

function findingTraces(marks) {
  return [true, false].map((confirmed) => {
    const alike = marks.filter((mark) => mark.confirmed === confirmed);
    const cards = alike.map((mark) => byId(`finding-${mark.id}`));
    const colours = new Map(["critical", "high", "medium", "low"].map((name) => [name, colour(name)]));
    return {
      x: alike.map((mark) => mark.x), y: alike.map((mark) => mark.y), mode: "markers", hoverinfo: "text",
      name: confirmed ? "Confirmed" : "Unconfirmed", meta: "findings",
      text: cards.map((card) => plain(card.querySelector(".title").textContent)),
      customdata: cards.map((card) => `#${card.id}`),
      marker: {
        size: alike.map((mark) => (mark.id === view.finding ? 26 : marks.length > 200 ? 7 : 14)),
        symbol: confirmed ? "x" : "diamond",
        color: cards.map((card) => colours.get(card.dataset.severity)),
        line: { width: 1.2, color: colour("card") },
      },
    };
  });
}

// The view is framed on the ground, since one long fall would shrink the level to a dot.
function frame(map) {
  const reached = map.regions.filter((region) => region.status < 2);
  return ["x", "y"].map((axis) => {
    const values = [...reached.flatMap((region) => region[axis]), ...[...map.findings, ...map.lost].map((mark) => mark[axis])];
    const known = values.filter((value) => value !== null);
    const [low, high] = [known.reduce((a, b) => Math.min(a, b), Infinity), known.reduce((a, b) => Math.max(a, b), -Infinity)];
    return [low - (high - low) * 0.08, high + (high - low) * 0.08];
  });
}

function sceneToShow(maps, run) {
  const routeNow = view.t === null ? null : run.routes.find((route) => Math.abs(route.t[nearest(route.t, view.t)] - view.t) < 0.6);
  const size = (map) => map.findings.length * 1e6 + map.regions.reduce((sum, region) => sum + region.x.length, 0);
  return maps.find((map) => map.scene === (view.scene ?? routeNow?.scene)) ?? maps.reduce((a, b) => (size(b) > size(a) ? b : a));
}

window.drawMap = (maps, run) => {
  const map = sceneToShow(maps, run);
  view.scene = map.scene;
  const floors = ["All floors", ...[0, ...map.cuts].map((_, index) => `Floor ${index + 1}`)];
  byId("scene").selectedIndex = maps.indexOf(map);
  byId("floor").replaceChildren(...floors.map((name, index) => new Option(name, index, false, index === view.floor)));
  byId("floor").hidden = !map.cuts.length;
  const onFloor = (item) => !view.floor || item.floor === view.floor;
  const route = run.routes.find((candidate) => candidate.scene === map.scene);
  chosenPlace = map.findings.filter(onFloor).find((mark) => mark.id === view.finding) ?? placeOfMoment(route);
  const whole = frame(map);
  if (map.down) whole[1].reverse();
  const [across, along] = structuredClone(view.zoom) ?? whole;
  plot(
    "map",
    [...groundTraces(map, onFloor), lostTrace(map.lost.filter(onFloor)), dropTrace(map.drops.filter(onFloor)), deathTrace(map.deaths.filter(onFloor)), ...(route ? routeTraces(route) : []), ...findingTraces(map.findings.filter(onFloor))],
    { title: map.axes[0], range: across },
    { title: map.axes[1], range: along, scaleanchor: "x" },
    { dragmode: byId("drag").checked && "pan" },
    (changes) => {
      if (Object.keys(changes).some((key) => key.includes("range"))) view.zoom = rangesOfMap();
    },
  );
};

const rangesOfMap = () => ["xaxis", "yaxis"].map((axis) => [...byId("map").layout[axis].range]);

// `shifts` is how far to go to the right and up, as shares of what is shown.
// A zoom goes to the chosen place, unless the reader has moved away from it.
function moveMap(scale, shifts = [0, 0]) {
  if (!byId("map").layout) return;
  const ranges = view.zoom ?? rangesOfMap();
  const chosen = [chosenPlace?.x, chosenPlace?.y];
  const goesToChosen = scale !== 1 && ranges.every(([from, to], axis) => (chosen[axis] - from) * (chosen[axis] - to) <= 0);
  view.zoom = ranges.map(([from, to], axis) => {
    const middle = goesToChosen ? chosen[axis] : (from + to) / 2 + (to - from) * shifts[axis];
    return [middle - ((to - from) * scale) / 2, middle + ((to - from) * scale) / 2];
  });
  draw();
}

const MAP_KEYS = {
  "+": [1 / ZOOM_STEP], "=": [1 / ZOOM_STEP], "-": [ZOOM_STEP],
  ArrowLeft: [1, [-PAN_SHARE, 0]], ArrowRight: [1, [PAN_SHARE, 0]], ArrowUp: [1, [0, PAN_SHARE]], ArrowDown: [1, [0, -PAN_SHARE]],
};

if (byId("map")) {
  // A finger that drags the map cannot scroll the page, so on a touch screen that has to be asked for.
  byId("drag").checked = !matchMedia("(any-pointer: coarse)").matches;
  byId("map").addEventListener("keydown", (event) => {
    if (!MAP_KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    moveMap(...MAP_KEYS[event.key]);
  });
  byId("zoom-in").addEventListener("click", () => moveMap(1 / ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => moveMap(ZOOM_STEP));
  redrawOn("whole", "click", () => ({ zoom: null }));
  redrawOn("drag", "change", () => ({}));
  redrawOn("scene", "change", (picker) => ({ scene: picker.value, floor: 0, zoom: null }));
  redrawOn("floor", "change", (picker) => ({ floor: Number(picker.value) }));
}
