// A made-up corpus in the shape of DuEL (CCKS2020). No name is in two of its files, so no prior can decide a case.
import { seededRandom } from "../../models/random.ts";
import { file, scratch, toLines } from "./fixtures.ts";

const FAMILY = "赵钱孙周吴郑冯陈褚卫蒋沈韩杨朱秦尤许吕施孔曹严魏陶姜";
const GIVEN = "岚峻澜霁珩瑾璇昶晟煦笙筠菡蓁翊骁琛珂泓沛嵩岑韬彧";
const THING = "苍碧赤玄翠银霜雾潮岭汀崖鹭鲸麟枫樟荻砚磬舷灯塔渡";

const CONTEXTS = {
  Person: ["昨天{}在会上发表了讲话", "{}今年多大年纪了", "记者采访了{}和他的妻子", "{}先生微笑着走进大厅"],
  Work: ["我连夜读完了{}的最后一章", "{}全文免费阅读", "{}的结局写得太仓促", "求{}的电子版下载"],
  Location: ["从这里开车去{}要多久", "{}明天的天气预报", "我们打算搬到{}居住", "{}附近有哪些酒店"],
};
const SENSES = { Person: "中国当代人物", Work: "长篇小说", Location: "山区的一个村庄" };
const NEUTRAL = ["{}和{}的最新消息", "{}与{}有什么关系", "关于{}以及{}的讨论"];
const TRADES = [
  ["足球运动员，在联赛中司职前锋，多次进球", "足球俱乐部，参加联赛，拥有多名前锋运动员"],
  ["流行歌手，发行过多张音乐专辑和唱片", "唱片公司，为流行歌手发行音乐专辑"],
];

/**
 * Each file has `groups` of cases, of 10 rows each. `cases` gives the test file's text_ids by what alone decides them:
 * - `type`: a person, a novel and a village share a name, and the context says which kind is meant.
 * - `nil`: the same contexts around a name that the KB lacks.
 * - `cooccurrence`: the description of the other mention is like that of one namesake.
 * - `hyperlink`: a film's director is one of two namesakes, by a pen name. `hasLinks: false` leaves that attribute out.
 *
 * `test` has no labels, and `gold` is the same rows with them.
 */
export function duel({ seed = 1, groups = { train: 24, dev: 6, test: 6 }, hasLinks = true } = {}) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const used = new Set();
  const fresh = (...alphabets) => {
    const name = alphabets.map(pick).join("");
    return used.has(name) ? fresh(...alphabets) : (used.add(name), name);
  };
  const person = () => fresh(FAMILY, GIVEN, GIVEN);
  const thing = () => fresh(THING, THING, THING);

  const kb = [];
  const subject = (name, type, attributes, alias = []) => {
    const data = Object.entries(attributes).map(([predicate, object]) => ({ predicate, object }));
    kb.push({ alias, subject_id: String(10001 + kb.length), data, type, subject: name });
    return [name, kb.at(-1).subject_id];
  };
  // So that the lower id is not always the same kind.
  const shuffled = (items) => (random() < 0.5 ? items : items.toReversed());

  function rowOf(template, ...mentions) {
    const [first, ...rest] = template.split("{}");
    let text = first;
    const data = mentions.map(([mention, kb_id], i) => {
      const offset = String([...text].length);
      text += mention + rest[i];
      return { kb_id, mention, offset };
    });
    return { text, mention_data: data };
  }

  function group() {
    const [shared, colleague, director] = [person(), person(), person()];
    const types = shuffled(Object.keys(CONTEXTS));
    return {
      type: types.map((type) => rowOf(pick(CONTEXTS[type]), subject(shared, type, { 义项描述: SENSES[type] }))),
      nil: types.map((type) => rowOf(pick(CONTEXTS[type]), [person(), `NIL_${type}`])),
      cooccurrence: shuffled(TRADES).map(([trade, firm]) =>
        rowOf(
          pick(NEUTRAL),
          subject(colleague, "Person", { 摘要: trade }),
          subject(thing(), "Organization", { 摘要: firm }),
        ),
      ),
      hyperlink: [thing(), thing()].map((penName) =>
        rowOf(
          pick(NEUTRAL),
          subject(director, "Person", { 义项描述: "电影导演" }, [penName]),
          subject(thing(), "Work", { 义项描述: "剧情电影", ...(hasLinks && { 导演: penName }) }),
        ),
      ),
    };
  }

  function split(count) {
    const [rows, cases] = [[], { type: [], nil: [], cooccurrence: [], hyperlink: [] }];
    for (const [kind, some] of Array.from({ length: count }, group).flatMap(Object.entries)) {
      for (const row of some) cases[kind].push(String(rows.push({ text_id: String(rows.length + 1), ...row })));
    }
    return { rows, cases };
  }

  const [train, dev, { rows: gold, cases }] = [split(groups.train).rows, split(groups.dev).rows, split(groups.test)];
  const test = gold.map((row) => ({
    ...row,
    mention_data: row.mention_data.map(({ mention, offset }) => ({ mention, offset })),
  }));
  return { kb, train, dev, test, gold, cases };
}

/** The paths of a corpus's files, in a new folder. */
export function duelFiles(corpus = duel()) {
  const folder = scratch();
  const path = (name) => file(`${name}.json`, toLines(corpus[name]), folder);
  return { kb: path("kb"), train: path("train"), dev: path("dev"), test: path("test"), gold: path("gold") };
}

/** The share of some test rows in which every answer is right. `answers` are the rows that `link` wrote. */
export function shareRight({ gold }, answers, textIds) {
  const labels = (rows, id) => String(rows.find((row) => row.text_id === id).mention_data.map(({ kb_id }) => kb_id));
  return textIds.filter((id) => labels(gold, id) === labels(answers, id)).length / textIds.length;
}
