// What a person would see of the page: its buttons, its texts and its canvases.

const BUTTONS = "button, a[href], summary, [role=button], [role=tab], [role=menuitem], input:is([type=button], [type=submit], [type=checkbox], [type=radio])";
const DISABLED = ":disabled, [aria-disabled=true]";
// What these have between their tags is only for a browser that cannot show them.
const WITH_FALLBACK = "canvas, video, audio, iframe, progress, meter";
const AIMS = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.8], [0.8, 0.2], [0.2, 0.8]];
const MAX_ELEMENTS = 3000;
const LONGEST_SCORE = 60;
const THUMBNAIL = 24;
const thumbnail = new OffscreenCanvas(THUMBNAIL, THUMBNAIL).getContext("2d", { willReadFrequently: true });

function pathOf(element) {
  if (element.id || !element.parentElement || element === document.body) return element.id ? `#${element.id}` : element.localName;
  const twins = [...element.parentElement.children].filter((other) => other.localName === element.localName);
  return `${pathOf(element.parentElement)}/${element.localName}${twins.length > 1 ? twins.indexOf(element) + 1 : ""}`;
}

function isShown(element) {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
}

const shownElements = () => [...document.querySelectorAll("body *")].slice(0, MAX_ELEMENTS).filter(isShown);
const shownChildren = (element) => (element.matches(WITH_FALLBACK) ? [] : [...element.childNodes]);
const ownText = (element) => shownChildren(element).filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join(" ").trim();
const listens = (target) => clickListeners.has(target) || CLICKS.some((type) => target[`on${type}`]);

function isButton(element) {
  if (element.matches(`${DISABLED}, [inert], [inert] *`) || getComputedStyle(element).pointerEvents === "none") return false;
  const { width, height } = element.getBoundingClientRect();
  const isSmall = width * height < (innerWidth * innerHeight) / 10 && !element.matches("canvas, input, select, textarea, form");
  return element.matches(BUTTONS) || (isSmall && listens(element) && !element.querySelector(BUTTONS));
}

// Any listener further up may act for it.
function isWired(button) {
  if (button.matches("a[href], summary, input:not([type=button]), [popovertarget], [commandfor], form *, label *")) return true;
  for (let target = button; target; target = target.parentNode) if (listens(target)) return true;
  return listens(window);
}

function harmOf(button) {
  const link = button.closest("a[href]");
  const leaves = link && link.protocol !== "javascript:" && (link.origin !== location.origin || link.target === "_blank" || link.hasAttribute("download"));
  return leaves || /\bopen\(/.test(button.onclick ?? "") ? "opens_link" : "";
}

// The middle, unless something unseen lies over that and leaves another part free.
function clearPoint(button) {
  const box = button.getBoundingClientRect();
  const between = (low, high, most, share) => Math.round(Math.max(low, 0) * (1 - share) + Math.min(high, most) * share);
  const points = AIMS.map(([across, down]) => [between(box.left, box.right, innerWidth, across), between(box.top, box.bottom, innerHeight, down)]);
  const cover = document.elementFromPoint(...points[0]);
  return (cover && !paints(cover) && points.find((point) => button.contains(document.elementFromPoint(...point)))) || points[0];
}

function describeButton(button) {
  const names = [button.innerText, button.ariaLabel, button.title, button.labels?.[0]?.innerText, button.value, button.id];
  return {
    path: pathOf(button),
    label: (names.find((name) => typeof name === "string" && name.trim()) ?? button.localName).trim().slice(0, 200),
    point: clearPoint(button),
    toggle: button.matches("[type=checkbox], [aria-pressed], summary"),
    harm: harmOf(button),
  };
}

function paints(element) {
  const style = getComputedStyle(element);
  const hasColour = !/^rgba\(.*, 0\)$/.test(style.backgroundColor) || style.backgroundImage !== "none" || style.backdropFilter !== "none";
  return isShown(element) && (hasColour || ownText(element) !== "" || element.matches("canvas, img, svg, video, iframe, input"));
}

// The button that a click there is meant for, and what else would take it.
function aim([x, y]) {
  const stack = document.elementsFromPoint(x, y);
  const button = stack.map((element) => element.closest(BUTTONS) ?? element).find((element) => isShown(element) && isButton(element));
  if (!button) return drawnAim([x, y]);
  const covers = stack.slice(0, stack.findIndex((element) => button.contains(element)));
  // A clear sheet under a dialog has that dialog inside it, or beside it.
  const parts = covers.flatMap((cover) => [cover, ...cover.querySelectorAll("*")]);
  const beside = covers.some((cover) => [...cover.parentElement.querySelectorAll(BUTTONS)].some((other) => isShown(other) && other.contains(document.elementFromPoint(...describeButton(other).point)) && !cover.parentElement.contains(button)));
  return { ...describeButton(button), wired: isWired(button), taken_by: covers.length ? pathOf(covers[0]) : "", behind_dialog: beside || parts.some(paints) };
}

// Each as its path, its words, and whether it labels a disabled button.
function texts() {
  const worded = shownElements().filter((element) => !element.matches("script, style, textarea"));
  const wordsOf = (element) => (element.matches("input:is([type=button], [type=submit])") ? element.value.trim() : ownText(element));
  return worded.map((element) => [pathOf(element), wordsOf(element), Boolean(element.closest(BUTTONS)?.matches(DISABLED))]).filter(([, text]) => text).concat(drawnTexts());
}

function pixelsOf(canvas) {
  thumbnail.reset();
  thumbnail.imageSmoothingQuality = "high";
  try {
    thumbnail.drawImage(canvas, 0, 0, THUMBNAIL, THUMBNAIL);
    return thumbnail.getImageData(0, 0, THUMBNAIL, THUMBNAIL).data;
  } catch {
    return []; // It has no size, or shows another site's picture.
  }
}

// A number that changes with what the canvases show, and with where a script has put each element.
function look() {
  const valuesOf = (element) => (element.localName === "canvas" ? pixelsOf(element) : new TextEncoder().encode(`${element.getAttribute("class")}${element.getAttribute("style")}`));
  let hash = 0;
  for (const element of shownElements()) for (const value of valuesOf(element)) hash = (Math.imul(hash, 31) + value) | 0;
  return String(hash);
}

// All that a click could change, by name.
function snapshot() {
  const state = { sound: seen.sounds, "setting window": `${Boolean(document.fullscreenElement)} ${seen.asides}`, "setting address": location.href, "setting page": document.documentElement.className + document.body?.className };
  state["setting storage"] = JSON.stringify({ ...localStorage });
  for (const element of shownElements()) {
    const shown = element.localName === "canvas" ? pixelsOf(element).join() : ownText(element);
    state[`control ${pathOf(element)}`] = [shown, element.getAttribute("class"), element.getAttribute("style"), element.checked, element.value, element.src, element.ariaPressed].join("|");
  }
  for (const { path, text } of drawnThings()) state[`control ${path}`] = text;
  return state;
}

// Whether a large canvas in the middle is one solid colour, with no more than a score on it: a story may be told on black.
function hasFlatCanvas() {
  const canvas = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  if (canvas?.localName !== "canvas" || document.body.innerText.trim().length > LONGEST_SCORE) return false;
  const { width, height } = canvas.getBoundingClientRect();
  const pixels = pixelsOf(canvas);
  const isFlat = pixels.every((value, i) => value === pixels[i % 4]) && (pixels[3] === 255 || contexts.has(canvas));
  return isFlat && width * height > (innerWidth * innerHeight) / 5;
}
