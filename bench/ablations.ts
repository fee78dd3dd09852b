import type { Document } from "../src/documents/document.ts";
import { Evaluation } from "../src/evaluation/evaluation.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { BSAED, type BsaedSettings } from "../src/linking/bsaed.ts";
import { Pipeline } from "../src/linking/pipeline.ts";
import { undirected } from "./graphs.ts";
import { check, percent, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

type Variant = Partial<BsaedSettings> & { isUndirected?: boolean };

const VARIANTS: [label: string, variant: Variant][] = [
  ["BSAED (α = 0.4)", {}],
  ["without RePath (α = 0)", { pathShare: 0 }],
  ["without SimText (α = 1)", { pathShare: 1 }],
  ["without CM", { usesConfidence: false }],
  ["without SimCon", { usesContext: false }],
  ["undirected paths", { isUndirected: true }],
  ...[0.2, 0.6, 0.8].map((pathShare): [string, Variant] => [`α = ${pathShare}`, { pathShare }]),
];

async function accuracyOf(
  directory: string,
  documents: Document[],
  { isUndirected, ...settings }: Variant,
): Promise<number> {
  const opened = KnowledgeBase.open(directory);
  const kb = new KnowledgeBase({ ...opened.share(), graph: isUndirected ? undirected(opened.graph) : opened.graph });
  const pipeline = new Pipeline(kb, { settings: { ...BSAED, ...settings } });
  const evaluation = new Evaluation();
  for (const document of documents)
    evaluation.add(document, await pipeline.link(document, { profile: "bsaed" }), false);
  for (const resource of [pipeline, kb, opened]) await resource.close();
  return evaluation.scores().accuracyLinked!;
}

/** The BSAED paper's ablations, on the two data sets that have directed links and descriptions. */
export async function ablations(workspace: Workspace): Promise<void> {
  const chess = [await workspace.kb("chess"), await workspace.documents("chess", "test")] as const;
  const open = [await workspace.kb("open"), await workspace.documents("open", "aida-testb")] as const;
  const row = startTable("Ablations (% of linked mentions right)", ["variant", "`chess` test", "`open` aida-testb"]);
  const onChess: number[] = [];
  for (const [label, variant] of VARIANTS) {
    onChess.push(await accuracyOf(...chess, variant));
    row(label, percent(onChess.at(-1)!), percent(await accuracyOf(...open, variant)));
  }
  check(onChess[0] >= onChess[1], "on chess, BSAED is no worse than without RePath");
}
