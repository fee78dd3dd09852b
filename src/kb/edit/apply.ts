import { InputError } from "../../errors.ts";
import type { Omissions, OnProgress } from "../build/report.ts";
import type { Draft } from "../draft.ts";
import { KnowledgeBase } from "../knowledge-base.ts";
import { KB_FORMAT, type Manifest, nameOf } from "../manifest.ts";
import { Overlay } from "../overlay.ts";
import type { PlacedEdit } from "./edit.ts";
import { Editor, type Touched } from "./editor.ts";
import { logPath, type Update, withoutPlaces, writeLog } from "./log.ts";

// Every reader loads the overlay. It goes into a new base once it is a tenth of the KB, within these sizes.
const MIN_COMPACTED_SIZE = 2000;
const MAX_OVERLAY_SIZE = 50_000;

export interface ApplyOptions {
  omissions: Omissions;
  /** Updates that the version has in it already, and that its log lacks. */
  inherited?: Update[];
  onProgress?: OnProgress;
}

export interface Applied {
  manifest: Manifest;
  touched?: Touched;
  isCompacted?: boolean;
}

/** The same edits of the same version give the same version, on any machine. */
export function updateOf(from: string, edits: PlacedEdit[]): Update {
  return { id: nameOf(from, withoutPlaces(edits)), from, edits };
}

async function compacted(kb: KnowledgeBase, draft: Draft, onProgress?: OnProgress): Promise<Partial<Manifest>> {
  return (await import("./compact.ts")).compact(kb, draft, onProgress);
}

/** A version in the current format, which an earlier one becomes by having its base built again. */
export async function upgraded(draft: Draft, manifest: Manifest, onProgress?: OnProgress): Promise<Manifest> {
  if (manifest.format === KB_FORMAT) return manifest;
  const { directory } = draft;
  return {
    ...manifest,
    ...(await KnowledgeBase.using({ directory, manifest }, (kb) => compacted(kb, draft, onProgress))),
  };
}

/** Adds to a draft the version that some updates make of another. It is not committed. */
export async function applyUpdates(
  draft: Draft,
  start: Manifest,
  updates: Update[],
  options: ApplyOptions,
): Promise<Applied> {
  const { omissions, inherited = [], onProgress } = options;
  const logged = [...inherited, ...updates];
  if (logged.length === 0) return { manifest: start };
  const manifest = await upgraded(draft, start, onProgress);
  return KnowledgeBase.using({ directory: draft.directory, manifest }, async (kb) => {
    onProgress?.({ stage: "editing" });
    const editor = new Editor(kb, omissions);
    let { version } = manifest;
    for (const { id, from, edits } of updates) {
      editor.apply(edits);
      version = from === version ? id : nameOf(version, id);
    }
    const { counts, touched } = editor;
    if (counts.entities === 0) throw new InputError("the edits would leave the KB without an entity");
    const { overlay } = kb.tables;
    const isCompacted = overlay.size > Math.min(MAX_OVERLAY_SIZE, Math.max(MIN_COMPACTED_SIZE, counts.entities / 10));
    const next = { ...manifest, version, counts, ...(isCompacted && (await compacted(kb, draft, onProgress))) };

    const folder = draft.newFolder();
    (isCompacted ? new Overlay(next.counts) : overlay).write(folder);
    writeLog(folder, logPath(draft.directory, manifest), logged);
    const parts = { ...manifest.parts, edits: await draft.add(folder) };
    return { manifest: { ...next, parts, updates: (manifest.updates ?? 0) + logged.length }, touched, isCompacted };
  });
}
