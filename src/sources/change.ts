import { InputError } from "../errors.ts";
import type { OnProgress } from "../kb/build/report.ts";
import { Draft } from "../kb/draft.ts";
import type { Applied } from "../kb/edit/apply.ts";
import { type Manifest, readManifest } from "../kb/manifest.ts";
import { addressFor } from "../neo4j/address.ts";
import type { PushReport } from "../neo4j/push.ts";
import { kindOf, locateKb } from "./source.ts";

export interface ChangeOptions {
  /** Where a KB directory was pushed to. It gets the change too, or else neither does. */
  neo4j?: string;
  /** Overwrite edits and updates in Neo4j that this KB lacks, where they are in the way. */
  force?: boolean;
  onProgress?: OnProgress;
}

/**
 * Makes the next version of a KB directory or of a KB in Neo4j. Neo4j gets it first, so a refusal there changes nothing.
 * @internal
 */
export async function changeKb(
  kb: string,
  options: ChangeOptions,
  next: (draft: Draft, previous: Manifest) => Promise<Applied>,
): Promise<Applied & { previous: Manifest; pushed?: PushReport }> {
  const { neo4j, onProgress } = options;
  const kind = kindOf(kb);
  if (kind === "pack") throw new InputError("a pack never changes; change the KB that it was made from, and pack that");
  if (kind === "neo4j" && neo4j) throw new InputError("the KB is a Neo4j URL already; name no other server");
  const directory = await locateKb(kb, { onProgress, onWarning: () => {} });
  const isShared = kind === "neo4j" || neo4j !== undefined;
  if (readManifest(directory).origin?.mapping && isShared)
    throw new InputError(
      `sixhop never writes to a mapped graph; ${neo4j ? "leave out --neo4j" : "pull it into a directory, and change that"}`,
    );

  return Draft.using(directory, async (draft) => {
    const previous = draft.current!;
    const applied = await next(draft, previous);
    let { manifest } = applied;
    let pushed: PushReport | undefined;
    if (isShared && manifest.version !== previous.version) {
      const { pushUpdate } = await import("../neo4j/push-update.ts");
      const { touched = { entities: new Set(), sources: new Set(), keys: new Set() } } = applied;
      pushed = await pushUpdate(addressFor(kb, neo4j, previous), { directory, previous, manifest, touched }, options);
      const { updates, parts } = manifest;
      if (kind === "neo4j")
        manifest = {
          ...manifest,
          origin: { ...manifest.origin, revision: pushed.revision, updates, weights: parts?.weights },
        };
    }
    draft.commit(manifest);
    return { ...applied, manifest, previous, pushed };
  });
}
