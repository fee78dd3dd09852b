// Every element is made here, and a string only ever becomes a text node or an attribute.
export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** Replaces an element's children. Through a fragment, as a long text has more than a call can take as arguments. */
export function fill(element: Element, ...children: Child[]): void {
  const fragment = new DocumentFragment();
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) fragment.append(child);
  };
  add(children);
  element.replaceChildren(fragment);
}

/** A function is a listener, and a name like `--row` a CSS variable, as the page's policy forbids `style`. */
function dressed<E extends HTMLElement | SVGElement>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return dressed(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]): SVGElement {
  return dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Its `key` lets it keep the focus when it is drawn again. */
export function button(key: string, label: Child, click: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return html("button", { type: "button", "data-key": key, click, ...attributes }, label);
}

/** Redraws, then moves the focus to the element that took the focused one's place, or else calls `onLost`. */
export function keepingFocus(redraw: () => void, onLost: () => void): void {
  const focused = document.activeElement;
  redraw();
  if (!(focused instanceof HTMLElement) || focused.isConnected) return;
  const heir = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
  if (heir) heir.focus({ preventScroll: true });
  else onLost();
}
