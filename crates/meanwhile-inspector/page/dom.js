// The only ways in which the page makes elements. Text from the game goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export function part(id) {
  return byId(id, HTMLElement);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Leaves equal text alone, so that the user can select it while the page is live.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Gives `parent` a child for each item. Children are reused, as a click on one that is replaced is lost.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {() => HTMLElement} make
 * @param {(child: HTMLElement, item: T, index: number) => void} fill
 */
export function syncChildren(parent, items, make, fill) {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  while (parent.children.length < items.length) parent.append(make());
  items.forEach((item, index) => fill(/** @type {HTMLElement} */ (parent.children[index]), item, index));
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 * @param {number} chosen
 */
export function syncOptions(select, names, chosen) {
  syncChildren(select, names, () => element('option', ''), setText);
  if (select.selectedIndex !== chosen) select.selectedIndex = chosen;
}
