/** CCKS2020's 24 types, each with the steps of other type trees that mean it: CFET's, CCKS2019's and FIGER's. */
const SYNONYMS = {
  Event: "事件",
  Person: "人 人物 human historicalperson entertainmentperson athlete",
  Work: "创作 作品 creativework movie tvplay tvshow art written_work music",
  Location: "地点 place building gpe",
  "Time&Calendar": "时间 time",
  Brand: "产品 品牌 product",
  "Natural&Geography": "astronomicalobject",
  Game: "游戏",
  Biological: "生物 plant animal organism living_thing",
  Medicine: "药物",
  Food: "食物",
  Software: "软件",
  Vehicle: "车辆",
  Website: "网站",
  "Disease&Symptom": "疾病 disease",
  Organization: "组织 机构 collegeoruniversity scientificorganization",
  Awards: "奖项 award",
  Education: "教育",
  Culture: "文化",
  Constellation: "星座 zodiac",
  "Law&Regulation": "法律 law",
  VirtualThings: "fictionalhuman fictionalthing",
  "Diagnosis&Treatment": "",
  Other: "其他 概念 群体 thing vocabulary",
};

const TYPES = new Map(
  Object.entries(SYNONYMS).flatMap(([type, steps]) =>
    [type.toLowerCase(), ...(steps.match(/\S+/g) ?? [])].map((step) => [step, type]),
  ),
);

/** The CCKS2020 type of the first of some type paths that has one. */
export function nilTypeOf(paths: string[]): string {
  const steps = paths.flatMap((path) => path.toLowerCase().split("/").reverse());
  return steps.map((step) => TYPES.get(step)).find(Boolean) ?? "Other";
}
