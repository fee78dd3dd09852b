import { typeStep } from "../../src/kb/types.ts";

const INFOBOX =
  /^(?:infobox|infocaseta|infoboks|ficha de|基礎情報|карточка)(?![a-z])[ :/]*|^info\/| ?(?:infobox|信息框|資訊框|资讯框|정보)$/;
/** These hold a map or a name's spellings, and say nothing of the subject's kind. */
const HELPER = /^(?:|chinese|mapframe|korean name|name module|east asian name|begin|medal templates)$/;

const OWN_NAMES: [name: RegExp, type: string][] = [
  [/^(?:(?:automatic )?taxobox|(?:sub)?speciesbox|virusbox|生物分類表)$/, "/species"],
  [/^(?:chembox|drugbox)$/, "/chemical"],
  [/^starbox begin$/, "/location/star"],
  [/^geobox$/, "/location"],
];

/** The first that fits wins, so "football club" comes before "football". A Latin word must be the last of its name. */
const KINDS = Object.entries({
  character: "character|deity|superhero|角色",
  "location/country": "country|国家|國家|国",
  person:
    "person|biography|bio|player|officeholder|royalty|nobility|monarch|pharaoh|emperor|president|minister|governor|senator|congressman|judge|leader|saint|bishop|archbishop|pope|antipope|artist|writer|poet|actor|model|architect|astronaut|philosopher|scholar|academic|engineer|criminal|cricketer|golfer|swimmer|cyclist|boxer|wrestler|skater|skier|gymnast|athlete|sportsperson|coach|driver|rider|comedian|chef|youtuber|personality|creator|detainee|bodybuilder|scientist|economist|politician|theologian|composer|人物|艺人|藝人|作家|君主|皇帝|政治家|科学家|科學家|运动员|運動員|球员|球員",
  event:
    "conflict|battle|war|election|referendum|event|attack|season|tournament(?: main)?|match|games|competition|championships?|festival|occurrence|accident|earthquake|hurricane|storm|cyclone|spaceflight|holiday|race(?: report)?|战争|戰爭|战役|戰役|选举|選舉|事件|赛事|賽事",
  organization:
    "company|organi[sz]ation|party|club|team|mlb|league|conference|university|college|school|institute|agency|unit|military|airline|legislature|cabinet|union|band|network|radio station|channel|publisher|label|faction|exchange|bank|court|denomination|公司|会社|企业|企業|组织|組織|大学|大學|学校|學校|政党|政黨|球队|球隊",
  location:
    "settlement|place|location|city|town|village|commune|comune|dimos|municipality(?: ..)?|county|district|state|province.*|territory|region|canton|subdivision|division|constituency|area|dependency|continent|islands?|river|lake|sea|water|mountain(?: range| pass)?|park|site|nrhp|building|church|museum|stadium|venue|airport|station|bridge|dam|road|street|lighthouse|planet|constellation|galaxy|城市|行政区划?|行政區劃?|聚居地|市|县|縣|河流|山|湖泊|车站|車站|机场|機場|建筑|建築",
  work: "film|television|episode|album|song|single|book(?: series)?|novel|story|play|musical|composition|opera|anthem|poem|artwork|painting|journal|magazine|newspaper|publication|comic.*|game|rpg|document|legislation|treaty|电影|電影|映画|电视节目|電視節目|专辑|專輯|单曲|單曲|歌曲|书籍|書籍|游戏|遊戲",
  product:
    "software|os|programming language|website|computer|appliance|cpu|phone|system|automobile|motorcycle|aircraft(?: type| begin)?|ship(?: begin)?|locomotive|rocket|weapon|instrument|food|drink|brand|product|软件|軟體|网站|網站|汽车|汽車",
  disease: "disease|medical condition(?: \\(new\\))?|symptom|疾病",
  chemical: "drug|element|mineral|protein|enzyme|gene|元素",
  language: "language(?: family)?|语言|語言",
}).map(([root, names]): [string, RegExp] => [root, new RegExp(`(?<![a-z])(?:${names})$`)]);

/** Names that end as those of another kind do. */
const NOT_AS_THEY_END = /^(?:unit|writing system|art movement|physical quantity)$/;

function typeOf(template: string): string | undefined {
  const own = OWN_NAMES.find(([name]) => name.test(template));
  if (own) return own[1];
  const subject = template.replace(INFOBOX, "").trim();
  // Templates about a person are often named so alone in Chinese.
  if ((subject === template && !/^(?:艺人|藝人)$/.test(template)) || HELPER.test(subject)) return undefined;
  const root = NOT_AS_THEY_END.test(subject)
    ? "other"
    : (KINDS.find(([, names]) => names.test(subject))?.[0] ?? "other");
  const step = typeStep(subject);
  return root.endsWith(step) ? `/${root}` : `/${root}/${step}`;
}

/** An article's type from its infobox: `Infobox football biography` gives `/person/football_biography`. */
export function infoboxTypes(templates: string[]): string[] {
  const types = templates.flatMap((template) => typeOf(template) ?? []);
  return [...types.filter((type) => !type.startsWith("/other/")), ...types].slice(0, 1);
}
