import { hash as sha256 } from "node:crypto";
import { availableParallelism } from "node:os";
import { chooseEncoder } from "../../../models/catalogue.ts";
import { InputError } from "../../errors.ts";
import { Folding } from "../../text/fold.ts";
import { guessLanguage, isChinese, languageOfTag } from "../../text/language.ts";
import type { Draft } from "../draft.ts";
import { KB_FORMAT, nameOf } from "../manifest.ts";
import { type SampledPage, writePassages } from "../passages.ts";
import { BaseWriter } from "./base-writer.ts";
import type { Build } from "./build-context.ts";
import { classify, unmatchedItems } from "./classify.ts";
import type { ImportReport, OnProgress } from "./report.ts";
import { resolvePages } from "./resolve.ts";
import { samplePages } from "./sample-passages.ts";
import type { RecordSource } from "./source.ts";
import { attachStaged, type Staged, stagedPaths } from "./staged.ts";
import { Workbench } from "./workbench.ts";
import { writeAliases } from "./write-aliases.ts";
import { writeEntities } from "./write-entities.ts";
import { writeGraph } from "./write-graph.ts";

export interface BaseOptions {
  /** A code such as `en` or `zh`. Without it, the source's own language, else that of the names' script. */
  language?: string;
  /** A model's hub name or folder, or `none` for TF-IDF. Without it, the language's default. */
  encoder?: string;
  /** Keep only this many entities, the most linked. */
  top?: number;
  /** Keep only the instances of these Wikidata classes, or of their subclasses. */
  classes?: string[];
  /** The default is one for each core. */
  threads?: number;
  onProgress?: OnProgress;
}

type Written = Omit<ImportReport, "manifest"> & Pick<ImportReport["manifest"], "counts"> & { passages: SampledPage[] };

async function write(
  build: Build,
  texts: string[],
  staged: Staged,
  language: string,
  source: RecordSource,
  options: BaseOptions,
): Promise<Written> {
  const { workbench, base, onProgress } = build;
  onProgress({ stage: "resolving links" });
  await classify(workbench, options.classes);
  const omissions = await resolvePages(workbench, texts.length > 0 && isChinese(language), options.top);
  const [repeated] = omissions;
  if (source.repeatedIdAdvice && repeated.count > 0)
    throw new InputError(
      `some ids are not unique, such as ${repeated.examples.join("; ")}. ${source.repeatedIdAdvice}`,
    );
  const entities = await workbench.number("SELECT count(*) FROM numbers");
  if (entities === 0)
    throw new InputError(
      options.classes
        ? `no entity is of the class ${options.classes.join(" or ")}`
        : `the input holds no entities${staged.omissions.map(({ reason }) => `; left out: ${reason}`).join("")}`,
    );
  onProgress({ stage: "writing the graph" });
  const inLinkOffsets = await writeGraph(workbench, base, entities);
  onProgress({ stage: "counting anchors" });
  const pages = texts.length > 0 ? await samplePages(workbench) : new Map<number, SampledPage>();
  const { aliases, omission } = await writeAliases(build, { paths: texts, pages });
  onProgress({ stage: "writing entities" });
  const { descriptions, ...tally } = await writeEntities(build, inLinkOffsets);
  const countPages = (kind: string): Promise<number> =>
    workbench.number(`SELECT count(*) FROM pages SEMI JOIN landings USING (serial) WHERE kind = '${kind}'`);
  return {
    counts: { entities, descriptions, aliases, links: inLinkOffsets[entities] },
    redirects: await countPages("redirect"),
    disambiguations: await countPages("disambiguation"),
    ...tally,
    passages: [...pages.values()].filter(({ paragraphs }) => paragraphs.length > 0),
    omissions: [...omissions, omission, await unmatchedItems(workbench)],
  };
}

function addPassages(draft: Draft, pages: SampledPage[]): Promise<string> {
  const folder = draft.newFolder();
  writePassages(folder, pages);
  return draft.add(folder);
}

/** @internal Compiles a source's records into a base, and adds that to a draft. */
export async function buildBase(source: RecordSource, draft: Draft, options: BaseOptions): Promise<ImportReport> {
  const { threads = availableParallelism(), onProgress = () => {} } = options;
  const staged = await source.stage(draft.scratch);
  const language = languageOfTag(options.language ?? "") ?? source.language ?? guessLanguage(staged.sample);
  const inherited = options.encoder === undefined && language === source.language ? source.encoder : undefined;
  const encoder =
    inherited === undefined ? chooseEncoder(options.encoder, isChinese(language) ? "zh" : language) : inherited;

  const [scratch, folder] = [draft.newFolder(), draft.newFolder()];
  const workbench = await Workbench.open(scratch, threads);
  const base = new BaseWriter(folder);
  let written: Written;
  try {
    await attachStaged(workbench, draft.scratch, staged);
    const build = { workbench, base, folding: new Folding(language), threads, onProgress };
    written = await write(build, stagedPaths(draft.scratch, staged, "texts"), staged, language, source, options);
  } finally {
    workbench.close();
    await base.close();
  }
  onProgress({ stage: "saving" });
  const hash = await draft.add(folder, base.digest());
  const { counts, omissions, passages, ...report } = written;
  const parts = passages.length > 0 ? { passages: await addPassages(draft, passages) } : undefined;
  const isAsItWas = language === source.language && encoder === source.encoder;
  const trained = source.updates && source.weights ? [...source.weights.values()] : [];
  const version =
    (isAsItWas && source.version) ||
    nameOf(hash, language, encoder, ...trained.map((content) => sha256("sha256", content)).sort());
  return {
    manifest: { format: KB_FORMAT, version, base: hash, language, encoder, counts, parts, origin: source.origin },
    ...report,
    omissions: [...(source.omissions?.list() ?? []), ...staged.omissions, ...omissions].filter(
      ({ count }) => count > 0,
    ),
  };
}
