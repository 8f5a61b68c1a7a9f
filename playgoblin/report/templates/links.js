// Every finding, place and moment has an address: #finding-ID, #map-ID and #moment-RUN-SECONDS.
function reveal(element) {
  if (element.hidden || element.closest("[hidden]")) {
    byId("filters").reset();
    applyFilters();
  }
  for (let parent = element; parent; parent = parent.parentElement) {
    if (parent.tagName === "DETAILS") parent.open = true;
  }
  element.scrollIntoView();
}

async function showOnMap(id) {
  const maps = await load("maps");
  const scene = maps.findIndex((map) => map.findings.some((mark) => mark.id === id));
  if (scene < 0) return;
  const { floor } = maps[scene].findings.find((mark) => mark.id === id);
  const run = byId(`finding-${id}`).querySelector('a[href^="#moment-"]')?.hash.split("-")[1] ?? view.run;
  Object.assign(view, { scene, run, t: null, finding: id, floor: maps[scene].cuts.length ? floor : 0 });
  reveal(byId("maps"));
}

async function followAddress() {
  const address = location.hash.slice(1);
  const [kind, name, t] = address.split("-");
  if (kind === "map") {
    await showOnMap(name);
  } else if (kind === "moment" && [...byId("run").options].some((option) => option.value === name)) {
    Object.assign(view, { run: name, t: Number(t) || 0, scene: null, floor: 0 });
    const inSight = (box) => box.bottom > 100 && box.top < innerHeight - 100;
    if (![byId("maps"), byId("runs")].some((section) => inSight(section.getBoundingClientRect()))) reveal(byId("runs"));
  } else if (byId(address)) {
    reveal(byId(address));
  }
  draw();
}

addEventListener("hashchange", followAddress);
// A second click on the same link changes no address, and should still go there.
addEventListener("click", (event) => {
  if (location.hash && event.target.closest("a")?.href === location.href) followAddress();
});
// After the first paint: the findings never wait for the plots.
addEventListener("load", () => setTimeout(followAddress));
