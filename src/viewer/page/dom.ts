import type { Link } from "../answers.js";

export type Child = Node | string | false | null | undefined;

/** Makes an element from `tag.class.class`. A string among the children is always text. */
export function el(selector: string, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/**
 * The only way for markup into the page. Pass nothing but the `html` fields of an answer, which the server
 * has sanitised.
 */
export function sanitised(selector: string, html: string): HTMLElement {
  return Object.assign(el(selector), { innerHTML: html });
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** By default in that language itself, which is how its readers look for it. */
export function languageName(code: string, inLanguage = code): string {
  try {
    const name = new Intl.DisplayNames([inLanguage, "en"], { type: "language" }).of(code) ?? code;
    return name[0].toUpperCase() + name.slice(1);
  } catch {
    return code; // Some Wikipedias have a code that is no language tag.
  }
}

export function inward(selector: string, hash: string, ...children: Child[]): HTMLElement {
  return Object.assign(el(selector, ...children), { href: hash });
}

/** Plain text, unless the address is that of a web page. */
export function outward({ text, url }: Link): HTMLElement {
  return url && /^https?:\/\//.test(url)
    ? Object.assign(el("a", text), { href: url, target: "_blank", rel: "noreferrer" })
    : el("span", text);
}

export function button(selector: string, text: string, onclick: () => void): HTMLElement {
  return Object.assign(el(selector, text), { type: "button", onclick });
}

export function joined(parts: Child[], separator: string): Child[] {
  return parts.filter(Boolean).flatMap((part, at) => (at === 0 ? [part] : [separator, part]));
}

export function problem(error: unknown): HTMLElement {
  return Object.assign(el("p.notice", (error as Error).message), { role: "alert" });
}
