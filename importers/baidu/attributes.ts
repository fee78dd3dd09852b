// What Baidu Baike's attributes say of an entity, in whichever format they come.

export type Attribute = [predicate: string, value: string];

export const SENSE = "义项描述";
export const SUMMARY = "摘要";
export const TAG = "标签";

const OTHER_NAME =
  /^(?:别名|别称|又名|又称|简称|全称|全名|本名|原名|曾用名|艺名|笔名|昵称|绰号|俗称|俗名|(?:其他|其它)(?:名称|译名)|(?:中文|外文|英文)(?:名称?|学名|简称|全称|别名)|英文缩写|书名|(?:公司|作品)名称)$/;
/** These say what kind of thing it is. An entity of the same name is most often a song or a book. */
const KIND =
  /^(?:标签|类型|类别|分类|性质|属性|性别|色彩|装帧|拼音|注音|词性|释义|解释|状态)$|(?:状态|进度|类型|风格)$/;
const TITLE = /《([^《》]+)》/g;
const SEPARATOR = /[、，,；;/／|｜\n]|(?<=\p{sc=Han})\s+(?=\p{sc=Han})/u;
const REMARK = /[(（][^()（）]*[)）]/g;
const QUANTITY = /^[\d\s\p{P}\p{S}年月日号元集页开岁分钟秒米万亿]*$/u;
const NO_VALUE = /^(?:无|暂无|不详|未知|其他|其它|none|null)$/i;
const MAX_NAME_LENGTH = 60;

const isName = (text: string): boolean =>
  text.length > 1 && text.length <= MAX_NAME_LENGTH && !QUANTITY.test(text) && !NO_VALUE.test(text);

const titlesIn = (value: string): string[] => Array.from(value.matchAll(TITLE), ([, title]) => title.trim());

/** `《活着》、余华(作家)等` gives `活着` and `余华`. */
function itemsOf(value: string, separator: RegExp = SEPARATOR): string[] {
  const items = value
    .replace(TITLE, "、")
    .replace(REMARK, "")
    .replace(/等{0,2}。?$/, "");
  return [...titlesIn(value), ...items.split(separator).map((item) => item.trim())];
}

/** The other names that the attributes give their own entity. */
export function aliasesIn(attributes: Attribute[]): string[] {
  // A name of its own may have a comma in it, where a list of others is divided by one.
  const names = attributes.flatMap(([predicate, value]) =>
    OTHER_NAME.test(predicate) ? itemsOf(value, /^[中外英书公作]/.test(predicate) ? /[、；;/／]/ : SEPARATOR) : [],
  );
  return [...new Set(names.filter(isName))];
}

/** The values that may name another entity. Of prose, only the titles count. */
export function referencesIn(attributes: Attribute[]): string[] {
  const names = attributes.flatMap(([predicate, value]) => {
    if (OTHER_NAME.test(predicate) || KIND.test(predicate)) return [];
    return predicate === SUMMARY || predicate === SENSE ? titlesIn(value) : [value, ...itemsOf(value)];
  });
  return [...new Set(names.filter(isName))];
}

const sentence = (text: string): string => (/[。！？.!?]$/.test(text) ? text : `${text}。`);

/** An encoder reads only a description's start, so the sense and the summary lead, and the other attributes follow. */
export function describe(attributes: Attribute[]): { lead: string; details: string } {
  const values = new Map<string, Set<string>>([SENSE, SUMMARY].map((predicate) => [predicate, new Set()]));
  for (const [predicate, value] of attributes)
    if (value) values.set(predicate, (values.get(predicate) ?? new Set<string>()).add(value));
  const [senses, summaries, ...others] = values;
  return {
    lead: [...senses[1], ...summaries[1]].map(sentence).join(""),
    details: others.map(([predicate, all]) => sentence(`${predicate}：${[...all].join("、")}`)).join(""),
  };
}

export function descriptionOf(attributes: Attribute[]): string {
  const { lead, details } = describe(attributes);
  return lead + details;
}
