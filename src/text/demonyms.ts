/** Adjectives and peoples that no rule leads from to their place. */
const IRREGULAR = new Map(
  Object.entries({
    american: "united states",
    british: "united kingdom",
    briton: "united kingdom",
    english: "england",
    french: "france",
    dutch: "netherlands",
    swiss: "switzerland",
    greek: "greece",
    danish: "denmark",
    dane: "denmark",
    spanish: "spain",
    spaniard: "spain",
    welsh: "wales",
    irish: "ireland",
    finnish: "finland",
    pole: "poland",
    swede: "sweden",
    norwegian: "norway",
    portuguese: "portugal",
    czech: "czech republic",
    dominican: "dominican republic",
    soviet: "soviet union",
    cypriot: "cyprus",
    filipino: "philippines",
    peruvian: "peru",
    panamanian: "panama",
    congolese: "congo",
    togolese: "togo",
    flemish: "flanders",
    cornish: "cornwall",
    emirati: "united arab emirates",
    saudi: "saudi arabia",
    malagasy: "madagascar",
    mozambican: "mozambique",
    monegasque: "monaco",
    afghan: "afghanistan",
  }),
);

/** An adjective's ending, and what its place may have instead. */
const ENDINGS: [ending: string, replacements: string[]][] = [
  ["ian", ["ia", "", "y", "a", "e", "ium", "i", "ies"]],
  ["ean", ["ea", "e", ""]],
  ["an", ["a", "", "o", "any", "as", "e"]],
  ["ese", ["", "a", "on"]],
  ["ish", ["", "land", "and", "en", "ey", "istan"]],
  ["ine", ["ina", "ines"]],
  ["ic", ["", "a"]],
  ["er", ["", "e"]],
  ["i", ["", "ia", "iland"]],
  ["", ["ia", "istan", "stan", "land"]],
];

/** The match keys of the places that an English adjective or people may belong to. Most are no place at all. */
export function placesOf(key: string): string[] {
  const adjective = key.replace(/(?<=ch|sh)(?:wo)?m[ae]n$|s$/, (ending) => (key.endsWith("ss") ? ending : ""));
  const irregular = IRREGULAR.get(adjective);
  if (irregular) return [irregular];
  const [ending, replacements] = ENDINGS.find(([end]) => adjective.endsWith(end))!;
  const stem = adjective.slice(0, adjective.length - ending.length);
  return stem.length < 3 ? [] : replacements.map((replacement) => stem.replace(/tt$/, "t") + replacement);
}
