// The list of variables, and the plot of one of them.
const ROWS_AT_ONCE = 50;
let rowsWanted = ROWS_AT_ONCE;

// A text that would pass for one of these numbers has a backslash before it.
const unescaped = (text) => text.replace(/^\\(?=\\*(NaN|-?Infinity)$)/, "");
const spelled = (value) => (typeof value === "string" && !["NaN", "Infinity", "-Infinity", "null"].includes(value) ? JSON.stringify(unescaped(value)) : String(value));
// Godot's vectors have about seven digits, and the rest is noise.
const rounded = (number) => (Number.isInteger(number) ? number : Number(number.toPrecision(7)));
// Plotly reads tags in its labels.
const asLabel = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function rangeOf({ least, most, values = [], has_more_values: hasMore }) {
  const numbers = least === undefined ? [] : [...new Set([least, most].map(rounded))];
  return [...(numbers.length ? [numbers.join(" to ")] : []), ...values.map(spelled), ...(hasMore ? ["and more"] : [])].join(", ");
}

function otherNamesOf({ name }, otherRoots) {
  const [root] = name.split(/[.[]/, 1);
  return Object.hasOwn(otherRoots, root) ? otherRoots[root].map((other) => other + name.slice(root.length)) : [];
}

function rowOf(variable, otherRoots) {
  const link = element("a", { href: `#variable-${encodeURIComponent(variable.name)}` }, element("code", {}, variable.name));
  const copyButton = element("button", { type: "button", className: "copy", ariaLabel: `Copy ${variable.name}` }, "Copy");
  const others = otherNamesOf(variable, otherRoots);
  if (others.length) link.title = `Also ${others.join(", ")}`;
  return element(
    "tr",
    {},
    element("td", {}, element("div", { className: "copyable" }, link, copyButton)),
    element("td", {}, rangeOf(variable)),
    element("td", { className: "number" }, variable.changes.toLocaleString("en")),
  );
}

async function listVariables() {
  const listing = await load("variables");
  if (!listing) return;
  const { variables, other_roots: otherRoots } = listing.list;
  const words = searchable(byId("variable-search").value).split(/\s+/).filter(Boolean);
  const searchText = (variable) => (variable.searchText ??= searchable([variable.name, ...otherNamesOf(variable, otherRoots), ...(variable.values ?? [])].join("\n")));
  const matches = variables.filter((variable) => words.every((word) => searchText(variable).includes(word)));
  // Whoever types "gold" wants Stats.gold before Shop.items[3].gold_cost, and both before a text about gold.
  const isNamed = (variable) => words.every((word) => variable.searchText.split("\n", 1)[0].includes(word));
  const named = new Set(words.length ? matches.filter(isNamed) : []);
  if (words.length) matches.sort((a, b) => named.has(b) - named.has(a) || !a.changes - !b.changes || a.name.length - b.name.length);
  const rows = matches.slice(0, rowsWanted).map((variable) => rowOf(variable, otherRoots));
  document.querySelector("#variables tbody").replaceChildren(...rows);
  byId("variables-shown").value = `${matches.length.toLocaleString("en")} of ${variables.length.toLocaleString("en")}`;
  byId("more-variables").hidden = matches.length <= rowsWanted;
}

window.isListedVariable = async (name) => Boolean(byId("variables") && (await load("variables"))?.list.variables.some((variable) => variable.name === name));

// A value holds until the next, so a line is made of steps, and the last reaches the end of the run.
function stepsOf([, times, values], end, place) {
  const steps = { x: [], y: [] };
  values.forEach((value, index) => {
    steps.x.push(times[index], times[index + 1] ?? end);
    steps.y.push(place(value), place(value));
  });
  return steps;
}

function tracesOf(lines, end) {
  const isNumeric = lines.some(([, , values]) => values.some((value) => typeof value === "number"));
  const label = (value) => (value === null ? null : asLabel(spelled(value)));
  const place = isNumeric ? (value) => (typeof value === "number" ? value : null) : label;
  const traces = lines.map((line, index) => {
    const steps = stepsOf(line, end, place);
    const shade = index ? {} : { color: colour("route") };
    return { ...steps, name: asLabel(line[0]), mode: "lines", line: { width: 1.5, ...shade }, customdata: steps.x.map(momentLink) };
  });
  // Among numbers, a NaN or a null is marked along the top.
  const odd = lines.flatMap(([, times, values]) => values.map((value, index) => [times[index], value]));
  const marks = isNumeric ? odd.filter(([, value]) => value !== null && typeof value !== "number") : [];
  if (marks.length) {
    const x = marks.map(([t]) => t);
    const text = marks.map(([, value]) => label(value));
    const marker = { symbol: "x", color: colour("critical") };
    traces.push({ x, y: x.map(() => 1), yaxis: "y2", text, name: "No number", mode: "markers", marker, hoverinfo: "x+text", customdata: x.map(momentLink) });
  }
  return { traces, isNumeric };
}

function findingMarks(findings) {
  const x = findings.map(([t]) => t);
  return {
    x,
    y: x.map(() => 0),
    yaxis: "y2",
    name: "Findings",
    mode: "markers",
    cliponaxis: false,
    marker: { symbol: "triangle-up", size: 11, color: colour("high") },
    text: findings.map(([, , title]) => asLabel(title)),
    hoverinfo: "x+text",
    customdata: findings.map(([, id]) => `#finding-${id}`),
  };
}

function whyNotPlotted(name, isRunKept, listing) {
  const index = listing.list.variables.findIndex((variable) => variable.name === name);
  const bestRun = listing.runs[listing.best_runs[index]];
  if (index >= 0 && bestRun === undefined && !listing.list.variables[index].changes) return [` never changed in a run. It held ${rangeOf(listing.list.variables[index])}.`];
  const why = isRunKept ? " has no line in this run." : " cannot be plotted here: this run’s variables were not kept for the page.";
  if (bestRun === undefined) return [why];
  const href = `#moment-${encodeURIComponent(bestRun)}-0?${encodeURIComponent(name)}`;
  return [why, " See it in ", element("a", { href }, bestRun), "."];
}

window.drawVariable = async () => {
  const { run, variable: name } = view;
  byId("variable-hint").hidden = name === null;
  if (name === null) byId("variable-plot").hidden = true;
  const listing = name === null ? null : await load("variables");
  if (!listing) return;
  const isRunKept = listing.runs.includes(run);
  const plotted = isRunKept ? await load(`variables-${optionOfRun(run).dataset.number}`) : null;
  const series = plotted && Object.hasOwn(plotted.series, name) && (await load("plotly")) && plotted.series[name];
  if (run !== view.run || name !== view.variable) return;
  const say = (...parts) => byId("variable-hint").replaceChildren(element("code", {}, name), ...parts, " ", element("a", { href: "#variables" }, "Choose another"));
  byId("variable-plot").hidden = !series;
  if (!series) return say(...whyNotPlotted(name, isRunKept, listing));
  const [holders, isThinned, lines] = series;
  const some = holders > lines.length ? `, for the ${lines.length} of its ${holders.toLocaleString("en")} holders in which it changed most` : "";
  say(`${some}.`, isThinned ? " The line is thinned, and keeps its highs and lows." : "");
  const { traces, isNumeric } = tracesOf(lines, plotted.seconds);
  if (plotted.findings.length) traces.push(findingMarks(plotted.findings));
  const marksAxis = { overlaying: "y", range: [-0.05, 1.05], visible: false, fixedrange: true };
  plotOverTime("variable-plot", traces, { type: isNumeric ? "linear" : "category", autorange: true }, { range: [0, plotted.seconds], yaxis2: marksAxis, showlegend: true, hovermode: "closest", hoverdistance: -1 });
};

if (byId("variables")) {
  const relist = (rows) => {
    rowsWanted = rows;
    listVariables();
  };
  byId("variable-search").addEventListener("input", () => relist(ROWS_AT_ONCE));
  byId("more-variables").addEventListener("click", () => relist(rowsWanted * 4));
  addEventListener("load", () => setTimeout(listVariables));
}
