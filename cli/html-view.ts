import { renderDocument, renderPage } from "../server/page/html.ts";
import type { EntityCard } from "../server/page/saved.ts";
import type { FailedDocument, LinkedDocument, LinkedMention } from "../src/documents/document.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { addressOf } from "../src/neo4j/address.ts";
import { shortened } from "./table.ts";

const DESCRIPTION_LENGTH = 300;

function idsOf({ ranking = [], support = [] }: LinkedMention): string[] {
  const steps = support.flatMap(({ forward, backward }) => [...(forward ?? []), ...(backward ?? [])]);
  return [...ranking.map(({ entity }) => entity), ...steps];
}

/** Results as one HTML file: the web page, and then each document with what the page would ask a server for. */
export class HtmlView {
  readonly header = renderPage("saved").html;
  readonly #kb: KnowledgeBase;
  readonly #neo4jName: string | undefined;

  /** `server` is a Neo4j URL, which may name the KB. */
  constructor(directory: string, server: string | undefined) {
    this.#kb = KnowledgeBase.open(directory);
    const pulledAs = this.#kb.manifest.origin?.name;
    this.#neo4jName = server ? addressOf(server, pulledAs).kb : pulledAs;
  }

  rows(result: LinkedDocument | FailedDocument): string {
    const ids = new Set("mentions" in result ? result.mentions.flatMap(idsOf) : []);
    const entities = [...ids].flatMap((id) => this.#card(id) ?? []);
    return renderDocument({ result, entities, neo4jName: this.#neo4jName });
  }

  close(): Promise<void> {
    return this.#kb.close();
  }

  #card(id: string): EntityCard | undefined {
    const entity = this.#kb.entityById(id);
    return (
      entity && {
        id,
        name: entity.name,
        description: shortened(entity.description, DESCRIPTION_LENGTH),
        url: entity.url,
      }
    );
  }
}
