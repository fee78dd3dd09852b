import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { chooseEncoder } from "../../../models/catalogue.ts";
import { InputError } from "../../errors.ts";
import { Folding } from "../../text/fold.ts";
import { guessLanguage, isChinese, languageOfTag } from "../../text/language.ts";
import { KB_FORMAT, type Origin } from "../manifest.ts";
import type { KbRecord } from "../records.ts";
import { BaseWriter } from "./base-writer.ts";
import { Draft } from "./draft.ts";
import type { ImportReport, Omissions, OnProgress } from "./report.ts";
import { resolvePages } from "./resolve.ts";
import { Staging } from "./staging.ts";
import { Workbench } from "./workbench.ts";
import { writeAliases } from "./write-aliases.ts";
import { writeEntities } from "./write-entities.ts";
import { writeGraph } from "./write-graph.ts";

export interface BuildOptions {
  /** A code such as `en` or `zh`. Without it, the source's own language, else that of the names' script. */
  language?: string;
  /** A model's hub name or folder, or `none` for TF-IDF. Without it, the language's default. */
  encoder?: string;
  onProgress?: OnProgress;
}

/** Records in batches, and what their source says of itself once it is read. */
export interface RecordSource {
  batches: AsyncIterable<Iterable<KbRecord>> | Iterable<Iterable<KbRecord>>;
  language?: string;
  /** The encoder that goes with that language; null for none. */
  encoder?: string | null;
  origin?: Origin;
  /** What the source itself left out. */
  omissions?: Omissions;
  /** Makes a repeated id an error, with this advice. */
  repeatedIdAdvice?: string;
}

async function stage(source: RecordSource, folder: string): Promise<Staging> {
  const staging = new Staging(folder);
  try {
    for await (const batch of source.batches) for (const record of batch) staging.add(record);
  } finally {
    staging.close();
  }
  if (staging.entityCount === 0) throw new InputError("the input holds no entities");
  return staging;
}

async function compile(
  source: RecordSource,
  staging: Staging,
  draft: Draft,
  options: BuildOptions,
): Promise<ImportReport> {
  const language = languageOfTag(options.language ?? "") ?? source.language ?? guessLanguage(staging.nameSample);
  const inherited = options.encoder === undefined && language === source.language ? source.encoder : undefined;
  const encoder =
    inherited === undefined ? chooseEncoder(options.encoder, isChinese(language) ? "zh" : language) : inherited;
  const { onProgress = () => {} } = options;
  const workbench = await Workbench.open(draft.scratch);
  const base = new BaseWriter(draft.base);
  const build = { workbench, base, folding: new Folding(language), scratch: draft.scratch, onProgress };
  const countPages = (kind: string): Promise<number> =>
    workbench.number(`SELECT count(*) FROM pages SEMI JOIN landings USING (serial) WHERE kind = '${kind}'`);
  try {
    onProgress({ stage: "resolving links" });
    for (const file of staging.files) await workbench.attach(file);
    const omissions = await resolvePages(workbench, staging.hasArticles && isChinese(language));
    const [repeated] = omissions;
    if (source.repeatedIdAdvice && repeated.count > 0) {
      throw new InputError(
        `some ids are not unique, such as ${repeated.examples.join("; ")}. ${source.repeatedIdAdvice}`,
      );
    }
    const entities = await countPages("entity");
    onProgress({ stage: "writing the graph" });
    const inLinkOffsets = await writeGraph(workbench, base, entities);
    onProgress({ stage: "writing entities" });
    const descriptions = await writeEntities(build, inLinkOffsets);
    onProgress({ stage: "counting anchors" });
    const { aliases, omission } = await writeAliases(build, staging.hasArticles);

    const hash = base.digest();
    const version = createHash("sha256")
      .update(JSON.stringify([hash, language, encoder]))
      .digest("hex")
      .slice(0, 16);
    const counts = { entities, descriptions, aliases, links: inLinkOffsets[entities] };
    return {
      manifest: { format: KB_FORMAT, version, base: hash, language, encoder, counts, origin: source.origin },
      redirects: await countPages("redirect"),
      disambiguations: await countPages("disambiguation"),
      omissions: [...(source.omissions?.list() ?? []), ...omissions, omission].filter(({ count }) => count > 0),
    };
  } finally {
    workbench.close();
    await base.close();
  }
}

/** Builds a KB directory, or a new version of one. If it fails or is killed, the previous version stays whole. */
export async function buildKb(
  source: RecordSource,
  directory: string,
  options: BuildOptions = {},
): Promise<ImportReport> {
  // Wrong options are refused before the reading, which may take hours.
  if (options.language !== undefined && !languageOfTag(options.language)) {
    throw new InputError(`expected a language code such as en or zh, found "${options.language}"`);
  }
  chooseEncoder(options.encoder, "en");
  const draft = new Draft(resolve(directory));
  try {
    const staging = await stage(source, draft.scratch);
    const report = await compile(source, staging, draft, options);
    await draft.publish(report.manifest);
    return report;
  } finally {
    draft.discard();
  }
}
