// Every field of every fact that we write. docs/shard-format.md says what they mean.
import type { FactKind } from "./facts.js";
import type { Statement } from "./statements.js";

type Present<Kind extends FactKind> = { kind: Kind; key: string; status: "present"; identity: string };

/** Confirmed absent. */
export type Missing<Kind extends FactKind> = {
  kind: Kind;
  key: string;
  status: "missing";
  proof: object;
  reason?: "names_a_section" | "language_not_prepared" | "malformed_tag";
  identity?: undefined;
  revision?: undefined;
};

/** A step from one title to the next. */
export type Alias = { from: string; to: string };

export type Label = { language: string; value: string; "for-language"?: string };

export type Sitelinks = Record<string, { title: string } | undefined>;

export type Entity = {
  id: string;
  lastrevid: number;
  labels: Record<string, Label | undefined>;
  sitelinks: Sitelinks;
  claims: Record<string, Statement[] | undefined>;
  redirects?: Alias;
};

export type EntityFact = Present<"entity"> & {
  revision: number;
  entity: Entity;
  redirect_proof?: { chain: string[]; source: string };
};

export type PageProof = { aliases: Alias[]; language: string; pageid: number; title: string };

/** For a tag that names an item, for one that is a sitelink, and for one that a page resolved. */
export type LinkProof =
  | Partial<Alias>
  | { item_sitelink: { qid: string; site: string; title: string }; snapshot: true }
  | (PageProof & { snapshot: true; langlinks?: Record<string, string>; canonical?: PageProof });

export type LinkFact = Present<"link"> & { revision: number; proof: LinkProof; sitelinks?: Sitelinks };

export type License = { identifier?: string; name?: string; url?: string };

/** What a page gives to each fact that is made of it. */
export type Article = {
  identity: string;
  revision: number;
  language: string;
  title: string;
  pageid: number;
  qid: string | null;
  timestamp: string | null;
  url: string;
  lead_html: string;
  license: License;
  original_notices: string;
  representation: object;
};

export type ArticleFact = Present<"article"> & Article & { aliases: Alias[] };

export type CategoryFact = Present<"category"> & {
  revision?: undefined;
  members: { title: string }[];
  bounded: true;
  limit: number;
  limit_reached: boolean;
  truncated: boolean;
  continuation: object;
};

export type FileRevision = { sha1: string; timestamp: string };

/** The API's answer, whole. */
export type ImageInfo = FileRevision & {
  url: string;
  thumburl?: string;
  descriptionurl?: string;
  width?: number;
  mime?: string;
  extmetadata?: Record<string, { value?: unknown } | undefined>;
  [field: string]: unknown;
};

export type CommonsFact = Present<"commons"> & {
  /** Of the description page. */
  revision: number;
  filename: string;
  pageid: number;
  aliases: Alias[];
  imageinfo: ImageInfo;
  categories: string[];
  file_revision: FileRevision;
};

export type MediaInfoFact = Present<"mediainfo"> & { revision: number; statements: { P180: Statement[] } };

export type Witness = {
  query: {
    pages: {
      compact: {
        title: string;
        imageinfo: (FileRevision & { description_revision: number; extmetadata: ImageInfo["extmetadata"] })[];
      };
    };
  };
};

export type FileFact = Present<"file"> & {
  revision: FileRevision;
  filename: string;
  asset: {
    path: string;
    sha256: string;
    bytes: number;
    url: string;
    input: `thumbnail${number}` | "original";
  };
  revision_before: Witness;
  revision_after: Witness;
};

export type PresentFact =
  ArticleFact | CategoryFact | CommonsFact | EntityFact | FileFact | LinkFact | MediaInfoFact;

/** A category is never missing, as the API cannot tell, and nor is a photo: its description is. */
type MissingFact = { [Kind in FactKind]: Missing<Kind> }[Exclude<FactKind, "category" | "file">];

/** A fact of our own making. The public `Fact` is open, since shards may come from other tools. */
export type KnownFact = PresentFact | MissingFact;

export type FactOf<Kind extends FactKind> = Extract<KnownFact, { kind: Kind }>;
