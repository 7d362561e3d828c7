// Turning a value into JSON text and back, so that objects which were shared are shared again.
//
// The steps of undo hold many versions of a study, with nearly the same nodes. And whether a study is saved is told by
// whether two of its versions are the same object.

/**
 * The text is a list of objects, in which an object inside another is `[N]` for the Nth of the list.
 * @param {object} value
 */
export function pack(value) {
  /** @type {unknown[]} */
  const objects = [];
  /** @type {Map<object, number>} */
  const places = new Map();
  /** @param {unknown} member @returns {unknown} */
  function packed(member) {
    if (typeof member !== "object" || member === null) return member;
    if (!places.has(member)) {
      const entries = Object.entries(member).map(([key, inner]) => /** @type {const} */ ([key, packed(inner)]));
      objects.push(Array.isArray(member) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries));
      places.set(member, objects.length - 1);
    }
    return [places.get(member)];
  }
  packed(value);
  return JSON.stringify(objects);
}

/** @param {string} text @returns {any} */
export function unpack(text) {
  /** @type {Record<string, unknown>[]} */
  const objects = JSON.parse(text);
  for (const object of objects) {
    for (const [key, member] of Object.entries(object)) {
      if (Array.isArray(member)) object[key] = objects[member[0]];
    }
  }
  return objects.at(-1);
}
