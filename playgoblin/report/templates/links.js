// Every finding, place and moment has an address: #finding-ID, #map-ID, #scene-PATH and #moment-RUN-SECONDS.
// #variable-NAME plots a variable, and so does ?NAME after a moment.
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function partsOf(hash) {
  const [, address, variable] = hash.match(/^#?(moment-[^?]*(?=\?)|.*)(?:\?(.*))?$/s);
  return { address: decoded(address), variable: variable ? decoded(variable) : null };
}

function reveal(target, block = "start") {
  if (target.closest("[hidden]")) filters.set({});
  for (let parent = target; parent; parent = parent.parentElement) {
    if (parent.tagName === "DETAILS") parent.open = true;
  }
  target.scrollIntoView({ block, inline: "nearest" });
  const heading = target.querySelector(":scope > :is(summary, h2)") ?? target;
  if (heading.tabIndex < 0) heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

function momentOf(address) {
  const [, name, t] = address.match(/^moment-(.*)-(\d+(?:\.\d+)?)$/s) ?? [];
  // A run may also be given by its number in the report.
  const option = optionOfRun(name) ?? [...byId("run").options].find(({ dataset }) => dataset.number === name);
  return option && { run: option.value, t: Number(t) };
}

// The element that an address leads to, and what the plots should show there.
async function resolve(address, variable) {
  const [, kind, name] = address.match(/^(map|scene|moment|type|variable)-(.*)$/s) ?? [];
  const afresh = { t: null, scene: null, floor: 0, finding: null, zoom: null };
  if (byId(address) || !kind) return { target: byId(address) };
  if (kind === "moment") return momentOf(address) ? { target: byId("runs"), shown: { ...afresh, ...momentOf(address), variable } } : {};
  if (kind === "variable") return (await isListedVariable(name)) ? { target: byId("runs"), shown: { variable: name } } : {};
  if (kind === "type") return document.querySelector(`.findings [data-type="${CSS.escape(name)}"]`) ? { target: byId("list"), type: name } : {};
  const maps = (await load("maps")) ?? [];
  const card = kind === "map" ? byId(`finding-${name}`) : null;
  const map = maps.find((sceneMap) => (card ? sceneMap.findings.some((mark) => mark.id === name) : sceneMap.scene === name));
  if (!map) return { target: card?.querySelector('a[href^="#map-"]') || (kind === "scene" && !maps.length) ? byId("maps") : card };
  const floor = card && map.cuts.length ? map.findings.find((mark) => mark.id === name).floor : 0;
  const seenAt = card?.querySelector('a[href^="#moment-"]');
  const run = seenAt ? momentOf(partsOf(seenAt.hash).address).run : view.run;
  return { target: byId("maps"), shown: { ...afresh, run, floor, scene: map.scene, finding: card && name } };
}

function mark(address, target) {
  document.querySelector(".target")?.classList.remove("target");
  target?.classList.add("target");
  const [, kind, name] = address.match(/^(?:(finding|difference|map|moment|scene|variable)-)?(.*)$/s);
  const what = { finding: "The finding", difference: "The difference", map: "The finding", moment: "The moment", scene: "The map of", variable: "The variable" }[kind] ?? "The part";
  const why = what === "The finding" ? " It may have been fixed, or the link may be to another night’s report." : " The link may be to another night’s report.";
  byId("gone").hidden = Boolean(target) || !address;
  byId("gone").textContent = byId("gone").hidden ? "" : `${what} “${name}” is not in this report.${why}`;
}

// `before` is how the reader left this address, if they have been here. `from` is the id of what was clicked in:
// a click in a plot or the filmstrip scrolls as little as it can.
window.followAddress = async ({ before = null, from = "" } = {}) => {
  const hash = location.hash;
  const { address, variable } = partsOf(hash);
  const { target, shown, type } = await resolve(address, variable);
  if (hash !== location.hash) return;
  mark(address, target);
  const staysPut = target === byId("runs") && ["map", "frames", "variable-plot", "filmstrip"].includes(from);
  if (type) filters.set({ type });
  Object.assign(view, shown, from === "map" && { zoom: view.zoom, scene: view.scene, floor: view.floor });
  const scroll = () => {
    if (address && !target) reveal(byId("gone"));
    else if (before) scrollAsBefore(before);
    else if (staysPut) byId("filmstrip").scrollIntoView({ block: "nearest" });
    else if (target) reveal(target);
  };
  if (before) restore(before);
  scroll();
  const top = scrollY;
  await draw();
  // The filmstrip changes the page's height. If the reader has scrolled since, leave them be.
  if (hash === location.hash && scrollY === top && (before || target === byId("runs"))) scroll();
};
