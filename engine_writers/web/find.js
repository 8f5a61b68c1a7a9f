// Finds what a word may mean, and tells whether a click would get to it.

const FIELDS = "textarea, [contenteditable], input:not([type=button], [type=submit], [type=checkbox], [type=radio], [type=range])";
const MAX_MATCHES = 500;

const squeezed = (text) => text.toLowerCase().replace(/[\s_]/g, "");
const wordsAmong = (values) => values.filter((value) => typeof value === "string" && value.trim());

function roleOf(element) {
  if (element.matches(FIELDS)) return "field";
  if (element.matches(BUTTONS) || isButton(element)) return "button";
  if (listens(element)) return "card";
  return ownText(element) ? "text" : "other";
}

function elementWords(element) {
  const role = roleOf(element);
  const text = role === "button" ? (wordsAmong([element.innerText, element.value])[0] ?? "") : role === "field" ? (element.value ?? element.innerText) : ownText(element);
  const names = [element.id, ...element.classList, element.getAttribute("name"), element.placeholder, element.ariaLabel, element.title, element.alt, element.labels?.[0]?.innerText];
  return { role, text: text.trim().slice(0, LONGEST_TEXT), names: wordsAmong(names) };
}

// Where to turn the wheel, and which way, to bring an element's middle into view.
function scrollFor(element, [, middle]) {
  for (let holder = element.parentElement; holder; holder = holder.parentElement) {
    const isPage = holder === document.scrollingElement;
    const scrolls = holder.scrollHeight > holder.clientHeight && (isPage || ["auto", "scroll"].includes(getComputedStyle(holder).overflowY));
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : holder.getBoundingClientRect();
    if (scrolls && (middle < view.top || middle > view.bottom)) return [...middleOf([view.x, view.y, view.width, view.height]), middle < view.top ? "wheel_up" : "wheel_down"];
  }
  return null;
}

function elementMatch(element, under) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const scroll = scrollFor(element, middleOf([x, y, width, height]));
  const words = elementWords(element);
  // A label often lets clicks through, to what it lies on.
  const letsThrough = words.role === "text" && getComputedStyle(element).pointerEvents === "none";
  const rect = !scroll && isShown(element) ? [x, y, width, height] : null;
  return { path: pathOf(element), ...words, rect, scroll, is_disabled: Boolean(element.closest(DISABLED)), is_reached: letsThrough || element.contains(under) };
}

function drawnMatches(hasWord, pointer, under) {
  const listeners = new Map(drawnListeners().map((thing) => [thing.object, thing]));
  return stageObjects().flatMap((found) => {
    const { stage, object, path, kind } = found;
    const listener = listeners.get(object);
    const [text = ""] = wordsAmong([quietly(() => stage.text(object)), listener?.isButton && listener.label]);
    const names = wordsAmong([kind, ...lineageOf(object).classes, quietly(() => stage.textName(object))]);
    if (!hasWord({ text, names })) return [];
    const rect = quietly(() => rectOf(found), null);
    const role = listener ? (listener.isButton ? "button" : "card") : text ? "text" : "other";
    const { pos } = placeOf(role === "other" && quietly(() => stage.place(object)));
    return [{ path, role, text: text.trim(), names, rect, pos, is_reached: Boolean(rect) && under === stage.canvas() && holds(rect, pointer) }];
  });
}

function paintedRect({ text, x, y, transform, font, align, baseline, canvas }) {
  Object.assign(thumbnail, { font, textAlign: align, textBaseline: baseline });
  const size = thumbnail.measureText(text);
  const shown = canvas.getBoundingClientRect();
  const corners = [{ x: x - size.actualBoundingBoxLeft, y: y - size.actualBoundingBoxAscent }, { x: x + size.actualBoundingBoxRight, y: y + size.actualBoundingBoxDescent }];
  const box = boxAround(corners.map((corner) => transform.transformPoint(corner)));
  const [across, down] = [shown.width / canvas.width, shown.height / canvas.height];
  return [shown.x + box.x * across, shown.y + box.y * down, box.width * across, box.height * down];
}

function paintedMatch(painting, index, pointer, under) {
  const rect = paintedRect(painting);
  const isPlaced = rect.every(Number.isFinite);
  return { path: `${pathOf(painting.canvas)}/text${index + 1}`, role: "text", text: painting.text.trim(), names: [], rect: isPlaced ? rect : null, is_reached: under === painting.canvas && holds(rect, pointer) };
}

// `word` is squeezed already. A place in the world is in the game's own units.
function find([word, pointer]) {
  const under = document.elementFromPoint(...pointer);
  const hasWord = ({ text, names }) => word && [text, ...names].some((each) => squeezed(each).includes(word));
  const isVisible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const elements = [...document.querySelectorAll("body *")].slice(0, MAX_ELEMENTS).filter((element) => isVisible(element) && hasWord(elementWords(element)));
  const matches = [
    ...elements.map((element) => elementMatch(element, under)),
    ...drawnMatches(hasWord, pointer, under),
    ...paintedTexts().map((painting, index) => paintedMatch(painting, index, pointer, under)).filter(hasWord),
  ];
  const focus = document.activeElement;
  return { matches: matches.slice(0, MAX_MATCHES), under: under ? pathOf(under) : "", field: focus?.matches(FIELDS) ? elementMatch(focus, under) : null };
}
