import { MAX_FIELD_LENGTH } from "../limits.ts";

const joined = (column: string): string => `(
  SELECT id, string_agg(text, '' ORDER BY serial) AS ${column}
  FROM (SELECT id, ${column} AS text, min(serial) AS serial FROM staged_parts
    SEMI JOIN first_parts ON staged_parts.id = first_parts.id AND texts > 1 WHERE ${column} <> '' GROUP BY ALL)
  GROUP BY id)`;

/**
 * Joins the parts of each id into one entity, and adds those to `staged_records`.
 * Few ids have text in several parts, and only those are gathered in memory.
 */
export const JOIN_PARTS = `
  ALTER VIEW staged_records RENAME TO staged_wholes;
  CREATE TEMP TABLE first_parts AS
    SELECT id, coalesce(min(serial) FILTER (lead <> '' OR details <> ''), min(serial)) AS serial,
      count(*) FILTER (lead <> '' OR details <> '') AS texts, max(popularity) AS popularity
    FROM staged_parts ANTI JOIN staged_wholes USING (id) GROUP BY id;
  CREATE TEMP TABLE joined_parts AS
    SELECT serial, 'entity' AS kind, part.id, name, place, url, first_parts.popularity,
      nullif(left(concat(coalesce(leads.lead, part.lead), coalesce(rest.details, part.details)), ${MAX_FIELD_LENGTH}), '') AS description
    FROM staged_parts part JOIN first_parts USING (serial)
    LEFT JOIN ${joined("lead")} leads ON leads.id = part.id LEFT JOIN ${joined("details")} rest ON rest.id = part.id;
  DROP TABLE first_parts;
  CREATE VIEW staged_records AS FROM staged_wholes UNION ALL BY NAME FROM joined_parts`;
