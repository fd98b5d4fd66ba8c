// What may stand behind the places. Without it, the browser is told to load nothing from elsewhere.
import { InputError } from "../system/errors.js";

export interface BaseMapOptions {
  /** A URL template of map tiles. */
  tiles?: string;
  /** The address of a MapLibre style. */
  style?: string;
}

export interface BaseMap {
  /** For the overview. */
  shown: { tiles?: string[]; style?: string };
  /** The page's Content-Security-Policy. */
  policy: string;
}

/** As MapLibre takes them: one for each of the servers that `{s}` stands for. */
function tileTemplates(template: string): string[] {
  const each = ["a", "b", "c"].map((server) => template.replaceAll("{s}", server).replace("{r}", "{ratio}"));
  return [...new Set(each)];
}

function tileOrigins(template: string): string[] {
  const origins = tileTemplates(template).map((url) => URL.parse(url)?.origin ?? "");
  const hasPosition = ["{z}", "{x}", "{y}"].every((part) => template.includes(part));
  const hasOtherParts = /[{}]/.test(template.replace(/\{[szxyr]\}/g, ""));
  if (
    !hasPosition ||
    hasOtherParts ||
    !origins.every((origin) => /^https?:\/\/[a-z0-9.-]+(:\d+)?$/.test(origin))
  ) {
    throw new InputError(
      `--tiles ${template} is no template of map tiles. ` +
        'Give one such as "https://tiles.example.org/{z}/{x}/{y}.png".',
    );
  }
  return [...new Set(origins)];
}

/** A style names the servers of its tiles and fonts, so any may be meant. On a site it can be a path. */
function styleOrigins(style: string, mayBePath: boolean): string[] {
  const isPath = mayBePath && /^\.{0,2}\/(?!\/)/.test(style);
  if ((isPath || /^https?:$/.test(URL.parse(style)?.protocol ?? "")) && !/\{[zxy]\}/.test(style))
    return ["https:", "http:"];
  const orPath = mayBePath ? ", or a path from the site's page, such as ./style.json" : "";
  throw new InputError(
    `--style ${style} is not the address of a MapLibre style. ` +
      `Give a URL such as https://maps.example.org/style.json${orPath}.`,
  );
}

export function baseMap({ tiles, style }: BaseMapOptions, { isSite = false } = {}): BaseMap {
  if (tiles !== undefined && style !== undefined)
    throw new InputError("The map can have only one background. Give either --tiles or --style.");
  const loaded = [
    "'self'",
    ...(tiles === undefined ? [] : tileOrigins(tiles)),
    ...(style === undefined ? [] : styleOrigins(style, isSite)),
  ].join(" ");
  const none = ["default-src", "base-uri", "form-action"].map((directive) => `${directive} 'none'`);
  const own = ["script-src 'self'", "style-src 'self'", `connect-src ${loaded}`];
  return {
    shown: { tiles: tiles === undefined ? undefined : tileTemplates(tiles), style },
    policy: [...none, ...own, `img-src ${loaded} data: blob:`].join("; "),
  };
}
