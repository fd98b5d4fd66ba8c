// For tests elsewhere that use a job of the first release.
import { withServices } from "./services.js";

export { API } from "./services.js";
export const withCommons = (work) => withServices("release-1", work);
