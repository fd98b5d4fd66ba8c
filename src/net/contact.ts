import { InputError } from "../system/errors.js";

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

export function typedContact(typed: string | undefined, place: string): Contact | undefined {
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
