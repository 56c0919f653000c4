// The Chinese for what only an exported copy says.
addChinese({
  "This copy leaves out:": "此副本不含：",
  "the earliest capture": "最早的 1 条原话", "the {0} earliest captures": "最早的 {0} 条原话",
  "the largest attachment": "最大的 1 个附件", "the {0} largest attachments": "最大的 {0} 个附件",
  "past cards of 1 entity": "1 个人或事物过去的卡片", "past cards of {0} entities": "{0} 个人或事物过去的卡片",
  "1 damaged record": "1 条已损坏的记录", "{0} damaged records": "{0} 条已损坏的记录",
  "The dashboard itself shows everything that is not damaged.": "未损坏的内容都可以在面板中看到。",
  "This file is too large, and is not in this copy.": "此文件太大，不在此副本中。",
  "This copy searches by words alone. The dashboard also knows synonyms and dates.": "此副本只按字词查找；面板还能理解近义词和日期。",
});
