import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { locateModel } from "../../dist/models/model-files.js";

/** Makes the run's scratch folder, and downloads the models first, so that no test's time limit covers a download. */
export default async function setUp() {
  const scratch = mkdtempSync(join(tmpdir(), "sixhop-test-"));
  process.env.SIXHOP_TEST_SCRATCH = scratch;
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  for (const model of [
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-chinese",
    "Xenova/all-MiniLM-L6-v2",
  ]) {
    await locateModel(model);
  }
}
