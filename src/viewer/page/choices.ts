// The header's controls for the language and for the kinds of places.
import { GROUP_OF_KIND, GROUPS, type Group, type Kind } from "../../places/kind-list.js";
import type { Address, Choices } from "./address.js";
import { button, byId, languageName } from "./dom.js";
import { kindIcon } from "./icons.js";

/** Each group's name, and the kind whose icon stands for it. */
const GROUP_LOOKS: Record<Group, [string, Kind]> = {
  sights: ["Sights", "castle"],
  land: ["Nature", "park"],
  water: ["Water", "lake"],
  inhabited: ["Towns", "settlement"],
  travel: ["Travel", "station"],
};
const STORED_LANGUAGE = "wiki-shards language";

/** A browser may refuse its storage. */
function withStorage(use: (storage: Storage) => unknown): string | undefined {
  try {
    return (use(localStorage) as string | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function isOfKinds(groups: Group[], kind: string): boolean {
  return groups.length === 0 || groups.includes(GROUP_OF_KIND[kind as Kind] as Group);
}

export class ChoiceControls {
  choices: Choices = { language: withStorage((storage) => storage.getItem(STORED_LANGUAGE)), kinds: [] };
  private readonly select = byId("language") as HTMLSelectElement;
  private readonly chips = new Map<Group, HTMLElement>();

  constructor(private readonly onChosen: () => void) {
    this.select.addEventListener("change", () => this.chooseLanguage(this.select.value));
    for (const [group, [name, kind]] of Object.entries(GROUP_LOOKS) as [Group, [string, Kind]][]) {
      const chip = button("button", name, () => this.toggle(group));
      chip.prepend(kindIcon(kind));
      this.chips.set(group, chip);
    }
    byId("kinds").append(...this.chips.values());
  }

  offer(languages: string[]): void {
    this.select.replaceChildren(...languages.map((code) => new Option(languageName(code), code)));
    this.select.hidden = languages.length < 2;
  }

  /** Takes what a new address says. One with a position is complete, so its lack of a filter counts too. */
  adopt({ language = this.choices.language, kinds, camera }: Address): void {
    this.choices = { language, kinds: camera || kinds.length > 0 ? kinds : this.choices.kinds };
  }

  chooseLanguage(language: string): void {
    this.choices.language = language;
    withStorage((storage) => storage.setItem(STORED_LANGUAGE, language));
    this.onChosen();
  }

  /** Brings the controls up to date, and gives the language to show: the chosen one, or the browser's. */
  show(languages: string[]): string {
    const wanted = [this.choices.language, ...navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]])];
    const language = wanted.find((each) => languages.includes(each ?? "")) ?? languages[0] ?? "";
    this.select.value = language;
    for (const [group, chip] of this.chips) chip.ariaPressed = String(this.choices.kinds.includes(group));
    return language;
  }

  private toggle(group: Group): void {
    this.choices.kinds = GROUPS.filter((each) => this.choices.kinds.includes(each) !== (each === group));
    this.onChosen();
  }
}
