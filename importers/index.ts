// The public `sixhop/importers`.
export type { ImportProgress, ImportReport, Omission } from "../src/kb/build/report.ts";
export type { Edit } from "../src/kb/edit/edit.ts";
export { type ImportOptions, type ImportResult, importFiles } from "./import.ts";
export { type UpdateOptions, type UpdateReport, update, updateFromFiles } from "./update.ts";
