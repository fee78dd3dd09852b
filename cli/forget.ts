import { isNeo4jUrl } from "../src/neo4j/address.ts";
import { forget } from "../src/neo4j.ts";
import { counted } from "./output.ts";

export interface ForgetFlags {
  kb?: string;
  neo4j?: string;
}

export async function forgetCommand(run: string, { kb = "", neo4j }: ForgetFlags): Promise<void> {
  const documents = await forget(run, { neo4j: neo4j ?? (isNeo4jUrl(kb) ? kb : undefined) });
  console.error(`Removed the run ${run} from Neo4j, with its ${counted(documents)} documents.`);
}
