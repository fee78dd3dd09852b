import { forget } from "../src/neo4j.ts";
import { amount } from "./output.ts";

export interface ForgetFlags {
  kb?: string;
  neo4j?: string;
}

export async function forgetCommand(run: string, { kb, neo4j }: ForgetFlags): Promise<void> {
  const documents = await forget(run, { kb, neo4j });
  console.error(`Removed the run ${run} from Neo4j, with its ${amount(documents, "documents")}.`);
}
