// Views describe the page as plain values, and `render` changes the document to match them.
//
// An element is kept from one drawing to the next if its key is the same, so typing, scrolling and the focus are not
// disturbed. Text goes only into text nodes and attributes.
/** @import { State, Update } from "./model/state.js" */

/** @typedef {(update: Update) => void} Act */
/**
 * What an element does. All other properties are attributes, of which `false` and `undefined` are left out.
 * @typedef {object} Behaviour
 * @property {string} [key] tells it from its siblings; without it, its id does, or else its tag and order
 * @property {Update} [onClick]
 * @property {(state: State, value: any) => State} [onInput] is given the field's text, or whether it is checked
 * @property {Update} [onEnter]
 * @property {{inputs: unknown[], draw: (act: Act) => void}} [drawing] fills the element, again whenever an input changes
 */
/** @typedef {Behaviour & Record<string, unknown>} Properties */
/** @typedef {{tag: string, properties: Properties, children: (View | string)[]}} View */
/** @typedef {View | string | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g"]);
const NO_ATTRIBUTES = new Set(["key", "onClick", "onInput", "onEnter", "drawing", "checked"]);

/**
 * The view that each element was last drawn from.
 * @type {WeakMap<Node, View>}
 */
const drawn = new WeakMap();

/** @param {string} tag @param {Properties} properties @param {(Child | Child[])[]} children @returns {View} */
export function element(tag, properties = {}, ...children) {
  return {
    tag,
    properties,
    children: children.flat().filter((child) => child !== false && child !== null && child !== undefined),
  };
}

/** @param {Node} node @returns {Behaviour} */
export const behaviourOf = (node) => drawn.get(node)?.properties ?? {};

/** @param {(View | string | undefined)[]} views */
function keysOf(views) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return views.map((view) => {
    const name = typeof view === "object" ? `${view.tag} ${view.properties.key ?? view.properties.id ?? ""}` : "text";
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name} ${counts.get(name)}`;
  });
}

/** @param {View | string} view */
function create(view) {
  if (typeof view === "string") return document.createTextNode("");
  return SVG_TAGS.has(view.tag) ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/** @param {Element} parent @param {(View | string)[]} views @param {(() => void)[]} afterwards @param {Act} act */
function updateChildren(parent, views, afterwards, act) {
  const nodes = [...parent.childNodes];
  const old = new Map(
    keysOf(nodes.map((node) => drawn.get(node) ?? (node instanceof Text ? "" : element("foreign")))).map(
      (key, index) => [key, nodes[index]],
    ),
  );
  const keys = keysOf(views);
  const wanted = new Set(keys);
  for (const [key, node] of old) {
    if (!wanted.has(key)) node.remove();
  }
  /** @type {ChildNode | null} */
  let place = parent.firstChild;
  views.forEach((view, index) => {
    const node = old.get(keys[index]) ?? create(view);
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
    if (typeof view === "object") updateElement(/** @type {HTMLElement} */ (node), view, afterwards, act);
    else if (node.textContent !== view) node.textContent = view;
  });
}

/** @param {HTMLElement} node @param {View} view @param {(() => void)[]} afterwards @param {Act} act */
function updateElement(node, view, afterwards, act) {
  if (drawn.get(node) === view) return;
  const old = drawn.get(node)?.properties ?? {};
  const { properties } = view;
  drawn.set(node, view);
  const isField = node.matches("input:not([type=radio]), textarea, select");
  for (const name of Object.keys({ ...old, ...properties })) {
    const value = properties[name];
    if (NO_ATTRIBUTES.has(name) || (isField && name === "value") || value === old[name]) continue;
    if (value === false || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : String(value));
  }

  const { drawing } = properties;
  if (!drawing) updateChildren(node, view.children, afterwards, act);
  else if (!old.drawing || drawing.inputs.some((input, index) => input !== old.drawing?.inputs[index]))
    afterwards.push(() => drawing.draw(act));

  const field = /** @type {HTMLInputElement} */ (node);
  if (isField && "value" in properties && field.value !== properties.value) field.value = String(properties.value);
  if ("checked" in properties) field.checked = Boolean(properties.checked);
  if (properties.autofocus && !old.autofocus)
    afterwards.push(
      () => field.select(),
      () => field.focus(),
    );
  if (properties["data-follow"] && !old["data-follow"]) afterwards.push(() => scrollWithinList(node));
}

/**
 * Brings an element into sight in its list, and leaves the page where it is.
 * @param {HTMLElement} node
 */
function scrollWithinList(node) {
  const list = node.offsetParent;
  if (!list) return;
  const isInSight =
    node.offsetTop >= list.scrollTop && node.offsetTop + node.offsetHeight <= list.scrollTop + list.clientHeight;
  if (!isInSight) list.scrollTop = node.offsetTop + (node.offsetHeight - list.clientHeight) / 2;
  if (list.contains(document.activeElement)) node.focus({ preventScroll: true });
}

/** @param {HTMLElement} parent @param {View[]} views @param {Act} act */
export function render(parent, views, act) {
  const focused = document.activeElement;
  const section = focused?.closest("section");
  /** @type {(() => void)[]} */
  const afterwards = [];
  updateChildren(parent, views, afterwards, act);
  // When the focused control goes, its section gets the focus. Another button would act on the next Enter.
  if (focused && (!focused.isConnected || focused.matches(":disabled"))) section?.focus({ preventScroll: true });
  for (const work of afterwards) work();
}
