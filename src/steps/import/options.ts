import type { InputsOptions } from "../../inputs/inputs-file.js";
import type { LanguagesOptions } from "../../inputs/languages.js";
import type { AccessOptions } from "../../net/access.js";
import type { AnswerOptions } from "../../work/max-age.js";
import type { StepOptions } from "../../work/options.js";

export interface ImportOptions
  extends StepOptions,
    InputsOptions,
    LanguagesOptions,
    AccessOptions,
    AnswerOptions {
  /** Default: subjects.ndjson in the work directory. */
  subjects?: string;
  /** Read the dump or ask the API again if the job or its index lacks languages or properties. */
  reindex?: boolean;
}
