// Phaser 3 and 4, and Phaser 2 with its community edition.

const PHASER_RUNNING = [4, 5, 6]; // A scene that is being created, runs or is paused.
const PHASER_SLEEPING = 7;
const PHASER_GROUPS = ["Container", "Layer", "Zone"];

function phaserCameraFacts({ scrollX, scrollY, rotation, zoom, alpha, backgroundColor, fadeEffect }) {
  const fade = fadeEffect.isRunning || fadeEffect.isComplete ? fadeEffect.alpha : 0;
  return { kind: "Camera", position: [scrollX, scrollY], rotation, zoom, opacity: alpha * (1 - fade), background: backgroundColor.rgba };
}

function phaserImage(object) {
  if (object.commandBuffer) return object.commandBuffer.length ? `drawing ${digestOfNumbers(object.commandBuffer)}` : "";
  if (object.tilemap) return `tiles ${digestOfWords(object.layer.data.flatMap((row) => row.map((tile) => (tile?.visible ? tile.index : -1))))}`;
  if (object.geom) return object.isFilled || object.isStroked ? `shape ${digestOfNumbers(object.pathData)}` : "";
  const key = (object.displayTexture ?? object.texture)?.key;
  return key === "__DEFAULT" ? "" : fileAt(key) || object.type;
}

function phaserFacts(object) {
  if (object.sys) return phaserCameraFacts(object.cameras.main);
  const isText = Boolean(object.style || object.fontData);
  const shown = PHASER_GROUPS.includes(object.type) ? "" : isText ? object.text : phaserImage(object);
  if (!shown) return null;
  return {
    kind: object.type,
    ...(object.getWorldTransformMatrix && placedBy(object.getWorldTransformMatrix())),
    size: [object.width, object.height],
    origin: [object.originX, object.originY],
    colour: object.style?.color ?? hexColour(object.isFilled ? object.fillColor : object.tintTopLeft),
    border: object.isStroked ? `${object.lineWidth}px ${hexColour(object.strokeColor)}` : undefined,
    opacity: opacityOf(object, "parentContainer") * (object.isFilled ? object.fillAlpha : 1),
    order: object.depth,
    [isText ? "text" : "image"]: shown,
    frame: isText ? undefined : (object.displayFrame ?? object.frame)?.name,
    scroll: object.displayTexture && [object.tilePositionX, object.tilePositionY],
    animation: object.anims && (object.anims.currentAnim?.key ?? ""),
    flipped: "flipX" in object ? `${object.flipX ? "x" : ""}${object.flipY ? "y" : ""}` : undefined,
    emitting: object.emitting,
  };
}

// Phaser 2 is built on an early PixiJS.
function phaser2Facts(object) {
  const shown = object.text || (typeof object.key === "string" && object.key);
  if (!shown || shown === "__default") return null;
  const look = { colour: hexColour(object.tint), opacity: object.worldAlpha, frame: object.frame, animation: object.animations?.name };
  return { kind: object.text ? "Text" : "Sprite", ...placedBy(object.worldTransform), [object.text ? "text" : "image"]: shown, ...look };
}

function phaserStage(game) {
  countDrawsOf(window.Phaser?.Math?.RandomDataGenerator?.prototype, "rnd");
  const scenes = () => game.scene.scenes.filter(({ sys }) => sys.settings.visible && PHASER_RUNNING.includes(sys.settings.status));
  const isScene = (object) => Boolean(object.sys);
  const isFrozen = (object) => !object.scene.sys.isActive() || object.scene.input?.enabled === false;
  function onScreen(object, { x, y }) {
    let top = object;
    while (top.parentContainer) top = top.parentContainer;
    const { cameras, main } = object.scene.cameras;
    const view = cameras.find((camera) => !(top.cameraFilter & camera.id)) ?? main;
    const along = (at, scroll, factor, length, origin, start) => (at - scroll * (factor ?? 1) - length * origin) * view.zoom + length * origin + start;
    return { x: along(x, view.scrollX, top.scrollFactorX, view.width, view.originX, view.x), y: along(y, view.scrollY, top.scrollFactorY, view.height, view.originY, view.y) };
  }
  function corners(object) {
    if (!object.input?.hitArea) return cornersOf(object.getBounds());
    const matrix = object.getWorldTransformMatrix();
    return cornersOf(object.input.hitArea).map(({ x, y }) => matrix.transformPoint(x - (object.displayOriginX ?? 0), y - (object.displayOriginY ?? 0)));
  }
  const propertyFor = (object) => Object.keys(object.scene).find((key) => PLAYER_NAME.test(key) && [object.scene[key], object.scene[key]?.sprite].includes(object));
  const isNamed = (object) => propertyFor(object) || (object.body && PLAYER_NAME.test(`${object.name} ${object.constructor.name} ${object.texture?.key}`));
  const falls = (body) => body?.allowGravity && body.world.gravity.y + body.gravity.y > 0;
  function hints(object) {
    const hints = [object.scene.cameras.main._follow === object && "camera", isNamed(object) && "named"];
    // Only of a body that falls does Phaser say whether it stands on something.
    return [...hints, hints.some(Boolean) && falls(object.body) && "solid"];
  }
  const settingsOf = (object) => propertyOf(storedIn(object, "sys"), "settings");
  // A scene's settings list all that Phaser puts into it.
  function gameKeys(object, assigned) {
    const injected = settingsOf(object)?.map;
    if (!injected) {
      const placed = Object.hasOwn(object, "displayList") ? ["x", "y"] : [];
      return settingsOf(storedIn(object, "scene") ?? {}) && [...assigned.filter((key) => key !== "scene"), ...placed, ...(storedIn(object, "data") ? ["data"] : [])];
    }
    const phasers = [...Object.values(injected), "sys"];
    return ["data", ...Object.keys(object).filter((key) => !phasers.includes(key))];
  }
  return {
    canvas: () => game.canvas,
    size: () => game.scale,
    scenes: () => game.scene.scenes.filter(({ sys }) => [...PHASER_RUNNING, PHASER_SLEEPING].includes(sys.settings.status)),
    named: () => ({ registry: game.registry }),
    gameKeys,
    holderName: (object) => settingsOf(object)?.key ?? (storedIn(object, "displayList") && storedIn(object, "data") && storedIn(object, "name")),
    textName: (object) => nameOf(object.name, Object.keys(object.scene).find((key) => storedIn(object.scene, key) === object)),
    roots: scenes,
    scene: () => scenes().find((scene) => scene.children.length)?.sys.settings.key,
    children: (object) => (isScene(object) ? object.children.list : (object.list ?? [])).filter((child) => child.visible !== false && (child.alpha > 0.05 || child.type === "Zone")),
    kind: (object) => (isScene(object) ? object.sys.settings.key : object.name || (object.style || object.texture?.key.startsWith("__") ? "" : object.texture?.key) || object.type),
    text: (object) => (object.style || object.fontData ? object.text : ""),
    box: (object) => boxAround(corners(object).map((point) => onScreen(object, point))),
    listens: (object) => (isScene(object) || !object.input?.enabled || isFrozen(object) ? "" : object.input.draggable || object.input.dropZone ? "drag" : "click"),
    hints,
    facts: phaserFacts,
    moves: (object) => Boolean(object.body && object.body.physicsType !== 1 && !object.body.isStatic),
    isThere: (object) => Boolean(object.scene?.sys.isActive() && object.active),
    place: ({ x, y, body }) => ({ x, y, grounded: falls(body) ? body.blocked.down || body.touching.down : undefined }),
  };
}

const phaser2Stage = (game) => ({
  canvas: () => game.canvas,
  size: () => game,
  roots: () => [game.stage],
  scene: () => game.state.current,
  children: (object) => object.children.filter((child) => child.visible && child.alpha > 0.05),
  kind: (object) => nameOf(object.name, object.key, object.text && "Text"),
  text: (object) => object.text,
  box: (object) => object.getBounds(),
  listens: (object) => (object.input?.enabled ? (object.input.draggable ? "drag" : "click") : ""),
  hints: (object) => [game.camera.target === object && "camera", object.body && PLAYER_NAME.test(`${object.name} ${object.key}`) && "named"],
  facts: phaser2Facts,
  moves: (object) => Boolean(object.body),
  isThere: (object) => Boolean(object.exists && object.parent),
  place: ({ x, y }) => ({ x, y }),
});

finders.push((owner) => {
  if (stages.has(owner) || !Object.hasOwn(owner, "isBooted") || !Object.hasOwn(owner, "canvas")) return;
  if (Object.hasOwn(owner, "loop")) stages.set(owner, phaserStage(owner));
});

// Its game binds nothing, but its input does.
finders.push((owner) => {
  const game = Object.hasOwn(owner, "game") && owner.game;
  if (game && !stages.has(game) && Object.hasOwn(game, "isBooted") && Object.hasOwn(game, "world")) stages.set(game, phaser2Stage(game));
});
