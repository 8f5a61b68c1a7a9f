// PixiJS 4 to 8.

// The shapes and styles of a Graphics, as numbers.
function pixiDrawing(object) {
  const paint = (style) => [style?.color, style?.alpha, style?.width].map((number) => number ?? 0);
  const steps = object.context?.instructions?.map(({ data }) => [...paint(data.style), ...(data.path?.instructions ?? []).flatMap((step) => numbersIn(step.data))]);
  const shapes = (object.geometry ?? object).graphicsData?.map(({ shape, fillStyle, lineStyle }) => [...paint(fillStyle), ...paint(lineStyle), ...numbersIn(shape)]);
  return (steps ?? shapes)?.flat();
}

function pixiLook(object) {
  if (typeof object.text === "string") return object.text && { kind: "Text", text: object.text, font: `${object.style?.fontSize} ${object.style?.fontFamily} ${scalarOf(object.style?.fill)}` };
  const shapes = pixiDrawing(object);
  if (shapes) return shapes.length && { kind: "Graphics", image: `drawing ${digestOfNumbers(shapes)}` };
  const { texture, anchor } = object;
  if (!texture?.frame || texture === texture.constructor.EMPTY) return null;
  const { x, y, width, height } = texture.frame;
  return { kind: "Sprite", image: fileAt(texture.label ?? texture.textureCacheIds?.[0]), frame: [x, y], size: [width, height], origin: anchor && [anchor.x, anchor.y] };
}

function pixiFacts(object) {
  const look = pixiLook(object);
  return look ? { ...look, ...placedBy(object.worldTransform), colour: hexColour(object.tint), opacity: opacityOf(object, "parent"), order: object.zIndex } : null;
}

function pixiStage(renderer) {
  const root = () => renderer.lastObjectRendered ?? renderer._lastObjectRendered;
  function* ancestors(object) {
    for (let above = object.parent; above; above = above.parent) yield above;
  }
  function listens(object) {
    const isOn = object.eventMode ? ["static", "dynamic"].includes(object.eventMode) : object.interactive;
    const isBlocked = () => [...ancestors(object)].some((above) => above.interactiveChildren === false || above.eventMode === "none");
    return isOn && !isBlocked() ? "click" : "";
  }
  const pictureOf = ({ texture }) => (texture?.label ?? texture?.textureCacheIds?.[0])?.replace(/^.*\/|\.\w+$/g, "");
  const isText = (object) => typeof object.text === "string" && Boolean(object.style ?? object.font);
  // In version 8 `label` is the name, and is that of the class until the game sets it.
  const ownName = (object) => ("label" in object ? object.label : object.name);
  return {
    canvas: () => renderer.canvas ?? renderer.view,
    size: () => renderer.screen,
    roots: () => [root()].filter(Boolean),
    children: (object) => (object.children ?? []).filter((child) => child.visible && child.renderable && (child.alpha > 0.05 || listens(child))),
    kind: (object) => nameOf(!["Sprite", "Graphics"].includes(ownName(object)) && ownName(object), isText(object) ? "Text" : pictureOf(object), object.constructor.name),
    text: (object) => (isText(object) ? object.text : ""),
    textName: (object) => nameOf(ownName(object)),
    box: (object) => (object.hitArea?.x === undefined && !object.hitArea?.points ? object.getBounds() : boxAround(cornersOf(object.hitArea).map((point) => object.toGlobal(point)))),
    listens,
    facts: pixiFacts,
    hints: (object) => [!isText(object) && PLAYER_NAME.test(`${ownName(object)} ${object.constructor.name} ${pictureOf(object)}`) && "named"],
    isThere: (object) => [...ancestors(object)].includes(root()),
    place: ({ x, y }) => ({ x, y }),
  };
}

finders.push((owner) => {
  const isInput = Object.hasOwn(owner, "cursorStyles") && Object.hasOwn(owner, "renderer");
  if (isInput && !stages.has(owner.renderer)) stages.set(owner.renderer, pixiStage(owner.renderer));
});
// Version 4 sets its cursors only after it has bound its methods.
finders.push((owner) => {
  if (Object.hasOwn(owner, "interactionDataPool") && !stages.has(owner.renderer)) stages.set(owner.renderer, pixiStage(owner.renderer));
});
