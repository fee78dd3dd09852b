// What an HTML file holds, for both its writer and the browser.
import type { FailedDocument, LinkedDocument } from "../../src/documents/document.ts";

/** What the page shows of an entity. */
export interface EntityCard {
  id: string;
  name: string;
  description: string;
  url?: string | null;
}

export interface SavedDocument {
  /** With offsets in code points. */
  result: LinkedDocument | FailedDocument;
  /** Its candidates, and the entities along its paths. */
  entities: EntityCard[];
  /** The KB's name in Neo4j. */
  neo4jName?: string;
}
