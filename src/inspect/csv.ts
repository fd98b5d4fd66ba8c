export { csvHead, csvLine } from "../system/csv.js";
