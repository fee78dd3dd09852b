import { chooseEncoder } from "../../../models/catalogue.ts";
import { InputError } from "../../errors.ts";
import { languageOfTag } from "../../text/language.ts";
import { Draft } from "../draft.ts";
import { applyUpdates } from "../edit/apply.ts";
import { readLog, type Update } from "../edit/log.ts";
import type { Manifest } from "../manifest.ts";
import { readTrained, type TrainedFiles, withTrained } from "../weights-file.ts";
import { type BaseOptions, buildBase } from "./base.ts";
import { type ImportReport, Omissions } from "./report.ts";
import type { RecordSource } from "./source.ts";

export interface BuildOptions extends BaseOptions {
  /** Forget the KB's updates, instead of making them again. */
  discardEdits?: boolean;
}

/** A source that knows of updates is a graph. Those that came from it before are its own affair. */
function updatesToReplay({ updates, replays }: RecordSource, own: Update[], pulled = 0): Update[] {
  if (!updates) return replays ?? own;
  const known = new Set(updates.map(({ id }) => id));
  return own.slice(pulled).filter(({ id }) => !known.has(id));
}

/** A graph's version counts its weights already. The paragraphs for training are not in it, and stay if the KB had any. */
async function asPulled(draft: Draft, built: Manifest, files: TrainedFiles): Promise<Manifest> {
  const weights = (await withTrained(draft, built, files)).parts?.weights;
  const passages = draft.current?.parts?.passages;
  return (weights ?? passages)
    ? { ...built, parts: { weights, passages }, origin: { ...built.origin, weights } }
    : built;
}

/**
 * Builds a KB directory, or a new version of one. If it fails or is killed, the previous version stays whole.
 * @internal
 */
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
  const build = async (draft: Draft): Promise<ImportReport> => {
    const { current } = draft;
    const own = current && !options.discardEdits ? readLog(directory, current) : [];
    const report = await buildBase(source, draft, options);
    const updates = options.discardEdits ? [] : updatesToReplay(source, own, current?.origin?.updates);
    const omissions = new Omissions();
    omissions.merge(report.omissions);
    const { parts, origin } = current ?? {};
    const isTrainedHere =
      source.weights === undefined || (source.updates && parts?.weights && parts.weights !== origin?.weights);
    const weights = isTrainedHere ? readTrained(directory, current) : source.weights!;
    const built = source.updates
      ? await asPulled(draft, report.manifest, source.weights ?? new Map())
      : report.manifest;
    const applied = await applyUpdates(draft, built, updates, {
      omissions,
      inherited: source.updates,
      onProgress: options.onProgress,
    });
    const manifest = await withTrained(draft, applied.manifest, weights);
    draft.commit(manifest);
    return {
      ...report,
      manifest,
      omissions: omissions.list(),
      ...(updates.length > 0 && { replayed: updates.length }),
    };
  };
  return Draft.using(directory, build, { imports: true, resumeKey: source.resumeKey });
}
