// The filmstrip and the frame times of one run.
const SAME_MOMENT_S = 3;

// The index of the picture that shows the moment, or -1. One from much earlier, or from another scene, does not.
function pictureOfMoment({ pictures, loads }) {
  if (view.t === null) return -1;
  const isNear = (t) => Math.abs(t - view.t) <= SAME_MOMENT_S && !loads.some((load) => load > Math.min(t, view.t) && load <= Math.max(t, view.t));
  return nearest(pictures.map(({ t }) => (isNear(t) ? t : null)), view.t);
}

window.drawFilmstrip = (run) => {
  const strip = byId("filmstrip");
  const current = pictureOfMoment(run);
  const hadFocus = strip.contains(document.activeElement);
  const cells = run.pictures.map(({ t, url }, index) =>
    element(
      "a",
      { href: index === current ? url : momentLink(t), className: index === current ? "current" : "" },
      element("img", { loading: "lazy", src: url, alt: "The game at" }),
      ` ${t.toFixed(1)} s`,
    ),
  );
  if (view.t !== null && current < 0 && cells.length) {
    const gap = element("span", { className: "current" }, element("span", { className: "missing" }, "No picture of this moment"), `${view.t.toFixed(1)} s`);
    cells.splice(run.pictures.filter(({ t }) => t <= view.t).length, 0, gap);
  }
  strip.replaceChildren(...cells);
  const marked = strip.querySelector(".current");
  strip.scrollLeft = marked ? marked.offsetLeft - (strip.clientWidth - marked.offsetWidth) / 2 : 0;
  if (hadFocus) marked?.focus({ preventScroll: true });
  const hasFrames = run.frames.t.length > 0;
  byId("frames").hidden = !hasFrames;
  byId("frames-hint").textContent = !hasFrames
    ? "This run has no frame times."
    : run.drawn ? "" : "This run drew nothing but its pictures, so these times are scripts and physics alone.";
};

window.drawFrames = ({ frames }) => {
  const line = (y, name, shade) => ({ x: frames.t, y, name, mode: "lines", line: { width: 1.3, color: colour(shade) }, customdata: frames.t.map(momentLink) });
  const traces = [line(frames.worst, "Worst frame", "high"), line(frames.mean, "Mean frame", "good")];
  plotOverTime("frames", traces, { title: "ms", rangemode: "tozero" }, { hovermode: "x" });
};

redrawOn("run", "change", (picker) => ({ run: picker.value, t: null }));
