// Builds elements. All that agents and scenarios wrote enters the page through these, as text nodes.

export const TICKS_PER_S = 60;

export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(className, onclick, ...children) {
  return Object.assign(html("button", className, ...children), { type: "button", onclick });
}

// Minutes and seconds of game time.
export function timeOf(tick, decimals = 0) {
  const seconds = Math.floor((tick / TICKS_PER_S) * 10 ** decimals) / 10 ** decimals;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// The index of the last item whose tick is at most this one, or -1.
export function lastBy(items, tick, tickOf = (item) => item[0]) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// A click that ends a drag over text is not meant as a click.
export const isSelecting = () => !getSelection().isCollapsed;

// Text in which `this` is a name from the game.
export const withNames = (text) => text.split(/`([^`]+)`/).map((piece, n) => (n % 2 ? html("code", "", piece) : piece));

export const hrefOf = (path) => `./${path.split("/").map(encodeURIComponent).join("/")}`;
