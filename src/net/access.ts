import { InputError } from "../system/errors.js";
import { isLoopback, isWikimedia, typedAddress } from "./hosts.js";

const HOW_TO_GIVE_A_CONTACT =
  'Give your e-mail address or web page with --contact, in WIKI_CONTACT, or as "contact" in inputs.json.';

/** What every command that uses the network takes. */
export interface AccessOptions {
  /** The operator's address for the User-Agent. Default: WIKI_CONTACT, else the `contact` of inputs.json. */
  contact?: string;
  /** A gateway: a request for `https://HOST/PATH` goes to `VIA/HOST/PATH`. Default: WIKI_VIA. */
  via?: string;
}

/** The terms on which a call uses the network, whichever host it asks. */
export interface Access {
  contact?: Contact;
  via?: URL;
  /** From WIKI_WAIT_SCALE. `waitScaleFor` says whether it holds for a host. */
  waitScale: number;
}

export type Environment = Record<string, string | undefined>;

export function accessOf(
  options: AccessOptions,
  inputs?: { source: string; contact?: string },
  env: Environment = process.env,
): Access {
  const contact =
    typedContact(options.contact, "--contact") ??
    typedContact(env.WIKI_CONTACT, "WIKI_CONTACT") ??
    typedContact(inputs?.contact, `${inputs?.source}, key "contact"`);
  const via = gatewayOf(options.via, "--via") ?? gatewayOf(env.WIKI_VIA?.trim() || undefined, "WIKI_VIA");
  return { contact, via, waitScale: typedScale(env.WIKI_WAIT_SCALE) };
}

/** Where a request for `url` is really sent. */
export function routeOf({ via }: Access, url: URL): URL {
  if (!via || url.protocol !== "https:") return url;
  return new URL(`${via.href.replace(/\/+$/, "")}/${url.host}${url.pathname}${url.search}`);
}

/** What every wait for this host is multiplied by. Wikimedia's are never shortened. */
export function waitScaleFor(access: Access, url: URL): number {
  return isWikimedia(url) && !isLoopback(routeOf(access, url)) ? 1 : access.waitScale;
}

/** Throws unless `url` may be asked with this contact. Wikimedia counts by contact, so none is built in. */
export function requireContactFor(access: Access, url: URL): void {
  if (!isWikimedia(url)) return;
  const { contact } = access;
  if (!contact) {
    throw new InputError(`Wikimedia requires a contact address with every request. ${HOW_TO_GIVE_A_CONTACT}`);
  }
  if (isLoopback(routeOf(access, url)) || !isPlaceholder(contact)) return;
  throw new InputError(
    `${contact.place}: "${contact.text}" is a placeholder, but Wikimedia requires a real contact. ` +
      `${HOW_TO_GIVE_A_CONTACT}`,
  );
}

export function warnOfOddContact({ contact }: Access, warn: (text: string) => void): void {
  if (!contact || hasKnownForm(contact)) return;
  warn(
    `${contact.place}: "${contact.text}" is not an e-mail address, a URL or a wiki user name (User:NAME). ` +
      "Wikimedia does not count it as a contact, and then allows only 10 requests a minute.",
  );
}

function gatewayOf(text: string | undefined, place: string): URL | undefined {
  return text === undefined ? undefined : typedAddress(text, place, "http://127.0.0.1:8080");
}

function typedScale(text: string | undefined): number {
  const scale = text?.trim() ? Number(text) : 1;
  if (scale >= 0 && scale <= 1) return scale;
  throw new InputError(`WIKI_WAIT_SCALE must be a number from 0 to 1, not "${text}".`);
}

const MAX_LENGTH = 256;
/** Wikimedia looks for no contact in a User-Agent of over 512 characters. */
const MAX_SENT_LENGTH = 450;
/** What Wikimedia's gateway finds in a User-Agent, by `contact_info.lua` of wikimedia/operations-puppet. */
const FORMS = [
  /[\w.+-]@[\w-]*[a-z][\w-]*\.[a-z]{2}/i,
  /https?:\/\/[\w/.%-]/,
  /\([a-zA-Z\d]+:[a-zA-Z\d-]+; [Uu]ser:[\w .()-]+\)/,
  /\[\[[Uu]ser:[\w .()-]+\]\]/,
];
const USER_NAME = /\bUser:\s*([^\s[\]|;][^[\]|;]*)/i;
/** The domain of an e-mail address or web page, or one that stands alone. */
const DOMAINS = /(?<=@|\/\/)[\w.-]+|^[\w.-]+(?=$|\/)/g;
const RESERVED_DOMAIN = /(?:^|\.)(?:example(?:\.(?:com|org|net|edu))?|invalid|test|localhost)\.?$/i;
const FILL_IN = /\byour[_ .@-]?(?:e-?mail|address|contact|name|domain)(?![a-z])/i;

/** How the operator can be reached. */
export interface Contact {
  /** Fit for a header. */
  text: string;
  /** Where it was given, for messages. */
  place: string;
}

function typedContact(typed: string | undefined, place: string): Contact | undefined {
  const text = typed?.trim();
  if (!text) return undefined;
  if (/[\p{Cc}\p{Cs}]/u.test(text) || text.length > MAX_LENGTH) {
    throw new InputError(
      `${place}: a contact is one line of at most ${MAX_LENGTH} printable characters, ` +
        "such as your e-mail address.",
    );
  }
  const contact = { text: text.replace(/[^ -~]+/g, encodeURIComponent), place };
  const name = hasKnownForm(contact) ? undefined : USER_NAME.exec(text)?.[1].trim().replaceAll(" ", "_");
  return name ? { text: `https://meta.wikimedia.org/wiki/User:${encodeURIComponent(name)}`, place } : contact;
}

/** Whether it was copied from an example, so that it reaches nobody. */
export function isPlaceholder({ text }: Contact): boolean {
  const domains = text.match(DOMAINS) ?? [];
  return FILL_IN.test(text) || domains.some((domain) => RESERVED_DOMAIN.test(domain));
}

/** Whether it has a form that Wikimedia counts as a contact. */
export function hasKnownForm({ text }: Contact): boolean {
  // The User-Agent has it in brackets.
  return text.length <= MAX_SENT_LENGTH && FORMS.some((form) => form.test(`(${text})`));
}
