import type { Overview } from "../answers.js";
import type { Places } from "./data/places.js";
import type { Child } from "./dom.js";
import type { PlaceMap } from "./map.js";

/**
 * What a view draws on. Once `signal` is aborted the reader has gone elsewhere, and a request made with it
 * fails.
 */
export interface Scene {
  map: PlaceMap;
  overview: Overview;
  places: Places;
  /** Empty while there are no places. */
  language: string;
  chooseLanguage: (language: string) => void;
  /** Whether the reader's filter lets a place through. */
  isWanted: (place: { kind: string }) => boolean;
  signal: AbortSignal;
  /** Fills the panel, under this heading. */
  show: (title: string, ...children: Child[]) => void;
}

/** One kind of address: `#/NAME/ARGUMENT`. */
export type View = (scene: Scene, argument: string) => Promise<void>;
