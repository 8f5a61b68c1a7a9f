// Wraps the browser's own calls, to learn what the page listens to, loads, plays and opens.

const TOUCHES = options.phone ? ["touchstart", "touchend"] : [];
const CLICKS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "change", "input", "submit", ...TOUCHES];
const clickListeners = new WeakSet();
const seen = { sounds: 0, asides: 0, mustPause: false };

function wrap(owner, name, before) {
  const original = owner?.[name];
  if (!original) return;
  owner[name] = function (...args) {
    before.call(this, args);
    return original.apply(this, args);
  };
}

// The writer takes its turn at once, to log an error at its frame or to wait for a load.
const pauseSoon = () => (seen.mustPause = true);
wrap(window, "fetch", pauseSoon);
wrap(XMLHttpRequest.prototype, "send", pauseSoon);
wrap(Navigator.prototype, "sendBeacon", pauseSoon);
window.EventSource = new Proxy(EventSource, { construct: (...args) => pauseSoon() && Reflect.construct(...args) });
for (const { prototype } of [HTMLImageElement, HTMLScriptElement, HTMLMediaElement]) {
  const source = Object.getOwnPropertyDescriptor(prototype, "src");
  wrap(source, "set", pauseSoon);
  Object.defineProperty(prototype, "src", source);
}

wrap(EventTarget.prototype, "addEventListener", function ([type]) {
  if (CLICKS.includes(type)) clickListeners.add(this ?? window);
});
wrap(HTMLMediaElement.prototype, "play", () => seen.sounds++);
for (const kind of [AudioScheduledSourceNode, AudioBufferSourceNode]) wrap(kind.prototype, "start", () => seen.sounds++);

// Whether the browser cannot connect there, as Reach.is_direct has it.
function isBoxedOut(url) {
  if (!options.direct || !/^(http|ws)s?:$/.test(url?.protocol)) return false;
  const port = url.port || (url.protocol.endsWith("s:") ? 443 : 80);
  return ![url.hostname, `${url.hostname}:${port}`].some((place) => options.direct.includes(place));
}

// The bot stays on the game's site. A try to leave it still shows that a button works.
const isElsewhere = (address) => URL.parse(address, location.href)?.origin !== location.origin;
wrap(window, "open", (args) => {
  seen.asides++;
  if (isElsewhere(args[0] ?? "")) args[0] = "about:blank";
});
for (const name of ["alert", "confirm", "prompt", "print"]) wrap(window, name, () => seen.asides++);
navigation.addEventListener("navigate", (event) => {
  const url = new URL(event.destination.url);
  // The box would refuse it too, but by then the browser has stopped reading the page.
  const isRefused = isBoxedOut(url) && (isElsewhere(url) || event.formData);
  if (isRefused) tellWriter({ blocked: url.origin });
  else if (!navigator.userActivation.hasBeenActive || !isElsewhere(url)) return;
  seen.asides++;
  event.preventDefault();
});
