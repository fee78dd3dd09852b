/**
 * Everyday texts, whose mean vector is subtracted from those of an encoder that was not trained for similarity.
 * Such an encoder puts all texts in one narrow cone. Changing these changes every vector: raise `CONTRACT` too.
 */
export const CENTRING_TEXTS = [
  "这座城市位于河流下游，是全省的交通和商业中心。",
  "他出生于一九六二年，是作家、翻译家和大学教授。",
  "该公司主要生产电子设备，总部设在沿海的工业园区。",
  "这首歌收录在她的第三张专辑里，发行后很受欢迎。",
  "影片讲述了两个年轻人在战争年代相遇的故事。",
  "球队在下半场连进两球，最终赢得了联赛冠军。",
  "一种多年生草本植物，叶片细长，夏季开白色小花。",
  "研究人员提出了新的算法，用来处理大规模的数据。",
  "今天下午股市小幅上涨，银行和能源板块表现较好。",
  "古代的一个王朝，先后经历十几位皇帝，延续两百多年。",
  "把面粉和鸡蛋搅拌均匀，放进锅里用小火慢慢煎熟。",
  "医生建议患者按时服药，注意休息，定期到医院复查。",
  "会议通过了有关环境保护的法律，明年起正式施行。",
  "周末你有空吗？我们一起去公园走走，顺便吃个饭。",
  "这款手机游戏的角色很多，玩家可以在线组队。",
  "山区海拔较高，冬季寒冷，每年吸引不少游客。",
  "学校 学生 课程 历史 文化 地区 人口 经济",
  "音乐 电影 小说 演员 产品 市场 技术 政府",
  "The town lies on a river and is the seat of its county.",
  "She was a writer and teacher who published several novels.",
  "The company makes software and employs about two thousand people.",
  "The team won the final after scoring twice in the second half.",
];
