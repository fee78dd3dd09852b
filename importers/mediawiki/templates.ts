interface Arguments {
  positional: string[];
  named: Map<string, string>;
}

type Rendering = (args: Arguments) => string | undefined;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const RANGE_WORD = /^(-|–|to|and|or|by|x|×|to\(-\)|and\(-\)|\+\/-)$/;

const nth =
  (index: number): Rendering =>
  ({ positional }) =>
    positional.at(index);
const fixed =
  (text: string): Rendering =>
  () =>
    text;

/** `{{convert|5|to|6|km|mi}}` gives "5 to 6 km". */
const convert: Rendering = ({ positional }) =>
  positional.slice(0, RANGE_WORD.test(positional[1] ?? "") ? 4 : 2).join(" ");

const date: Rendering = ({ positional: [year, month, day] }) =>
  [day, MONTHS[Number(month) - 1] ?? month, year].filter(Boolean).join(" ");

/** The templates that put words into a sentence. All others, such as infoboxes and citations, put none. */
const RENDERINGS: [names: string, rendering: Rendering][] = [
  [
    "nowrap|nobr|small|big|em|strong|var|mvar|math|sic|abbr|vanchor|visible anchor|nihongo|unicode|polytonic|iast|sc|smallcaps",
    nth(0),
  ],
  ["flag|flagcountry|val|nts|sup|sub|keypress|linktext|nq|nastaliq|全形|僻字|地区用词", nth(0)],
  ["lang|langx|rtl-lang|script|color|font color", nth(1)],
  ["transl|transliteration|tlit", nth(-1)],
  ["ill|interlanguage link|interlanguage link multi", ({ positional, named }) => named.get("lt") ?? positional[0]],
  ["link-xx|le|lj|ilh", ({ positional }) => positional[2] || positional[0]],
  ["tsl|translink", ({ positional }) => positional[3] || positional[2] || positional[1]],
  ["lang-xx", nth(0)],
  ["zh|lang-zh", ({ positional, named }) => named.get("c") ?? named.get("s") ?? named.get("t") ?? positional[0]],
  ["convert|cvt", convert],
  ["frac|fraction|sfrac", ({ positional }) => [...positional.slice(0, -2), positional.slice(-2).join("/")].join(" ")],
  ["birth date|death date|start date|end date|birth date and age|death date and age|start date and age|dts", date],
  ["as of", (args) => `${args.named.has("lc") ? "as" : "As"} of ${date(args)}`],
  ["oldstyledate|oldstyledatedy", ({ positional }) => positional.slice(0, 2).join(" ")],
  ["circa|c.", ({ positional }) => `c. ${positional[0] ?? ""}`],
  [
    "bd",
    ({ positional: [born = "", birthday = "", died = "", deathday = ""] }) => `${born}${birthday}－${died}${deathday}`,
  ],
  ["chem|chem2", ({ positional }) => positional.join("")],
  ["snd|spnd|spaced ndash|spaced en dash", fixed(" – ")],
  ["ndash|en dash", fixed("–")],
  ["mdash|em dash", fixed("—")],
  ["nbsp|spaces|thinsp", fixed(" ")],
  ["'", fixed("&#39;")],
  ["'s", fixed("&#39;s")],
];

const BY_NAME = new Map(RENDERINGS.flatMap(([names, rendering]) => names.split("|").map((name) => [name, rendering])));

const MAX_KNOWN_NAMES = 20_000;
const knownNames = new Map<string, string>();

/** A template's name in one form, however it was written. */
export function templateName(written: string): string {
  const start = written.slice(0, 100);
  let name = knownNames.get(start);
  if (name === undefined) {
    if (knownNames.size === MAX_KNOWN_NAMES) knownNames.clear();
    // Copied, as a slice would keep its whole page in memory.
    const own = structuredClone(start);
    knownNames.set(
      own,
      (name = own
        .trim()
        .toLowerCase()
        .replaceAll("_", " ")
        .replace(/^template:/, "")),
    );
  }
  return name;
}

/** The words that a template puts into its sentence, or "" for none. */
export function renderTemplate(name: string, parts: () => string[]): string {
  if (name.startsWith("formatnum:")) return name.slice("formatnum:".length);
  const rendering = BY_NAME.get(name) ?? (/^(lang|link)-[a-z-]+$/.test(name) && BY_NAME.get(`${name.slice(0, 4)}-xx`));
  if (!rendering) return "";
  const args: Arguments = { positional: [], named: new Map() };
  for (const part of parts()) {
    const [, key, value] = /^\s*([\w-]+)\s*=(.*)$/s.exec(part) ?? [];
    if (key === undefined) args.positional.push(part.trim());
    else if (/^[1-9]$/.test(key)) args.positional[Number(key) - 1] = value.trim();
    else args.named.set(key, value.trim());
  }
  return rendering(args) ?? "";
}
