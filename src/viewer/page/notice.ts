import { byId } from "./dom.js";

/** The page has one notice. Of several things to say, it says the first of these. */
const TOPICS = ["connection", "mishap", "places", "source"] as const;
const MISHAP_MS = 10_000;

const messages: Partial<Record<(typeof TOPICS)[number], string>> = {};
let ending: number | undefined;

/** Without a message, takes back what was said on the topic. */
export function announce(topic: (typeof TOPICS)[number], message?: string): void {
  messages[topic] = message;
  const text = TOPICS.map((each) => messages[each]).find(Boolean) ?? "";
  const notice = byId("notice");
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = text === "";
}

/** For what went wrong once, and leaves the page usable. The message goes away by itself. */
export function announceMishap(message: string): void {
  announce("mishap", message);
  clearTimeout(ending);
  ending = setTimeout(() => announce("mishap"), MISHAP_MS);
}
